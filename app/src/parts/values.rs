//! Values as they are shown: numbers rounded and to the right, texts as they are.

use engine::numbers::shown;
use engine::value::{Properties, Value};
use leptos::prelude::*;

pub fn value_text(value: &Value) -> String {
    match value {
        Value::Number(number) => shown(*number),
        other => other.text().into_owned(),
    }
}

pub fn value_cell(value: Option<&Value>) -> impl IntoView + use<> {
    let class = if matches!(value, Some(Value::Number(_))) {
        "number"
    } else {
        "clipped"
    };
    view! {
        <td class=class title=value.map(|own| own.text().into_owned())>{value.map(value_text)}</td>
    }
}

#[component]
pub fn PropertyList(properties: Properties) -> impl IntoView {
    let pair = |(name, value): (String, Value)| {
        view! { <div><dt>{name}</dt><dd>{value_text(&value)}</dd></div> }
    };
    view! { <dl class="properties">{properties.into_iter().map(pair).collect_view()}</dl> }
        .into_any()
}

/// A worked-out number, to about six digits and with its thousands marked: `80,183.13`.
pub fn rounded(number: f64) -> String {
    let text = match number.abs() {
        size if size >= 1000.0 => format!("{size:.2}"),
        size if size >= 1.0 => format!("{size:.4}"),
        size => format!("{size:.4e}").parse().unwrap_or(size).to_string(),
    };
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let whole = whole
        .parse()
        .map_or(whole.to_owned(), engine::wording::grouped);
    let sign = if number < 0.0 { "-" } else { "" };
    format!("{sign}{whole}.{}", fraction.trim_end_matches('0'))
        .trim_end_matches('.')
        .to_owned()
}
