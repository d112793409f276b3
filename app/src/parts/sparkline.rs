use leptos::prelude::*;

const WIDTH: f64 = 72.0;
const HEIGHT: f64 = 18.0;

#[component]
pub fn Sparkline(values: Vec<f64>) -> impl IntoView {
    let low = values.iter().copied().fold(f64::INFINITY, f64::min);
    let high = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let step = WIDTH / values.len().saturating_sub(1).max(1) as f64;
    let point = |(at, value): (usize, &f64)| {
        let share = if high > low {
            (value - low) / (high - low)
        } else {
            0.5
        };
        format!("{:.1} {:.1}", at as f64 * step, HEIGHT * (1.0 - share))
    };
    let points: Vec<_> = values.iter().enumerate().map(point).collect();
    // The last stroke has no length, which draws a lone value as a dot.
    let line = (!points.is_empty()).then(|| format!("M{}h0", points.join("L")));
    view! {
        <svg class="sparkline" viewBox=format!("0 0 {WIDTH} {HEIGHT}") aria-hidden="true">
            <path d=line />
        </svg>
    }
    .into_any()
}
