//! The kind of layout, its sheets, and its tables.

use engine::definition::{DEFAULT_VALUE_FIELD, Definition, Information, Layout, Lookup, Role};
use engine::plan::Setting;
use engine::preview::{Edit, Preset};
use leptos::prelude::*;

use super::dates::TimeZone;
use super::marks::Marks;
use super::region::RegionSettings;
use crate::pages::loader::editor::{Editor, is_blank};
use crate::parts::{Bound, NameField, Pick, part};

const START_ANEW: &str = "With no file to go by, this starts the layout anew. Go on?";
const PRESETS: [(Preset, &str); 3] = [
    (
        Preset::ThreeSheets,
        "Three sheets: information, records, values",
    ),
    (Preset::OneSheet, "One sheet, a row for each value"),
    (Preset::Other, "Another table, as its publisher lays it out"),
];

#[component]
pub fn LayoutSettings(definition: Bound<Definition>) -> impl IntoView {
    let editor: Editor = expect_context();
    let layout = part!(definition.layout);
    let preset = layout.watch(|own| (!own.regions.is_empty()).then(|| Preset::of(own)));
    let choose = move |preset: Preset| match editor.desk.file() {
        Some(_) => editor.reshape(Edit::Preset(preset)),
        None if is_blank(&layout.get())
            || window().confirm_with_message(START_ANEW) == Ok(true) =>
        {
            layout.set(preset.blank());
        }
        None => editor.definition.notify(),
    };
    let radio = move |(own, text): (Preset, &'static str)| {
        let is_chosen = move || preset.get() == Some(own);
        view! {
            <label class="check">
                <input
                    type="radio"
                    name="preset"
                    checked=untrack(is_chosen)
                    prop:checked=move || {
                        // A file may not fit the choice, and then the mark goes back.
                        editor.definition.track();
                        is_chosen()
                    }
                    on:change=move |_| choose(own)
                />
                {text}
            </label>
        }
    };
    let detect = move |_| {
        editor.remember();
        editor.spawn(editor.detect());
    };
    let regions = part!(layout.regions);
    let has_value_field = move || {
        let sample = editor.sample.read();
        sample
            .as_ref()
            .is_none_or(|own| own.vocabulary.has_value_field)
    };
    let unknown = || view! { <p class="hint">"The first file that you drop sets all this."</p> };
    view! {
        <div role="radiogroup" aria-label="Kind of layout">{PRESETS.map(radio)}</div>
        <Show when=move || preset.get().is_some() fallback=unknown>
            <Sheets layout />
            {regions.each(move |at, region| view! { <RegionSettings at region regions /> })}
            <Show when=has_value_field>
                <NameField
                    setting=Setting::ValueField
                    label="Field the values go to"
                    value=part!(definition.events.value_field)
                    placeholder=DEFAULT_VALUE_FIELD
                />
            </Show>
            <TimeZone zone=part!(definition.time_zone) />
            <Marks layout />
        </Show>
        <Show when=move || editor.desk.file().is_some()>
            <button class="link" on:click=detect>"Work the layout out again from this file"</button>
        </Show>
    }
    .into_any()
}

/// The sheets that hold no values: dataset information, and a row for each record.
#[component]
fn Sheets(layout: Bound<Layout>) -> impl IntoView {
    let editor: Editor = expect_context();
    let names = Signal::derive(move || editor.desk.sheets());
    let information = layout.map(
        |own| own.information.clone().unwrap_or_default().sheet,
        |own, sheet| own.information = (!sheet.is_empty()).then_some(Information { sheet }),
    );
    let records = layout.map(|own| own.records.clone().unwrap_or_default(), set_records);
    let headings = Memo::new(move |_| editor.previewed(|own| own.record_headings.clone()));
    let has_records = layout.watch(|own| own.records.is_some());
    let has_others = move || names.read().len() != 1 || !information.get().is_empty();
    view! {
        <Show when=has_others>
            <Pick label="Dataset information sheet" value=information names none="None" />
        </Show>
        <Show when=move || has_records.get()>
            <div class="pair">
                <Pick label="Records sheet" value=part!(records.sheet) names />
                <Pick label="Record id column" value=part!(records.key) names=headings />
            </div>
        </Show>
    }
    .into_any()
}

/// The values are joined to the records by name, so the line that holds the ids follows it.
fn set_records(layout: &mut Layout, records: Lookup) {
    let old = engine::names::name_of(&layout.records.take().unwrap_or_default().key);
    let headings = layout.regions.iter_mut().flat_map(|own| &mut own.headings);
    for heading in headings.filter(|own| own.role == Role::Property) {
        if engine::names::name_of(&heading.name) == old {
            heading.name.clone_from(&records.key);
        }
    }
    layout.records = Some(records);
}
