//! Finds about where a region's heading rows stand, by the texts that it knows.

use foldhash::{HashMap, HashSet};

use super::{GLANCE, Located, Missing, Texts};
use crate::address::MAX_ROWS;
use crate::definition::{Heading, OtherColumns, Region, Role};
use crate::names::{heading_key, quoted};
use crate::notes::NoteCode;
use crate::sheet::{Cell, CellRef, Row, Sheet};

pub(super) struct Search<'a> {
    pub region: &'a Region,
    sheet: &'a Sheet,
    /// For each heading row, where it last stood and the texts that it holds.
    pub rows: Vec<(i64, Vec<String>)>,
    column_headings: Vec<String>,
}

impl<'a> Search<'a> {
    pub fn new(region: &'a Region, sheet: &'a Sheet) -> Self {
        let hint = |(at, heading): (i64, &Heading)| {
            let row = if heading.row == 0 {
                at
            } else {
                i64::from(heading.row.min(MAX_ROWS)) - 1
            };
            (
                row,
                heading.holds.iter().map(|text| heading_key(text)).collect(),
            )
        };
        let needed = region.columns.iter().filter(|own| own.role != Role::Unused);
        let headings = needed.map(|column| heading_key(&column.heading));
        Self {
            region,
            sheet,
            rows: (0..).zip(&region.headings).map(hint).collect(),
            column_headings: headings.filter(|key| !key.is_empty()).collect(),
        }
    }

    fn wanted(&self) -> impl Iterator<Item = &String> {
        let held = self.rows.iter().flat_map(|(_, holds)| holds);
        self.column_headings.iter().chain(held)
    }

    pub fn total(&self) -> usize {
        self.wanted().count()
    }

    pub fn row(&self, row: i64) -> Row<'a> {
        self.sheet.row(u32::try_from(row).unwrap_or(u32::MAX))
    }

    pub fn keys(&self, row: i64) -> HashSet<String> {
        self.row(row)
            .cells()
            .map(|(_, cell)| heading_key(&cell.text()))
            .collect()
    }

    fn score(&self, shift: i64) -> usize {
        let keys: Vec<_> = self
            .rows
            .iter()
            .map(|(row, _)| self.keys(row + shift))
            .collect();
        let held = self.rows.iter().zip(&keys);
        let held =
            held.flat_map(|((_, holds), keys)| holds.iter().filter(|key| keys.contains(*key)));
        let in_any = |key: &&String| keys.iter().any(|keys| keys.contains(*key));
        held.count() + self.column_headings.iter().filter(in_any).count()
    }

    /// By how many rows the headings have moved, and how many of their texts stand there.
    pub fn best_shift(&self, earlier: &[&Located<'_>]) -> (i64, usize) {
        // A region beside this one shares its rows; one that stood elsewhere must not.
        let is_free = |shift: i64| {
            let Some((first, _)) = self.rows.first() else {
                return true;
            };
            earlier.iter().all(|other| {
                let takes = |row: u32| i64::from(row) == first + shift;
                let shared = |own: &Heading| i64::from(own.row) - 1 == *first;
                !other.heading_rows().any(takes) || other.region.headings.iter().any(shared)
            })
        };
        if is_free(0) && self.score(0) == self.total() {
            return (0, self.total());
        }
        let rows = self.rows_with_wanted_texts();
        let shifts = rows.flat_map(|row| self.rows.iter().map(move |(hint, _)| row - hint));
        let shifts: HashSet<_> = shifts.chain([0]).collect();
        let scored = shifts.into_iter().map(|shift| (shift, self.score(shift)));
        let rank =
            |&(shift, score): &(i64, _)| (is_free(shift) && score > 0, score, -shift.abs(), shift);
        scored.max_by_key(rank).unwrap_or_default()
    }

    fn rows_with_wanted_texts(&self) -> impl Iterator<Item = i64> {
        let initial = |text: &str| {
            text.trim_start()
                .chars()
                .flat_map(char::to_lowercase)
                .next()
        };
        let initials: Vec<_> = self.wanted().map(|key| initial(key)).collect();
        let numbers: Vec<f64> = self.wanted().filter_map(|key| key.parse().ok()).collect();
        let mut seen = HashMap::default();
        let mut is_wanted = move |cell: CellRef<'a>| match cell {
            Cell::Number(number) => numbers.contains(&number),
            Cell::Text(text) if initials.contains(&initial(text)) => {
                *seen.entry(text).or_insert_with(|| {
                    Some(heading_key(text)).is_some_and(|key| self.wanted().any(|own| *own == key))
                })
            }
            _ => false,
        };
        let rows = self.sheet.all_rows();
        let rows = rows.filter(move |row| row.cells().any(|(_, cell)| is_wanted(cell)));
        rows.take(GLANCE).map(|row| i64::from(row.number))
    }

    pub fn column_headings_in(&self, row: i64) -> usize {
        let keys = self.keys(row);
        let headings = self.column_headings.iter();
        headings.filter(|key| keys.contains(*key)).count()
    }

    /// Counts the region's texts in the lines that it was given.
    pub fn texts(&self, located: &Located<'_>) -> Texts {
        let mut texts = Texts {
            all: self.total(),
            ..Texts::default()
        };
        let mut seen = HashSet::default();
        for ((_, holds), row) in self.rows.iter().zip(&located.headings) {
            let keys = row.map(|row| self.keys(row.into())).unwrap_or_default();
            texts.found += holds.iter().filter(|key| keys.contains(*key)).count();
            texts.vanished += if row.is_none() { holds.len() } else { 0 };
            seen.extend(keys);
        }
        let headings = self.column_headings.iter();
        texts.found += headings.filter(|key| seen.contains(*key)).count();
        // A table that has other columns in place of some is more likely another table.
        let is_listed = |at: u32| located.columns.contains(&Some(at));
        let mut cells = (located.heading_rows()).flat_map(|row| self.sheet.row(row).cells());
        if self.region.other_columns == OtherColumns::Values || cells.all(|own| is_listed(own.0)) {
            let columns = self.region.columns.iter().zip(&located.columns);
            let gone = columns.filter(|(own, at)| at.is_none() && own.role != Role::Unused);
            texts.vanished += gone.filter(|own| !own.0.heading.is_empty()).count();
        }
        texts
    }

    pub fn not_found(&self) -> Missing {
        let headings = self.region.columns.iter().map(|column| &column.heading);
        let holds = self
            .region
            .headings
            .iter()
            .flat_map(|heading| &heading.holds);
        let texts = headings.chain(holds).filter(|text| !text.is_empty());
        let texts: Vec<_> = texts.take(4).map(|text| quoted(text)).collect();
        Missing {
            code: NoteCode::MissingHeadings,
            place: self.sheet.place(0, 0),
            message: format!(
                "The sheet {} has no row with the headings {}.",
                quoted(&self.sheet.name),
                texts.join(", ")
            ),
            answers: Vec::new(),
        }
    }

    pub fn lost_row(&self, heading: &Heading, row: i64) -> Missing {
        let example = heading
            .holds
            .first()
            .map(|text| format!(", which held {},", quoted(text)));
        Missing {
            code: NoteCode::MissingHeadings,
            place: self.sheet.place(u32::try_from(row).unwrap_or_default(), 0),
            message: format!(
                "The heading row for {}{} is missing.",
                heading.meaning().name,
                example.unwrap_or_default()
            ),
            answers: Vec::new(),
        }
    }
}
