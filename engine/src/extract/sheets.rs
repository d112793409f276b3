//! Chooses the sheets that a region is read from, when it has several or its own is renamed.

use super::locate::{Located, locate};
use super::lookup::heading_row_of;
use super::{missing_sheet, readable_sheet};
use crate::address::Place;
use crate::definition::{Layout, Region};
use crate::names::{fold, quoted};
use crate::notes::{Answer, Change, NoteCode, Notes};
use crate::read::Workbook;
use crate::sheet::Sheet;

/// The region on each visible sheet where it can be recognised.
pub(super) fn alike<'a>(
    workbook: &'a Workbook,
    index: usize,
    region: &'a Region,
    notes: &mut Notes,
) -> Vec<Located<'a>> {
    let excepted = |name: &str| {
        region
            .except_sheets
            .iter()
            .any(|own| fold(own) == fold(name))
    };
    let names = workbook.names().into_iter().enumerate();
    let allowed = names.filter(|(at, name)| !workbook.is_hidden(*at) && !excepted(name));
    let sheets = allowed.filter_map(|(at, _)| readable_sheet(workbook, at, notes));
    let located = sheets.filter_map(|sheet| locate(index, region, sheet, &[]).ok());
    located.filter(|own| own.texts.are_enough()).collect()
}

/// The sheet to read in place of one that the file lacks. With none or several, it asks.
pub(super) fn renamed<'a>(
    workbook: &'a Workbook,
    layout: &'a Layout,
    index: usize,
    notes: &mut Notes,
) -> Option<&'a Sheet> {
    let region = &layout.regions[index];
    let is_elsewhere = |own: &Region| fold(&own.sheet) != fold(&region.sheet);
    // A lone sheet need not have the name that it had before: in CSV it has none.
    let is_lone = workbook.sheet_count() == 1
        && layout.records.is_none()
        && !layout.regions.iter().any(is_elsewhere);
    let sheet = if is_lone {
        readable_sheet(workbook, 0, notes)?
    } else {
        let fitting = unclaimed(workbook, layout, index);
        // One sheet cannot stand for two that are missing.
        let is_contested = |sheet: &Sheet| {
            let mut others = layout.regions.iter().enumerate();
            others.any(|(at, own)| {
                is_elsewhere(own)
                    && workbook.find(&own.sheet).is_none()
                    && (unclaimed(workbook, layout, at).iter()).any(|own| own.index == sheet.index)
            })
        };
        match fitting[..] {
            [only] if !is_contested(only) => only,
            _ => {
                ask(workbook, region, index, &fitting, notes);
                return None;
            }
        }
    };
    if !workbook.format.is_text() && !region.sheet.trim().is_empty() {
        note_renamed(&region.sheet, sheet, notes);
    }
    Some(sheet)
}

pub(super) fn note_renamed(old: &str, sheet: &Sheet, notes: &mut Notes) {
    let (old, new) = (quoted(old), quoted(&sheet.name));
    let message = format!("The sheet {old} is gone, and {new} is read in its place.");
    notes.say(NoteCode::LayoutMoved, Place::NONE, message).sheet = Some(sheet.name.clone());
}

/// The records sheet: the one of its name, or else the only other one with its id column.
pub fn records_sheet(workbook: &Workbook, layout: &Layout) -> Option<usize> {
    let lookup = layout.records.as_ref()?;
    workbook.find(&lookup.sheet).or_else(|| {
        // A sheet of values may have that heading too, so each must be known by its name.
        let is_named = |own: &Region| !own.every_sheet && workbook.find(&own.sheet).is_some();
        if lookup.sheet.trim().is_empty() || !layout.regions.iter().all(is_named) {
            return None;
        }
        let claimed = claimed(workbook, layout);
        let free = (0..workbook.sheet_count())
            .filter(|at| !workbook.is_hidden(*at) && !claimed.contains(at));
        let sheets = free.filter_map(|at| workbook.sheet(at).ok());
        let mut fitting = sheets.filter(|own| heading_row_of(own, &lookup.key).is_some());
        let first = fitting.next()?;
        fitting.next().is_none().then_some(first.index)
    })
}

/// The sheets that the layout names.
fn claimed(workbook: &Workbook, layout: &Layout) -> Vec<usize> {
    let names = (layout.regions.iter().map(|own| &own.sheet))
        .chain(layout.records.iter().map(|own| &own.sheet))
        .chain(layout.information.iter().map(|own| &own.sheet));
    names.filter_map(|name| workbook.find(name)).collect()
}

/// The sheets that fit a region, and that the layout does not name for something else.
fn unclaimed<'a>(workbook: &'a Workbook, layout: &'a Layout, index: usize) -> Vec<&'a Sheet> {
    let (claimed, region) = (claimed(workbook, layout), &layout.regions[index]);
    let fitting = alike(workbook, index, region, &mut Notes::default());
    let sheets = fitting.into_iter().map(|own| own.sheet);
    sheets.filter(|own| !claimed.contains(&own.index)).collect()
}

fn ask(workbook: &Workbook, region: &Region, index: usize, fitting: &[&Sheet], notes: &mut Notes) {
    let message = missing_sheet(workbook, &region.sheet, "values sheet");
    let note = notes.say(NoteCode::MissingSheet, Place::NONE, message);
    note.sheet = Some(region.sheet.clone());
    let answer = |sheet: &&Sheet| Answer {
        label: format!("Read {}", quoted(&sheet.name)),
        change: Change::Sheet {
            region: index,
            sheet: sheet.name.clone(),
        },
    };
    note.answers = fitting.iter().take(4).map(answer).collect();
}
