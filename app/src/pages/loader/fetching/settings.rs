//! Where a loader's files come from, when, and who hears of trouble.

use chrono::NaiveDate;
use engine::definition::{BodyType, Fetch, Header, PagedBy, Paging, Reading, Separator};
use leptos::prelude::*;

use super::choosing::ChooseTable;
use super::secrets::Secrets;
use super::variables::Variables;
use crate::pages::loader::editor::Editor;
use crate::pages::loader::settings::Section;
use crate::parts::{
    Area, Bound, Check, Folded, RemoveButton, Text, choice, listed, opener, part, whole_number,
};

const SCRIPT: &str = r#"for set in sets {
    let url = `https://example.org/${set.hub}_${date.format("yyyyMMdd")}.csv`;
    for row in fetch(url).rows() { emit(row + set) }
}"#;

#[component]
pub fn Fetching() -> impl IntoView {
    let definition = expect_context::<Editor>().bound();
    let source = definition.map(
        |own| own.source.clone().unwrap_or_default(),
        |own, source| own.source = Some(source),
    );
    // What was typed comes back if the switch is turned on again.
    let kept = StoredValue::new(Fetch::default());
    let fetches = definition.map(
        |own| own.source.is_some(),
        move |own, fetches| match own.source.take() {
            Some(source) if !fetches => kept.set_value(source),
            source => own.source = source.or_else(|| fetches.then(|| kept.get_value())),
        },
    );
    view! {
        <Section title="Where files come from">
            <Check label="It fetches its own file" value=fetches />
            <Show when=move || fetches.get()>
                <Text
                    label="URL"
                    value=part!(source.url)
                    placeholder="https://example.org/prices_{date:yyyyMMdd}.csv"
                />
                <p class="hint">
                    <code>"{date:yyyyMMdd}"</code>
                    " is the date to load, "
                    <code>"{previous:yyyyMMdd}"</code>
                    " the business day before it, and "
                    <code>"{name}"</code>
                    " a variable or a secret."
                </p>
                <Timing source />
                <Folded title="Variables">
                    <Variables source />
                </Folded>
                <Folded title="Secrets">
                    <Secrets source />
                </Folded>
                <Folded title="Headers and body">
                    <Asking source />
                </Folded>
                <Folded title="How the answer is read">
                    <Answer read=part!(source.read) />
                </Folded>
                <Folded title="Pages">
                    <Pages paging=part!(source.paging) />
                </Folded>
                <Folded title="A script in place of the URL">
                    <Area label="Script, in Rhai" value=part!(source.script) placeholder=SCRIPT />
                </Folded>
            </Show>
        </Section>
    }
    .into_any()
}

