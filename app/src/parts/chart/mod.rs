//! A line chart of some series, with a read-out under the pointer and zoom by dragging.

mod lines;
mod scales;

use std::sync::Arc;

use engine::series::{Calendar, SeriesPoint, SeriesValues};
use leptos::prelude::*;
use leptos::{ev, html};

use self::lines::{nearest, paths, time_of, within};
use self::scales::Scale;
use super::rounded;

/// How many looks the stylesheet has for lines.
const LOOKS: usize = 6;
const ZOOMS: [(&str, f64); 3] = [("Month", 31.0), ("Year", 366.0), ("5 years", 1827.0)];

#[derive(Clone, Copy)]
struct View {
    series: StoredValue<Arc<[SeriesValues]>>,
    whole: Scale,
    times: RwSignal<Scale>,
    /// The time that is read out, and where a drag began.
    pointed: RwSignal<Option<f64>>,
    dragged: RwSignal<Option<f64>>,
    plot: NodeRef<html::Div>,
}

impl View {
    /// One scale for each currency and unit, in the order of the series.
    fn scales(self) -> Vec<(String, Scale)> {
        let (series, times) = (self.series.get_value(), self.times.get());
        let mut scales: Vec<(String, Scale)> = Vec::new();
        for measure in series.iter().map(|own| &own.measure) {
            let alike = series.iter().filter(|own| own.measure == *measure);
            let values = alike
                .flat_map(|own| within(own, times))
                .filter_map(|own| own.value);
            let scale =
                Scale::around(values, 1.0).filter(|_| !scales.iter().any(|own| own.0 == *measure));
            scales.extend(scale.map(|own| (measure.clone(), own.in_steps())));
        }
        scales
    }

    fn time_at(self, event: &ev::PointerEvent) -> Option<f64> {
        let frame = self.plot.get()?.get_bounding_client_rect();
        let share = (f64::from(event.client_x()) - frame.left()) / frame.width();
        Some(self.times.get().at(share.clamp(0.0, 1.0)))
    }

    fn end_drag(self) {
        let ends = self.dragged.get().into_iter().chain(self.pointed.get());
        let times = self.times.get();
        let is_wide = |own: &Scale| times.share(own.high) - times.share(own.low) > 0.01;
        if let Some(zoomed) = Scale::around(ends, 0.0).filter(is_wide) {
            self.times.set(zoomed);
        }
        self.dragged.set(None);
    }

    /// The time of the value that is nearest to the one pointed at.
    fn read_time(self) -> Option<f64> {
        let (series, time) = (self.series.get_value(), self.pointed.get()?);
        let near = series
            .iter()
            .filter_map(|own| nearest(own, time))
            .map(time_of);
        near.min_by(|one, other| (one - time).abs().total_cmp(&(other - time).abs()))
    }

    /// Arrows move the read-out from value to value, and + and - zoom.
    fn press(self, event: &ev::KeyboardEvent) {
        let (series, times) = (self.series.get_value(), self.times.get());
        let (now, all) = (
            self.read_time(),
            series
                .iter()
                .flat_map(|own| within(own, times))
                .map(time_of),
        );
        let all = all.filter(|own| (times.low..=times.high).contains(own));
        let zoom = |factor: f64| {
            let middle = now.unwrap_or(times.high);
            let (low, high) = (
                middle + (times.low - middle) * factor,
                middle + (times.high - middle) * factor,
            );
            self.times.set(Scale {
                low: low.max(self.whole.low),
                high: high.min(self.whole.high),
            });
        };
        match event.key().as_str() {
            "ArrowLeft" => self.pointed.set(
                all.filter(|own| now.is_none_or(|now| *own < now))
                    .reduce(f64::max)
                    .or(now),
            ),
            "ArrowRight" => self
                .pointed
                .set(all.filter(|own| Some(*own) > now).reduce(f64::min).or(now)),
            "+" | "=" if times.high - times.low > 1000.0 => zoom(0.5),
            "-" => zoom(2.0),
            _ => return,
        }
        event.prevent_default();
    }
}

