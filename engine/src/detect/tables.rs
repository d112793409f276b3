//! Cuts a sheet into tables, and groups those that belong together.

use std::ops::Range;

use super::kinds::{Kind, kind};
use super::{across, down};
use crate::definition::Region;
use crate::extract::title_above;
use crate::read::Workbook;
use crate::sheet::{Row, Sheet};

/// How many rows from the top of an area a table is looked for in.
const PROBE: usize = 120;
const MOST_TABLES: usize = 200;

/// A part of a sheet that is still to be searched.
#[derive(Clone)]
pub(super) struct Area<'a> {
    pub workbook: &'a Workbook,
    pub sheet: &'a Sheet,
    pub rows: Range<u32>,
    pub span: Range<u32>,
}

pub(super) struct Table<'a> {
    pub sheet: &'a Sheet,
    pub region: Region,
    /// From its first heading row to its end.
    pub rows: Range<u32>,
    pub span: Range<u32>,
    pub data: Vec<Row<'a>>,
    pub value_columns: Vec<u32>,
    pub values: usize,
    pub dates_across: bool,
}

impl<'a> Area<'a> {
    pub fn rows_from(&self, first: u32) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone {
        let rows = self
            .sheet
            .rows(first..self.rows.end)
            .map(|row| row.within(&self.span));
        rows.filter(|row| !row.is_empty())
    }

    pub fn probe(&self) -> Vec<Row<'a>> {
        self.rows_from(self.rows.start).take(PROBE).collect()
    }

    pub fn with(&self, rows: Range<u32>, span: Range<u32>) -> Self {
        Self {
            rows,
            span,
            ..self.clone()
        }
    }

    /// The first row from `first` on that heads another table. A row that `continues` does not,
    /// nor one that says again what one of `headings` says.
    pub fn next_heading(
        &self,
        first: u32,
        value_columns: &[u32],
        headings: &[u32],
        verdict: impl Fn(Row<'a>) -> Option<bool>,
    ) -> Option<u32> {
        let kinds = |row: Row<'a>| value_columns.iter().map(move |at| kind(row.cell(*at)));
        let has_numbers = |row: Row<'a>| kinds(row).any(|own| own == Kind::Number);
        let is_wordy = |row: Row<'a>| {
            let words = kinds(row).filter(|own| *own == Kind::Word).count();
            words > 0 && (words >= 2 || value_columns.len() == 1 || row.len() == 2)
        };
        let repeats = |row: Row<'a>| {
            let same = |heading: &u32| {
                value_columns
                    .iter()
                    .all(|at| self.sheet.cell(*heading, *at) == row.cell(*at))
            };
            headings.iter().any(same)
        };
        let heads = |row: &Row<'a>| {
            let by_words = || {
                !has_numbers(*row)
                    && is_wordy(*row)
                    && self
                        .rows_from(row.number + 1)
                        .take(8)
                        .any(|row| row.cells().any(|(_, cell)| kind(cell) == Kind::Number))
            };
            verdict(*row).unwrap_or_else(by_words) && !repeats(*row)
        };
        self.rows_from(first)
            .skip(1)
            .find(heads)
            .map(|row| row.number)
    }
}

/// The tables of a sheet: first those that are read together, then each of the others alone.
pub(super) fn find<'a>(workbook: &'a Workbook, sheet: &'a Sheet) -> Vec<Vec<Table<'a>>> {
    let mut areas = vec![Area {
        workbook,
        sheet,
        rows: 0..sheet.height(),
        span: 0..sheet.width,
    }];
    let mut tables = Vec::new();
    while let Some(area) = areas.pop().filter(|_| tables.len() < MOST_TABLES) {
        let found = [across::find(&area), down::find(&area)]
            .into_iter()
            .flatten();
        // A table that starts above another may be mistaken for that one's headings.
        let rank = |table: &Table<'_>| (table.values, !table.dates_across);
        let Some(table) = found.max_by_key(rank) else {
            continue;
        };
        let around = [
            area.with(area.rows.clone(), table.span.end..area.span.end),
            area.with(area.rows.clone(), area.span.start..table.span.start),
            area.with(table.rows.end..area.rows.end, table.span.clone()),
            area.with(area.rows.start..table.rows.start, table.span.clone()),
        ];
        areas.extend(
            around
                .into_iter()
                .filter(|own| !own.rows.is_empty() && !own.span.is_empty()),
        );
        tables.push(table);
    }
    group(tables)
}

fn group(mut tables: Vec<Table<'_>>) -> Vec<Vec<Table<'_>>> {
    tables.sort_by_key(|table| (table.rows.start, table.span.start));
    let Some(main) = tables.iter().rev().max_by_key(|table| table.values) else {
        return Vec::new();
    };
    let left = |table: &Table<'_>| table.region.columns.first().and_then(|own| own.column);
    let (values, across, edge, first_row) = (
        main.values,
        main.dates_across,
        left(main),
        main.data[0].number,
    );
    // A small table that lines up with the main one continues it; one that does not sums it up.
    let belongs = |table: &Table<'_>| {
        let lines_up = left(table) == edge || table.data[0].number == first_row;
        table.values * 4 >= values || table.dates_across == across && lines_up
    };
    let (mut together, apart): (Vec<_>, Vec<_>) = tables.into_iter().partition(belongs);
    let starts: Vec<_> = together
        .iter()
        .map(|own| (own.rows.start, own.span.clone()))
        .collect();
    let is_alone = together.len() == 1;
    for table in &mut together {
        let below = |(top, span): &(u32, Range<u32>)| {
            (table.rows.end..table.rows.end + 8).contains(top) && span.start < table.span.end
        };
        if starts.iter().any(below) {
            table.region.ends_above.clear();
        }
        if starts.iter().any(|(_, span)| span.start == table.span.end) {
            table.region.ends_before.clear();
        }
        let has_title = title_above(table.sheet, table.rows.start, &table.span).is_some();
        if !is_alone && has_title {
            "Table".clone_into(&mut table.region.title_property);
        }
    }
    std::iter::once(together)
        .chain(apart.into_iter().map(|table| vec![table]))
        .collect()
}

impl Table<'_> {
    /// Writes into the region where the table ends, if that is before the sheet does.
    pub fn mark_ends(&mut self, headings: &[u32]) {
        let below = self
            .sheet
            .row(self.rows.end)
            .within(&self.span)
            .cells()
            .next();
        let beside = headings.iter().rev().flat_map(|row| {
            self.sheet
                .row(*row)
                .within(&(self.span.end..u32::MAX))
                .cells()
                .next()
        });
        let beside = beside.min_by_key(|(column, _)| *column);
        let text = |cell: Option<(u32, crate::sheet::CellRef<'_>)>| {
            cell.map(|own| own.1.text().trim().to_owned())
                .unwrap_or_default()
        };
        (self.region.ends_above, self.region.ends_before) = (text(below), text(beside));
    }
}
