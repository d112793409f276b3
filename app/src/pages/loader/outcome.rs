//! The banner that says how a load is going, and how it went.

use engine::report::Report;
use engine::wording::grouped;
use leptos::prelude::*;

use super::editor::Editor;
use super::loading::Activity;
use crate::calls;
use crate::parts::{Address, Icon};
use crate::paths::{graph_path, table_path};

#[component]
pub fn Outcome() -> impl IntoView {
    let editor: Editor = expect_context();
    let data = move || match (&*editor.activity.read(), editor.is_served.get()) {
        (Activity::Loaded(report), _) if report.tables.len() == 1 => {
            table_path(&report.tables[0].table)
        }
        (Activity::Loaded(report), _) if let Some(graph) = &report.graph => graph_path(&graph.name),
        (_, is_served) => {
            let loader = editor.definition.get().code;
            Address::of(
                if is_served { "/tables" } else { "/data" },
                [("loader", loader.as_str())],
            )
        }
    };
    let banner = move |class: &'static str, icon: Icon, text: String| {
        view! {
            <div class=format!("banner {class}")>
                {icon.view()} <p>{text}</p>
                {(class == "done").then(|| view! { <a href=data>"See the data"</a> })}
                <button
                    class="icon"
                    aria-label="Dismiss"
                    on:click=move |_| editor.activity.set(Activity::None)
                >
                    {Icon::Close.view()}
                </button>
            </div>
        }
    };
    let ended = move || match &*editor.activity.read() {
        Activity::Loaded(report) => Some(banner("done", Icon::Done, loaded(report))),
        Activity::Held(why) => Some(banner(
            "warning",
            Icon::Warning,
            format!("Nothing is saved yet. {why}"),
        )),
        Activity::Failed(message) => Some(banner("problem", Icon::Problem, message.clone())),
        _ => None,
    };
    let is_loading = move || matches!(*editor.activity.read(), Activity::Loading { .. });
    view! {
        <div class="outcome" role="status">
            <Show when=is_loading>
                <Running />
            </Show>
            {ended}
        </div>
    }
    .into_any()
}

fn loaded(report: &Report) -> String {
    let number = report.load.unwrap_or_default();
    match report.tables.first().and_then(|own| own.load) {
        Some(first) if first < number => {
            return format!("Loads {first} to {number} saved {}", report.summary());
        }
        Some(_) => return format!("Load {number} saved {}", report.summary()),
        None if report.graph.is_some() => {
            return format!("Load {number} saved {}", report.summary());
        }
        None => {}
    }
    format!(
        "Load {number} saved {} {}",
        report.summary(),
        report.changes.summary()
    )
}

#[component]
fn Running() -> impl IntoView {
    let editor: Editor = expect_context();
    let running = move || match editor.activity.get() {
        Activity::Loading { ticket, progress } => (ticket, progress),
        _ => Default::default(),
    };
    let text = move || match running().1 {
        own if own.all_bytes > 0 => format!(
            "Saving rows, {}% of the file",
            own.bytes * 100 / own.all_bytes
        ),
        own if own.all_events == 0 => "Reading the file…".to_owned(),
        own => {
            let counts = [own.records, own.all_records, own.events, own.all_events];
            let [records, all_records, events, all_events] = counts.map(grouped);
            format!("Saving {records} of {all_records} records, {events} of {all_events} events")
        }
    };
    let counted = move || Some(running().1.share()).filter(|own| own.1 > 0);
    let stop = ServerAction::<calls::loads::Stop>::new();
    let is_stopping = move || stop.pending().get() || stop.value().get() == Some(Ok(()));
    view! {
        <div class="banner">
            <progress
                aria-label="Loading"
                max=move || running().1.share().1.max(1)
                value=move || counted().map(|own| own.0)
            />
            <p>{text}</p>
            <button
                disabled=is_stopping
                on:click=move |_| {
                    _ = stop
                        .dispatch(calls::loads::Stop {
                            ticket: running().0,
                        });
                }
            >
                "Stop"
            </button>
        </div>
    }
    .into_any()
}
