//! Reads the cells that should hold numbers, and settles the decimal mark of those that are text.

use foldhash::HashSet;

use super::{Extraction, Located};
use crate::address::Place;
use crate::definition::Layout;
use crate::names::{fold, quoted};
use crate::notes::{Answer, Change, NoteCode};
use crate::numbers::{Decimal, Shows, Written, is_marker, split_flag};
use crate::read::Format;
use crate::sheet::{Cell, Row};

pub(super) enum Reading<'a> {
    Number(Written, Option<&'a str>),
    Zero,
    /// A text that the loader lists as empty.
    Empty,
    /// A usual mark for no value, which the loader does not list.
    Marker,
    Other,
}

pub(super) struct TextReader {
    empty: HashSet<String>,
    zero: HashSet<String>,
    flags: HashSet<String>,
}

impl TextReader {
    pub fn new(layout: &Layout) -> Self {
        let keys = |texts: &[String]| texts.iter().map(|text| fold(text)).collect();
        Self {
            empty: keys(&layout.empty),
            zero: keys(&layout.zero),
            flags: layout
                .flags
                .iter()
                .map(|flag| flag.trim().to_owned())
                .collect(),
        }
    }

    /// The numbers that stand for no value, such as -999.
    pub fn empty_numbers(&self) -> Vec<f64> {
        self.empty
            .iter()
            .filter_map(|text| crate::numbers::unambiguous(text))
            .collect()
    }

    pub fn read<'a>(&self, text: &'a str) -> Reading<'a> {
        if let Some(number) = Written::read(text) {
            return Reading::Number(number, None);
        }
        let key = fold(text);
        if self.zero.contains(&key) {
            return Reading::Zero;
        }
        // `: c` is no value, with the reason as a flag.
        let flagged = key
            .split_once(' ')
            .filter(|(_, flag)| self.flags.contains(*flag));
        if self
            .empty
            .contains(flagged.map_or(key.as_str(), |(marker, _)| marker))
        {
            return Reading::Empty;
        }
        let flagged = split_flag(text).filter(|(_, flag)| self.flags.contains(*flag));
        match flagged.and_then(|(number, flag)| Some((Written::read(number)?, flag))) {
            Some((number, flag)) => Reading::Number(number, Some(flag)),
            None if is_marker(text) => Reading::Marker,
            None => Reading::Other,
        }
    }
}

/// What the texts of a column, or of a table, show of their decimal mark.
#[derive(Clone, Copy, Default)]
struct Evidence {
    point: usize,
    comma: usize,
    /// The first text that is another number under each mark.
    either: Option<Place>,
}

impl Evidence {
    fn of(&self, decimal: Decimal) -> usize {
        match decimal {
            Decimal::Point => self.point,
            Decimal::Comma => self.comma,
        }
    }

    /// The one mark that it shows. One stray cell does not overrule a saved mark.
    fn mark(&self, saved: Option<Decimal>) -> Option<Decimal> {
        let only = |decimal: &Decimal| {
            let enough = if saved == Some(decimal.other()) { 2 } else { 1 };
            self.of(*decimal) >= enough && self.of(decimal.other()) == 0
        };
        [Decimal::Point, Decimal::Comma].into_iter().find(only)
    }

    fn majority(&self) -> Decimal {
        if self.comma > self.point {
            Decimal::Comma
        } else {
            Decimal::Point
        }
    }
}

