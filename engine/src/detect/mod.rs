//! Works out a loader from a file. Every rule here is about how tables are built.
//!
//! Detection only proposes a layout. What it leaves open, such as the spelling of dates, is
//! settled by reading the file with that layout, exactly as a saved loader would.

mod across;
mod columns;
mod date_columns;
mod down;
mod heading_roles;
mod heading_rows;
mod ids;
mod keys;
mod kinds;
mod marks;
mod record_sheets;
mod tables;

use serde::{Deserialize, Serialize};

use self::tables::Table;
pub(crate) use self::{heading_roles::holds, ids::propose as propose_ids};
use crate::definition::{Definition, Layout};
use crate::extract::{Extract, extract};
use crate::names::quoted;
use crate::notes::{Change, Line, Note, NoteCode};
use crate::plan::Plan;
use crate::read::{ReadError, Workbook};

/// One way to read a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub label: String,
    pub layout: Layout,
    /// About how many values it gives.
    pub values: usize,
    /// Whether it is the main reading of its sheet, and not a table apart.
    is_whole_sheet: bool,
}

/// A definition that was worked out, with what its layout extracts.
pub struct Detected {
    pub definition: Definition,
    pub extract: Extract,
    /// Every reading that was found, the chosen one first.
    pub readings: Vec<Reading>,
}

impl Detected {
    /// The readings that the chosen layout does not already take in.
    pub fn other_readings(&self) -> impl Iterator<Item = &Reading> {
        let is_read = |reading: &&Reading| {
            let sheet = self
                .extract
                .sheets
                .iter()
                .position(|name| *name == reading.layout.regions[0].sheet);
            reading.is_whole_sheet
                && sheet.is_some_and(|sheet| self.extract.coverage.on(sheet).next().is_some())
        };
        self.readings
            .iter()
            .skip(1)
            .filter(move |reading| !is_read(reading))
    }
}

impl From<ReadError> for Note {
    fn from(error: ReadError) -> Self {
        Self::new(NoteCode::UnreadableFile, error.to_string())
    }
}

/// Gives `blank` the layout and ids that fit the file, or the one sheet of it that is named.
///
/// # Errors
/// With the problem to show, when the sheet is missing or damaged, or no layout fits.
pub fn detect(
    workbook: &Workbook,
    blank: &Definition,
    sheet: Option<&str>,
) -> Result<Detected, Box<Note>> {
    let readings = readings(workbook, sheet)?;
    let mut chosen = None;
    if sheet.is_none() {
        let joined = every_sheet(&readings).map(|layout| complete(workbook, blank, layout));
        chosen = joined.into_iter().find(|(definition, extract)| {
            !Plan::from_extract(extract, definition).notes.has_problems()
        });
    }
    let (definition, extract) =
        chosen.unwrap_or_else(|| complete(workbook, blank, readings[0].layout.clone()));
    Ok(Detected {
        definition,
        extract,
        readings,
    })
}

/// Saves in a layout what the file settles, and proposes ids for it.
pub fn complete(workbook: &Workbook, blank: &Definition, layout: Layout) -> (Definition, Extract) {
    let mut definition = Definition {
        layout,
        ..blank.clone()
    };
    let mut extracted = extract(workbook, &definition.layout, &definition.time_zone);
    if definition.layout.strip_marks && ids::marks_tell_apart(&extracted) {
        definition.layout.strip_marks = false;
        extracted = extract(workbook, &definition.layout, &definition.time_zone);
    }
    for change in &extracted.settled {
        change.apply(&mut definition);
    }
    // What one table settles also holds for the others, as it will once the loader is saved.
    let is_overruled = |change: &Change| {
        let mut changed = definition.clone();
        change.apply(&mut changed);
        changed != definition
    };
    // Dates with no heading are found by what they hold, which a format changes.
    let may_move = |change: &Change| match change {
        Change::Format { region, line, .. } => match line {
            Line::Heading(_) => true,
            Line::Column(at) => definition.layout.regions[*region].columns[*at]
                .heading
                .is_empty(),
        },
        _ => false,
    };
    let has_problems = extracted.notes.has_problems();
    if extracted
        .settled
        .iter()
        .any(|change| has_problems || may_move(change) || is_overruled(change))
    {
        extracted = extract(workbook, &definition.layout, &definition.time_zone);
    }
    ids::propose(&mut definition, &extracted);
    (definition, extracted)
}

