//! Finds a region's columns, below its heading rows.

use super::{GLANCE, Located, Missing, around, holds_dates, is_number, is_word, may_vanish, share};
use crate::definition::{Column, OtherColumns, Role};
use crate::names::{heading_key, nearest, quoted, tidy};
use crate::notes::{Answer, Change, NoteCode};
use crate::sheet::{Cell, CellRef};

struct Placing<'a, 'b> {
    located: &'b mut Located<'a>,
    taken: Vec<u32>,
    /// How far the first column that was found has moved.
    shift: Option<i64>,
}

pub(super) fn place_columns(
    located: &mut Located<'_>,
    earlier: &[&Located<'_>],
) -> Result<(), Missing> {
    let beside = earlier
        .iter()
        .filter(|other| other.rows.start == located.rows.start);
    let taken = beside.flat_map(|other| other.columns.iter().flatten().copied());
    let region = located.region;
    let mut placing = Placing {
        taken: taken.collect(),
        located,
        shift: None,
    };
    // The surest signs come first, so that a guess never takes another column's place.
    placing.place(Placing::by_heading);
    placing.place(|own, column| own.by_content(column, 100));
    placing.place(|own, column| own.by_content(column, 1));
    placing.place(Placing::by_position);
    for (index, column) in region.columns.iter().enumerate() {
        if placing.located.columns[index].is_some() || column.role == Role::Unused {
            continue;
        }
        let successor = placing.successor(column);
        if successor.is_some() || !may_vanish(region, column.meaning()) || placing.has_twin(column)
        {
            return Err(lost_column(placing.located, index, successor));
        }
    }
    Ok(())
}

impl<'a> Placing<'a, '_> {
    fn place(&mut self, find: impl Fn(&Self, &Column) -> Option<u32>) {
        for (index, column) in self.located.region.columns.iter().enumerate() {
            if self.located.columns[index].is_some() {
                continue;
            }
            let found = find(self, column);
            let moved = |(at, saved): (u32, u32)| i64::from(at) - i64::from(saved);
            let saved = column.column.map(|letters| letters.0);
            self.shift = self.shift.or(found.zip(saved).map(moved));
            self.taken.extend(found);
            self.located.columns[index] = found;
        }
    }

    fn expected(&self, column: &Column) -> i64 {
        column.column.map_or(0, |letters| i64::from(letters.0)) + self.shift.unwrap_or_default()
    }

    fn is_free(&self, at: u32) -> bool {
        !self.taken.contains(&at)
    }

    fn cells(&self, at: u32) -> impl Iterator<Item = (u32, CellRef<'a>)> + use<'a> {
        let rows = self.located.sheet.rows(self.located.rows.clone());
        rows.map(move |row| (at, row.cell(at)))
    }

    /// How many of a column's texts stand at a position, from 0 to 100.
    fn fit(&self, column: &Column, at: u32) -> usize {
        if column.holds.is_empty() {
            return 0;
        }
        let holds: Vec<_> = column.holds.iter().map(|text| heading_key(text)).collect();
        let glance = self.cells(at).take(GLANCE * 5);
        let keys = glance.map(|(_, cell)| heading_key(&cell.text()));
        share(&holds, &keys.collect())
    }

    /// Whether most of the first cells at a position are words.
    fn holds_words(&self, at: u32) -> bool {
        let cells = self.cells(at).take(GLANCE).map(|own| own.1);
        let (words, others): (Vec<_>, Vec<_>) = cells
            .filter(|cell| !cell.is_empty())
            .partition(|cell| is_word(*cell));
        words.len() > others.len()
    }

    fn by_heading(&self, column: &Column) -> Option<u32> {
        let heading = Some(column.heading.trim()).filter(|own| !own.is_empty())?;
        let headed = self.located.headed(heading).into_iter();
        let free = headed.filter(|at| self.is_free(*at));
        free.min_by_key(|at| (i64::from(*at) - self.expected(column)).abs())
    }

    fn by_content(&self, column: &Column, least_fit: usize) -> Option<u32> {
        let is_headed = !column.heading.trim().is_empty();
        if !is_headed && column.column.is_none() {
            return None;
        }
        // The heading of the dates may have gone with its row.
        let has_lost_row = self.located.headings.contains(&None);
        let near = around(self.expected(column)).flat_map(u32::try_from);
        near.filter(|at| self.is_free(*at)).find(|at| {
            let is_bare = || has_lost_row && self.located.heading_of(*at).is_none();
            if column.role.is_date() && (!is_headed || is_bare()) {
                holds_dates(self.cells(*at), column.meaning())
            } else {
                self.fit(column, *at) >= least_fit
            }
        })
    }

    /// A column with no heading stays in its place, unless that now has a heading, or values
    /// where words stood.
    fn by_position(&self, column: &Column) -> Option<u32> {
        column.column.filter(|_| column.heading.trim().is_empty())?;
        let at = u32::try_from(self.expected(column)).ok()?;
        let held_words = column.holds.iter().any(|own| !is_number(Cell::Text(own)));
        let has_gained_heading = self.located.heading_of(at).is_some();
        let is_other =
            !column.holds.is_empty() && (has_gained_heading || held_words && !self.holds_words(at));
        (self.is_free(at) && !is_other).then_some(at)
    }

    /// Whether a column that was taken for another could as well be this one.
    fn has_twin(&self, column: &Column) -> bool {
        let is_twin = |(_, other, at): (usize, &Column, u32)| {
            let is_headed = !other.heading.is_empty() && self.located.is_headed(at, &other.heading);
            if is_headed {
                heading_key(&other.heading) == heading_key(&column.heading)
            } else {
                self.fit(column, at) > 0
            }
        };
        self.located.listed().any(is_twin)
    }

    /// The new heading that a missing column may have been given: one like its own, or the one
    /// in its place.
    fn successor(&self, column: &Column) -> Option<String> {
        let others = self.located.region.other_columns;
        let is_unread = |at: &u32| {
            self.is_free(*at) && (others == OtherColumns::Unused || self.holds_words(*at))
        };
        let heading = |at: u32| Some(tidy(&self.located.heading_of(at)?.1.text()));
        let near = around(self.expected(column)).flat_map(u32::try_from);
        let headings: Vec<_> = near.filter(is_unread).filter_map(heading).collect();
        let alike = nearest(&column.heading, headings.iter().map(String::as_str));
        let in_place = u32::try_from(self.expected(column)).ok().filter(is_unread);
        let in_place = in_place.filter(|_| column.column.is_some());
        alike.map(str::to_owned).or(in_place.and_then(heading))
    }
}

fn lost_column(located: &Located<'_>, index: usize, successor: Option<String>) -> Missing {
    let (column, row) = (
        &located.region.columns[index],
        located.rows.start.saturating_sub(1),
    );
    let cells = located
        .heading_rows()
        .flat_map(|row| located.sheet.row(row).cells());
    let headings: Vec<_> = cells.map(|(_, cell)| cell.text()).collect();
    let likely = successor.as_deref();
    let likely = likely.or_else(|| nearest(&column.heading, headings.iter().map(AsRef::as_ref)));
    let hint = likely.map(|heading| format!(" The nearest heading is {}.", quoted(heading)));
    let name = if column.role.is_named() {
        column.meaning().name
    } else {
        &column.name
    };
    let answer = |heading: String| Answer {
        label: format!("Read {} in its place", quoted(&heading)),
        change: Change::ColumnHeading {
            region: located.index,
            column: index,
            heading,
            name: name.to_owned(),
        },
    };
    Missing {
        code: NoteCode::MissingColumn,
        place: located.sheet.place(row, 0),
        message: format!(
            "The column {} is missing from row {} of the sheet {}.{}",
            column.title(),
            row + 1,
            quoted(&located.sheet.name),
            hint.unwrap_or_default()
        ),
        answers: successor.map(answer).into_iter().collect(),
    }
}
