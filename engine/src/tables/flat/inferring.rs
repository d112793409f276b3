//! The type of a column, from every cell of it.

use crate::definition::{Locale, TableColumn};
use crate::numbers::{Decimal, exact, is_marker};
use crate::sheet::{Cell, CellRef, is_blank};
use crate::tables::cells::{Reader, Unfit};
use crate::tables::dates::{Dates, ORDERS, is_no_day};
use crate::tables::{Datum, Kind};

const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];
/// A longer run of digits is an id, which a spreadsheet would round.
const MOST_DIGITS: usize = 15;

/// So few texts among numbers are worth a word.
const MOST_STRAYS: usize = 3;

/// Whether digits are a code, which would lose something as a number.
pub(in crate::tables) fn is_code(text: &str) -> bool {
    let digits = text.trim_start_matches(['+', '-']);
    let is_whole = digits.bytes().all(|own| own.is_ascii_digit());
    let has_lead =
        digits.starts_with('0') && digits.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
    // `12E3` names a part, and `+61 412 345` a telephone.
    let is_name = text.contains(['e', 'E']) && text.bytes().all(|own| own.is_ascii_alphanumeric());
    let is_telephone = text.starts_with('+') && text.len() > 7 && !text.contains(['.', ',']);
    has_lead || is_whole && digits.len() > MOST_DIGITS || is_name || is_telephone
}

/// `1.2.10`, where a date would have a whole year or be padded with zeros.
fn is_version(text: &str) -> bool {
    let parts = || text.split('.');
    text.len() < 8 && parts().count() == 3 && parts().all(|own| own.len() <= 2)
}

/// What a column's cells have ruled out, and what they have shown.
#[derive(Clone)]
pub(super) struct Evidence {
    /// The cells that have anything, and those of them that are more than a marker such as `#NA`.
    pub filled: usize,
    telling: usize,
    may_be_boolean: bool,
    /// Under each mark: `None` once a cell is no number, and else whether any has a fraction.
    numbers: [Option<bool>; 2],
    /// The signs of its numbers, and whether any but zero has none.
    sign: Option<char>,
    has_bare: bool,
    /// Whether a cell differs by the mark, whether one has a comma, and whether one is whole.
    marks_differ: bool,
    has_comma: bool,
    has_whole: bool,
    /// Whether any ends in another digit than 0.
    has_units: bool,
    /// A reader for each order that has read every cell.
    orders: [Option<Dates>; 3],
    /// How many cells are written as dates and are none, such as 31 November.
    slips: usize,
    has_clock: bool,
    /// Whether any time lacks an offset, and whether any has one.
    offsets: [bool; 2],
    has_financial: bool,
    /// Whether it is text just because digits look like a code.
    has_code: bool,
    /// The cells that are no numbers: how many, and the first with its line.
    strays: (usize, Option<(u32, String)>),
    /// The numbers after the first of those, and before it.
    others: usize,
    /// A saved type on trial, with how many cells it has read and how many it has not.
    trial: Option<(Reader, usize, usize)>,
}

impl Default for Evidence {
    fn default() -> Self {
        Self {
            filled: 0,
            telling: 0,
            may_be_boolean: true,
            numbers: [Some(false); 2],
            sign: None,
            has_bare: false,
            marks_differ: false,
            has_comma: false,
            has_whole: false,
            has_units: false,
            orders: ORDERS.map(|own| Some(Dates::new(Some(own), None, &[]))),
            slips: 0,
            has_clock: false,
            offsets: [false; 2],
            has_financial: false,
            has_code: false,
            strays: (0, None),
            others: 0,
            trial: None,
        }
    }
}

impl Evidence {
    /// Has a saved type stand only if it reads nearly all cells, since its table is to be recreated.
    pub fn try_with(&mut self, reader: Reader) {
        self.trial = Some((reader, 0, 0));
    }