impl Extraction<'_> {
    /// The decimal mark of each column of values. `slots` maps the sheet's columns to those.
    pub(super) fn decimal_marks(
        &mut self,
        located: &Located<'_>,
        rows: &[Row<'_>],
        slots: &[Option<usize>],
        reader: &TextReader,
    ) -> Vec<Decimal> {
        let columns = evidence(located, rows, slots, reader);
        let table = columns
            .iter()
            .fold(Evidence::default(), |table, column| Evidence {
                point: table.point + column.point,
                comma: table.comma + column.comma,
                either: table.either.or(column.either),
            });
        let saved = self.layout.decimal;
        let shown = table.mark(saved);
        if let (Some(shown), Some(saved)) = (shown.filter(|own| Some(*own) != saved), saved) {
            let (shown, saved) = (shown.name(), saved.name());
            let message = format!(
                "The file has a decimal {shown}, and the loader's first had a {saved}. \
                 It is read with a {shown}."
            );
            self.extract
                .notes
                .say(NoteCode::DecimalChanged, Place::NONE, message);
        }
        self.extract.settled.extend(shown.map(Change::Decimal));
        self.labels.decimal = shown.or(saved).unwrap_or(table.majority());
        // Where commas part the fields, a point is seldom used to group digits.
        let by_commas = matches!(
            self.workbook.format,
            Format::Delimited {
                separator: b',',
                ..
            }
        );
        let mark = |column: &Evidence| {
            let is_mixed = column.point > 0 && column.comma > 0;
            let settled = column.mark(saved).or(shown.filter(|_| !is_mixed)).or(saved);
            let implied = || {
                let place = column.either.filter(|_| by_commas && !is_mixed)?;
                has_three_decimals(rows, place.column(), reader).then_some(Decimal::Point)
            };
            (settled.or_else(implied)).unwrap_or_else(|| self.unsettled_mark(located, column))
        };
        columns.iter().map(mark).collect()
    }

    fn unsettled_mark(&mut self, located: &Located<'_>, column: &Evidence) -> Decimal {
        let Some(place) = column.either else {
            return column.majority();
        };
        let text = located.sheet.cell(place.row(), place.column()).text();
        let digits = split_flag(&text).filter(|_| Written::read(&text).is_none());
        let written = Written::read(digits.map_or(&text, |(digits, _)| digits));
        let under = |decimal| {
            written
                .and_then(|own| own.under(decimal))
                .unwrap_or_default()
        };
        let (point, comma) = (under(Decimal::Point), under(Decimal::Comma));
        let question = || format!("Is {} the number {point} or {comma}?", quoted(&text));
        let note = self
            .extract
            .notes
            .add(NoteCode::AmbiguousNumbers, "", place, question);
        if note.answers.is_empty() {
            let answer = |decimal: Decimal| Answer {
                label: format!("{} (decimal {})", under(decimal), decimal.name()),
                change: Change::Decimal(decimal),
            };
            note.answers = [Decimal::Point, Decimal::Comma].map(answer).into();
        }
        Decimal::Point
    }
}

/// Whether a column is written as a format with a point and three decimals would write it. Such a
/// format writes 870 as `870.000`, and is not chosen for numbers whose third decimal is always 0.
fn has_three_decimals(rows: &[Row<'_>], column: u32, reader: &TextReader) -> bool {
    let mut needs_third = false;
    for row in rows {
        let Cell::Text(text) = row.cell(column) else {
            continue;
        };
        let Reading::Number(number, _) = reader.read(text) else {
            continue;
        };
        if number.shows() != Shows::Either || text.contains([',', '，']) {
            return false;
        }
        needs_third |= (number.under(Decimal::Comma)).is_some_and(|own| own % 10.0 != 0.0);
    }
    needs_third
}

fn evidence(
    located: &Located<'_>,
    rows: &[Row<'_>],
    slots: &[Option<usize>],
    reader: &TextReader,
) -> Vec<Evidence> {
    let mut columns = vec![Evidence::default(); slots.iter().flatten().count()];
    for row in rows {
        for (column, cell) in row.cells() {
            let (Cell::Text(text), Some(Some(slot))) = (cell, slots.get(column as usize)) else {
                continue;
            };
            // A text with no mark in it shows nothing, and need not be read here.
            let reading = text
                .contains(['.', ',', '．', '，'])
                .then(|| reader.read(text));
            let Some(Reading::Number(number, _)) = reading else {
                continue;
            };
            let evidence = &mut columns[*slot];
            match number.shows() {
                Shows::Mark(Decimal::Point) => evidence.point += 1,
                Shows::Mark(Decimal::Comma) => evidence.comma += 1,
                Shows::Either => {
                    _ = evidence
                        .either
                        .get_or_insert(located.sheet.place(row.number, column))
                }
                Shows::Nothing => {}
            }
        }
    }
    columns
}
