//! Changes to a layout that depend on what stands in the file.

use serde::{Deserialize, Serialize};

use super::Preset;
use super::pointing::{Pointed, point, reread};
use crate::address::Letters;
use crate::definition::{Column, Heading, Information, Layout, Lookup, OtherColumns, Region, Role};
use crate::detect::readings;
use crate::extract::locate_regions;
use crate::names::tidy;
use crate::notes::Notes;
use crate::read::Workbook;
use crate::sheet::Sheet;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Preset(Preset),
    /// Reads a region from another sheet, laid out anew if its headings are not there.
    Sheet {
        region: usize,
        name: String,
    },
    /// Moves a heading row, and with it the headings of the columns.
    HeadingRow {
        region: usize,
        heading: usize,
        row: u32,
    },
    /// Changes the table at or nearest to a cell.
    At {
        sheet: usize,
        row: u32,
        column: u32,
        change: Pointed,
    },
}

pub(super) fn sheet_of(workbook: &Workbook, region: &Region) -> Option<usize> {
    workbook
        .find(&region.sheet)
        .or((workbook.sheet_count() == 1).then_some(0))
}

impl Edit {
    pub(super) fn apply(self, mut layout: Layout, workbook: &Workbook) -> Layout {
        catch_up(&mut layout, workbook);
        // An edit of something that is not there changes nothing.
        let _ = match self {
            Self::Preset(preset) => return preset_for(workbook, preset),
            Self::Sheet { region, name } => move_to_sheet(&mut layout, workbook, region, name),
            Self::HeadingRow {
                region,
                heading,
                row,
            } => layout.regions.get_mut(region).and_then(|region| {
                let sheet = workbook.sheet(sheet_of(workbook, region)?).ok()?;
                move_heading(region, sheet, heading, row)
            }),
            Self::At {
                sheet,
                row,
                column,
                change,
            } => workbook
                .sheet(sheet)
                .ok()
                .and_then(|sheet| point(&mut layout, workbook, sheet, (row, column), change)),
        };
        layout
    }
}

/// Notes in the layout where its lines stand in this file, since pointing goes by position.
fn catch_up(layout: &mut Layout, workbook: &Workbook) {
    let before = layout.clone();
    for located in locate_regions(workbook, &before, &mut Notes::default()) {
        let region = &mut layout.regions[located.index];
        if sheet_of(workbook, region).is_none() && !region.every_sheet {
            region.sheet.clone_from(&located.sheet.name);
        }
        if sheet_of(workbook, region) == Some(located.sheet.index) {
            for (index, _, row) in located.listed_headings() {
                region.headings[index].row = row + 1;
            }
            for (own, at) in region.columns.iter_mut().zip(&located.columns) {
                own.column = at.map(Letters);
            }
        }
    }
}

fn preset_for(workbook: &Workbook, preset: Preset) -> Layout {
    let found = readings(workbook, None).unwrap_or_default();
    if let Some(reading) = found.iter().find(|own| Preset::of(&own.layout) == preset) {
        return reading.layout.clone();
    }
    let mut layout = found
        .first()
        .map_or_else(|| preset.blank(), |own| own.layout.clone());
    let names = workbook.names();
    layout.regions.truncate(1);
    layout.records = None;
    let region = &mut layout.regions[0];
    if found.is_empty() {
        region.sheet = names[if preset == Preset::ThreeSheets {
            names.len().min(3) - 1
        } else {
            0
        }]
        .clone();
    }
    if preset == Preset::ThreeSheets {
        let mut others = names
            .iter()
            .take(3)
            .filter(|name| **name != region.sheet)
            .cloned()
            .rev();
        let sheet = others.next().unwrap_or_default();
        let first = workbook
            .find(&sheet)
            .and_then(|at| workbook.sheet(at).ok()?.all_rows().next()?.cells().next());
        let key = first
            .map(|(_, cell)| tidy(&cell.text()))
            .unwrap_or_default();
        layout.records = Some(Lookup { sheet, key });
        layout.information = others.next().map(|sheet| Information { sheet });
    } else if preset == Preset::OneSheet {
        region
            .headings
            .drain(..region.headings.len().saturating_sub(1));
        region.headings.iter_mut().for_each(|own| {
            *own = Heading {
                row: own.row,
                ..Heading::default()
            }
        });
        region.other_columns = OtherColumns::Unused;
        if let Some(sheet) = sheet_of(workbook, region).and_then(|at| workbook.sheet(at).ok()) {
            list_all_columns(region, sheet);
        }
    }
    layout
}

fn move_to_sheet(
    layout: &mut Layout,
    workbook: &Workbook,
    index: usize,
    name: String,
) -> Option<()> {
    layout.regions.get_mut(index)?.sheet.clone_from(&name);
    let is_there = locate_regions(workbook, layout, &mut Notes::default())
        .iter()
        .any(|own| own.index == index);
    if !is_there {
        let found = readings(workbook, Some(&name))
            .ok()?
            .into_iter()
            .next()?
            .layout;
        match layout.regions.len() {
            1 => *layout = found,
            _ => layout.regions[index] = found.regions.into_iter().next()?,
        }
    }
    Some(())
}

fn move_heading(region: &mut Region, sheet: &Sheet, heading: usize, row: u32) -> Option<()> {
    region.headings.get_mut(heading)?.row = row + 1;
    reread(region, sheet);
    if region.other_columns == OtherColumns::Unused {
        list_all_columns(region, sheet);
    }
    Some(())
}

/// Lists each headed column of a table with a row for each value, with the last as the value.
fn list_all_columns(region: &mut Region, sheet: &Sheet) {
    let rows = region
        .headings
        .iter()
        .map(|own| sheet.row(own.row.saturating_sub(1)));
    for (at, _) in rows
        .flat_map(|row| row.cells().take(100))
        .collect::<Vec<_>>()
    {
        if !region
            .columns
            .iter()
            .any(|own| own.column == Some(Letters(at)))
        {
            region.columns.push(Column {
                column: Some(Letters(at)),
                ..Column::default()
            });
        }
    }
    if !region.columns.iter().any(|own| own.role == Role::Value) {
        let last = region
            .columns
            .iter_mut()
            .rfind(|own| own.role == Role::Unused);
        last.into_iter().for_each(|own| own.role = Role::Value);
    }
    reread(region, sheet);
}
