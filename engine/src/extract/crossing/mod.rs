//! The loop over a table's values: each takes its subject and time from its row and its column.

mod times;

use std::cell::OnceCell;
use std::sync::Arc;

use foldhash::HashMap;

use self::times::Repeat;
use super::axis::Axis;
use super::coverage::Area;
use super::track::TrackBuilder;
use super::value_cells::{Reading, TextReader};
use super::value_columns::ValueColumn;
use super::{Extraction, Located, Subject};
use crate::address::Place;
use crate::dates::{Parts, Placed, Span, Undated};
use crate::names::{fold, free_name, quoted};
use crate::notes::NoteCode;
use crate::numbers::Decimal;
use crate::sheet::{Cell, CellRef, Fault, Row};
use crate::value::Properties;

type Time = Result<(Placed, Span), Undated>;
/// The labels of a row and of a column, and a length of period: what makes a track.
type TrackKey = (u32, u32, Span);

pub(super) struct Crossing<'a, 'b> {
    located: &'b Located<'a>,
    down: Axis,
    across: Axis,
    columns: &'b [ValueColumn<'a>],
    information: Arc<Properties>,
    /// `None` for labels that are not a record.
    tracks: HashMap<TrackKey, Option<usize>>,
    subjects: HashMap<String, Option<usize>>,
    /// The last track of each column, which is mostly the next one too.
    recent: Vec<Option<(TrackKey, Option<usize>)>>,
    repeats: OnceCell<[Vec<Repeat>; 2]>,
}

struct Found<'a> {
    number: f64,
    flag: Option<&'a str>,
    sign: Option<char>,
}

impl<'a, 'b> Crossing<'a, 'b> {
    pub fn new(
        located: &'b Located<'a>,
        (down, across): (Axis, Axis),
        columns: &'b [ValueColumn<'a>],
        information: Arc<Properties>,
    ) -> Self {
        Self {
            located,
            down,
            across,
            columns,
            information,
            tracks: HashMap::default(),
            subjects: HashMap::default(),
            recent: vec![None; columns.len()],
            repeats: OnceCell::new(),
        }
    }
}

impl<'a> Extraction<'a> {
    pub(super) fn cross(
        &mut self,
        mut crossing: Crossing<'a, '_>,
        rows: &[Row<'a>],
        slots: &[Option<usize>],
        (texts, decimals): (&TextReader, &[Decimal]),
        area: &mut Area,
    ) {
        let sheet = crossing.located.sheet;
        let empty_numbers = texts.empty_numbers();
        let of_columns: Vec<_> = crossing
            .across
            .dates
            .iter()
            .map(|own| self.time_of(*own))
            .collect();
        let mut last: (Option<Parts>, Time) = (None, Err(Undated::Incomplete));
        for (entry, row) in rows.iter().enumerate() {
            let parts = crossing.down.dates[entry];
            if last.0 != parts {
                last = (parts, self.time_of(parts));
            }
            for (column, cell) in row.cells() {
                let Some(slot) = slots[column as usize] else {
                    continue;
                };
                let place = sheet.place(row.number, column);
                let time = match (crossing.down.has_dates, crossing.across.has_dates) {
                    (true, false) => last.1,
                    (false, _) => of_columns[slot],
                    (true, true) => {
                        let both = parts.zip(crossing.across.dates[slot]);
                        self.time_of(both.map(|(down, across)| down.with(across)))
                    }
                };
                let (placed, span) = match time {
                    Ok(time) => time,
                    Err(why) => {
                        self.undated(&crossing, (entry, slot), why, area);
                        continue;
                    }
                };
                let found = match cell {
                    Cell::Number(number) => Some(Found {
                        number,
                        flag: None,
                        sign: None,
                    }),
                    other => self.read_value(other, place, texts, decimals[slot]),
                };
                if let Some(found) = found.filter(|found| !empty_numbers.contains(&found.number)) {
                    self.add_value(
                        &mut crossing,
                        (entry, slot),
                        (placed, span),
                        &found,
                        *row,
                        area,
                    );
                }
            }
        }
    }

    fn read_value(
        &mut self,
        cell: CellRef<'a>,
        place: Place,
        texts: &TextReader,
        decimal: Decimal,
    ) -> Option<Found<'a>> {
        let shown = || quoted(&cell.text());
        let reading = match cell {
            Cell::Text(text) => texts.read(text),
            Cell::Fault(fault) => {
                self.leave_out(NoteCode::CellError, fault.text(), place, || match fault {
                    Fault::NoResult => crate::sheet::NO_RESULT.to_owned(),
                    _ => format!("A cell holds the error {}.", fault.text()),
                });
                return None;
            }
            _ => Reading::Other,
        };
        match reading {
            Reading::Zero => {
                return Some(Found {
                    number: 0.0,
                    flag: None,
                    sign: None,
                });
            }
            Reading::Number(written, flag) => match written.under(decimal) {
                Some(number) => {
                    return Some(Found {
                        number,
                        flag,
                        sign: written.sign,
                    });
                }
                None => self.leave_out(NoteCode::NotANumber, "mark", place, || {
                    format!(
                        "{} is not a number with a decimal {}, as the others are.",
                        shown(),
                        decimal.name()
                    )
                }),
            },
            Reading::Empty => {}
            Reading::Marker => {
                self.leave_out(NoteCode::EmptyMarker, cell.text().trim(), place, || {
                    format!("{} is taken to mean empty.", shown())
                })
            }
            Reading::Other => {
                self.leave_out(NoteCode::NotANumber, cell.text().trim(), place, || {
                    format!("{} is not a number.", shown())
                })
            }
        }
        None
    }

