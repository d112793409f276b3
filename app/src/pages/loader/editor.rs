//! What the loader screen knows, shared by all its components.

use chrono::NaiveDate;
use engine::address::Place;
use engine::catalog::{Basis, Comparison, RecordState, SavedLoader, SavedShared};
use engine::definition::{Definition, Layout, RecordSettings};
use engine::detect::Reading;
use engine::fetch::Forecast;
use engine::notes::Note;
use engine::plan::{Examples, Sample};
use engine::preview::{Preset, Preview};
use engine::report::Report;
use engine::series::SeriesValues;
use engine::tables::TablePreview;
use leptos::prelude::*;

use super::loading::Activity;
use crate::calls::Failure;
use crate::desk::Desk;
use crate::parts::{Bound, Followed, spawn_while};

#[derive(Clone, Copy)]
pub struct Editor {
    pub desk: Desk,
    /// The loader as it stands on the screen.
    pub definition: RwSignal<Definition>,
    /// The same with the set and types that it names, as it is planned.
    pub planned: Memo<Definition>,
    pub shared: RwSignal<Vec<SavedShared>>,
    /// The version that it was edited from.
    pub saved: RwSignal<Option<(Definition, i32)>>,
    pub is_restricted: RwSignal<bool>,
    /// Whether the user has changed anything, and not only detection.
    pub is_edited: RwSignal<bool>,
    /// Whether ids still follow the layout. They stop once they are typed or saved.
    pub proposes_ids: StoredValue<bool>,
    /// The loader before each change of layout that was made with a click.
    pub earlier: RwSignal<Vec<Definition>>,
    /// How many such changes the worker has yet to answer.
    pub reshaping: RwSignal<u32>,
    pub sample: RwSignal<Option<Sample>>,
    pub examples: Memo<Examples>,
    /// What the worker makes of the file, and what the server says that this changes.
    pub preview: Followed<Preview>,
    pub comparison: Followed<Result<Comparison, Failure>>,
    /// The series that the file makes on one record.
    pub series: Followed<Result<Vec<SeriesValues>, Failure>>,
    /// Whether the server previews its files, as for tables and graphs. Then what they would do,
    /// and the load id that is typed.
    pub is_served: Memo<bool>,
    pub tables: Followed<Result<TablePreview, Failure>>,
    pub load_id: RwSignal<String>,
    /// For one that fetches its own file: the date that is typed, and what it would do.
    pub date: RwSignal<Option<NaiveDate>>,
    pub forecast: Followed<Forecast>,
    /// The comment of a save that someone else's has stopped.
    pub conflict: RwSignal<Option<String>>,
    /// What else the file could be read as, or why no layout was found.
    pub readings: RwSignal<Result<Vec<Reading>, Box<Note>>>,
    /// The cell that a note or an event has led to.
    pub shown_cell: RwSignal<Option<Place>>,
    pub activity: RwSignal<Activity>,
    /// Counts the loads made from this screen.
    pub loads: RwSignal<u32>,
}

impl Editor {
    pub fn new(
        saved: Option<SavedLoader>,
        blank: Definition,
        shared: Vec<SavedShared>,
        loads: RwSignal<u32>,
    ) -> Self {
        let sample = RwSignal::new(saved.as_ref().and_then(|own| own.sample.clone()));
        let is_restricted = RwSignal::new(saved.as_ref().is_some_and(|own| own.is_restricted));
        let saved = saved.map(|own| (own.definition, own.version));
        let definition = saved.as_ref().map_or(blank, |own| own.0.clone());
        let proposes_ids = StoredValue::new(is_unset(&definition));
        let (definition, shared) = (RwSignal::new(definition), RwSignal::new(shared));
        let planned = Memo::new(move |_| {
            definition
                .get()
                .with_needs(shared.read().iter().map(|own| &own.item))
        });
        Self {
            desk: expect_context(),
            definition,
            planned,
            shared,
            series: Followed::default(),
            is_served: Memo::new(move |_| !definition.read().makes_series()),
            tables: Followed::default(),
            load_id: RwSignal::default(),
            date: RwSignal::default(),
            forecast: Followed::default(),
            conflict: RwSignal::default(),
            saved: RwSignal::new(saved),
            is_restricted,
            is_edited: RwSignal::new(false),
            proposes_ids,
            earlier: RwSignal::default(),
            reshaping: RwSignal::new(0),
            sample,
            examples: Memo::new(move |_| Examples::of(&planned.read(), sample.read().as_ref())),
            preview: Followed::default(),
            comparison: Followed::default(),
            readings: RwSignal::new(Ok(Vec::new())),
            shown_cell: RwSignal::default(),
            activity: RwSignal::default(),
            loads,
        }
    }

