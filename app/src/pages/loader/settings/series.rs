//! The series that a load makes: a saved set, or the loader's own copy of one.

use engine::catalog::SavedShared;
use engine::definition::{
    SeriesDefinition, SeriesKind, SeriesSet, SeriesSettings, Shared, SharedKind,
};
use engine::plan::{Examples, Setting};
use leptos::prelude::*;

use super::makes::shared_choice;
use crate::pages::loader::editor::Editor;
use crate::pages::shared::{NewSet, Update};
use crate::parts::{
    Bound, Checks, ExpressionHelp, Fault, PickField, SeriesEditor, TemplateField, calendar_choice,
    first_series, opener, part, rounded,
};

#[component]
pub fn SeriesSection(series: Bound<SeriesSettings>) -> impl IntoView {
    let editor: Editor = expect_context();
    let set = editor.chosen_set();
    let own = series.map(
        |own| own.definitions.clone().unwrap_or_default(),
        |own, new| own.definitions = Some(new),
    );
    let has_copy = series.watch(|own| own.definitions.is_some());
    let made = Memo::new(move |_| editor.planned.read().series_definitions().to_vec());
    let has_series = move || has_copy.get() || !set.get().is_empty();
    let edit = move |_| own.set(made.get());
    view! {
        <div role="group" aria-label="Series set setting">
            <div class="item">
                {shared_choice("Series set", SharedKind::Set, set, "No saved set")}
                // Changed series would be lost. They have a way of their own to a new set.
                <Show when=move || !has_copy.get()>
                    {opener("plain", "New", move |on_close| view! { <SetFromScratch on_close /> })}
                </Show>
            </div>
            <Fault setting=Setting::SeriesSet />
        </div>
        <Show when=has_series>
            <Made made />
            <div class="pair">
                <PickField
                    setting=Setting::SeriesValueField
                    label="Value field"
                    value=part!(series.value_field)
                    none="The first"
                />
                {calendar_choice(part!(series.calendar), "As the events")}
            </div>
            <div class="pair">
                <TemplateField
                    setting=Setting::SourceCurrency
                    short="Source currency"
                    value=part!(series.currency)
                    placeholder="USD, or a {property}"
                />
                <TemplateField
                    setting=Setting::SourceUnits
                    short="Source units"
                    value=part!(series.units)
                    placeholder="MT, or a {property}"
                />
            </div>
            <Show
                when=move || has_copy.get()
                fallback=move || view! {
                    <button class="link" on:click=edit>"Edit the series for this upload"</button>
                }
            >
                <WaysToSave set own />
                <SeriesEditor definitions=own />
                <ExpressionHelp />
            </Show>
        </Show>
    }
    .into_any()
}

impl Editor {
    /// Choosing another set drops the changes.
    fn chosen_set(self) -> Bound<String> {
        let definition = self.bound();
        part!(definition.series).map(
            |own| own.set.clone(),
            move |own, set| {
                self.propose_sources(own);
                (own.set, own.definitions) = (set, None);
            },
        )
    }

    /// With its first series, a loader takes the file's properties for its currency and units.
    fn propose_sources(self, settings: &mut SeriesSettings) {
        if settings.set.is_empty() && settings.definitions.is_none() {
            let sample = self.sample.read_untracked();
            let properties = sample.iter().flat_map(|own| &own.vocabulary.properties);
            *settings = settings
                .clone()
                .with_sources(properties.map(String::as_str));
        }
    }
}

/// A new set, whose series are checked against this loader as they are typed.
#[component]
pub fn SetFromScratch(on_close: Callback<()>) -> impl IntoView {
    let (editor, definitions): (Editor, _) = (expect_context(), RwSignal::new(first_series()));
    let planned = Memo::new(move |_| {
        let mut own = editor.planned.get();
        editor.propose_sources(&mut own.series);
        own.series.definitions = Some(definitions.get());
        own
    });
    let examples = Memo::new(move |_| Examples::of(&planned.read(), editor.sample.read().as_ref()));
    Checks::provide(planned, examples);
    let on_saved = editor.choose_once_saved(editor.chosen_set());
    view! {
        <NewSet title="New series set" definitions on_saved on_close>
            <SeriesEditor definitions=Bound::of(definitions) />
            <ExpressionHelp />
        </NewSet>
    }
}

