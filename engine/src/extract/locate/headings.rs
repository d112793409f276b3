//! Tells a region's heading rows apart, once it is known about where they stand.

use std::ops::RangeInclusive;

use super::rows::Search;
use super::{Missing, REACH, around, holds_dates, is_number, is_word, may_vanish, share};
use crate::definition::{Heading, Meaning, Role};
use crate::sheet::Row;

/// How many cells at the start of a row may hold its date.
const LEADING_CELLS: usize = 4;

impl Search<'_> {
    /// Each heading row: where its own texts or dates are, or else where the others put it.
    /// `None` for one that has vanished.
    pub fn heading_rows(&self, shift: i64) -> Result<Vec<Option<u32>>, Missing> {
        let block = self.block(shift);
        let mut own_rows = self.recognised(shift, &block);
        self.follow_column_headings(shift, &block, &mut own_rows);
        let mut rows = Vec::new();
        for (index, heading) in self.region.headings.iter().enumerate() {
            let expected = self.rows[index].0 + shift;
            let stands_in = || self.stands_in(index, expected, &own_rows);
            let row = own_rows[index].or_else(|| stands_in().then_some(expected));
            let row = row.and_then(|row| u32::try_from(row).ok());
            // Where another row has its texts, either of the two may be the one that is left.
            let is_confused = || {
                let mut others = own_rows.iter().flatten();
                others.any(|row| self.fit(index, *row) > 50)
            };
            let can_go = || may_vanish(self.region, heading.meaning()) && !is_confused();
            if row.is_none() && heading.role != Role::Unused && !can_go() {
                return Err(self.lost_row(heading, expected));
            }
            rows.push(row);
        }
        match self.region.headings.first() {
            Some(first) if rows.iter().all(Option::is_none) => Err(match first.role {
                Role::Unused => self.not_found(),
                _ => self.lost_row(first, self.rows[0].0 + shift),
            }),
            _ => Ok(rows),
        }
    }

    /// How well a row fits one of the headings, from 0 to 100.
    fn fit(&self, index: usize, row: i64) -> usize {
        let (heading, holds) = (&self.region.headings[index], &self.rows[index].1);
        match heading.role {
            role if role.is_date() => {
                100 * usize::from(holds_dates(self.row(row).cells(), heading.meaning()))
            }
            _ if holds.is_empty() => 0,
            _ => share(holds, &self.keys(row)),
        }
    }

    /// The rows that headings may stand in. Beyond a row of values they are another table's.
    fn block(&self, shift: i64) -> RangeInclusive<i64> {
        let expected = || self.rows.iter().map(|(hint, _)| hint + shift);
        let weight = |(index, row)| self.fit(index, row) + 50 * self.column_headings_in(row);
        let weighed = expected().enumerate().map(|own| (weight(own), own.1));
        let Some((1.., anchor)) = weighed.max() else {
            return 0..=i64::MAX;
        };
        let ends = |row: &i64| {
            self.holds_values(self.row(*row))
                && (0..self.rows.len()).all(|index| self.fit(index, *row) == 0)
        };
        let first = (expected().min().unwrap_or(anchor) - REACH).max(0);
        let last = expected().max().unwrap_or(anchor) + REACH;
        let above = (first..anchor).rev().find(ends).unwrap_or(first - 1);
        let below = (anchor + 1..=last).find(ends).unwrap_or(last + 1);
        above + 1..=below - 1
    }

    /// The rows that are known by their own texts or dates. The best fits choose first.
    fn recognised(&self, shift: i64, block: &RangeInclusive<i64>) -> Vec<Option<i64>> {
        let mut pairs = Vec::new();
        for (index, (hint, _)) in self.rows.iter().enumerate() {
            let expected = hint + shift;
            let near = around(expected).filter(|row| *row == expected || block.contains(row));
            for (distance, row) in near.enumerate() {
                let fit = self.fit(index, row);
                pairs.extend((fit > 0).then_some((100 - fit, distance, index, row)));
                if fit == 100 && !self.is_wanted_twice(index) {
                    break;
                }
            }
        }
        pairs.sort_unstable();
        let mut rows = vec![None; self.rows.len()];
        for (_, _, index, row) in pairs {
            if rows[index].is_none() && !rows.contains(&Some(row)) {
                rows[index] = Some(row);
            }
        }
        rows
    }

    /// Whether a row that fits this heading might go to another.
    fn is_wanted_twice(&self, index: usize) -> bool {
        let (headings, holds) = (&self.region.headings, &self.rows[index].1);
        (0..self.rows.len()).filter(|at| *at != index).any(|other| {
            headings[index].role.is_date()
                || self.rows[other].1.iter().any(|key| holds.contains(key))
        })
    }

    /// The one row that has no texts of its own goes where the columns' headings have gone.
    fn follow_column_headings(
        &self,
        shift: i64,
        block: &RangeInclusive<i64>,
        rows: &mut [Option<i64>],
    ) {
        let is_bare =
            |at: &usize| self.rows[*at].1.is_empty() && !self.region.headings[*at].role.is_date();
        let [index] = (0..rows.len()).filter(is_bare).collect::<Vec<_>>()[..] else {
            return;
        };
        let expected = self.rows[index].0 + shift;
        let has_them = |row: &i64| self.column_headings_in(*row) > 0;
        if !has_them(&expected) && !rows.iter().flatten().any(has_them) {
            let mut near = around(expected).filter(|row| block.contains(row));
            rows[index] = near.find(has_them);
        }
    }

    /// Whether the row in a heading's place is that heading with other texts, and neither a
    /// title nor values that have closed the gap.
    fn stands_in(&self, index: usize, at: i64, own_rows: &[Option<i64>]) -> bool {
        let (heading, row) = (&self.region.headings[index], self.row(at));
        if own_rows.contains(&Some(at)) {
            return false;
        }
        if self.column_headings_in(at) > 0 {
            return true;
        }
        let starts = (at..at + REACH).filter_map(|own| self.row(own).cells().next());
        let left = starts.map(|own| own.0).min().unwrap_or_default();
        if self.rows[index].1.is_empty() {
            let is_dated = self.is_date(row, left) && self.holds_values(row);
            return heading.role.is_date() || self.rows.len() == 1 || !is_dated;
        }
        let beyond = |row: i64| self.row(row).cells().filter(move |own| own.0 > left);
        let widest = own_rows.iter().flatten().map(|own| beyond(*own).count());
        let (count, widest) = (beyond(at).count(), widest.max().unwrap_or_default());
        let is_wide = count > 0 && (heading.fill || count * 2 >= widest);
        is_wide && is_wordy(row, heading) && !self.holds_values(row)
    }

    fn is_date(&self, row: Row<'_>, column: u32) -> bool {
        let mut dates = self.region.columns.iter().filter(|own| own.role.is_date());
        dates.any(|own| holds_dates([(column, row.cell(column))].into_iter(), own.meaning()))
    }

    /// Whether a row has numbers, and a date too where the dates run down.
    fn holds_values(&self, row: Row<'_>) -> bool {
        let runs_down = self.region.columns.iter().any(|own| own.role.is_date());
        let mut leading = row.cells().take(LEADING_CELLS);
        row.cells().skip(1).any(|(_, cell)| is_number(cell))
            && (!runs_down || leading.any(|(column, _)| self.is_date(row, column)))
    }
}

/// Whether a row starts with a word that is no date.
fn is_wordy(row: Row<'_>, heading: &Heading) -> bool {
    let dates = Meaning {
        role: Role::Date,
        ..heading.meaning()
    };
    let starts_with_words = row.cells().next().is_some_and(|(_, cell)| is_word(cell));
    starts_with_words && !holds_dates(row.cells().take(1), dates)
}