#[component]
pub fn Chart(series: Arc<[SeriesValues]>) -> impl IntoView {
    let times = series
        .iter()
        .flat_map(SeriesValues::known)
        .map(|own| time_of(own.0));
    let whole = Scale::around(times, scales::DAY)?;
    let chart = View {
        series: StoredValue::new(series),
        whole,
        times: RwSignal::new(whole),
        pointed: RwSignal::new(None),
        dragged: RwSignal::new(None),
        plot: NodeRef::new(),
    };
    let scales = Memo::new(move |_| chart.scales());
    let axis = move |at: usize| {
        let mark = |(share, text): (f64, String)| {
            view! {
                <span style=format!("--at: {share}")>{text}</span>
            }
        };
        move || {
            let (measure, scale) = scales.get().into_iter().nth(at)?;
            Some(view! {
                <div class="axis" title=measure.clone()>
                    <em>{measure.clone()}</em> {scale.value_marks().map(mark)}
                </div>
            })
        }
    };
    let zoom = move |label: &'static str, times: Scale| {
        let is_on = move || (chart.times.get() == times).to_string();
        view! {
            <button class="plain" aria-pressed=is_on on:click=move |_| chart.times.set(times)>
                {label}
            </button>
        }
    };
    let has_line = |times| {
        let series = chart.series.get_value();
        series.iter().any(|own| within(own, times).len() > 5)
    };
    let zooms = ZOOMS.map(|(label, days)| {
        Some(whole.last_days(days))
            .filter(|own| *own != whole && has_line(*own))
            .map(|own| zoom(label, own))
    });
    let time_marks = move || {
        let mark = |(share, text): (f64, String)| {
            view! {
                <span style=format!("--at: {share}")>{text}</span>
            }
        };
        chart
            .times
            .get()
            .time_marks()
            .into_iter()
            .map(mark)
            .collect_view()
    };
    Some(view! {
        <figure class="chart">
            <figcaption>
                <Legend chart scales />
                <div role="group" aria-label="Zoom">{zooms} {zoom("All", whole)}</div>
            </figcaption>
            <div class="chart-body">
                {axis(0)}
                <Plot chart scales />
                {axis(1)}
                <div class="time-axis">{time_marks}</div>
            </div>
        </figure>
    })
}

#[component]
fn Plot(chart: View, scales: Memo<Vec<(String, Scale)>>) -> impl IntoView {
    let line = move |(at, series): (usize, &SeriesValues)| {
        let scale = scales.read().iter().find(|own| own.0 == series.measure)?.1;
        let times = chart.times.get();
        let [line, lone, incomplete] = paths(within(series, times), times, scale);
        Some(view! {
            <g class=format!("look-{}", at % LOOKS)>
                <path class="line" d=line />
                <path class="dots" d=lone + incomplete.as_str() />
                <path class="hollow" d=incomplete.clone() />
            </g>
        })
    };
    let share = move |time: f64| chart.times.get().share(time);
    let selection = move || {
        let ends = Scale::around(
            [chart.dragged.get()?, chart.pointed.get()?]
                .map(share)
                .into_iter(),
            0.0,
        )?;
        Some(view! {
            <div class="selection" style=format!("--at: {}; --to: {}", ends.low, ends.high)>
            </div>
        })
    };
    let rule = move || {
        Some(
            view! { <div class="rule" style=format!("--at: {}", share(chart.read_time()?))></div> },
        )
    };
    view! {
        <div
            class="plot"
            node_ref=chart.plot
            tabindex="0"
            role="img"
            aria-label="Chart. Drag, or press + and -, to zoom. The arrow keys read its values."
            on:pointermove=move |event| chart.pointed.set(chart.time_at(&event))
            on:pointerdown=move |event| {
                chart.plot.get().map(|own| own.set_pointer_capture(event.pointer_id()));
                chart.dragged.set(chart.time_at(&event));
                chart.pointed.set(chart.dragged.get());
            }
            on:pointerup=move |_| chart.end_drag()
            on:pointerleave=move |_| chart.pointed.set(None)
            on:dblclick=move |_| chart.times.set(chart.whole)
            on:keydown=move |event| chart.press(&event)
        >
            <svg viewBox="0 0 1000 1000" preserveAspectRatio="none">
                {move || chart.series.get_value().iter().enumerate().map(line).collect_view()}
            </svg>
            {selection}
            {rule}
        </div>
    }
    .into_any()
}

/// Names each line, with its value at the time that is pointed at, or else its last.
#[component]
fn Legend(chart: View, scales: Memo<Vec<(String, Scale)>>) -> impl IntoView {
    let time = Memo::new(move |_| chart.read_time());
    let entry = move |(at, series): (usize, &SeriesValues)| {
        let point = match time.get() {
            Some(time) => nearest(series, time),
            None => series.known().next_back().map(|own| own.0),
        };
        let calendar = series.calendar.unwrap_or(Calendar::Daily);
        let period = |own: &SeriesPoint| {
            calendar.label(own.at)
                + if own.is_incomplete {
                    ", incomplete"
                } else {
                    ""
                }
        };
        let has_no_axis = scales
            .read()
            .iter()
            .skip(2)
            .any(|own| own.0 == series.measure);
        view! {
            <li class=format!("look-{}", at % LOOKS)>
                <svg viewBox="0 0 20 2" aria-hidden="true"><path class="line" d="M0 1h20" /></svg>
                <span class="id">{series.key.to_string()}</span>
                <strong>
                    {point.and_then(|own| own.value).map_or("No value".to_owned(), rounded)}
                </strong>
                <span class="quiet">
                    {format!("{} {}", series.measure, point.map(period).unwrap_or_default())}
                </span>
                {has_no_axis.then(|| view! { <span class="badge">"own scale, on no axis"</span> })}
            </li>
        }
    };
    view! {
        <ul class="legend" aria-label="Read-out" aria-live="polite">
            {move || chart.series.get_value().iter().enumerate().map(entry).collect_view()}
        </ul>
    }
    .into_any()
}
