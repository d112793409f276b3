//! A file held open for previews. The page asks for just what is on screen, and the same
//! requests can be answered in a browser's worker or on a server.

mod edit;
mod effect;
mod grid;
mod pointing;
mod presets;
mod records;

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::edit::Edit;
pub use self::effect::{Changed, Effect};
pub use self::grid::{Grid, GridCell};
pub use self::pointing::Pointed;
pub use self::presets::{DateColumns, Preset};
pub use self::records::{
    EventRow, EventTable, EventsPage, PAGE_ROWS, RecordRow, RecordsPage, sparkline,
};
use crate::definition::{Code, Definition, Layout, RecordSettings, Type};
use crate::detect::{self, Reading};
use crate::extract::{Extract, Texts, extract, locate_regions, records_sheet};
use crate::graph::graph_named_in;
use crate::names::tidy;
use crate::notes::{Note, Notes};
use crate::plan::{KnownRecord, Plan, Sample};
use crate::read::Workbook;
use crate::report::Report;

/// The most headings that are offered to choose from.
const MOST_HEADINGS: usize = 200;

/// Each request names the type of its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// `Option<Code>`: the loader that fits the file best, if any does.
    Match(Vec<Definition>),
    /// `()`. Later plans know these records: the current ones that the loader feeds.
    Know(Vec<KnownRecord>),
    /// [`Worked`]: this loader, with a layout and ids worked out from the file.
    Detect(Definition),
    /// [`Definition`]: this loader, with what its layout leaves open settled by the file.
    Complete(Definition),
    /// [`Layout`]
    Edit(Layout, Edit),
    /// [`Preview`]. With `propose_ids`, a changed layout gets new ids.
    Plan {
        definition: Definition,
        propose_ids: bool,
    },
    /// [`Grid`]
    Grid {
        sheet: usize,
        rows: Range<u32>,
        columns: Range<u32>,
    },
    /// [`RecordsPage`]
    Records { search: String, page: usize },
    /// [`Effect`]: what the second loader makes otherwise than the first.
    Effect(Box<[Definition; 2]>),
    /// `[Type; 2]`: a record type and an event type that fit what this loader makes.
    Types(Definition),
    /// `Option<EventsPage>`
    Events { record: String, page: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub format: String,
    pub sheets: Vec<String>,
    /// For a workbook in the excel-path format, the name of its graph.
    pub graph: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Worked {
    pub definition: Definition,
    pub other_readings: Vec<Reading>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub report: Report,
    pub sample: Option<Sample>,
    /// The proposed ids and event list, which the report already uses.
    pub proposal: Option<(RecordSettings, String)>,
    /// The sheets that the layout reads, by position.
    pub sheets_read: Vec<usize>,
    /// The sheet and first row of the first table.
    pub start: Option<(usize, u32)>,
    /// The texts in the heading rows of each region, and of the records sheet.
    pub headings: Vec<Vec<String>>,
    pub record_headings: Vec<String>,
}

pub struct Session {
    workbook: Arc<Workbook>,
    /// The last extract, with the layout and zone that made it.
    extracted: Option<(Layout, String, Extract)>,
    plan: Plan,
    known: Vec<KnownRecord>,
}

impl Session {
    /// # Errors
    /// With the problem to show, when the file cannot be read.
    pub fn open(bytes: Vec<u8>) -> Result<(Self, Opened), Box<Note>> {
        Ok(Self::of(Workbook::open(bytes).map_err(Note::from)?.into()))
    }

    pub fn of(workbook: Arc<Workbook>) -> (Self, Opened) {
        let opened = Opened {
            format: workbook.format.describe(),
            sheets: workbook.names(),
            graph: graph_named_in(&workbook),
        };
        (
            Self {
                workbook,
                extracted: None,
                plan: Plan::default(),
                known: Vec::new(),
            },
            opened,
        )
    }

    /// Answers with the JSON of a `Result`: the request's answer, or a [`Note`] on why not.
    pub fn answer(&mut self, request: Request) -> serde_json::Result<String> {
        fn json<T: Serialize>(answer: Result<T, Box<Note>>) -> serde_json::Result<String> {
            serde_json::to_string(&answer)
        }
        match request {
            Request::Match(definitions) => json(Ok(self.best_match(&definitions))),
            Request::Know(known) => {
                self.known = known;
                json(Ok(()))
            }
            Request::Detect(blank) => json(self.detect(&blank)),
            Request::Complete(definition) => json(Ok(self.complete(&definition))),
            Request::Edit(layout, edit) => json(Ok(edit.apply(layout, &self.workbook))),
            Request::Plan {
                definition,
                propose_ids,
            } => json(Ok(self.preview(definition, propose_ids))),
            Request::Grid {
                sheet,
                rows,
                columns,
            } => {
                let coverage = self.extracted.as_ref().map(|own| &own.2.coverage);
                json(Grid::of(&self.workbook, coverage, sheet, rows, columns))
            }
            Request::Records { search, page } => {
                json(Ok(RecordsPage::of(&self.plan, &search, page)))
            }
            Request::Effect(definitions) => {
                let [before, after] =
                    definitions.map(|own| Plan::knowing(&self.workbook, &own, &self.known));
                json(Ok(Effect::of(&before, &after)))
            }
            Request::Types(definition) => json(Ok(self.types(definition))),
            Request::Events { record, page } => json(Ok(EventsPage::of(&self.plan, &record, page))),
        }
    }

    /// The loader that finds most of its texts in the file, the earlier one of equals.
    fn best_match(&self, definitions: &[Definition]) -> Option<Code> {
        let graph = graph_named_in(&self.workbook);
        let fit = |definition: &Definition| {
            if graph.is_some() || definition.graph.is_some() {
                return (graph.as_ref() == definition.graph.as_ref().map(|own| &own.name))
                    .then_some(0);
            }
            if definition.makes_tables() {
                return crate::tables::headings_found(&self.workbook, definition.table.as_ref()?);
            }
            let (layout, mut notes) = (&definition.layout, Notes::default());
            let regions = locate_regions(&self.workbook, layout, &mut notes);
            let texts: Texts = regions.iter().map(|own| own.texts).sum();
            let has_records =
                layout.records.is_none() || records_sheet(&self.workbook, layout).is_some();
            (has_records && !notes.has_problems() && texts.are_enough()).then_some(texts.found)
        };
        let fitting = definitions
            .iter()
            .rev()
            .filter_map(|own| Some((fit(own)?, &own.code)));
        fitting.max_by_key(|own| own.0).map(|own| own.1.clone())
    }

    fn detect(&mut self, blank: &Definition) -> Result<Worked, Box<Note>> {
        let found = detect::detect(&self.workbook, blank, None)?;
        let other_readings = found.other_readings().take(20).cloned().collect();
        self.keep(&found.definition, found.extract);
        Ok(Worked {
            definition: found.definition,
            other_readings,
        })
    }

    fn complete(&mut self, definition: &Definition) -> Definition {
        let (definition, extracted) =
            detect::complete(&self.workbook, definition, definition.layout.clone());
        self.keep(&definition, extracted);
        definition
    }

    fn types(&self, mut definition: Definition) -> [Type; 2] {
        // The types that it has now would leave out or change what does not fit them.
        (definition.records.kind, definition.events.kind) = Default::default();
        (definition.series, definition.needs) = Default::default();
        let plan = Plan::knowing(&self.workbook, &definition, &self.known);
        let labels = plan
            .sample
            .iter()
            .flat_map(|own| own.vocabulary.labels.iter().cloned());
        [
            plan.record_type(&labels.collect::<Vec<_>>()),
            plan.event_type(),
        ]
    }

    fn keep(&mut self, definition: &Definition, extracted: Extract) {
        self.extracted = Some((
            definition.layout.clone(),
            definition.time_zone.clone(),
            extracted,
        ));
    }

    fn preview(&mut self, mut definition: Definition, propose_ids: bool) -> Preview {
        self.plan = Plan::default();
        let kept = self
            .extracted
            .take()
            .filter(|own| own.0 == definition.layout && own.1 == definition.time_zone);
        let is_new = kept.is_none();
        let extracted = kept.map_or_else(
            || extract(&self.workbook, &definition.layout, &definition.time_zone),
            |own| own.2,
        );
        let proposal = (propose_ids && is_new && !extracted.tracks.is_empty()).then(|| {
            detect::propose_ids(&mut definition, &extracted);
            (definition.records.clone(), definition.events.list.clone())
        });
        self.plan = Plan::from_extract_knowing(&extracted, &definition, &self.known);
        let (areas, layout) = (&extracted.coverage.areas, &definition.layout);
        let table = |index: usize| areas.iter().find(|area| area.region == Some(index));
        let headings = |(index, region): (usize, &crate::definition::Region)| match table(index) {
            Some(area) => self.texts(Some(area.sheet), area.headings.iter().map(|own| own.0)),
            None => self.texts(
                edit::sheet_of(&self.workbook, region),
                region.headings.iter().map(|own| own.row.saturating_sub(1)),
            ),
        };
        let records = records_sheet(&self.workbook, layout);
        let listing = areas
            .iter()
            .find(|area| Some(area.sheet) == records)
            .and_then(|area| area.headings.first());
        let preview = Preview {
            report: Report::of(&self.plan),
            sample: self.plan.sample.clone(),
            proposal,
            sheets_read: areas.iter().map(|area| area.sheet).collect(),
            start: table(0).map(|area| {
                (
                    area.sheet,
                    area.headings
                        .iter()
                        .map(|own| own.0)
                        .min()
                        .unwrap_or(area.rows.start),
                )
            }),
            headings: layout.regions.iter().enumerate().map(headings).collect(),
            record_headings: self.texts(records, [listing.map_or(0, |own| own.0)]),
        };
        self.keep(&definition, extracted);
        preview
    }

    fn texts(&self, sheet: Option<usize>, rows: impl IntoIterator<Item = u32>) -> Vec<String> {
        let Some(sheet) = sheet.and_then(|index| self.workbook.sheet(index).ok()) else {
            return Vec::new();
        };
        let cells = rows
            .into_iter()
            .flat_map(|row| sheet.row(row).cells().take(MOST_HEADINGS));
        let texts: indexmap::IndexSet<_> = cells.map(|(_, cell)| tidy(&cell.text())).collect();
        texts.into_iter().collect()
    }
}
