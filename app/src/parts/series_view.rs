//! Series that have been worked out: a list of them, and some as a chart and a table.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine::preview::PAGE_ROWS;
use engine::series::{Calendar, SeriesPoint, SeriesValues};
use leptos::prelude::*;

use super::{Bound, Chart, Icon, Pager, rounded};

/// Each series with its latest value. Those that are ticked are `shown`, by their ids.
#[component]
pub fn SeriesList(series: Vec<SeriesValues>, shown: Bound<Vec<String>>) -> impl IntoView {
    let row = move |series: SeriesValues| {
        let (id, toggled) = (series.key.series.clone(), series.key.series.clone());
        let is_shown = shown.watch(move |all| all.contains(&id));
        let toggle = move |_| {
            shown.update(|all| match all.iter().position(|own| *own == toggled) {
                Some(at) => _ = all.remove(at),
                None => all.push(toggled.clone()),
            });
        };
        let last = series.known().next_back().map(|own| *own.0);
        view! {
            <tr>
                <td>
                    <label class="check">
                        <input
                            type="checkbox"
                            checked=is_shown.get_untracked()
                            prop:checked=is_shown
                            on:change=toggle
                        />
                        <span class="id">{series.key.series}</span>
                    </label>
                </td>
                <td class="clipped quiet">
                    {if series.name.is_empty() { series.source } else { series.name }}
                </td>
                <td>{series.calendar.map(Calendar::title)}</td>
                {point_cell(last.as_ref(), 0)}
                <td>{series.measure}</td>
                <td>{series.calendar.zip(last).map(|(calendar, last)| calendar.label(last.at))}</td>
            </tr>
        }
    };
    view! {
        <div class="table-frame series-list" tabindex="0">
            <table aria-label="Series">
                <thead>
                    <tr>
                        <th>"Series"</th><th>"What it is"</th><th>"Calendar"</th>
                        <th class="number">"Latest"</th><th>"In"</th><th>"Period"</th>
                    </tr>
                </thead>
                <tbody>{series.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

/// `decimals` are filled up with zeros, so that the points of a column line up.
fn point_cell(point: Option<&SeriesPoint>, decimals: usize) -> impl IntoView + use<> {
    let value = point.and_then(|own| own.value);
    let mark = point
        .filter(|own| own.is_incomplete)
        .map(|_| view! { <span class="badge">"incomplete"</span> " " });
    let filled = |value: f64| {
        let text = rounded(value);
        let missing = decimals.saturating_sub(decimals_of(&text));
        let point = if missing > 0 && !text.contains('.') {
            "."
        } else {
            ""
        };
        format!("{text}{point}{}", "0".repeat(missing))
    };
    view! {
        <td class="number" class:quiet=value.is_none() title=value.map(|own| own.to_string())>
            {mark} {value.map_or("–".to_owned(), filled)}
        </td>
    }
}

fn decimals_of(text: &str) -> usize {
    text.split_once('.').map_or(0, |own| own.1.len())
}

#[component]
pub fn SeriesView(series: Vec<SeriesValues>) -> impl IntoView {
    let reason = |(series, reason): (&SeriesValues, &String)| {
        let settings = (reason.ends_with("in Settings."))
            .then(|| view! { <a href="/settings" target="_blank">"Open Settings"</a> });
        view! {
            <li class="warning">
                {Icon::Warning.view()}
                <p>{format!("{}: {reason} ", series.key.series)} {settings}</p>
            </li>
        }
    };
    let reasons = series
        .iter()
        .flat_map(|own| own.reasons.iter().map(move |reason| (own, reason)));
    let reasons = reasons.map(reason).collect_view();
    let series: Arc<[_]> = series.into();
    view! {
        <div class="series-view">
            <ul class="notes" aria-label="Why values are missing">{reasons}</ul>
            <Chart series=series.clone() />
            <Values series />
        </div>
    }
    .into_any()
}

/// A row for each period, the latest first.
#[component]
fn Values(series: Arc<[SeriesValues]>) -> impl IntoView {
    let calendar = series.iter().filter_map(|own| own.calendar).min()?;
    let mut rows = BTreeMap::new();
    for (column, own) in series.iter().enumerate() {
        for point in &own.points {
            let time = if calendar == Calendar::Intraday {
                point.at.time
            } else {
                point.at.local_milliseconds()
            };
            rows.entry(time)
                .or_insert_with(|| (point.at, vec![None; series.len()]))
                .1[column] = Some(*point);
        }
    }
    let (page, total, columns) = (RwSignal::new(0), rows.len(), series.len());
    let body = move || {
        let shown: Vec<_> = rows
            .values()
            .rev()
            .skip(page.get() * PAGE_ROWS)
            .take(PAGE_ROWS)
            .collect();
        // A larger value is rounded sooner, and zeros after that would claim too much.
        let decimals = |column: usize| {
            let values = shown.iter().filter_map(|own| own.1[column]?.value);
            let most = values.clone().map(|own| decimals_of(&rounded(own))).max();
            let is_large = values.into_iter().any(|own| own.abs() >= 1000.0);
            most.unwrap_or(0).min(if is_large { 2 } else { 4 })
        };
        let decimals: Vec<_> = (0..columns).map(decimals).collect();
        let row = |(at, points): &&(_, Vec<Option<SeriesPoint>>)| {
            let cells = points
                .iter()
                .zip(&decimals)
                .map(|own| point_cell(own.0.as_ref(), *own.1));
            view! { <tr><td>{calendar.label(*at)}</td>{cells.collect_view()}</tr> }
        };
        shown.iter().map(row).collect_view()
    };
    let heading = |own: &SeriesValues| {
        // Its values stand in the rows on which its longer periods start.
        let longer = own
            .calendar
            .filter(|own| *own != calendar)
            .map_or("", Calendar::title);
        view! {
            <th class="number">
                {own.key.to_string()} <br /> {format!("{} {}", own.measure, longer.to_lowercase())}
            </th>
        }
    };
    (total > 0).then(|| view! {
        <div class="table-frame" tabindex="0">
            <table aria-label="Values">
                <thead><tr><th>"Period"</th>{series.iter().map(heading).collect_view()}</tr></thead>
                <tbody>{body}</tbody>
            </table>
        </div>
        <Pager page=Bound::of(page) total size=PAGE_ROWS />
    })
}
