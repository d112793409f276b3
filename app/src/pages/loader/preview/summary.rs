//! The counts at the top of the preview.

use engine::definition::or_default;
use engine::detect::Reading;
use engine::notes::NoteCode;
use engine::report::Report;
use engine::wording::{count, grouped};
use leptos::prelude::*;

use super::Tab;
use crate::pages::loader::editor::Editor;
use crate::parts::{Address, Icon};

#[component]
pub fn Summary() -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let planned = Memo::new(move |_| editor.previewed(|own| own.report.clone()));
    let compared = Memo::new(move |_| Some(editor.comparison.last.get()?.ok()?.report));
    let headline = move || {
        let report = planned.get();
        let new = compared
            .get()
            .filter(|own| own.records == report.records)
            .map(|own| format!(" ({} new)", grouped(own.new_records)));
        let (records, events) = (
            count(report.records, "record"),
            count(report.events, "event"),
        );
        let dates = report.dates().unwrap_or_default();
        let set = editor.planned.read().needs.set.as_ref().map(|own| {
            let is_changed = editor.planned.read().series.definitions.is_some();
            let changed = if is_changed { ", changed" } else { "" };
            format!(" of the set {}{changed}", or_default(&own.name, &own.code))
        });
        let series = (report.series > 0).then(|| {
            format!(
                " · {} series{}",
                grouped(report.series),
                set.unwrap_or_default()
            )
        });
        let (new, series) = (new.unwrap_or_default(), series.unwrap_or_default());
        view! { {format!("{records}{new} · {events}{series} · ")} <span>{dates}</span> }
    };
    let change = move |label: &'static str, get: fn(&Report) -> usize| {
        let number = move || compared.read().as_ref().map(get);
        view! {
            <li class=label class:none=move || number().unwrap_or(0) == 0>
                <a href=move || Tab::Changes.link(address) data-noscroll="">
                    <strong>{move || number().map_or("…".to_owned(), grouped)}</strong> " " {label}
                </a>
            </li>
        }
    };
    let noted = move |label: &'static str, get: fn(&Report) -> usize| {
        let number = move || get(&planned.read());
        view! {
            <li class="noted" class:none=move || number() == 0>
                <a href=move || Tab::Notes.link(address) data-noscroll="">
                    <strong>{move || grouped(number())}</strong> " " {label}
                </a>
            </li>
        }
    };
    let is_loadable = move || planned.read().problems.is_empty();
    let checks = move || {
        compared
            .read()
            .as_ref()
            .map_or(0, |own| own.checks().count())
    };
    let has_rounding = move || compared.get().is_some_and(|own| own.only_rounding > 0);
    let has_absent = move || compared.get().is_some_and(|own| own.changes.absent > 0);
    view! {
        <div class="summary" aria-busy=move || editor.comparison.is_stale.get().to_string()>
            <p class="headline" hidden=move || !is_loadable()>{headline}</p>
            <ul class="counts" aria-label="Events against what is stored">
                <Show when=is_loadable>
                    {change("new", |own| own.changes.new)}
                    {change("revised", |own| own.changes.revised)}
                    <Show when=has_rounding>
                        {change("of those only rounded", |own| own.only_rounding)}
                    </Show>
                    {change("unchanged", |own| own.changes.unchanged)}
                    <Show when=has_absent>{change("absent, kept", |own| own.changes.absent)}</Show>
                </Show>
                <li class="revised" hidden=move || checks() == 0>
                    <a href=move || Tab::Notes.link(address) data-noscroll="">
                        <strong>{checks}</strong> " to confirm"
                    </a>
                </li>
                {noted("left out", left_out)}
                {noted("number cells not used", |own| own.unused_numbers)}
            </ul>
            <OtherReadings />
        </div>
        <ServerTrouble />
    }
    .into_any()
}

fn left_out(report: &Report) -> usize {
    let notes = report
        .left_out
        .iter()
        .filter(|own| own.code != NoteCode::UnusedNumbers);
    notes.map(|own| own.count).sum()
}

#[component]
fn OtherReadings() -> impl IntoView {
    let editor: Editor = expect_context();
    let offer = move |reading: Reading| {
        let text = format!("{} ({})", reading.label, count(reading.values, "value"));
        let take = move |_| {
            let layout = reading.layout.clone();
            editor.lay_out(async move |_| Ok(layout.clone()));
        };
        view! { <li><button class="link" on:click=take>{text}</button></li> }
    };
    move || {
        let readings = editor.readings.get().ok().filter(|own| !own.is_empty())?;
        Some(view! {
            <details class="folded readings">
                <summary>{count(readings.len(), "other way")} " to read this file"</summary>
                <ul>{readings.into_iter().map(offer).collect_view()}</ul>
            </details>
        })
    }
}

/// Says why the file could not be sent or compared.
#[component]
fn ServerTrouble() -> impl IntoView {
    let editor: Editor = expect_context();
    move || {
        let unsent = editor.desk.draft.get().and_then(Result::err);
        let failure = unsent.or_else(|| editor.comparison.last.get()?.err())?;
        Some(view! {
            <div class="banner problem" role="alert">
                {Icon::Problem.view()}
                <p>{failure.to_string()}</p>
                <button on:click=move |_| editor.desk.send()>"Try again"</button>
            </div>
        })
    }
}