#[component]
fn Timing(source: Bound<Fetch>) -> impl IntoView {
    let editor: Editor = expect_context();
    let times = move || {
        let times = editor
            .forecast
            .last
            .get()
            .map(|own| own.times)
            .filter(|own| !own.is_empty())?;
        Some(format!(
            "Next, in {}: {}",
            editor.definition.read().time_zone,
            times.join(" · ")
        ))
    };
    let holidays = part!(source.holidays).as_text(
        |own| {
            own.iter()
                .map(NaiveDate::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        },
        |typed| {
            typed
                .split([',', ';', ' ', '\t'])
                .filter_map(|own| own.parse().ok())
                .collect()
        },
    );
    let counted = source.watch(|own| engine::wording::count(own.holidays.len(), "date"));
    view! {
        <Text
            label="Schedule"
            value=part!(source.schedule)
            placeholder="every weekday at 06:30, or cron"
        />
        <output class="hint" aria-label="Next runs">
            {times}
        </output>
        <Folded title="Business days and retries">
            <Check label="Run only on business days" value=part!(source.business_days) />
            <Text
                label=move || format!("Holidays ({})", counted.get())
                value=holidays
                placeholder="2026-12-25, 2027-01-01"
            />
            <Text
                label="Retries"
                value=whole_number(part!(source.retries))
                placeholder="7 on a schedule, else 3"
            />
        </Folded>
    }
    .into_any()
}

#[component]
fn Asking(source: Bound<Fetch>) -> impl IntoView {
    let headers = part!(source.headers);
    let row = move |at, header: Bound<Header>| {
        view! {
            <div class="line named">
                <Text label="Header" value=part!(header.name) placeholder="Authorization" />
                <Text label="Its value" value=part!(header.value) placeholder="Bearer {token}" />
                <RemoveButton what="the header" on_press=move || headers.remove(at) />
            </div>
        }
    };
    view! {
        <div class="lines">{headers.each(row)}</div>
        <div>
            <button on:click=move |_| headers.add()>"Add a header"</button>
        </div>
        <Area
            label="Request body"
            value=part!(source.body)
            placeholder="With one, the request is a POST"
        />
        {choice("Body type", part!(source.body_type), BodyType::ALL.map(|own| (own.0, own.1)))}
    }
    .into_any()
}

#[component]
fn Answer(read: Bound<Reading>) -> impl IntoView {
    let separators = [(None, "Detected")]
        .into_iter()
        .chain(Separator::ALL.map(|own| (Some(own.0), own.1)));
    let table = part!(read.table);
    view! {
        <Text
            label="Records path, in JSON or XML"
            value=part!(read.records)
            placeholder="data.readings"
        />
        <Text label="Table on a web page" value=table placeholder="A CSS selector" />
        <div>
            {opener(
                "",
                "Show the page and choose the table",
                move |on_close| view! { <ChooseTable table on_close /> },
            )}
        </div>
        <div class="pair">
            {choice("Separator", part!(read.separator), separators)}
            <Text
                label="File in a zip archive"
                value=part!(read.member)
                placeholder="prices%.csv"
            />
        </div>
        <div class="pair">
            <Text
                label="Its heading row, or 0"
                value=whole_number(part!(read.heading_row))
                placeholder="Detected"
            />
            <Text
                label="Rows to skip after it"
                value=whole_number(part!(read.skip_rows))
                placeholder="None"
            />
        </div>
        <div class="pair">
            <Text label="Its sheet" value=part!(read.sheet) placeholder="Detected" />
            <Text
                label="Columns of Unix times"
                value=listed(part!(read.unix_times))
                placeholder="None"
            />
        </div>
        <Text
            label="Add the date to load, as the column"
            value=part!(read.date_column)
            placeholder="For rows with no date of their own"
        />
    }
    .into_any()
}

#[component]
fn Pages(paging: Bound<Paging>) -> impl IntoView {
    let by = part!(paging.by);
    view! {
        {choice("The next page is found by", by, PagedBy::ALL)}
        <Show when=move || matches!(by.get(), PagedBy::Link | PagedBy::Cursor)>
            <Text
                label="Its path in the answer"
                value=part!(paging.path)
                placeholder=move || {
                    if by.get() == PagedBy::Link { "The Link header" } else { "meta.next" }
                }
            />
        </Show>
        <Show when=move || matches!(by.get(), PagedBy::Number | PagedBy::Cursor)>
            <Text
                label="Its key in the URL"
                value=part!(paging.parameter)
                placeholder=move || if by.get() == PagedBy::Number { "page" } else { "cursor" }
            />
        </Show>
    }
    .into_any()
}

#[component]
pub fn Alerting() -> impl IntoView {
    let editor: Editor = expect_context();
    let definition = editor.bound();
    view! {
        <Section title="Alerts">
            <Text
                label="Email alerts to"
                value=listed(part!(definition.alerts.email))
                placeholder="Addresses, with commas between them"
            />
            <Text label="Webhook" value=part!(definition.alerts.webhook) placeholder="https://" />
            <Show when=move || !editor.is_served.get()>
                <Text
                    label="Data is stale after, in days"
                    value=whole_number(part!(definition.alerts.stale_days))
                    placeholder="Never"
                />
            </Show>
        </Section>
    }
    .into_any()
}