    pub fn take(&mut self, cell: CellRef<'_>, empty: &[String]) {
        if let Some((reader, read, missed)) = &mut self.trial {
            match reader.read(cell) {
                Ok(Datum::Empty) => {}
                Err(Unfit::Wrong) if is_marker(&cell.text()) => {}
                Err(unfit) if !unfit.is_question() => *missed += 1,
                _ => *read += 1,
            }
        }
        if !self.may_be_boolean
            && self.numbers == [None; 2]
            && self.orders.iter().all(Option::is_none)
        {
            return;
        }
        let cell = match cell {
            Cell::Text(text) => Cell::Text(text.trim_matches(is_blank)),
            other => other,
        };
        if matches!(cell, Cell::Empty | Cell::Text("")) {
            return;
        }
        self.filled += 1;
        let is_marked = |text: &str| {
            let may_be = !text.starts_with(|own: char| own.is_ascii_digit());
            let is_error = text.starts_with('#')
                && !text.ends_with(char::is_numeric)
                && text == text.to_uppercase();
            may_be && (is_marker(text) || is_error)
                || empty.iter().any(|own| own.eq_ignore_ascii_case(text))
        };
        match cell {
            Cell::Fault(_) => return,
            Cell::Text(text) if is_marked(text) => return,
            _ => self.telling += 1,
        }
        let is_word = |text: &str| {
            ["true", "false"]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(text))
        };
        self.may_be_boolean = self.may_be_boolean && is_word(&cell.text());
        let is_number = self.numbers != [None; 2] && self.take_number(cell);
        match is_number || !matches!(cell, Cell::Text(_) | Cell::Date(_)) {
            true => self.orders = [None, None, None],
            false => self.take_date(cell),
        }
    }

    /// Follows [`Self::take`].
    pub fn note_stray(&mut self, cell: CellRef<'_>, line: u32) {
        if self.numbers != [None; 2] || self.strays.0 > MOST_STRAYS || cell.is_empty() {
            return;
        }
        let text = cell.text();
        match crate::numbers::is_plain(&text) {
            true if is_code(&text) => self.strays.0 = usize::MAX,
            true => self.others += 1,
            false => {
                self.strays.0 += 1;
                if self.strays.1.is_none() {
                    (self.strays.1, self.others) = (
                        Some((line, text.into_owned())),
                        self.telling.saturating_sub(1),
                    );
                }
            }
        }
    }

    /// The first of the few cells that keep it from being numbers.
    pub fn stray(&self) -> Option<&(u32, String)> {
        self.strays
            .1
            .as_ref()
            .filter(|_| self.strays.0 <= MOST_STRAYS && self.others > self.strays.0)
    }

    fn take_number(&mut self, cell: CellRef<'_>) -> bool {
        let text = cell.text();
        let is_code = is_code(&text);
        self.has_code = is_code && crate::numbers::is_plain(&text);
        let readings = match cell {
            Cell::Number(_) if !is_code => MARKS.map(|_| Some((text.clone(), None))),
            Cell::Text(text) if !is_code => {
                let read = |at: usize| self.numbers[at].and_then(|_| exact(text, MARKS[at]));
                [read(0), read(1)]
            }
            _ => [None, None],
        };
        for (known, reading) in self.numbers.iter_mut().zip(&readings) {
            *known = known
                .zip(reading.as_ref())
                .map(|(had, own)| had || own.0.contains('.'));
        }
        let Some((number, sign)) = readings.iter().flatten().next() else {
            return false;
        };
        self.marks_differ |= readings[0] != readings[1];
        self.has_comma |= text.contains(',');
        self.has_whole |= readings[0] == readings[1];
        self.has_units |= !text.ends_with('0');
        self.has_bare |= sign.is_none() && number != "0";
        let has_two_signs = sign.is_some() && self.sign.is_some() && *sign != self.sign;
        self.sign = self.sign.or(*sign);
        if has_two_signs || self.has_bare && self.sign == Some('%') {
            self.numbers = [None; 2];
        }
        true
    }

    fn take_date(&mut self, cell: CellRef<'_>) {
        // Digits alone are a code or a number, though they may spell a date.
        let is_digits = matches!(cell, Cell::Text(text)
            if text.bytes().all(|own| own.is_ascii_digit()) || is_version(text));
        // Every order reads `2024-01-31` alike, so where one does the others need not.
        let is_iso = match cell {
            Cell::Text(text) if let [a, b, c, d, b'-', _, _, b'-', ..] = text.as_bytes() => {
                [a, b, c, d].iter().all(|own| own.is_ascii_digit())
            }
            _ => false,
        };
        for order in &mut self.orders {
            let read = order
                .as_mut()
                .filter(|_| !is_digits)
                .map_or(Err(Unfit::Wrong), |own| own.read(cell));
            let is_named = |text: &str| text.to_uppercase().contains("FY");
            match read {
                Ok(stamp) if !stamp.is_period() || stamp.is_financial && is_named(&cell.text()) => {
                    self.has_clock |= stamp.has_clock;
                    self.has_financial |= stamp.is_financial;
                    self.offsets[usize::from(stamp.offset.is_some())] = true;
                    if is_iso {
                        return;
                    }
                }
                _ if matches!(cell, Cell::Text(text) if is_no_day(text)) => {
                    self.slips += 1;
                    return;
                }
                _ => *order = None,
            }
        }
    }

    /// The decimal mark that alone reads it.
    fn mark(&self) -> Option<Decimal> {
        match self.numbers {
            [Some(_), None] => Some(Decimal::Point),
            [None, Some(_)] => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// `decimal` is the file's mark.
    pub fn kind(&self, decimal: Option<Decimal>) -> Kind {
        let is_dated = self.orders.iter().any(Option::is_some) && self.slips * 4 < self.telling;
        let has_fraction = match self.mark().or(decimal) {
            Some(mark) => self.numbers[mark as usize],
            None => self.numbers[0].max(self.numbers[1]),
        };
        match has_fraction {
            _ if self.telling == 0 => Kind::Text,
            _ if self.may_be_boolean => Kind::Boolean,
            Some(true) => Kind::Decimal,
            Some(false) => Kind::Integer,
            None if !is_dated => Kind::Text,
            None if self.offsets[1] => Kind::Instant,
            None if self.has_clock => Kind::Timestamp,
            None => Kind::Date,
        }
    }

    /// Gives a column its type.
    pub fn typed(&self, column: TableColumn, decimal: Option<Decimal>) -> TableColumn {
        let kind = self.kind(decimal);
        TableColumn {
            kind,
            sign: self.sign.filter(|_| kind.is_number()),
            decimal: self
                .mark()
                .filter(|own| kind.is_number() && Some(*own) != decimal),
            ..column
        }
    }

    /// Whether a saved kind still reads its cells, which by themselves are of the kind `found`.
    pub fn fits(&self, column: &TableColumn, found: Kind) -> bool {
        let saved = column.kind;
        let is_time = |own| matches!(own, Kind::Date | Kind::Timestamp | Kind::Instant);
        match saved {
            _ if self.telling == 0 => true,
            _ if let Some((_, read, missed)) = self.trial => {
                let loses_code = self.has_code && saved.is_number() && !column.padded;
                let has_strays = found == Kind::Text && saved != found && missed * 9 <= read;
                !loses_code && (missed == 0 || has_strays)
            }
            _ if saved.with(found) == saved => true,
            // Someone has chosen these for cells that are not taken for them unasked, such as
            // `20240131` and `Y`. Any that does not fit is a bad cell.
            Kind::Boolean => true,
            _ if is_time(saved) => !is_time(found) || saved != Kind::Date,
            _ => found == Kind::Text && self.has_code && column.padded,
        }
    }
}

/// A file's decimal mark, where its columns show one. `points_are_usual` is for a workbook, and for
/// text with commas between its fields.
pub(super) fn decimal_mark(columns: &[Evidence], points_are_usual: bool) -> Option<Decimal> {
    let numbers = || columns.iter().filter(|own| own.kind(None).is_number());
    let shown = |mark: &Decimal| numbers().filter(|own| own.mark() == Some(*mark)).count();
    let best = MARKS
        .into_iter()
        .rev()
        .filter(|own| shown(own) > 0)
        .max_by_key(shown);
    // `1.085` among its like is a rate, but beside `870` it may be over a thousand.
    let is_open =
        numbers().any(|own| own.marks_differ && (own.has_comma || own.has_whole || !own.has_units));
    best.or((points_are_usual && !is_open).then_some(Decimal::Point))
}

/// The date format that alone reads a file's dates. An order tells nothing of a financial year.
pub(super) fn date_format(columns: &[Evidence], has_financial: bool) -> Option<Locale> {
    let dated: Vec<_> = columns
        .iter()
        .filter(|own| {
            !matches!(own.kind(None), Kind::Text | Kind::Boolean) && own.numbers == [None; 2]
        })
        .collect();
    let mut fitting =
        (0..ORDERS.len()).filter(|at| dated.iter().all(|own| own.orders[*at].is_some()));
    let only = fitting.next().filter(|_| fitting.next().is_none())?;
    (!has_financial && !dated.iter().any(|own| own.has_financial)).then_some(ORDERS[only])
}
