//! The types of what a load makes.

use engine::definition::{Definition, MoreProperty, SharedKind, Type};
use engine::names::name_of;
use engine::plan::Setting;
use engine::preview::Request;
use leptos::prelude::*;

use crate::desk::worker;
use crate::pages::loader::editor::Editor;
use crate::pages::shared::NewType;
use crate::parts::{Bound, Fault, Icon, choice, follow, opener, part};
use crate::paths::shared_path;

/// One of the saved sets or types, with a link to its page.
pub fn shared_choice(
    label: &'static str,
    kind: SharedKind,
    key: Bound<String>,
    none: &'static str,
) -> impl IntoView {
    let editor: Editor = expect_context();
    let options = Memo::new(move |_| {
        let (saved, key) = (editor.shared.read(), key.get());
        let own = saved
            .iter()
            .map(|own| &own.item)
            .filter(|own| own.kind() == kind);
        let mut options = vec![(String::new(), none.to_owned())];
        options.extend(own.map(|own| (own.key().to_owned(), own.title().to_owned())));
        options.extend((!options.iter().any(|own| own.0 == key)).then(|| (key.clone(), key)));
        options
    });
    let link = move || {
        let key = Some(key.get()).filter(|own| !own.is_empty())?;
        Some(view! {
            <a class="button plain" href=shared_path(kind, &key) target="_blank">"Open"</a>
        })
    };
    view! { {move || choice(label, key, options.get())} {link} }
}

#[component]
pub fn Types(definition: Bound<Definition>) -> impl IntoView {
    let row = move |label, kind, setting, key: Bound<String>, none| {
        view! {
            <div role="group" aria-label=format!("{label} setting")>
                <div class="item">
                    {shared_choice(label, kind, key, none)}
                    {opener("plain", "New", move |on_close| view! {
                        <TypeFromFile kind key on_close />
                    })}
                </div>
                <Fault setting />
            </div>
        }
    };
    let (records, events) = (
        part!(definition.records.kind),
        part!(definition.events.kind),
    );
    let untyped = "None: new records are #Object";
    [
        row(
            "Record type",
            SharedKind::RecordType,
            Setting::RecordType,
            records,
            untyped,
        ),
        row(
            "Event type",
            SharedKind::EventType,
            Setting::EventType,
            events,
            "None",
        ),
    ]
}

/// A new type, which starts with the file's properties or fields.
#[component]
fn TypeFromFile(kind: SharedKind, key: Bound<String>, on_close: Callback<()>) -> impl IntoView {
    let editor: Editor = expect_context();
    let definition = editor.definition.get_untracked();
    let ask = async move |definition| {
        let types = worker::ask::<[Type; 2]>(&Request::Types(definition)).await;
        types
            .unwrap_or_default()
            .into_iter()
            .nth(usize::from(kind == SharedKind::EventType))
    };
    let start = follow(move || Some(definition.clone()), ask).last;
    let on_saved = editor.choose_once_saved(key);
    move || {
        start
            .get()
            .map(|start| view! { <NewType kind start on_saved on_close /> })
    }
}

/// Adds a row for each property of the record type that nothing fills yet.
#[component]
pub fn AddFromType(properties: Bound<Vec<MoreProperty>>) -> impl IntoView {
    let editor: Editor = expect_context();
    let missing = Memo::new(move |_| {
        let mut kind = editor.planned.get().needs.record_type?;
        let (sample, added) = (editor.sample.read(), properties.get());
        let in_file = |name: &String| {
            sample
                .as_ref()
                .is_some_and(|own| own.vocabulary.properties.contains(name))
        };
        kind.properties.retain(|own| {
            !in_file(&own.name) && !added.iter().any(|more| name_of(&more.name) == own.name)
        });
        (!kind.properties.is_empty()).then_some(kind)
    });
    move || {
        let kind = missing.get()?;
        let label = format!("Add the properties of {} not in the workbook", kind.name);
        let rows: Vec<_> = kind
            .properties
            .into_iter()
            .map(|own| MoreProperty {
                name: own.name,
                value: String::new(),
                kind: own.kind,
            })
            .collect();
        let add = move |_| properties.update(|all| all.extend(rows.clone()));
        Some(view! { <button class="link" on:click=add>{Icon::Plus.view()} {label}</button> })
    }
}
