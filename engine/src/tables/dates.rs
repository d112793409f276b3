//! A cell as a date or a time, to the microsecond, by a country's format or by patterns.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use foldhash::HashMap;

use super::cells::Unfit;
use crate::dates::{Pattern, Span, Spelling, Undated, Written, Year};
use crate::definition::{Locale, Role};
use crate::sheet::{Cell, CellRef};

/// The orders that day, month and year may stand in.
pub(super) const ORDERS: [Locale; 3] = [Locale::Australia, Locale::UnitedStates, Locale::Japan];
/// Dates repeat, and those with words are slow to read.
const REMEMBERED: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stamp {
    pub local: NaiveDateTime,
    /// Seconds east of UTC.
    pub offset: Option<i32>,
    pub has_clock: bool,
    pub span: Span,
    pub is_financial: bool,
}

impl Stamp {
    /// Whether it is a month, a quarter, a half or a year.
    pub fn is_period(self) -> bool {
        self.span != Span::Day
    }

    fn at(local: NaiveDateTime, offset: Option<i32>, has_clock: bool) -> Self {
        Self {
            local,
            offset,
            has_clock,
            span: Span::Day,
            is_financial: false,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Dates {
    locale: Option<Locale>,
    year_starts: Option<u32>,
    patterns: Vec<Pattern>,
    known: HashMap<String, Result<Stamp, Unfit>>,
}

impl Dates {
    /// With patterns, nothing else counts. The loader's check has refused any that is wrong.
    pub fn new(locale: Option<Locale>, year_starts: Option<u32>, patterns: &[String]) -> Self {
        Self {
            locale,
            year_starts: year_starts.or(locale.map(Locale::year_starts)),
            patterns: patterns
                .iter()
                .filter_map(|own| Pattern::new(own).ok())
                .collect(),
            known: HashMap::default(),
        }
    }

    pub fn read(&mut self, cell: CellRef<'_>) -> Result<Stamp, Unfit> {
        let text = match cell {
            Cell::Date(local) => return Ok(Stamp::at(local, None, local.time() != NaiveTime::MIN)),
            Cell::Text(_) | Cell::Number(_) => cell.text(),
            _ => return Err(Unfit::Wrong),
        };
        if !self.patterns.is_empty() {
            let read = self.patterns.iter().find_map(|own| own.read(&text));
            return read
                .map(|own| Stamp::at(own.0, own.1, true))
                .ok_or(Unfit::Wrong);
        }
        if let Some(numbers) = Numbers::of(&text) {
            return self.in_order(|order| numbers.read(order));
        }
        if let Some(known) = self.known.get(&*text) {
            return *known;
        }
        let read = self.in_words(&text);
        if self.known.len() < REMEMBERED && text.len() < 64 {
            self.known.insert(text.into_owned(), read);
        }
        read
    }

    /// With no date format, a text counts where every order that reads it agrees.
    fn in_order(&self, read: impl Fn(Locale) -> Result<Stamp, Unfit>) -> Result<Stamp, Unfit> {
        if let Some(locale) = self.locale {
            return read(locale);
        }
        let mut readings = ORDERS
            .into_iter()
            .map(read)
            .filter(|own| *own != Err(Unfit::Wrong));
        let first = readings.next().unwrap_or(Err(Unfit::Wrong));
        if readings.all(|own| own == first) {
            first
        } else {
            Err(Unfit::OpenOrder)
        }
    }

    fn in_words(&self, text: &str) -> Result<Stamp, Unfit> {
        let written = Written::read(Cell::Text(text)).ok_or(Unfit::Wrong)?;
        let has_words = text.contains(char::is_alphabetic);
        self.in_order(|locale| {
            let spelling = match locale {
                _ if has_words => Spelling::Plain,
                Locale::UnitedStates => Spelling::MonthFirst,
                Locale::Japan => Spelling::YearFirst,
                _ => Spelling::DayFirst,
            };
            let parts = written
                .parts(Role::Date, spelling)
                .or(written.parts(Role::Date, Spelling::Plain));
            let mut parts = parts.ok_or(Unfit::Wrong)?;
            if let (Some(Year::Ending(year)), Some(Locale::Japan)) = (parts.year, self.locale) {
                parts.year = Some(Year::Starting(year));
            }
            let moment = parts.moment(self.year_starts).map_err(|own| match own {
                Undated::YearStart => Unfit::OpenYear,
                _ => Unfit::Wrong,
            })?;
            let offset = moment.offset.map(|minutes| i32::from(minutes) * 60);
            Ok(Stamp {
                span: moment.span,
                is_financial: !matches!(parts.year, Some(Year::Calendar(_))),
                ..Stamp::at(moment.local, offset, moment.has_clock)
            })
        })
    }
}

/// A date that is three numbers with a whole year, as nearly all are. Unlike a series' date it
/// may be in any year, as `9999-12-31` is, and have any digits of a second.
struct Numbers {
    year: u32,
    others: [u32; 2],
    is_year_first: bool,
    clock: Option<(NaiveTime, Option<i32>)>,
}

/// Takes up to `most` digits off a text, and gives their value and their count.
fn digits(text: &mut &str, most: usize) -> Option<(u32, usize)> {
    let count = text
        .bytes()
        .take(most)
        .take_while(u8::is_ascii_digit)
        .count();
    let value = text
        .bytes()
        .take(count)
        .fold(0, |value, own| value * 10 + u32::from(own - b'0'));
    *text = &text[count..];
    (count > 0).then_some((value, count))
}

fn skip(text: &mut &str, marks: &[char]) -> bool {
    text.strip_prefix(marks).map(|rest| *text = rest).is_some()
}

impl Numbers {
    fn of(mut text: &str) -> Option<Self> {
        let first = digits(&mut text, 4)?;
        let mark = text.chars().next().filter(|own| "-/.".contains(*own))?;
        let mut next = || skip(&mut text, &[mark]).then(|| digits(&mut text, 4))?;
        let (second, third) = (next()?, next()?);
        let (year, others) = match (first.1, second.1, third.1) {
            (4, ..=2, ..=2) => (first.0, [second.0, third.0]),
            (..=2, ..=2, 4) => (third.0, [first.0, second.0]),
            _ => return None,
        };
        let clock = match text {
            "" => None,
            _ => Some(clock(text.strip_prefix(['T', ' '])?.trim_start())?),
        };
        Some(Self {
            year,
            others,
            is_year_first: first.1 == 4,
            clock,
        })
    }

    fn read(&self, locale: Locale) -> Result<Stamp, Unfit> {
        let [month, day] = match locale {
            _ if self.is_year_first => self.others,
            Locale::UnitedStates => self.others,
            Locale::Japan => return Err(Unfit::Wrong),
            _ => [self.others[1], self.others[0]],
        };
        let date =
            NaiveDate::from_ymd_opt(self.year.cast_signed(), month, day).filter(|_| self.year > 0);
        let (time, offset) = self.clock.unwrap_or_default();
        Ok(Stamp::at(
            date.ok_or(Unfit::Wrong)?.and_time(time),
            offset,
            self.clock.is_some(),
        ))
    }
}

/// `9:30`, `09:30:00.25 PM`, `09:30:00+10:00`
fn clock(mut text: &str) -> Option<(NaiveTime, Option<i32>)> {
    let mut hour = digits(&mut text, 2)?.0;
    let minute = skip(&mut text, &[':']).then(|| digits(&mut text, 2))??.0;
    let second = if skip(&mut text, &[':']) {
        digits(&mut text, 2)?.0
    } else {
        0
    };
    let (fraction, count) = if skip(&mut text, &['.', ',']) {
        digits(&mut text, 9)?
    } else {
        (0, 9)
    };
    text = text.trim_start();
    if let Some(half) = ["am", "pm"].iter().position(|own| {
        text.get(..2)
            .is_some_and(|half| half.eq_ignore_ascii_case(own))
    }) {
        hour =
            Some(hour).filter(|own| (1..=12).contains(own))? % 12 + if half == 1 { 12 } else { 0 };
        text = text[2..].trim_start();
    }
    let offset = match text {
        "" => None,
        "Z" | "z" | "UTC" | "GMT" => Some(0),
        _ => {
            let sign = if text.starts_with('-') { -60 } else { 60 };
            let hours = skip(&mut text, &['+', '-'])
                .then(|| digits(&mut text, 2))??
                .0;
            skip(&mut text, &[':']);
            let minutes = digits(&mut text, 2).unwrap_or_default().0;
            let is_whole = text.is_empty() && hours < 16 && minutes < 60;
            Some(is_whole.then_some(sign * (hours * 60 + minutes).cast_signed())?)
        }
    };
    let nanoseconds = fraction * 10_u32.pow(9 - crate::address::narrow(count));
    Some((
        NaiveTime::from_hms_nano_opt(hour, minute, second, nanoseconds)?,
        offset,
    ))
}

/// A date or time as programs write it, with the year first.
pub(super) fn iso(text: &str) -> Option<Stamp> {
    let is_iso = text.len() >= 10 && text.as_bytes()[4] == b'-' && text.as_bytes()[7] == b'-';
    Numbers::of(text)
        .filter(|_| is_iso)?
        .read(Locale::Japan)
        .ok()
}

/// Whether a text is written as a date, and names no day in any order.
pub(super) fn is_no_day(text: &str) -> bool {
    Numbers::of(text).is_some_and(|own| ORDERS.iter().all(|order| own.read(*order).is_err()))
}
