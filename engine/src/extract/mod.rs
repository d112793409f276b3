//! Applies a layout to a workbook: each value gets its labels and its time.
//!
//! This is the costly half of planning, and it depends only on the layout and the zone. Ids and
//! calculated fields come after it, so a preview can redo those on each keystroke.

mod axis;
mod axis_dates;
mod coverage;
mod crossing;
mod information;
mod labels;
mod locate;
mod lookup;
mod moves;
mod new_tables;
mod regions;
mod sheets;
mod table;
mod track;
mod value_cells;
mod value_columns;

use std::sync::Arc;

use chrono::Datelike;
use foldhash::HashMap;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

pub use self::coverage::{Area, Coverage, Tint};
pub use self::locate::{Located, Texts};
pub use self::regions::locate_regions;
pub use self::sheets::records_sheet;
pub use self::track::Track;
use self::{labels::LabelReader, lookup::Listing, track::TrackBuilder};
pub(crate) use self::{table::title_above, value_columns::LONGEST_FLAG};
use crate::address::Place;
use crate::dates::{Span, Zone};
use crate::definition::Layout;
use crate::names::{nearest, quoted};
use crate::notes::{Change, NoteCode, Notes};
use crate::read::Workbook;
use crate::sheet::Sheet;
use crate::value::Properties;

/// One combination of labels. Subjects whose `_id`s are equal become one record.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub properties: Properties,
    /// The dataset information, which any property of the same name replaces.
    pub information: Arc<Properties>,
    /// The labels exactly as they were typed.
    pub written: String,
    pub place: Place,
    /// Its row of the records sheet.
    pub listed: Option<usize>,
    /// The properties whose heading row or column has vanished from its table.
    pub lost: Vec<String>,
}

/// The names that a file gives templates and expressions to use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary {
    pub properties: IndexSet<String>,
    /// The properties that label the values.
    pub labels: IndexSet<String>,
    /// The event fields that the file names. The value field is named by the loader.
    pub fields: IndexSet<String>,
    pub has_value_field: bool,
}

#[derive(Debug)]
pub struct Extract {
    pub subjects: Vec<Subject>,
    pub tracks: Vec<Track>,
    pub vocabulary: Vocabulary,
    pub coverage: Coverage,
    pub notes: Notes,
    pub sheets: Vec<String>,
    pub zone: Arc<str>,
    pub unused_numbers: usize,
    /// What the file settled that the layout left open, for detection to save.
    pub settled: Vec<Change>,
}

/// What the tables of a file share while they are read.
struct Extraction<'a> {
    workbook: &'a Workbook,
    layout: &'a Layout,
    zone: Zone,
    labels: LabelReader<'a>,
    information: Arc<Properties>,
    listing: Option<Listing>,
    subjects: Vec<Subject>,
    builders: Vec<TrackBuilder>,
    extract: Extract,
    /// The name of each field that the file names, by its text.
    field_names: HashMap<String, String>,
}

pub fn extract(workbook: &Workbook, layout: &Layout, zone_name: &str) -> Extract {
    let mut extract = Extract {
        subjects: Vec::new(),
        tracks: Vec::new(),
        vocabulary: Vocabulary::default(),
        coverage: Coverage::default(),
        notes: Notes::new(workbook.names()),
        sheets: workbook.names(),
        zone: zone_name.into(),
        unused_numbers: 0,
        settled: Vec::new(),
    };
    let zone_name = crate::definition::or_default(zone_name, crate::definition::DEFAULT_ZONE);
    let Some(zone) = Zone::named(zone_name) else {
        (extract.notes).say(NoteCode::WrongSetting, Place::NONE, unknown_zone(zone_name));
        return extract;
    };
    extract.zone = zone.name().into();
    let extraction = Extraction {
        workbook,
        layout,
        zone,
        labels: LabelReader::new(workbook, layout),
        information: Arc::default(),
        listing: None,
        subjects: Vec::new(),
        builders: Vec::new(),
        extract,
        field_names: HashMap::default(),
    };
    extraction.run()
}

/// The message for a name that is no time zone.
pub fn unknown_zone(name: &str) -> String {
    let city = |zone: &&str| {
        zone.rsplit('/')
            .next()
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    let likely = crate::dates::zone_names().find(city);
    let likely = likely.or_else(|| nearest(name, crate::dates::zone_names()));
    let example = likely.unwrap_or("Europe/London");
    format!(
        "Time zone: there is no {}. Use a name such as {example}.",
        quoted(name)
    )
}

impl Extraction<'_> {
    fn run(mut self) -> Extract {
        self.read_listing();
        self.read_information();
        let regions = locate_regions(self.workbook, self.layout, &mut self.extract.notes);
        for located in &regions {
            self.note_moves(located, &regions);
            let (lost, first) = (self.note_lost(located), self.subjects.len());
            self.read_table(located);
            for subject in &mut self.subjects[first..] {
                subject.lost.clone_from(&lost);
            }
        }
        self.add_records_without_values();
        let mut extract = self.extract;
        let information = self.subjects.iter().flat_map(|own| own.information.keys());
        for name in self.information.keys().chain(information) {
            if !extract.vocabulary.properties.contains(name) {
                extract.vocabulary.properties.insert(name.clone());
            }
        }
        extract.subjects = self.subjects;
        name_monthly_dates(&mut extract.tracks);
        if !extract.notes.has_problems() {
            extract.unused_numbers = extract
                .coverage
                .note_unused(self.workbook, &mut extract.notes);
        }
        extract
    }
}

/// The sheet that a setting names, or a problem that says why there is none.
fn named_sheet<'a>(
    workbook: &'a Workbook,
    name: &str,
    purpose: &str,
    notes: &mut Notes,
) -> Option<&'a Sheet> {
    let Some(index) = workbook.find(name) else {
        let message = missing_sheet(workbook, name, purpose);
        notes
            .say(NoteCode::MissingSheet, Place::NONE, message)
            .sheet = Some(name.to_owned());
        return None;
    };
    readable_sheet(workbook, index, notes)
}

pub(crate) fn missing_sheet(workbook: &Workbook, name: &str, purpose: &str) -> String {
    let names: Vec<_> = workbook
        .names()
        .iter()
        .take(8)
        .map(|name| quoted(name))
        .collect();
    let missing = match name.trim() {
        "" => format!("No {purpose} is chosen"),
        name => format!("The {purpose} {} is missing", quoted(name)),
    };
    format!("{missing}. The file has {}.", names.join(", "))
}

fn readable_sheet<'a>(
    workbook: &'a Workbook,
    index: usize,
    notes: &mut Notes,
) -> Option<&'a Sheet> {
    let note = |error: crate::read::ReadError| {
        notes.say(NoteCode::UnreadableFile, Place::NONE, error.to_string());
    };
    workbook.sheet(index).map_err(note).ok()
}

/// Among longer periods, dates that are all the first of a month stand for months.
fn name_monthly_dates(tracks: &mut [Track]) {
    let is_daily = |track: &Track| track.span == Span::Day;
    let starts_months = |track: &Track| track.timeline.instants().all(|own| own.local().day() == 1);
    if !tracks.iter().all(is_daily) && tracks.iter().filter(|own| is_daily(own)).all(starts_months)
    {
        for track in tracks.iter_mut().filter(|track| is_daily(track)) {
            track.span = Span::Month;
        }
    }
}
