//! The part of a sheet that is on screen, with what the layout made of each cell.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::definition::Role;
use crate::extract::{Coverage, Tint};
use crate::notes::Note;
use crate::read::Workbook;
use crate::sheet::{Cell, CellRef, Sheet};

/// The most rows, columns and characters of a cell that one answer holds.
const MOST: usize = 200;
/// How far down a column's heading is looked for.
const HEADING_ROWS: u32 = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub sheet: usize,
    pub height: u32,
    pub width: u32,
    /// Each column with its role.
    pub columns: Vec<(u32, Option<Role>)>,
    /// Each row with its role, if it is a heading row, and its cells.
    pub rows: Vec<(u32, Option<Role>, Vec<GridCell>)>,
    /// Where no layout gives roles: the first text of each row and of each column, if that is off
    /// the screen.
    pub titles: [Vec<String>; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridCell {
    pub text: String,
    pub is_number: bool,
    pub tint: Tint,
}

impl Grid {
    pub fn of(
        workbook: &Workbook,
        coverage: Option<&Coverage>,
        index: usize,
        rows: Range<u32>,
        columns: Range<u32>,
    ) -> Result<Self, Box<Note>> {
        let sheet = workbook.sheet(index).map_err(Note::from)?;
        let (has_layout, nothing) = (coverage.is_some(), Coverage::default());
        let coverage = coverage.unwrap_or(&nothing);
        let areas = || coverage.on(index);
        let cell = |row: u32, column: u32| {
            let cell = sheet.cell(row, column);
            let tint = if has_layout {
                coverage.tint(sheet, row, column)
            } else {
                Tint::None
            };
            let text = match cell {
                Cell::Number(number) => crate::numbers::shown(number),
                other => other.text().chars().take(MOST).collect(),
            };
            let is_number =
                matches!(cell, Cell::Number(_)) || matches!(tint, Tint::Value | Tint::Unused);
            GridCell {
                text,
                is_number,
                tint,
            }
        };
        // A column may belong to several tables. The one on screen is the one that is meant.
        let mut tables: Vec<_> = areas()
            .filter(|area| area.region.is_some() || !area.headings.is_empty())
            .collect();
        tables.sort_by_key(|area| area.rows.end <= rows.start);
        let (first_column, columns) = (columns.start, columns.take(MOST));
        let row = |row: u32| {
            let role = tables.iter().find_map(|area| area.heading_role(row));
            (
                row,
                role,
                columns.clone().map(|column| cell(row, column)).collect(),
            )
        };
        let titles = match has_layout {
            true => Default::default(),
            false => titles(
                sheet,
                rows.clone().take(MOST),
                columns.clone(),
                [rows.start, first_column],
            ),
        };
        Ok(Self {
            titles,
            sheet: index,
            height: sheet.height(),
            width: sheet.width,
            rows: rows.take(MOST).map(row).collect(),
            columns: columns
                .clone()
                .map(|own| (own, tables.iter().find_map(|area| area.role(own))))
                .collect(),
        })
    }
}

fn titles(
    sheet: &Sheet,
    rows: impl Iterator<Item = u32>,
    columns: impl Iterator<Item = u32>,
    [top, left]: [u32; 2],
) -> [Vec<String>; 2] {
    let cut = |cell: Option<CellRef<'_>>| -> String {
        cell.map(|own| own.text().chars().take(MOST).collect())
            .unwrap_or_default()
    };
    let of_row = |row| {
        let first = sheet.row(row).cells().next();
        cut(first.filter(|own| own.0 < left).map(|own| own.1))
    };
    // A row with one cell is a title or a note.
    let headings: Vec<_> = (0..top.min(HEADING_ROWS))
        .filter(|row| sheet.row(*row).cells().nth(1).is_some())
        .collect();
    let of_column = |column| {
        let mut cells = headings.iter().map(|row| sheet.cell(*row, column));
        cut(cells.find(|own| !own.is_empty()))
    };
    [rows.map(of_row).collect(), columns.map(of_column).collect()]
}