    /// The definition, for the user's controls to change.
    pub fn bound(self) -> Bound<Definition> {
        Bound::new(move || self.definition.get(), move |new| self.edit(new))
    }

    pub fn edit(self, new: Definition) {
        if ids(&self.definition.read_untracked()) != ids(&new) {
            self.proposes_ids.set_value(false);
        }
        self.is_edited.set(true);
        self.definition.set(new);
    }

    /// Takes a definition as the saved one.
    pub fn settle(self, definition: Definition, version: i32) {
        if !is_blank(&definition.layout) {
            self.proposes_ids.set_value(false);
        }
        if self.definition.read_untracked().code != definition.code {
            self.definition
                .update(|own| own.set_code(definition.code.clone()));
        }
        self.earlier.set(Vec::new());
        self.saved.set(Some((definition, version)));
    }

    /// Shows a saved version, in place of whatever is on the screen.
    pub fn reset(self, definition: Definition, version: i32) {
        self.definition.set(definition.clone());
        self.proposes_ids.set_value(is_unset(&definition));
        self.settle(definition, version);
        self.activity.set(Activity::None);
    }

    /// A definition with the set and types that it names.
    pub fn completed(self, definition: &Definition) -> Definition {
        definition
            .clone()
            .with_needs(self.shared.read().iter().map(|own| &own.item))
    }

    /// Fetches the sets and types again, since a load uses them as they are saved.
    pub async fn refresh_shared(self) {
        if let Ok(all) = crate::calls::shared::all().await
            && self.shared.try_get().is_some_and(|known| known != all)
        {
            self.shared.set(all);
        }
    }

    /// Takes in a set or a type that is saved from this screen, and makes it the chosen one.
    pub fn choose_once_saved(self, chosen: Bound<String>) -> Callback<SavedShared> {
        let name = |own: &SavedShared| (own.item.kind(), own.item.key().to_owned());
        Callback::new(move |saved: SavedShared| {
            let new = name(&saved);
            self.shared.update(|all| {
                all.retain(|own| name(own) != new);
                all.push(saved);
            });
            chosen.set(new.1);
        })
    }

    pub fn basis(self) -> Basis {
        let saved = self.saved.read();
        saved
            .as_ref()
            .map_or(Basis::New, |own| Basis::Version(own.1))
    }

    pub fn is_unsaved(self) -> bool {
        self.saved.read().as_ref().map(|own| &own.0) != Some(&*self.definition.read())
    }

    pub fn reason_to_stay(self) -> Option<&'static str> {
        if matches!(*self.activity.read(), Activity::Loading { .. }) {
            return Some("A load is running. Leave without seeing how it ends?");
        }
        let has_edits = self.is_edited.get() && self.is_unsaved();
        has_edits.then_some("This loader has changes that are not saved. Leave without them?")
    }

    /// Something from the preview, once there is one.
    pub fn previewed<T: Default>(self, get: impl FnOnce(&Preview) -> T) -> T {
        self.preview
            .last
            .read()
            .as_ref()
            .map(get)
            .unwrap_or_default()
    }

    /// The report on the file: with what it changes, once the server has said so.
    pub fn report(self) -> Option<Report> {
        if self.is_served.get() {
            return Some(self.tables.last.get()?.ok()?.report);
        }
        match &*self.comparison.last.read() {
            Some(Ok(comparison)) if !self.comparison.is_stale.get() => {
                Some(comparison.report.clone())
            }
            _ => self.previewed(|preview| Some(preview.report.clone())),
        }
    }

    /// How the record at this position of the plan stands to what is stored.
    pub fn state_of(self, index: usize) -> Option<RecordState> {
        let comparison = self.comparison.last.read();
        let state = comparison.as_ref()?.as_ref().ok()?.records.get(index);
        state.filter(|_| !self.comparison.is_stale.get()).cloned()
    }

    /// Runs a task for as long as the screen is open.
    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        spawn_while(self.definition, task);
    }
}

/// Whether a layout says nothing that was taken from a file or typed.
pub fn is_blank(layout: &Layout) -> bool {
    layout.regions.is_empty() || *layout == Preset::of(layout).blank()
}

/// The settings that detection proposes, whatever the loader's code.
fn ids(definition: &Definition) -> (RecordSettings, String) {
    let mut own = definition.clone();
    own.set_code(Default::default());
    (own.records.properties, own.records.kind) = Default::default();
    (own.records, own.events.list)
}

/// Whether nobody has given a loader a layout or ids yet.
fn is_unset(definition: &Definition) -> bool {
    is_blank(&definition.layout) && ids(definition) == ids(&Definition::new(Default::default(), ""))
}
