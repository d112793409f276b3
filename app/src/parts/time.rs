use chrono::{DateTime, TimeDelta, Utc};
use leptos::prelude::*;

const FORMAT: &str = "%Y-%m-%d %H:%M";

/// A moment, in UTC from the server and on the user's own clock once the page is hydrated.
#[component]
pub fn Time(at: DateTime<Utc>) -> impl IntoView {
    let universal = format!("{} UTC", at.format(FORMAT));
    let text = RwSignal::new(universal.clone());
    Effect::new(move |_| {
        let date = js_sys::Date::new(&(at.timestamp_millis() as f64).into());
        let behind = TimeDelta::minutes(date.get_timezone_offset().to_string().parse().ok()?);
        text.try_set((at - behind).format(FORMAT).to_string())
    });
    view! { <time datetime=at.to_rfc3339() title=universal>{text}</time> }.into_any()
}
