//! Changes to a layout that are made by pointing at the sheet. A position goes in, and the
//! texts that stand there are what the layout keeps.

use serde::{Deserialize, Serialize};

use super::edit::sheet_of;
use crate::address::{Letters, MAX_COLUMNS};
use crate::definition::{Column, Heading, Layout, OtherColumns, Region, Role};
use crate::detect::holds;
use crate::names::{free_name, name_of, tidy};
use crate::read::Workbook;
use crate::sheet::Sheet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pointed {
    ColumnRole(Role),
    /// `None` makes it an ordinary row again.
    RowRole(Option<Role>),
    EndAboveRow,
    EndBeforeColumn,
    /// Starts another table, with its headings in this row or its first column here.
    TableAtRow,
    TableAtColumn,
}

/// Takes the texts that find a region again from where its lines now stand.
pub(super) fn reread(region: &mut Region, sheet: &Sheet) {
    region.headings.sort_by_key(|own| own.row);
    let rows: Vec<_> = region
        .headings
        .iter()
        .map(|own| sheet.row(own.row.saturating_sub(1)))
        .collect();
    let first_row = rows.last().map_or(0, |row| row.number + 1);
    for column in &mut region.columns {
        let Some(Letters(at)) = column.column else {
            continue;
        };
        let texts: Vec<_> = rows
            .iter()
            .map(|row| tidy(&row.cell(at).text()))
            .filter(|text| !text.is_empty())
            .collect();
        if !texts.contains(&column.heading) {
            column.heading = texts.last().cloned().unwrap_or_default();
        }
        let labels = sheet
            .rows(first_row..u32::MAX)
            .take(50)
            .map(|row| row.cell(at));
        column.holds = if column.heading.is_empty() && column.role.is_named() {
            holds(labels)
        } else {
            Vec::new()
        };
    }
    region
        .columns
        .sort_by_key(|own| own.column.map_or(u32::MAX, |letters| letters.0));
    let first = region
        .columns
        .first()
        .and_then(|own| own.column)
        .map_or(0, |letters| letters.0);
    for (heading, row) in region.headings.iter_mut().zip(&rows) {
        let is_listed = |at: u32| {
            region
                .columns
                .iter()
                .any(|own| own.column == Some(Letters(at)))
        };
        let above_values = row
            .cells()
            .filter(|own| own.0 >= first && !is_listed(own.0))
            .take(3)
            .map(|own| own.1);
        let is_needed = !heading.role.is_date() && region.other_columns == OtherColumns::Values;
        heading.holds = if is_needed {
            holds(above_values)
        } else {
            Vec::new()
        };
    }
}

/// The region on a sheet that a cell is in or nearest after.
fn region_at(
    layout: &Layout,
    workbook: &Workbook,
    sheet: &Sheet,
    (row, column): (u32, u32),
) -> Option<usize> {
    let on_sheet = layout
        .regions
        .iter()
        .enumerate()
        .filter(|own| sheet_of(workbook, own.1) == Some(sheet.index));
    let distance = |region: &Region| {
        let top = region
            .headings
            .first()
            .map_or(0, |own| own.row.saturating_sub(1));
        let left = region
            .columns
            .first()
            .and_then(|own| own.column)
            .map_or(0, |letters| letters.0);
        // A new heading row may stand a little above its table.
        (
            top > row + 3,
            left > column,
            top.abs_diff(row),
            left.abs_diff(column),
        )
    };
    on_sheet.min_by_key(|own| distance(own.1)).map(|own| own.0)
}

pub(super) fn point(
    layout: &mut Layout,
    workbook: &Workbook,
    sheet: &Sheet,
    (row, column): (u32, u32),
    change: Pointed,
) -> Option<()> {
    let existing = region_at(layout, workbook, sheet, (row, column));
    let starts_table = matches!(change, Pointed::TableAtRow | Pointed::TableAtColumn);
    let index = existing.filter(|_| !starts_table).unwrap_or_else(|| {
        let like = existing.map(|index| layout.regions[index].clone());
        layout.regions.push(like.unwrap_or(Region {
            sheet: sheet.name.clone(),
            ..Region::default()
        }));
        layout.regions.len() - 1
    });
    let region = &mut layout.regions[index];
    let text = |cell: crate::sheet::CellRef<'_>| tidy(&cell.text());
    match change {
        Pointed::ColumnRole(role) => set_column(region, column, role),
        Pointed::RowRole(role) => set_row(region, row, role),
        Pointed::EndAboveRow => region.ends_above = text(sheet.row(row).cells().next()?.1),
        Pointed::EndBeforeColumn => {
            let mut cells = region
                .headings
                .iter()
                .map(|own| sheet.cell(own.row.saturating_sub(1), column));
            region.ends_before = text(cells.rfind(|cell| !cell.is_empty())?);
        }
        Pointed::TableAtRow => {
            let top = region.headings.iter().map(|own| own.row).min().unwrap_or(0);
            region
                .headings
                .iter_mut()
                .for_each(|own| own.row = (own.row - top).saturating_add(row + 1));
        }
        Pointed::TableAtColumn => {
            let letters = region.columns.iter().filter_map(|own| own.column);
            let left = letters.map(|own| own.0).min().unwrap_or(0);
            region
                .columns
                .iter_mut()
                .flat_map(|own| &mut own.column)
                .for_each(|own| own.0 = (own.0 - left + column).min(MAX_COLUMNS - 1));
        }
    }
    if starts_table {
        (region.ends_above, region.ends_before) = Default::default();
    }
    reread(region, sheet);
    Some(())
}

fn set_column(region: &mut Region, at: u32, role: Role) {
    region
        .columns
        .retain(|own| own.column != Some(Letters(at)) || own.role == role);
    let is_implied = role == Role::Value
        && region.other_columns == OtherColumns::Values
        && !region.headings.is_empty();
    if !is_implied
        && !region
            .columns
            .iter()
            .any(|own| own.column == Some(Letters(at)))
    {
        region.columns.push(Column {
            column: Some(Letters(at)),
            role,
            ..Column::default()
        });
    }
}

fn set_row(region: &mut Region, row: u32, role: Option<Role>) {
    region
        .headings
        .retain(|own| own.row != row + 1 || Some(own.role) == role);
    let Some(role) = role.filter(|_| !region.headings.iter().any(|own| own.row == row + 1)) else {
        return;
    };
    let names = region
        .headings
        .iter()
        .map(|own| own.meaning())
        .chain(region.columns.iter().map(Column::meaning));
    let names: Vec<_> = names
        .filter(|own| own.role.is_named())
        .map(|own| name_of(own.name))
        .collect();
    let name = role
        .is_named()
        .then(|| free_name("Name", |name| names.iter().any(|own| own == name)));
    region.headings.push(Heading {
        row: row + 1,
        role,
        name: name.unwrap_or_default(),
        ..Heading::default()
    });
}