    #[inline]
    fn add_value(
        &mut self,
        crossing: &mut Crossing<'a, '_>,
        (entry, slot): (usize, usize),
        (placed, span): (Placed, Span),
        found: &Found<'_>,
        row: Row<'_>,
        area: &mut Area,
    ) {
        let (sheet, columns) = (crossing.located.sheet, crossing.columns);
        let place = sheet.place(row.number, columns[slot].column);
        let instant = match placed {
            Placed::Once(instant) => instant,
            other => match self.unusual_time(crossing, (entry, slot), other, area) {
                Some(instant) => instant,
                None => return,
            },
        };
        let key = (crossing.down.keys[entry], crossing.across.keys[slot], span);
        let track = match crossing.recent[slot] {
            Some((recent, track)) if recent == key => track,
            _ => self.track_of(crossing, key, place),
        };
        crossing.recent[slot] = Some((key, track));
        let Some(builder) = track.map(|track| &mut self.builders[track]) else {
            self.extract.coverage.left_out.insert(place);
            return;
        };
        builder.push(instant, found.number, place);
        if !matches!(placed, Placed::Once(_)) {
            builder.repeated.push(instant.time);
        }
        found.sign.into_iter().for_each(|sign| builder.sign(sign));
        found
            .flag
            .into_iter()
            .for_each(|flag| builder.flag(flag, place));
        if let Some((column, Cell::Text(flag))) = columns[slot].flags.map(|at| (at, row.cell(at))) {
            builder.flag(flag, sheet.place(row.number, column));
        }
    }

    fn track_of(
        &mut self,
        crossing: &mut Crossing<'_, '_>,
        key: TrackKey,
        place: Place,
    ) -> Option<usize> {
        if let Some(track) = crossing.tracks.get(&key) {
            return *track;
        }
        let (down, across) = (
            &crossing.down.labels[key.0 as usize],
            &crossing.across.labels[key.1 as usize],
        );
        let written = format!("{}{}", down.written, across.written);
        let subject = *crossing.subjects.entry(written.clone()).or_insert_with(|| {
            let mut labels = down.clone();
            across
                .properties
                .iter()
                .for_each(|(name, value)| labels.add(name, value.clone()));
            let places = [down.place, across.place, place];
            self.add_subject(Subject {
                properties: labels.properties,
                information: crossing.information.clone(),
                written,
                place: places
                    .into_iter()
                    .find(|own| *own != Place::NONE)
                    .unwrap_or(place),
                listed: None,
                lost: Vec::new(),
            })
        });
        let field = self.field_named(&format!("{}{}", down.field, across.field));
        let track = subject.map(|subject| {
            self.builders.push(TrackBuilder::new(subject, field, key.2));
            self.builders.len() - 1
        });
        crossing.tracks.insert(key, track);
        track
    }

    /// The field for values under this text. Texts that differ never share one.
    fn field_named(&mut self, text: &str) -> Option<String> {
        let key = Some(fold(text)).filter(|key| !key.is_empty())?;
        if !self.field_names.contains_key(&key) {
            let name = free_name(text, |name| {
                self.field_names.values().any(|own| own == name)
            });
            self.field_names.insert(key.clone(), name);
        }
        self.field_names.get(&key).cloned()
    }
}
