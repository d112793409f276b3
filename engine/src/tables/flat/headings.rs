//! Finds the headings of a dropped file, among its titles.

use std::collections::VecDeque;

use super::grid::{Grid, Opened, Row};
use crate::address::narrow;
use crate::definition::{Holds, TableSettings};
use crate::names::{heading_key, tidy};
use crate::read::{ReadError, Workbook};
use crate::tables::Stop;

/// How many rows from the top are looked through.
const REACH: usize = 100;

pub(super) struct Headings {
    /// One for each column.
    pub texts: Vec<String>,
    /// The row that they end in, from 0, where the file has any.
    pub row: Option<u32>,
    /// How many filled rows stand above the data, and the rows of those that are titles.
    pub above: usize,
    pub titles: Vec<u32>,
    /// The file's first row, where that is taken for a title and may as well be the headings.
    pub rival: Option<u32>,
}

fn extent(row: &Row<'_>) -> usize {
    row.filled().next_back().map_or(0, |last| last + 1)
}

fn saved_keys(settings: &TableSettings) -> Vec<String> {
    let named = settings
        .columns
        .iter()
        .filter(|own| own.holds == Holds::Cells && !own.heading.is_empty());
    named.map(|own| heading_key(&own.heading)).collect()
}

/// The row that has the most of these headings, and how many, if that is over half of them.
fn known_row(rows: &VecDeque<Row<'_>>, keys: &[String]) -> Option<(usize, usize)> {
    let found = |row: &Row<'_>| {
        let own: Vec<_> = row.texts().iter().map(|own| heading_key(own)).collect();
        keys.iter().filter(|key| own.contains(key)).count()
    };
    let counts = rows.iter().map(found).enumerate().rev();
    counts
        .max_by_key(|own| own.1)
        .filter(|own| own.1 * 2 > keys.len())
}

/// The first row that fills most of the table's width. A title fills little of it.
fn likely_row(rows: &VecDeque<Row<'_>>) -> usize {
    let mut extents: Vec<_> = rows.iter().map(extent).collect();
    extents.sort_unstable();
    let width = extents
        .get(extents.len() * 2 / 3)
        .copied()
        .unwrap_or_default();
    let start = rows
        .iter()
        .filter(|own| extent(own) >= width)
        .filter_map(|own| own.filled().next())
        .min();
    let is_full = |row: &Row<'_>| row.filled().count() * 2 > width - start.unwrap_or_default();
    // Headings that stop short of their rows' end are still nearer to it than a title is.
    let reaches = |row: &Row<'_>| {
        extent(row) >= width || row.filled().count() > 2 && extent(row) + 1 >= width
    };
    rows.iter()
        .position(|own| is_full(own) && reaches(own))
        .unwrap_or_default()
}

/// Whether words stand right above a row that has digits, over half of its columns.
fn is_rival(first: &Row<'_>, next: &Row<'_>) -> bool {
    let has_digit = |row: &Row<'_>| row.texts().iter().any(|own| own.contains(char::is_numeric));
    let filled = first.filled().count();
    let is_wide = filled > 1 && filled == extent(first) && filled * 2 >= extent(next);
    is_wide && first.number() + 1 == next.number() && !has_digit(first) && has_digit(next)
}

/// How many of a table loader's headings a workbook has, if it has most of them.
pub fn headings_found(workbook: &Workbook, settings: &TableSettings) -> Option<usize> {
    let keys = saved_keys(settings);
    let sheet = workbook
        .sheet(workbook.find(&settings.sheet).unwrap_or_default())
        .ok()?;
    let found = known_row(Grid::of(sheet).top(REACH).ok()?, &keys)?.1;
    (found * 4 >= keys.len() * 3).then_some(found)
}

impl Headings {
    pub fn find(
        opened: &Opened,
        mut grid: Grid<'_>,
        settings: &TableSettings,
    ) -> Result<Self, Stop> {
        let reach = REACH.max(settings.heading_row.unwrap_or_default().min(10_000) as usize);
        let rows = grid.top(reach)?;
        let width = rows.iter().map(extent).max().ok_or(ReadError::Empty)?;
        let at = match settings.heading_row {
            Some(0) => {
                let texts = vec![String::new(); width];
                return Ok(Self {
                    texts,
                    row: None,
                    above: 0,
                    titles: Vec::new(),
                    rival: None,
                });
            }
            Some(row) => rows
                .iter()
                .position(|own| own.number() + 1 >= row)
                .unwrap_or(rows.len() - 1),
            None => {
                known_row(rows, &saved_keys(settings)).map_or_else(|| likely_row(rows), |own| own.0)
            }
        };
        let mut found = Self {
            texts: rows[at].texts().iter().map(|own| tidy(own)).collect(),
            row: Some(rows[at].number()),
            above: at + 1,
            titles: rows.range(..at).map(Row::number).collect(),
            rival: (at == 1 && is_rival(&rows[0], &rows[1])).then(|| rows[0].number()),
        };
        if let Opened::Book(workbook, sheet) = opened {
            found
                .texts
                .resize(workbook.sheet(*sheet)?.width as usize, String::new());
            found.join_levels(workbook, *sheet, rows)?;
        }
        Ok(found)
    }

    /// Where merged cells make headings of several rows, each column is named by all of its own.
    fn join_levels(
        &mut self,
        workbook: &Workbook,
        sheet: usize,
        rows: &VecDeque<Row<'_>>,
    ) -> Result<(), Stop> {
        let (sheet, at) = (workbook.sheet(sheet)?, self.above - 1);
        let row = rows[at].number();
        let is_level = |own: &&Row<'_>| own.number() + 1 == row && own.filled().count() > 1;
        let upper = at
            .checked_sub(1)
            .and_then(|own| rows.get(own))
            .filter(is_level);
        let first = rows[at].filled().next().unwrap_or_default();
        // Merged cells cost a second pass over the sheet.
        if upper.is_none() && !self.texts[first..].contains(&String::new()) {
            return Ok(());
        }
        let merges = workbook.merges(sheet);
        let starts_in = |row: u32| merges.iter().filter(move |own| own.rows.start == row);
        let levels = match upper {
            Some(_) if starts_in(row - 1).next().is_some() => row - 1..row + 1,
            _ => {
                row..starts_in(row)
                    .map(|own| own.rows.end)
                    .max()
                    .unwrap_or(row + 1)
            }
        };
        for (column, heading) in self.texts.iter_mut().enumerate() {
            let text = |level: u32| {
                let merge = merges
                    .iter()
                    .find(|own| own.rows.contains(&level) && own.columns.contains(&narrow(column)));
                let (row, column) = merge.map_or((level, narrow(column)), |own| {
                    (own.rows.start, own.columns.start)
                });
                tidy(&sheet.cell(row, column).text())
            };
            let mut texts: Vec<_> = levels.clone().take(10).map(text).collect();
            texts.dedup();
            *heading = tidy(&texts.join(" "));
        }
        self.titles.retain(|own| *own < levels.start);
        self.rival = self.rival.filter(|own| *own < levels.start);
        self.above = rows
            .iter()
            .take_while(|own| own.number() < levels.end)
            .count();
        Ok(())
    }
}
