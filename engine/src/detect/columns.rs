//! What each column of a table holds, judged from some of its rows.

use std::ops::Range;

use super::kinds::{Kind, kind, number};
use crate::extract::LONGEST_FLAG;
use crate::sheet::{CellRef, Row};

/// How many rows from the top, and how many from the rest, a table is judged by.
const GLANCE: usize = 100;

#[derive(Clone, Debug)]
pub(super) struct Profile<'a> {
    pub at: u32,
    /// `Number` or `Word` by majority, `Marker` if it has nothing else, or `Empty`.
    pub kind: Kind,
    /// Its cell in each row that was looked at.
    pub cells: Vec<CellRef<'a>>,
    pub numbers: usize,
}

impl<'a> Profile<'a> {
    pub fn filled(&self) -> impl Iterator<Item = CellRef<'a>> + Clone {
        self.cells.iter().copied().filter(|cell| !cell.is_empty())
    }

    /// Whether it is blank so often that its texts must stand for the rows below them too.
    pub fn is_sparse(&self) -> bool {
        let starts_filled = self.cells.first().is_some_and(|cell| !cell.is_empty());
        starts_filled && self.filled().count() * 4 <= self.cells.len() * 3
    }

    pub fn is_short(&self) -> bool {
        self.filled()
            .all(|cell| cell.text().trim().chars().count() <= LONGEST_FLAG)
    }

    /// Whether it only numbers the rows: 1, 2, 3.
    pub fn is_counter(&self) -> bool {
        let numbers: Vec<_> = self.filled().take(GLANCE).filter_map(number).collect();
        numbers.len() > 2
            && numbers[0] <= 1.0
            && numbers.array_windows().all(|[one, next]| next - one == 1.0)
    }
}

/// The first rows, and an even spread of the others.
pub(super) fn glance<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let (first, rest) = rows.split_at(rows.len().min(GLANCE));
    // An odd step does not fall in with the rhythm of a table's records.
    let spread = rest.iter().step_by((rest.len() / GLANCE) | 1);
    first.iter().chain(spread).copied().collect()
}

/// Profiles each column in `span` by `seen`, or by all of `rows` if it is empty in those.
pub(super) fn profiles<'a>(
    seen: &[Row<'a>],
    rows: &[Row<'a>],
    span: Range<u32>,
) -> Vec<Profile<'a>> {
    let profile = |at: u32| {
        let cells: Vec<_> = seen.iter().map(|row| row.cell(at)).collect();
        let mut kinds: Vec<_> = cells.iter().map(|cell| kind(*cell)).collect();
        let numbers = kinds.iter().filter(|own| **own == Kind::Number).count();
        if kinds.iter().all(|own| *own == Kind::Empty) {
            let filled = rows
                .iter()
                .map(|row| row.cell(at))
                .filter(|cell| !cell.is_empty());
            kinds = filled.take(GLANCE).map(kind).collect();
        }
        let count = |kind| kinds.iter().filter(|own| **own == kind).count();
        let words = cells.iter().filter(|cell| kind(**cell) == Kind::Word);
        let distinct: foldhash::HashSet<_> = words.map(|cell| cell.text()).collect();
        let kind = match (count(Kind::Number), count(Kind::Word)) {
            (0, 0) if count(Kind::Marker) > 0 => Kind::Marker,
            (0, 0) => Kind::Empty,
            // One word, however often it stands among numbers, says that a value is missing.
            (numbers, words) if numbers >= words || distinct.len() == 1 && numbers > 2 => {
                Kind::Number
            }
            _ => Kind::Word,
        };
        Profile {
            at,
            kind,
            cells,
            numbers,
        }
    };
    span.map(profile).collect()
}

/// Where a table that has values from `from` on gives way to another: at a column that
/// `starts_table`, with values before and after it.
pub(super) fn right_edge(
    columns: &[Profile<'_>],
    from: u32,
    starts_table: impl Fn(&Profile<'_>, bool) -> bool,
) -> Option<u32> {
    let is_number = |column: &Profile<'_>| column.kind == Kind::Number;
    let first = columns
        .iter()
        .position(|own| own.at >= from && is_number(own))?;
    let edge = (first + 1..columns.len()).find(|at| {
        let after_gap = columns[at - 1].kind == Kind::Empty;
        starts_table(&columns[*at], after_gap) && columns[at + 1..].iter().take(4).any(is_number)
    });
    edge.map(|at| columns[at].at)
}
