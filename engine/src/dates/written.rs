//! Reads one cell as parts of a date. What the cell says by itself is settled here; numbers that
//! only their column can explain wait for a [`Spelling`].

use std::borrow::Cow;

use super::clock::{self};
use super::numerals::{
    alone, any_year, day, full_year, month_and_day, month_range, numbered, year_only,
};
use super::serial::{milliseconds, parts_of, serial_date, whole};
use super::tokens::{Number, Token, tokens};
use super::words::{Mark, Word};
use super::{Parts, Period, Span, Spelling, Year};
use crate::definition::Role;
use crate::names::{narrowed, without_marks};
use crate::numbers::{is_usual_flag, split_flag};
use crate::sheet::{Cell, CellRef};

const LONGEST: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Written {
    parts: Parts,
    /// The numbers that no word explains.
    bare: [Number; 3],
    bare_count: usize,
    /// How many of them stand before the month's name.
    before_month: usize,
    /// The number of years by which a range of months starts before its written year.
    starts_earlier: u16,
    financial: bool,
    /// Whether an apostrophe marks a year, as in `Jan '13`.
    marks_year: bool,
    /// The cell's number, which may count days.
    serial: Option<f64>,
}

impl Written {
    pub fn read(cell: CellRef<'_>) -> Option<Self> {
        let parts = match cell {
            Cell::Text(text) => return Self::of_text(text),
            Cell::Number(number) => return Self::of_number(number),
            Cell::Date(moment) => parts_of(moment)?,
            Cell::Time(time) => Parts {
                clock: Some(milliseconds(time)),
                ..Parts::default()
            },
            _ => return None,
        };
        Some(Self {
            parts,
            ..Self::default()
        })
    }

    fn of_number(number: f64) -> Option<Self> {
        let mut written = Self::default();
        if let Some(value) = whole(number) {
            let digits = value.checked_ilog10().unwrap_or_default() as usize + 1;
            written.push(Number { value, digits })?;
        } else if number > 0.0 {
            // As a cell shows it, without the noise of the sum that made it.
            let shown = (number * 1e6).round() / 1e6;
            written = Self::of_tokens(&tokens(&shown.to_string())?)?;
        } else {
            return None;
        }
        written.serial = Some(number);
        Some(written)
    }

