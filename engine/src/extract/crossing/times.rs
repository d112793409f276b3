//! The time of each value, and what becomes of those whose time is unusual or missing.

use foldhash::HashMap;

use super::{Crossing, Time};
use crate::address::Place;
use crate::dates::{Instant, MONTH_NAMES, Parts, Placed, Undated};
use crate::extract::Extraction;
use crate::extract::axis::Axis;
use crate::extract::coverage::Area;
use crate::names::quoted;
use crate::notes::{Answer, Change, NoteCode};
use crate::sheet::Cell;

/// An entry's place among those of its axis with the same labels and date.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    earlier: usize,
    total: usize,
}

impl Crossing<'_, '_> {
    /// Whether a time that the clock shows twice is the second of the two, if the table has both.
    fn is_second(&self, entry: usize, slot: usize) -> Option<bool> {
        let repeats = self
            .repeats
            .get_or_init(|| [repeats(&self.down), repeats(&self.across)]);
        let both = [
            (&self.down, repeats[0][entry]),
            (&self.across, repeats[1][slot]),
        ];
        let (axis, repeat) = both
            .into_iter()
            .find(|(axis, own)| axis.has_dates && own.total > 1)?;
        let mut moments = axis
            .dates
            .iter()
            .flatten()
            .filter_map(|own| own.moment(Some(1)).ok());
        let newest_first = moments
            .next()
            .zip(moments.next_back())
            .is_some_and(|(a, b)| a.local > b.local);
        Some((repeat.earlier > 0) != newest_first)
    }
}

fn repeats(axis: &Axis) -> Vec<Repeat> {
    let keys = || axis.keys.iter().zip(&axis.dates);
    let mut counts = HashMap::<_, usize>::default();
    let count = |key| {
        let count = counts.entry(key).or_default();
        *count += 1;
        *count - 1
    };
    let earlier: Vec<_> = keys().map(count).collect();
    keys()
        .zip(earlier)
        .map(|(key, earlier)| Repeat {
            earlier,
            total: counts[&key],
        })
        .collect()
}

impl Extraction<'_> {
    pub(super) fn time_of(&self, parts: Option<Parts>) -> Time {
        let moment = parts
            .ok_or(Undated::Incomplete)?
            .moment(self.layout.year_starts)?;
        Ok((self.zone.place(moment), moment.span))
    }

    #[cold]
    pub(super) fn unusual_time(
        &mut self,
        crossing: &Crossing<'_, '_>,
        (entry, slot): (usize, usize),
        placed: Placed,
        area: &mut Area,
    ) -> Option<Instant> {
        let zone = self.zone.name();
        match placed {
            Placed::Once(instant) | Placed::Repeated(instant) => Some(instant),
            Placed::Either(first, second) => Some(match crossing.is_second(entry, slot) {
                Some(true) => second,
                Some(false) => first,
                None => {
                    let place = date_place(crossing, entry, slot);
                    self.extract
                        .notes
                        .add(NoteCode::RepeatedHour, "", place, || {
                            format!(
                                "The clocks of {zone} show {} twice, and the file once. \
                             It is read as the first.",
                                first.short()
                            )
                        });
                    first
                }
            }),
            Placed::Never => {
                let reason = format!("has a time that the clocks of {zone} skip");
                self.leave_out_line(crossing, (entry, slot), NoteCode::NoSuchTime, &reason, area);
                None
            }
        }
    }

    #[cold]
    pub(super) fn undated(
        &mut self,
        crossing: &Crossing<'_, '_>,
        at: (usize, usize),
        why: Undated,
        area: &mut Area,
    ) {
        let place = date_place(crossing, at.0, at.1);
        let text = crossing
            .located
            .sheet
            .cell(place.row(), place.column())
            .text();
        match why {
            Undated::Incomplete => {
                self.leave_out_line(crossing, at, NoteCode::NoDate, "has no date", area);
            }
            Undated::NoYear => {
                let reason = "has a day with no year";
                self.leave_out_line(crossing, at, NoteCode::NoDate, reason, area);
            }
            Undated::NoSuchDay => {
                let reason = "has a date that is not in the calendar";
                self.leave_out_line(crossing, at, NoteCode::NoDate, reason, area);
            }
            Undated::YearStart => {
                let question = || {
                    format!(
                        "In which month does the financial year {} start?",
                        quoted(&text)
                    )
                };
                let note =
                    self.extract
                        .notes
                        .add(NoteCode::AmbiguousDates, "year", place, question);
                let answer = |month: u32| Answer {
                    label: MONTH_NAMES[month as usize - 1].to_owned(),
                    change: Change::YearStarts(month),
                };
                if note.answers.is_empty() {
                    note.answers = [1, 4, 7, 10].map(answer).into();
                }
            }
        }
    }

    /// Leaves out the row, the column or just the cell whose date is at fault, and counts it once.
    fn leave_out_line(
        &mut self,
        crossing: &Crossing<'_, '_>,
        (entry, slot): (usize, usize),
        code: NoteCode,
        reason: &str,
        area: &mut Area,
    ) {
        let (row, column) = (
            crossing.down.positions[entry],
            crossing.across.positions[slot],
        );
        let (down, across) = (&crossing.down, &crossing.across);
        let (line, is_first) = if !across.has_dates || down.dates[entry].is_none() {
            ("row", area.left_out_rows.insert(row))
        } else if !down.has_dates || across.dates[slot].is_none() {
            ("column", area.left_out_columns.insert(column))
        } else {
            let place = crossing.located.sheet.place(row, column);
            return self.leave_out(code, reason, place, || format!("A value {reason}."));
        };
        if is_first {
            let place = date_place(crossing, entry, slot);
            self.extract
                .notes
                .add(code, &format!("{line} {reason}"), place, || match crossing
                    .located
                    .sheet
                    .cell(place.row(), place.column())
                {
                    Cell::Empty => format!("A {line} {reason}."),
                    cell => format!("A {line} {reason}: {}.", quoted(&cell.text())),
                });
        }
    }
}

/// The cell that dates a value, or fails to.
fn date_place(crossing: &Crossing<'_, '_>, entry: usize, slot: usize) -> Place {
    let (located, down, across) = (crossing.located, &crossing.down, &crossing.across);
    let (row, column) = (down.positions[entry], across.positions[slot]);
    let places: Vec<_> = if down.has_dates && (!across.has_dates || across.dates[slot].is_some()) {
        let dates = located.listed().filter(|own| own.1.role.is_date());
        dates.map(|own| (row, own.2)).collect()
    } else {
        let dates = located.listed_headings().filter(|own| own.1.role.is_date());
        dates.map(|own| (own.2, column)).collect()
    };
    let is_unread = |(row, column): &&(u32, u32)| {
        let cell = located.sheet.cell(*row, *column);
        !cell.is_empty() && crate::dates::Written::read(cell).is_none()
    };
    let (row, column) = places
        .iter()
        .find(is_unread)
        .or(places.first())
        .copied()
        .unwrap_or((row, column));
    located.sheet.place(row, column)
}