pub(crate) fn readings(
    workbook: &Workbook,
    sheet: Option<&str>,
) -> Result<Vec<Reading>, Box<Note>> {
    let indexes = match sheet.map(|name| (name, workbook.find(name))) {
        Some((_, Some(index))) => index..index + 1,
        Some((name, None)) if workbook.sheet_count() > 1 || !workbook.format.is_text() => {
            let mut note = Note::new(
                NoteCode::MissingSheet,
                crate::extract::missing_sheet(workbook, name, "sheet"),
            );
            note.sheet = Some(name.to_owned());
            return Err(note.into());
        }
        _ => 0..workbook.sheet_count(),
    };
    let mut readings = Vec::new();
    for index in indexes {
        let sheet = workbook.sheet(index).map_err(Note::from)?;
        let mut groups = tables::find(workbook, sheet).into_iter();
        let hidden = workbook.is_hidden(index);
        readings.extend(
            groups
                .next()
                .map(|own| (!hidden, reading(workbook, own, quoted(&sheet.name)))),
        );
        for tables in groups {
            let corner = sheet.place(tables[0].rows.start, tables[0].span.start);
            let label = format!("{}, the table at {corner}", quoted(&sheet.name));
            let apart = Reading {
                is_whole_sheet: false,
                ..reading(workbook, tables, label)
            };
            readings.push((false, apart));
        }
    }
    // Of equal readings the first stays first.
    readings.sort_by_key(|(usual, own)| {
        std::cmp::Reverse((*usual, own.layout.records.is_some(), own.values))
    });
    if readings.is_empty() {
        let message = "No table of dates and values was found. Point at the sheet's dates and \
                       values on the loader screen, or write the layout in the loader's YAML.";
        return Err(Note::new(NoteCode::NoLayout, message).into());
    }
    Ok(readings.into_iter().map(|(_, reading)| reading).collect())
}

fn reading(workbook: &Workbook, tables: Vec<Table<'_>>, label: String) -> Reading {
    let mut layout = Layout {
        strip_marks: true,
        regions: tables.iter().map(|table| table.region.clone()).collect(),
        ..Layout::default()
    };
    record_sheets::add(workbook, &tables, &mut layout);
    marks::add(workbook, &tables, &mut layout);
    Reading {
        label,
        is_whole_sheet: true,
        layout,
        values: tables.iter().map(|table| table.values).sum(),
    }
}

/// Layouts that read the best reading's table from all sheets of its shape, if there are several.
fn every_sheet(readings: &[Reading]) -> impl Iterator<Item = Layout> {
    let shape = |reading: &Reading| {
        let [region] = &reading.layout.regions[..] else {
            return None;
        };
        let columns = region
            .columns
            .iter()
            .map(|own| (own.role, vec![own.heading.clone()]));
        let headings = region
            .headings
            .iter()
            .map(|own| (own.role, own.holds.iter().take(2).cloned().collect()));
        Some(columns.chain(headings).collect::<Vec<(_, Vec<_>)>>())
    };
    let best = &readings[0];
    let alike: Vec<_> = readings
        .iter()
        .filter(|own| shape(best).is_some() && shape(own) == shape(best))
        .collect();
    let mut layout = best.layout.clone();
    for other in &alike {
        marks::merge(&mut layout, &other.layout);
    }
    // Sheets that are named for their years hold the same records.
    let is_dated = |own: &&Reading| {
        own.layout.regions[0]
            .sheet
            .split(|c: char| !c.is_ascii_digit())
            .any(|digits| digits.len() == 4)
    };
    let properties = match alike.len() {
        0 | 1 => &[][..],
        _ if alike.iter().all(is_dated) => &["", "Sheet"],
        _ => &["Sheet"],
    };
    properties.iter().map(move |property| {
        let mut layout = layout.clone();
        layout.regions[0].every_sheet = true;
        layout.regions[0].sheet_property = (*property).to_owned();
        layout
    })
}
