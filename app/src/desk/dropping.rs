//! The ways in which a file reaches the desk, and where it then leads.

use engine::definition::{Code, Definition, Input};
use engine::preview::Request;
use engine::tables::input_for;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Desk, State, worker};
use crate::calls::{self, Failure};
use crate::me::may_edit;
use crate::parts::{Address, Alert, Icon, may_leave};
use crate::paths::{is_loader_path, loader_path, new_loader_path};

/// Off a loader's screen, files go to the source whose patterns match their names.
fn take(desk: Desk, address: Address, files: Option<web_sys::FileList>) {
    let files = files
        .iter()
        .flat_map(|own| (0..own.length()).filter_map(|at| own.get(at)));
    let files: Vec<(_, web_sys::Blob)> = files.map(|own| (own.name(), own.into())).collect();
    if files.is_empty() {
        return;
    }
    if desk.takes_all.get_value() {
        return desk.fill_tray(files);
    }
    let is_free = !is_loader_path(&untrack(|| address.path()));
    spawn_local(async move {
        let names: Vec<_> = files.iter().map(|own| own.0.as_str()).collect();
        match (
            if is_free {
                source_for(&names).await
            } else {
                None
            },
            &files[..],
        ) {
            (Some(path), _) => {
                desk.fill_tray(files);
                address.go(path);
            }
            (None, [(name, content)]) => desk.take(name.clone(), content.clone()),
            _ => desk.refuse("Drop one file at a time.".to_owned()),
        }
    });
}

/// The screen of the source that takes these files, or of a new one for JSON or XML.
async fn source_for(names: &[&str]) -> Option<String> {
    let saved = calls::loaders::definitions().await.ok()?;
    // A pattern that takes any file says nothing of whose this one is.
    let takes = |inputs: &[Input], name: &str| {
        input_for(inputs, name)
            .is_ok_and(|own| !own.is_full || inputs[own.input].full_pattern() != "%")
    };
    let takes_any = |own: &&Definition| {
        own.inputs
            .as_ref()
            .is_some_and(|inputs| names.iter().any(|name| takes(inputs, name)))
    };
    if let Some(source) = saved.iter().find(takes_any) {
        return Some(loader_path(source.code.as_str()));
    }
    let is_nested = |name: &str| {
        [".json", ".ndjson", ".jsonl", ".xml"]
            .iter()
            .any(|own| name.to_lowercase().ends_with(own))
    };
    (may_edit() && is_nested(names[0])).then(|| new_path(&saved, names[0], true))
}

fn has_dialog() -> bool {
    matches!(document().query_selector("dialog[open]"), Ok(Some(_)))
}

/// Takes a file dropped anywhere in the window. Off a loader's screen, it finds the loader.
#[component]
pub fn DropAnywhere() -> impl IntoView {
    let desk: Desk = expect_context();
    let address = Address::here();
    let is_over = RwSignal::new(false);
    let has_files = |event: &ev::DragEvent| {
        let transfer = event.data_transfer();
        transfer.is_some_and(|own| own.types().includes(&"Files".into(), 0))
    };
    Effect::new(move |_| {
        window_event_listener(ev::dragover, move |event| {
            if has_files(&event) {
                event.prevent_default();
                worker::warm_up();
                is_over.set(!has_dialog());
            }
        });
        window_event_listener(ev::drop, move |event| {
            if has_files(&event) {
                event.prevent_default();
                is_over.set(false);
                let path = untrack(|| address.path());
                let leaves = path != "/" && !is_loader_path(&path);
                if has_dialog() || leaves && !may_leave() {
                    return;
                }
                if leaves {
                    address.go("/".to_owned());
                }
                take(
                    desk,
                    address,
                    event.data_transfer().and_then(|own| own.files()),
                );
            }
        });
    });
    Effect::new(move |_| {
        let file = desk.file();
        if let Some(file) = file.filter(|_| !is_loader_path(&untrack(|| address.path()))) {
            spawn_local(async move {
                match path_for(&file.name).await {
                    _ if untrack(|| desk.file()) != Some(file) => {}
                    Ok(path) => address.go(path),
                    Err(failure) => desk.refuse(failure.to_string()),
                }
            });
        }
    });
    view! {
        <div
            class="drop-veil"
            hidden=move || !is_over.get()
            on:dragleave=move |_| is_over.set(false)
        >
            <p>"Drop the file to see what it makes"</p>
        </div>
    }
    .into_any()
}

/// The screen of the loader that fits the open file, or of a new one that is named after it.
async fn path_for(file_name: &str) -> Result<String, Failure> {
    let saved = calls::loaders::definitions().await?;
    let new = new_path(&saved, file_name, false);
    let fitting: Option<Code> = worker::ask(&Request::Match(saved))
        .await
        .map_err(|problem| Failure::Refused(problem.message))?;
    if fitting.is_none() && !may_edit() {
        return Err(Failure::Refused(format!(
            "None of your loaders fits {file_name}. Open its loader and drop it there to see \
             why, or ask an editor to set one up."
        )));
    }
    Ok(fitting.map_or(new, |code| loader_path(code.as_str())))
}

fn new_path(saved: &[Definition], file_name: &str, is_source: bool) -> String {
    // The date in a file's name is that of one release, and the loader is for all.
    let stem = Code::stem(file_name);
    let undated = stem.trim_end_matches(|own: char| !own.is_alphabetic());
    let is_apart = stem[undated.len()..].starts_with([' ', '-', '_']) && !undated.is_empty();
    let name = if is_apart { undated } else { stem };
    let is_taken = |code: &Code| saved.iter().any(|own| own.code == *code);
    let suggested = Code::suggest(name);
    let numbered = (2..).filter_map(|number| format!("{suggested}_{number}").parse().ok());
    let mut codes = [suggested.clone()].into_iter().chain(numbered);
    new_loader_path(
        name,
        &codes.find(|code| !is_taken(code)).unwrap_or_default(),
        is_source,
    )
}

/// A label that opens the browser's file chooser.
#[component]
pub fn ChooseFile(class: &'static str, children: Children) -> impl IntoView {
    let (desk, address): (Desk, _) = (expect_context(), Address::here());
    view! {
        <label class=class>
            <input
                type="file"
                multiple
                class="unseen"
                on:click=|_| worker::warm_up()
                on:change:target=move |event| {
                    take(desk, address, event.target().files());
                    // Or choosing the same file again, once it is mended, would do nothing.
                    event.target().set_value("");
                }
            />
            {children()}
        </label>
    }
    .into_any()
}

#[component]
pub fn DropArea(
    title: &'static str,
    hint: &'static str,
    /// The kinds of file that it names.
    #[prop(default = "xlsx, xlsm, xlsb, xls, ods, CSV or other delimited text, HTML")]
    kinds: &'static str,
) -> impl IntoView {
    let desk: Desk = expect_context();
    let reading = move || match desk.state.get() {
        State::Reading(name) => Some(name),
        State::Open(file) => Some(file.name),
        State::Empty | State::Refused(_) => None,
    };
    let refusal = Signal::derive(move || match desk.state.get() {
        State::Refused(message) => Some(message),
        _ => None,
    });
    let headline = move || reading().map_or(title.to_owned(), |name| format!("Reading {name}…"));
    view! {
        <Alert message=refusal />
        <ChooseFile class="drop-area">
            <span class="drop-icon" class:busy=move || reading().is_some()>
                {Icon::Upload.view()}
            </span>
            <strong aria-live="polite">{headline}</strong>
            <span>{hint}</span>
            <span class="button">"Choose a file"</span>
            <small>{kinds}</small>
        </ChooseFile>
    }
    .into_any()
}
