//! Makes records and events of what a layout extracted, by the loader's templates.

mod known;
mod lists;
mod new_ids;
mod recipe;
mod recognise;
mod records;
mod renames;
mod sample;
mod series;
mod setting;
mod types;

pub use self::known::KnownRecord;
pub use self::new_ids::{LeftBehind, Renamed, Renamer, Templates};
pub use self::recipe::Recipe;
pub use self::sample::{Examples, Sample};
pub use self::setting::Setting;
use crate::address::Place;
use crate::dates::Span;
use crate::definition::Definition;
use crate::events::Events;
use crate::extract::{Extract, extract};
use crate::notes::{NoteCode, Notes};
use crate::read::Workbook;
use crate::series::{ListInfo, Lists, Series, StoredRecord};
use crate::value::Properties;

/// Everything that a file would save. It may be loaded only if its notes have no problem.
#[derive(Debug, Default)]
pub struct Plan {
    pub records: Vec<Record>,
    pub notes: Notes,
    /// The file's sheets, which the places of values count in.
    pub sheets: Vec<String>,
    pub unused_numbers: usize,
    pub sample: Option<Sample>,
    /// The names of the types of the records and of the events. Either may be empty.
    pub types: (String, String),
}

#[derive(Debug)]
pub struct Record {
    pub id: String,
    pub name: Option<String>,
    pub properties: Properties,
    pub place: Place,
    pub lists: Vec<List>,
    pub series: Vec<Series>,
}

#[derive(Debug)]
pub struct List {
    pub name: String,
    pub span: Span,
    pub events: Events,
}

impl Record {
    /// What is to be kept about its lists, whose events are of this type.
    pub fn list_infos(&self, kind: &str) -> Lists {
        let info = |list: &List| {
            (
                list.name.clone(),
                ListInfo {
                    span: list.span,
                    kind: kind.to_owned(),
                },
            )
        };
        self.lists.iter().map(info).collect()
    }

    /// The record as series would find it after its load, but with the file's events alone.
    pub fn as_stored(&self, stored: Option<&StoredRecord>) -> StoredRecord {
        let by_hand = stored.map(|own| own.by_hand.clone()).unwrap_or_default();
        let mut properties = stored.map(|own| own.properties.clone()).unwrap_or_default();
        properties.extend(self.properties.clone().into_iter().chain(by_hand.clone()));
        let events = |list: &List| (list.name.clone(), vec![list.events.clone()]);
        StoredRecord {
            properties,
            by_hand,
            series: self.series.clone(),
            lists: self.list_infos(""),
            events: self.lists.iter().map(events).collect(),
        }
    }

    pub fn event_count(&self) -> usize {
        self.lists.iter().map(|list| list.events.len()).sum()
    }
}

impl Plan {
    /// Plans as if nothing were stored.
    pub fn of(workbook: &Workbook, definition: &Definition) -> Self {
        Self::knowing(workbook, definition, &[])
    }

    /// Plans with the current records that the loader feeds, which supply a label that the file
    /// has lost, and show likely renames.
    pub fn knowing(workbook: &Workbook, definition: &Definition, known: &[KnownRecord]) -> Self {
        let extract = extract(workbook, &definition.layout, &definition.time_zone);
        Self::from_extract_knowing(&extract, definition, known)
    }

    /// Plans from what the definition's own layout and zone extracted.
    pub fn from_extract(extract: &Extract, definition: &Definition) -> Self {
        Self::from_extract_knowing(extract, definition, &[])
    }

    pub(crate) fn from_extract_knowing(
        extract: &Extract,
        definition: &Definition,
        known: &[KnownRecord],
    ) -> Self {
        let mut plan = Self {
            records: Vec::new(),
            notes: extract.notes.clone(),
            sheets: extract.sheets.clone(),
            unused_numbers: extract.unused_numbers,
            sample: Sample::of(extract),
            types: (
                definition.records.kind.clone(),
                definition.events.kind.clone(),
            ),
        };
        if plan.notes.has_problems() {
            return plan;
        }
        let (recipe, mistakes) = Recipe::compile(definition, Some(&extract.vocabulary));
        if mistakes.is_empty() {
            plan.records = records::make(extract, &recipe, known, &mut plan.notes);
            renames::note(&plan.records, known, (extract, &recipe), &mut plan.notes);
            if let Some(sample) = &mut plan.sample {
                sample.restore(extract, &plan.records);
            }
            types::check(&mut plan, definition);
        } else if !extract.tracks.is_empty() {
            for (setting, mistake) in mistakes {
                let message = setting.message(definition, &mistake);
                plan.notes.say(NoteCode::WrongSetting, Place::NONE, message);
            }
        }
        if plan.event_count() == 0 && !plan.notes.has_problems() {
            let message =
                "The layout finds no dated values in this file, so there is nothing to load.";
            plan.notes
                .say(NoteCode::NothingToLoad, Place::NONE, message.to_owned());
        }
        plan
    }

    pub fn lists(&self) -> impl Iterator<Item = &List> {
        self.records.iter().flat_map(|record| &record.lists)
    }

    pub fn event_count(&self) -> usize {
        self.records.iter().map(Record::event_count).sum()
    }
}
