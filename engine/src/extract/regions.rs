//! Finds every region of a layout, on each of its sheets, and where each one ends.

use super::locate::{Located, locate};
use super::readable_sheet;
use super::sheets::{alike, renamed};
use crate::address::Place;
use crate::definition::{Layout, OtherColumns};
use crate::names::heading_key;
use crate::notes::{NoteCode, Notes};
use crate::read::Workbook;

/// The regions that are in the file. Each that is not leaves a problem in `notes`.
pub fn locate_regions<'a>(
    workbook: &'a Workbook,
    layout: &'a Layout,
    notes: &mut Notes,
) -> Vec<Located<'a>> {
    if layout.regions.is_empty() {
        let message = "The loader has no layout. Point at the sheet's dates and values.";
        notes.say(NoteCode::NoLayout, Place::NONE, message.to_owned());
    }
    let mut found = Vec::new();
    for (index, region) in layout.regions.iter().enumerate() {
        let mut others = if region.every_sheet {
            alike(workbook, index, region, notes)
        } else {
            Vec::new()
        };
        let sheet = match workbook.find(&region.sheet) {
            None if others.iter().any(|own| own.lost().is_empty()) => None,
            None => renamed(workbook, layout, index, notes),
            Some(at) => readable_sheet(workbook, at, notes),
        };
        let mut lost = Vec::new();
        match sheet.map(|sheet| locate(index, region, sheet, &found)) {
            Some(Ok(located)) => {
                lost = located.lost();
                found.push(located);
            }
            Some(Err(missing)) => {
                notes
                    .say(missing.code, missing.place, missing.message)
                    .answers = missing.answers;
            }
            None => {}
        }
        // A sheet that lacks a label which the named one has is another table, such as a summary.
        others.retain(|other| other.lost().iter().all(|line| lost.contains(line)));
        let is_other = |other: &Located<'_>| Some(other.sheet.index) != sheet.map(|own| own.index);
        found.extend(others.into_iter().filter(is_other));
    }
    found.sort_by_key(|located| located.sheet.index);
    bound(&mut found);
    found
}

/// Ends each region where the next one starts, below it or beside it.
fn bound(regions: &mut [Located<'_>]) {
    regions.iter_mut().for_each(bound_by_own_texts);
    let reaches: Vec<_> = regions.iter().map(reach).collect();
    let pairs: Vec<_> = (0..regions.len())
        .flat_map(|own| (0..regions.len()).map(move |other| (own, other)))
        .filter(|(own, other)| {
            own != other && regions[*own].sheet.index == regions[*other].sheet.index
        })
        .collect();
    for &(own, other) in &pairs {
        let (top, start) = (regions[other].top(), regions[other].span.start);
        let region = &mut regions[own];
        if top >= region.rows.start && start <= reaches[own] && reaches[other] >= region.span.start
        {
            region.rows.end = region.rows.end.min(top);
        }
    }
    for &(own, other) in &pairs {
        let rows = regions[other].top()..regions[other].rows.end;
        let start = regions[other].span.start;
        let region = &mut regions[own];
        if start > region.span.start && rows.start < region.rows.start && rows.end > region.top() {
            region.span.end = region.span.end.min(start);
        }
    }
    for own in 0..regions.len() {
        if !regions.iter().any(|other| other.is_left_of(&regions[own])) {
            regions[own].span.start = start_after_moves(&regions[own]);
        }
    }
}

/// Where a table starts whose first listed column may have changed places with others.
fn start_after_moves(located: &Located<'_>) -> u32 {
    let (region, start) = (located.region, located.span.start);
    let is_headed = |at: &u32| located.heading_of(*at).is_some();
    let saved = region.columns.iter().filter_map(|own| own.column);
    let saved = saved.map(|letters| letters.0).min().unwrap_or(start);
    if saved == 0 {
        return (0..start).find(is_headed).unwrap_or(start);
    }
    // Past a gap, or before where it started, only its own texts show that a column is its own.
    let run = (0..start).rev().take_while(is_headed).last();
    let run = run.unwrap_or(start);
    let holds = region.headings.iter().flat_map(|own| &own.holds);
    let held = holds.filter_map(|text| located.headed(text).into_iter().max());
    let held = held.filter(|at| *at >= run).min().unwrap_or(start);
    saved.min(held).clamp(run, start)
}

fn bound_by_own_texts(located: &mut Located<'_>) {
    let region = located.region;
    let first = located.first_column();
    let last_label = located
        .listed()
        .filter(|own| own.1.role.is_date())
        .map(|own| own.2)
        .max();
    // The dates may stand after the values.
    let has_more = |row: u32| {
        let mut columns = located.sheet.row(row).cells().map(|(column, _)| column);
        columns.any(|column| Some(column) > last_label)
    };
    if region.other_columns == OtherColumns::Unused || located.heading_rows().any(has_more) {
        located.span.start = first.unwrap_or_default();
    }
    if !region.ends_before.is_empty() {
        let later = located.headed(&region.ends_before).into_iter();
        let end = later
            .filter(|column| Some(*column) > last_label.max(first))
            .min();
        located.span.end = end.unwrap_or(located.span.end);
    }
    if !region.ends_above.is_empty() {
        let key = heading_key(&region.ends_above);
        let mut rows = located.sheet.rows(located.rows.clone());
        let end = rows.find(|row| {
            let first = row.within(&located.span).cells().next();
            first.is_some_and(|(_, cell)| heading_key(&cell.text()) == key)
        });
        located.rows.end = end.map_or(located.rows.end, |row| row.number);
    }
}

/// The last column of the unbroken run of headings that starts at a region's own columns.
fn reach(located: &Located<'_>) -> u32 {
    let has_heading = |column: &u32| located.heading_of(*column).is_some();
    let last = located.columns.iter().flatten().copied().max();
    let last = last.unwrap_or(located.span.start);
    (last + 1..located.span.end)
        .take_while(has_heading)
        .last()
        .unwrap_or(last)
}