    fn of_text(text: &str) -> Option<Self> {
        if text.len() > LONGEST || text.trim_start().starts_with('-') {
            return None;
        }
        let plain: Cow<'_, str> = if text.is_ascii() {
            text.into()
        } else {
            let narrow: String = text.chars().map(narrowed).collect();
            narrow.replace("元年", "1年").into()
        };
        let plain = without_marks(&plain);
        Self::of_plain_text(plain).or_else(|| Self::of_plain_text(without_flag(plain)?))
    }

    fn of_plain_text(text: &str) -> Option<Self> {
        let (date, clock) = clock::split(text)?;
        let mut written = Self::of_tokens(&tokens(date)?)?;
        written.parts.clock = clock.map(|clock| clock.milliseconds);
        written.parts.offset = clock.and_then(|clock| clock.offset);
        written.serial = text.parse().ok();
        written.marks_year = date.trim_start_matches('\'').contains(['\'', '’']);
        (written.parts != Parts::default() || written.bare_count > 0).then_some(written)
    }

    fn of_tokens(mut tokens: &[Token]) -> Option<Self> {
        let mut written = Self::default();
        while !tokens.is_empty() {
            let used = written.take(tokens)?;
            tokens = &tokens[used..];
        }
        Some(written)
    }

    /// Reads the first tokens, and says how many that were.
    fn take(&mut self, tokens: &[Token]) -> Option<usize> {
        use {Token::Number as N, Token::Word as W};
        let fits = |mark, number: Number| number.digits <= 2 || mark == Mark::Year;
        match *tokens {
            [W(Word::Era(era)), N(number), ref rest @ ..] => {
                let year = era
                    + u16::try_from(number.value)
                        .ok()
                        .filter(|n| (1..100).contains(n))?;
                let (year, used) = match rest.first() {
                    Some(W(Word::Mark(Mark::JapaneseYear))) => (Year::Japanese(year), 3),
                    Some(W(Word::Mark(Mark::Year))) => (Year::Calendar(year), 3),
                    _ => (Year::Calendar(year), 2),
                };
                self.set_year(year).map(|()| used)
            }
            [W(Word::Mark(Mark::FinancialYear)), ..] => {
                self.financial = true;
                Some(1)
            }
            [N(first), N(last), W(Word::Mark(Mark::Month))] if first.digits <= 2 => {
                self.add_month(first.value)?;
                self.add_month(last.value).map(|()| 3)
            }
            // `1Q21` and `2021年3月`, but not `2021Q1` or `21Q1`.
            [N(number), W(Word::Mark(mark)), ref rest @ ..] if marks_before(number, mark, rest) => {
                self.mark(mark, number).map(|()| 2)
            }
            [W(Word::Mark(mark)), N(number), ..] if fits(mark, number) => {
                self.mark(mark, number).map(|()| 2)
            }
            [W(Word::Mark(mark)), W(Word::Roman(value)), ..]
            | [
                W(Word::Roman(value) | Word::Ordinal(value)),
                W(Word::Mark(mark)),
                ..,
            ] => self.set_period(numbered(mark, value.into())?).map(|()| 2),
            [W(Word::Roman(value)), ..] => self
                .set_period(Period::Numbered(value, Span::Quarter))
                .map(|()| 1),
            [W(Word::Month(month)), ..] => self.add_month(month.into()).map(|()| 1),
            [W(Word::To), ..] => Some(1),
            [N(number), ..] => self.push(number).map(|()| 1),
            _ => None,
        }
    }

    fn push(&mut self, number: Number) -> Option<()> {
        *self.bare.get_mut(self.bare_count)? = number;
        self.bare_count += 1;
        Some(())
    }

    fn mark(&mut self, mark: Mark, number: Number) -> Option<()> {
        match mark {
            Mark::Year => self.set_year(Year::Calendar(full_year(number)?)),
            Mark::JapaneseYear => self.set_year(Year::Japanese(full_year(number)?)),
            Mark::Day => self.parts.day.replace(day(number)?).is_none().then_some(()),
            Mark::Month => self.add_month(number.value),
            _ => self.set_period(numbered(mark, number.value)?),
        }
    }

    fn set_year(&mut self, year: Year) -> Option<()> {
        self.parts.year.replace(year).is_none().then_some(())
    }

    fn set_period(&mut self, period: Period) -> Option<()> {
        self.parts.period.replace(period).is_none().then_some(())
    }

    /// A second month ends the range that the first began.
    fn add_month(&mut self, month: u64) -> Option<()> {
        let period = numbered(Mark::Month, month)?;
        let Some(Period::Months(first, Span::Month)) = self.parts.period else {
            self.before_month = self.bare_count;
            return self.set_period(period);
        };
        self.parts.period = Some(month_range(first.into(), month)?);
        // A year that stands only after the range is the year of its end.
        let year_follows = self.bare_count == 0 && self.parts.year.is_none();
        self.starts_earlier = u16::from(month < u64::from(first) && year_follows);
        Some(())
    }

    /// Whether its column's spelling can change what it means.
    pub(super) fn needs_spelling(&self) -> bool {
        match self.bare[..self.bare_count] {
            [] => false,
            [only] if only.digits == 4 => false,
            [first, _, _] => first.digits != 4,
            _ => true,
        }
    }

    /// Whether it says more than a period within a year.
    pub fn may_have_year(&self) -> bool {
        let numbers = &self.bare[..self.bare_count];
        self.parts.year.is_some() || numbers.len() == 3 || numbers.iter().any(|own| own.digits > 2)
    }

    /// Whether its year, if it has one, is written without its century.
    pub(super) fn has_short_year(&self) -> bool {
        let numbers = &self.bare[..self.bare_count];
        self.parts.year.is_none() && numbers.iter().all(|number| number.digits <= 2)
    }

    /// Whether it is a number that a zero pads, as months are and quarters are not.
    pub(super) fn is_padded(&self) -> bool {
        let mut numbers = self.bare[..self.bare_count].iter();
        numbers.any(|number| number.digits == 6 || number.digits == 2 && number.value < 10)
    }

    /// What it says in a line with this role and spelling, if that is what the role needs.
    pub fn parts(&self, role: Role, spelling: Spelling) -> Option<Parts> {
        let parts = match self.bare[..self.bare_count] {
            [only] if self.parts == Parts::default() && only.digits <= 2 && !self.financial => {
                alone(role, only)?
            }
            _ if role == Role::Time && self.serial.is_some_and(|days| days < 1.0) => Parts {
                clock: Some(milliseconds(serial_date(self.serial?)?.time())),
                ..Parts::default()
            },
            _ if spelling == Spelling::Serial && self.serial.is_some() => {
                parts_of(serial_date(self.serial.filter(|days| *days > 60.0)?)?)?
            }
            _ => self.resolve(spelling)?,
        };
        // A date cell in a column of years or months is shown as just that part.
        let cut = |period, day| Parts {
            year: parts.year.filter(|_| role == Role::Year),
            period,
            day,
            ..Parts::default()
        };
        match (role, parts.span()) {
            (Role::Date, _) | (Role::Year, Span::Year) if parts.day.is_none() => {
                parts.clock.is_none().then_some(parts)
            }
            (Role::Date, _) => Some(parts),
            (Role::Year, Span::Day) => Some(cut(None, None)),
            (Role::Month, Span::Day) => Some(cut(Some(parts.period?), None)),
            (Role::Day, Span::Day) => Some(cut(None, parts.day)),
            (Role::Quarter, Span::Quarter) | (Role::Month, Span::Month) => Some(parts),
            (Role::Week, Span::Week) => Some(parts),
            (Role::Time, _) => parts.clock.map(|_| Parts {
                clock: parts.clock,
                offset: parts.offset,
                ..Parts::default()
            }),
            _ => None,
        }
    }

    fn resolve(&self, spelling: Spelling) -> Option<Parts> {
        let bare = &self.bare[..self.bare_count];
        let mut parts = match (self.parts.year, self.parts.period, bare) {
            (_, _, []) => self.parts,
            (None, None, _) if self.financial => self.parts.with(year_only(bare)?),
            (None, None, _) => self.parts.with(spelling.read(bare)?),
            // `2023JJ00` is no part of its year, and so the whole.
            (Some(_), None, [Number { value: 0, .. }]) => self.parts,
            // `R4.5.31`
            (Some(_), None, [month, number]) => self.parts.with(month_and_day(*month, *number)?),
            (None, Some(_), _) => self.parts.with(self.beside_period(bare, spelling)?),
            _ => return None,
        };
        parts.year = parts.year.map(|year| match year {
            Year::Calendar(year) if self.financial => Year::Ending(year),
            Year::Calendar(year) => Year::Calendar(year - self.starts_earlier),
            other => other,
        });
        Some(parts)
    }

    /// The year and day that stand beside a named month, quarter, half or week.
    fn beside_period(&self, bare: &[Number], spelling: Spelling) -> Option<Parts> {
        let dated = |year: Option<Number>, number| {
            let year = year.map_or(Some(None), |year| any_year(year).map(Some))?;
            Some(Parts {
                year: year.map(Year::Calendar),
                day: Some(day(number)?),
                ..Parts::default()
            })
        };
        let is_month = self.parts.span() == Span::Month;
        let year_first = spelling == Spelling::YearFirst;
        match *bare {
            [_] if self.marks_year && self.before_month == 0 => year_only(bare),
            [only] if is_month && only.digits <= 2 && self.before_month == 1 && !year_first => {
                dated(None, only)
            }
            [only] if is_month && only.digits <= 2 && spelling == Spelling::MonthFirst => {
                dated(None, only)
            }
            [first, second] if is_month && (first.digits == 4 || year_first) => {
                dated(Some(first), second)
            }
            [first, second] if is_month => dated(Some(second), first),
            // `Dec 2020 to Feb 2021`, and `Apr 2020 to Mar 2021`.
            [first, second]
                if second.digits == 4 && matches!(self.parts.period?, Period::Months(..)) =>
            {
                year_only(&[first])
            }
            _ => year_only(bare),
        }
    }
}

fn marks_before(number: Number, mark: Mark, rest: &[Token]) -> bool {
    match (mark, rest.first()) {
        (Mark::FinancialYear, _) => false,
        (Mark::Year | Mark::JapaneseYear, _) => true,
        (_, _) if number.digits > 2 => false,
        (Mark::Half | Mark::Quarter, _) => number.digits == 1,
        (_, Some(Token::Number(_))) => rest.len() > 1 || mark == Mark::Day,
        _ => true,
    }
}

/// `2021p`, `2021 p/`, `2021 Q3 (r)`, `2021A`, `2021 (estimate)`, `2021 [YR2021]`
fn without_flag(text: &str) -> Option<&str> {
    const STATES: &str = "a b actual budget est estimate estimated final forecast prel prelim \
        preliminary proj projected projection prov provisional provisoire rev revised vorläufig";
    let (date, flag) = text.rsplit_once(' ').or_else(|| split_flag(text))?;
    let word = flag.trim_matches(['(', ')', '[', ']', '.']).to_lowercase();
    let is_code = flag.starts_with('[') && flag.contains(date);
    let is_state = STATES.split(' ').any(|own| own == word);
    (is_usual_flag(flag.trim_end_matches('/'), true) || is_state || is_code).then_some(date)
}