/// Each series, with its first value on the first record once a file is dropped.
#[component]
fn Made(made: Memo<Vec<SeriesDefinition>>) -> impl IntoView {
    let editor: Editor = expect_context();
    let values = Memo::new(move |_| {
        editor
            .series
            .last
            .get()
            .and_then(Result::ok)
            .unwrap_or_default()
    });
    let row = move |series: SeriesDefinition| {
        let worked = values
            .read()
            .iter()
            .find(|own| own.key.series == engine::names::name_of(&series.id))
            .cloned();
        let source = match (&worked, series.kind()) {
            (Some(worked), _) => worked.source.clone(),
            (None, SeriesKind::Event) => "Event series".to_owned(),
            (None, SeriesKind::Smart) => format!("{} {}", series.base, series.expression),
        };
        let value = worked.map(|own| match own.known().next().zip(own.calendar) {
            Some(((point, value), calendar)) => view! {
                <strong>{rounded(value)}</strong>
                <small>{format!("{} {}", own.measure, calendar.label(point.at))}</small>
            }
            .into_any(),
            None => view! {
                <small class="mistake">{format!("No value. {}", own.reasons.join(" "))}</small>
            }
            .into_any(),
        });
        view! { <li><span class="id">{series.id}</span><small>{source}</small>{value}</li> }
    };
    let record = move || match values.read().first() {
        Some(first) => format!("First values on {}", first.key.record),
        None if editor.desk.file().is_some() => String::new(),
        None => "Records get these series at the next load. Open the last file to make them now."
            .to_owned(),
    };
    view! {
        <div aria-busy=move || editor.series.is_stale.get().to_string()>
            <p class="hint">{record}</p>
            <ul class="made" aria-label="Series made">
                {move || made.get().into_iter().map(row).collect_view()}
            </ul>
        </div>
    }
    .into_any()
}

/// What can become of series that were changed for this upload.
#[component]
fn WaysToSave(set: Bound<String>, own: Bound<Vec<SeriesDefinition>>) -> impl IntoView {
    let editor: Editor = expect_context();
    let on_saved = editor.choose_once_saved(set);
    let save_new = move |on_close| {
        view! {
            <NewSet title="Save as a new set" definitions=own.get() on_saved on_close />
        }
    };
    let has_set = move || !set.get().is_empty();
    view! {
        <div class="ways">
            <span class="badge unsaved">
                {move || if has_set() { "changed for this upload" } else { "only in this loader" }}
            </span>
            <Show when=has_set>
                {opener("link", "Update the set", move |on_close| view! {
                    <UpdateSet set own on_close />
                })}
            </Show>
            {opener("link", "Save as a new set", save_new)}
            <button class="link" on:click=move |_| set.set(set.get())>
                {move || if has_set() { "Use the set as saved" } else { "Make no series" }}
            </button>
        </div>
        <p class="hint" hidden=move || !has_set()>
            "The loader keeps this copy for later files too, until you use the set as saved."
        </p>
    }
    .into_any()
}

#[component]
fn UpdateSet(
    set: Bound<String>,
    own: Bound<Vec<SeriesDefinition>>,
    on_close: Callback<()>,
) -> impl IntoView {
    let editor: Editor = expect_context();
    let is_it =
        |own: &&SavedShared| (own.item.kind(), own.item.key()) == (SharedKind::Set, &set.get());
    let saved = editor.shared.read().iter().find(is_it).cloned()?;
    let item = Shared::Set(SeriesSet {
        definitions: own.get(),
        ..editor.planned.get().needs.set?
    });
    let on_saved = editor.choose_once_saved(set);
    Some(view! { <Update saved item on_saved on_close /> })
}
