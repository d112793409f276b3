//! The templates that name records and events.

use engine::definition::{DEFAULT_EVENT_ID, DEFAULT_LIST, EventSettings, RecordSettings};
use engine::plan::Setting;
use leptos::prelude::*;

use crate::parts::{Bound, Check, Folded, RemoveButton, TemplateField, Text, part};

#[component]
pub fn Ids(records: Bound<RecordSettings>, events: Bound<EventSettings>) -> impl IntoView {
    view! {
        <TemplateField
            setting=Setting::RecordId
            value=part!(records.id)
            placeholder="The code, then every label"
        />
        <Check label="In capitals" value=part!(records.capitals) />
        <TemplateField
            setting=Setting::RecordName
            value=part!(records.name)
            placeholder="Optional"
        />
        <TemplateField setting=Setting::List value=part!(events.list) placeholder=DEFAULT_LIST />
        <TemplateField
            setting=Setting::EventId
            value=part!(events.id)
            placeholder=DEFAULT_EVENT_ID
        />
        <TemplateField setting=Setting::Dsid value=part!(events.dsid) placeholder="Optional" />
        <Folded title="More about ids">
            <Check label="Runs of _ in a record's _id become one" value=part!(records.compact) />
            <Aliases records />
        </Folded>
    }
    .into_any()
}

/// What stands in an id for a label that is too long, or too like another.
#[component]
fn Aliases(records: Bound<RecordSettings>) -> impl IntoView {
    let aliases = part!(records.aliases);
    let labels = aliases.watch(|own| own.keys().cloned().collect::<Vec<_>>());
    let row = move |label: String| {
        let [read, written, removed] = [(); 3].map(|()| label.clone());
        let value = aliases.map(
            move |own| own.get(&read).cloned().unwrap_or_default(),
            move |own, alias| _ = own.insert(written.clone(), alias),
        );
        let on_press = move || aliases.update(|own| _ = own.remove(&removed));
        view! {
            <div class="item">
                <Text label=format!("In ids, for “{label}”") value />
                <RemoveButton what=format!("the short text for {label}") on_press />
            </div>
        }
    };
    let new_label = RwSignal::new(String::new());
    let add = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let label = new_label.get().trim().to_owned();
        aliases.update(|own| _ = own.entry(label.clone()).or_insert(label));
        new_label.set(String::new());
    };
    view! {
        <For each=move || labels.get() key=String::clone children=row />
        <form class="item" on:submit=add>
            <Text label="A label to write otherwise in ids" value=Bound::of(new_label) />
            <button disabled=move || new_label.read().trim().is_empty()>"Add"</button>
        </form>
    }
    .into_any()
}
