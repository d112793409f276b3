//! Finds one region's heading rows and label columns on a sheet, by their texts.

mod columns;
mod headings;
mod rows;

use std::ops::Range;

use foldhash::HashSet;

use self::{columns::place_columns, rows::Search};
use super::coverage::is_number;
use crate::address::Place;
use crate::dates::{Spelling, Written};
use crate::definition::{Column, Heading, Meaning, Region, Role};
use crate::names::{heading_key, name_of};
use crate::notes::{Answer, Line, NoteCode};
use crate::sheet::{Cell, CellRef, Sheet};

/// How far a line is looked for around the place where it should be.
const REACH: i64 = 12;
/// How many cells of a line are enough to recognise it.
const GLANCE: usize = 60;

/// A region as it stands on one sheet.
#[derive(Clone, Debug)]
pub struct Located<'a> {
    /// The region's position in its layout.
    pub index: usize,
    pub region: &'a Region,
    pub sheet: &'a Sheet,
    /// The row of each of the region's headings. `None` for one that has vanished.
    pub headings: Vec<Option<u32>>,
    /// The position of each of the region's columns. `None` for one that has vanished.
    pub columns: Vec<Option<u32>>,
    pub rows: Range<u32>,
    pub span: Range<u32>,
    pub texts: Texts,
}

/// Counts of the texts that a region is known by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Texts {
    pub all: usize,
    pub found: usize,
    /// Those of the lines that have vanished whole.
    pub vanished: usize,
}

impl Texts {
    /// Whether they show that this is the table, where nothing else says so.
    pub fn are_enough(self) -> bool {
        let are_most_of = |all: usize| self.found > 0 && self.found * 4 >= all * 3;
        are_most_of(self.all)
            || are_most_of(self.all - self.vanished) && self.found >= 3 && self.found * 2 > self.all
    }
}

impl std::iter::Sum for Texts {
    fn sum<Parts: Iterator<Item = Self>>(parts: Parts) -> Self {
        parts.fold(Self::default(), |sum, own| Self {
            all: sum.all + own.all,
            found: sum.found + own.found,
            vanished: sum.vanished + own.vanished,
        })
    }
}

/// Why a region is not on a sheet.
pub(super) struct Missing {
    pub code: NoteCode,
    pub place: Place,
    pub message: String,
    pub answers: Vec<Answer>,
}

impl<'a> Located<'a> {
    /// The first heading row, or the first row of values where there is none.
    pub fn top(&self) -> u32 {
        self.heading_rows().min().unwrap_or(self.rows.start)
    }

    pub fn heading_rows(&self) -> impl DoubleEndedIterator<Item = u32> + Clone {
        self.headings.iter().flatten().copied()
    }

    /// The region's headings that are on the sheet, with their positions in its list and there.
    pub fn listed_headings(&self) -> impl Iterator<Item = (usize, &'a Heading, u32)> {
        let headings = self.region.headings.iter().zip(&self.headings).enumerate();
        headings.filter_map(|(index, (heading, at))| Some((index, heading, (*at)?)))
    }

    /// The lines that would fill a property, and have vanished.
    pub(super) fn lost(&self) -> Vec<Line> {
        let mut lines = self.region.label_lines();
        lines.retain(|line| match *line {
            Line::Heading(at) => self.headings[at].is_none(),
            Line::Column(at) => self.columns[at].is_none(),
        });
        lines
    }

    pub(super) fn first_column(&self) -> Option<u32> {
        self.columns.iter().flatten().copied().min()
    }

    /// Whether it stands beside another table, and before it.
    pub(super) fn is_left_of(&self, other: &Located<'_>) -> bool {
        self.sheet.index == other.sheet.index
            && self.first_column() < other.first_column()
            && self.top() < other.rows.end
            && other.top() < self.rows.end
    }

    /// The last heading of a column that is not empty, with its row.
    pub(super) fn heading_of(&self, column: u32) -> Option<(u32, CellRef<'a>)> {
        let mut cells = self
            .heading_rows()
            .map(|row| (row, self.sheet.cell(row, column)));
        cells.rfind(|(_, cell)| !cell.is_empty())
    }

    pub(super) fn is_headed(&self, column: u32, heading: &str) -> bool {
        self.headed(heading).contains(&column)
    }

    pub(super) fn row_holds(&self, row: u32, text: &str) -> bool {
        let (key, mut cells) = (heading_key(text), self.sheet.row(row).cells());
        cells.any(|(_, cell)| heading_key(&cell.text()) == key)
    }

    /// The region's columns that are on the sheet, with their positions in its list and there.
    pub fn listed(&self) -> impl Iterator<Item = (usize, &Column, u32)> + Clone {
        let columns = self.region.columns.iter().zip(&self.columns).enumerate();
        columns.filter_map(|(index, (column, at))| Some((index, column, (*at)?)))
    }

