//! The parts of the loader screen for a loader that fetches its own file.

mod choosing;
mod secrets;
mod settings;
mod variables;

use std::time::Duration;

use engine::definition::Definition;
use engine::wording::grouped;
use leptos::prelude::*;

pub use self::settings::{Alerting, Fetching};
use super::editor::Editor;
use crate::calls;
use crate::pages::runs::{run_dialog, runs_path};
use crate::parts::{Alert, Day, opener, submission, task};

const PAUSE: Duration = Duration::from_millis(200);
/// How many addresses are shown before the rest are folded away.
const FIRST_ADDRESSES: usize = 3;

/// Keeps the address and the next times in step with the settings.
pub fn follow_edits(editor: Editor) {
    let asked = Memo::new(move |_| {
        let own = editor.definition.read();
        let source = Some(own.source.clone()?);
        Some(Definition {
            source,
            time_zone: own.time_zone.clone(),
            ..Definition::new(own.code.clone(), "")
        })
    });
    let source = move || Some((asked.get()?, editor.date.get()));
    editor
        .forecast
        .follow(PAUSE, source, async |(definition, date)| {
            calls::runs::forecast(definition, date).await.ok()
        });
}

fn addresses(mut all: Vec<String>) -> impl IntoView {
    let lines = |own: Vec<String>| {
        own.into_iter()
            .map(|own| view! { <code>{own}</code> })
            .collect_view()
    };
    let rest = all.split_off(FIRST_ADDRESSES.min(all.len()));
    let more = (!rest.is_empty()).then(|| {
        let title = format!("and {} more", grouped(rest.len()));
        view! { <details class="folded"><summary>{title}</summary>{lines(rest)}</details> }
    });
    (lines(all), more)
}

/// The date to load and its address, with the ways to fetch it.
#[component]
pub fn Bar() -> impl IntoView {
    let editor: Editor = expect_context();
    let fetches = Memo::new(move |_| editor.definition.read().source.is_some());
    let submit = task(async move || {
        editor
            .desk
            .take_sample(&editor.definition.get(), editor.date.get())
            .await
    });
    let (is_busy, failure, fetch) = submission(submit, Callback::new(|()| ()));
    let forecast = move || editor.forecast.last.get().unwrap_or_default();
    let runs = move || {
        let code = editor.definition.get().code;
        let path = runs_path(&code);
        let dialog = move |on_close| run_dialog(code.clone(), editor.date.get(), on_close);
        view! {
            {opener("", "Run", dialog)}
            <a class="button plain" href=path>
                "Its runs"
            </a>
        }
    };
    let is_saved = Memo::new(move |_| !editor.is_unsaved());
    view! {
        <Show when=move || fetches.get()>
            <div class="fetch-bar">
                <form on:submit=fetch>
                    <Day label="Date to load" value=editor.date />
                    <button disabled=is_busy>
                        {move || if is_busy.get() { "Fetching…" } else { "Fetch a sample" }}
                    </button>
                </form>
                <output aria-label="Address">{move || addresses(forecast().addresses)}</output>
                <Show
                    when=move || is_saved.get()
                    fallback=|| view! { <span class="hint">"Save it to run it."</span> }
                >
                    {runs}
                </Show>
                <Alert message=Signal::derive(move || forecast().mistake.or(failure.get())) />
            </div>
        </Show>
    }
    .into_any()
}