    /// The columns that have this text in a heading row.
    pub(super) fn headed(&self, heading: &str) -> Vec<u32> {
        let key = heading_key(heading);
        let cells = self
            .heading_rows()
            .flat_map(|row| self.sheet.row(row).cells());
        let matching = cells.filter(|(_, cell)| heading_key(&cell.text()) == key);
        matching.map(|(column, _)| column).collect()
    }
}

impl Region {
    /// The lines that fill properties, in the order that they had when the layout was saved.
    /// Ids and joined labels follow this order, so that no later file can change it.
    pub(super) fn label_lines(&self) -> Vec<Line> {
        let rows = (self.headings.iter().enumerate())
            .map(|(at, own)| (own.role, own.row, Line::Heading(at)));
        let columns = self.columns.iter().enumerate().map(|(at, own)| {
            let position = own.column.map_or(u32::MAX, |letters| letters.0);
            (own.role, position, Line::Column(at))
        });
        let mut lines: Vec<_> = rows.chain(columns).collect();
        lines.retain(|own| own.0 == Role::Property);
        lines.sort_by_key(|own| own.1);
        lines.into_iter().map(|own| own.2).collect()
    }
}

/// Finds a region on a sheet, leaving to `earlier` regions the lines that they have taken.
pub(super) fn locate<'a>(
    index: usize,
    region: &'a Region,
    sheet: &'a Sheet,
    earlier: &[Located<'_>],
) -> Result<Located<'a>, Missing> {
    let earlier: Vec<_> = earlier
        .iter()
        .filter(|own| own.sheet.index == sheet.index)
        .collect();
    let search = Search::new(region, sheet);
    let (shift, found) = search.best_shift(&earlier);
    let total = search.total();
    if found == 0 && total > 0 && !region.headings.iter().any(|own| own.role.is_date()) {
        return Err(search.not_found());
    }
    let headings = search.heading_rows(shift)?;
    let first_row = headings.iter().flatten().max().map_or(0, |last| last + 1);
    let mut located = Located {
        index,
        region,
        sheet,
        headings,
        columns: vec![None; region.columns.len()],
        rows: first_row..sheet.height().max(first_row),
        span: 0..sheet.width,
        texts: Texts::default(),
    };
    place_columns(&mut located, &earlier)?;
    located.texts = search.texts(&located);
    Ok(located)
}

/// Whether reading can go on without a line: it alone fills a property. Half of a joined label
/// could pass for the whole of another.
fn may_vanish(region: &Region, line: Meaning<'_>) -> bool {
    let rows = region.headings.iter().map(Heading::meaning);
    let lines = rows.chain(region.columns.iter().map(Column::meaning));
    let is_namesake =
        |own: &Meaning<'_>| own.role == Role::Property && name_of(own.name) == name_of(line.name);
    line.role == Role::Property && lines.filter(is_namesake).count() == 1
}

/// How many of the `wanted` texts are `present`, from 0 to 100.
fn share(wanted: &[String], present: &HashSet<String>) -> usize {
    let found = wanted.iter().filter(|key| present.contains(*key)).count();
    (100 * found).div_ceil(wanted.len().max(1))
}

fn is_word(cell: CellRef<'_>) -> bool {
    matches!(cell, Cell::Text(_)) && !is_number(cell)
}

/// A position, then its neighbours, nearest first.
fn around(centre: i64) -> impl Iterator<Item = i64> {
    let neighbours = (1..=REACH).flat_map(move |distance| [centre + distance, centre - distance]);
    std::iter::once(centre)
        .chain(neighbours)
        .filter(|at| *at >= 0)
}

/// Whether most of a line's first cells are dates of its role.
fn holds_dates<'a>(cells: impl Iterator<Item = (u32, CellRef<'a>)>, meaning: Meaning<'_>) -> bool {
    let saved = Spelling::of_format(meaning.format).unwrap_or_default();
    let spellings = [
        saved,
        Spelling::Plain,
        Spelling::DayFirst,
        Spelling::MonthFirst,
    ];
    let is_date = |cell| {
        let reads = |written: Written| {
            spellings
                .iter()
                .any(|own| written.parts(meaning.role, *own).is_some())
        };
        Written::read(cell).is_some_and(reads)
    };
    let filled = cells.map(|(_, cell)| cell).filter(|cell| !cell.is_empty());
    let verdicts: Vec<_> = filled.take(GLANCE).map(is_date).collect();
    let dates = verdicts.iter().filter(|is_date| **is_date).count();
    dates > 0 && dates * 3 >= verdicts.len()
}
