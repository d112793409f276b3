//! A cell as a value of its column's type. Nothing is cut or rounded: what does not fit is told.

use std::borrow::Cow;

use chrono::{DateTime, NaiveTime, TimeDelta, Timelike};

use super::dates::{Dates, Stamp};
use super::{ColumnType, Datum, Kind};
use crate::dates::{Moment, Placed, Span, Zone};
use crate::definition::{Locale, TableColumn, TableSettings};
use crate::numbers::{Decimal, exact, is_plain};
use crate::sheet::{Cell, CellRef, is_blank};

/// The most digits that Postgres keeps after a decimal's point.
const MOST_DIGITS: usize = 16_383;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unfit {
    Wrong,
    /// With the sign that the column's numbers have.
    OtherSign(Option<char>),
    TooLong(usize),
    TooLarge,
    TooPrecise,
    HasTime,
    Nul,
    EmptyKey,
    SkippedTime,
    RepeatedTime,
    // Those that a setting must answer.
    OpenOrder,
    OpenYear,
    OpenMark,
}

impl Unfit {
    pub fn is_question(self) -> bool {
        matches!(self, Self::OpenOrder | Self::OpenYear | Self::OpenMark)
    }

    /// What follows the cell's text in a message.
    pub fn reason(self, kind: ColumnType) -> String {
        match self {
            Self::Wrong if kind.kind == Kind::Text => "is an error, and no text".to_owned(),
            Self::Wrong if kind.kind == Kind::Boolean => "is neither true nor false".to_owned(),
            Self::Wrong => format!("is not a {}", ColumnType::from(kind.kind)),
            Self::OtherSign(Some(sign)) => {
                format!("lacks the sign {sign} that the column's numbers have")
            }
            Self::OtherSign(None) => "has a sign that the column's numbers lack".to_owned(),
            Self::TooLong(length) => format!("has {length} characters, too many for {kind}"),
            Self::TooLarge => format!("is too large for a {kind}"),
            Self::TooPrecise => format!("is too precise for a {kind}"),
            Self::HasTime => "has a time of day, which a date would lose".to_owned(),
            Self::Nul => "has a NUL character, which Postgres cannot store".to_owned(),
            Self::EmptyKey => "is empty, and the column is a key".to_owned(),
            Self::SkippedTime => "is a time that the zone's clocks skip".to_owned(),
            Self::RepeatedTime => "is a time that the zone's clocks show twice".to_owned(),
            Self::OpenOrder => "could be more than one date. Which format is it in?".to_owned(),
            Self::OpenYear => "is a financial year. Which country's is it?".to_owned(),
            Self::OpenMark => "could be two numbers. Which is the decimal mark?".to_owned(),
        }
    }
}

/// Reads the cells of one column.
#[derive(Clone, Default)]
pub(crate) struct Reader {
    pub kind: ColumnType,
    /// With none, a number counts where both marks agree on it.
    pub decimal: Option<Decimal>,
    /// Whether `1.234` has a decimal point even so.
    pub trusts_points: bool,
    pub sign: Option<char>,
    pub(super) dates: Dates,
    pub zone: Zone,
    pub empty: Vec<String>,
    /// Whether a text loses the spaces around it.
    pub trims: bool,
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 5]| words.iter().any(|own| own.eq_ignore_ascii_case(text));
    let is_true = is_among(["true", "yes", "t", "y", "1"]);
    (is_true || is_among(["false", "no", "f", "n", "0"])).then_some(is_true)
}

/// A text as programs write it, and as Postgres does, as a value of a kind.
pub fn read_plain(kind: Kind, text: &str) -> Option<Datum<'_>> {
    Reader::plain(kind.into(), Zone::default())
        .read(Cell::Text(text))
        .ok()
}

impl Reader {
    pub fn plain(kind: ColumnType, zone: Zone) -> Self {
        Self {
            kind,
            zone,
            decimal: Some(Decimal::Point),
            ..Self::default()
        }
    }

    /// For cells whose type is declared, so that `1.234` has a decimal point unless a mark is
    /// given.
    pub fn of_texts(dates: Option<Locale>, decimal: Option<Decimal>) -> Self {
        Self {
            dates: Dates::new(dates, None, &[]),
            decimal,
            trusts_points: true,
            trims: true,
            ..Self::default()
        }
    }

    /// For a column of a dropped file.
    pub fn of_column(column: &TableColumn, settings: &TableSettings) -> Self {
        Self {
            kind: column.column_type(),
            decimal: column.decimal.or(settings.decimal),
            sign: column.sign,
            dates: Dates::new(settings.dates, settings.year_starts, &[]),
            empty: settings.empty.clone(),
            trims: true,
            ..Self::default()
        }
    }

    pub fn has_offset(&mut self, cell: CellRef<'_>) -> bool {
        self.dates.read(cell).is_ok_and(|own| own.offset.is_some())
    }

    pub fn read<'a>(&mut self, cell: CellRef<'a>) -> Result<Datum<'a>, Unfit> {
        let cell = match cell {
            Cell::Text(text) if self.trims || self.kind.kind != Kind::Text => {
                match text.trim_matches(is_blank) {
                    "" => return Ok(Datum::Empty),
                    text => Cell::Text(text),
                }
            }
            Cell::Empty => return Ok(Datum::Empty),
            other => other,
        };
        let is_marked = |own: &String| own.eq_ignore_ascii_case(&cell.text());
        let may_be_marked = self.kind.kind != Kind::Text || matches!(cell, Cell::Fault(_));
        if may_be_marked && self.empty.iter().any(is_marked) {
            return Ok(Datum::Empty);
        }
        match self.kind.kind {
            _ if matches!(cell, Cell::Fault(_)) => Err(Unfit::Wrong),
            Kind::Text => self.text(cell.text()),
            Kind::Integer => integer(&self.number(cell)?),
            Kind::Decimal => self.decimal(self.number(cell)?),
            Kind::Boolean => boolean(&cell.text())
                .map(Datum::Boolean)
                .ok_or(Unfit::Wrong),
            Kind::Date | Kind::Timestamp | Kind::Instant => {
                let stamp = self.dates.read(cell)?;
                self.time(stamp)
            }
        }
    }

    fn text<'a>(&self, text: Cow<'a, str>) -> Result<Datum<'a>, Unfit> {
        let size = self.kind.size.map_or(usize::MAX, |own| own as usize);
        match () {
            () if text.len() > size && text.chars().count() > size => {
                Err(Unfit::TooLong(text.chars().count()))
            }
            () if text.as_bytes().contains(&0) => Err(Unfit::Nul),
            () => Ok(Datum::Text(text)),
        }
    }

    fn number<'a>(&self, cell: CellRef<'a>) -> Result<Cow<'a, str>, Unfit> {
        let text = match cell {
            Cell::Number(_) => return Ok(cell.text()),
            Cell::Text(text) => text,
            _ => return Err(Unfit::Wrong),
        };
        let read = match self.decimal {
            Some(decimal) => exact(text, decimal),
            None if self.trusts_points && is_plain(text) => Some((text.into(), None)),
            None => match (exact(text, Decimal::Point), exact(text, Decimal::Comma)) {
                (Some(point), Some(comma)) if point != comma => return Err(Unfit::OpenMark),
                (point, comma) => point.or(comma),
            },
        };
        let (number, sign) = read.ok_or(Unfit::Wrong)?;
        // A price may lack its sign, but 12 among percentages could be 12% or 1,200%.
        let may_lack = self.sign != Some('%') || number == "0";
        let is_alike = sign == self.sign || sign.is_none() && may_lack;
        if is_alike {
            Ok(number)
        } else {
            Err(Unfit::OtherSign(self.sign))
        }
    }

    fn decimal<'a>(&self, number: Cow<'a, str>) -> Result<Datum<'a>, Unfit> {
        let Some(size) = self.kind.size else {
            return if number.len() > MOST_DIGITS {
                Err(Unfit::TooLarge)
            } else {
                Ok(Datum::Decimal(number))
            };
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
        let [room, scale] =
            [size.saturating_sub(self.kind.scale), self.kind.scale].map(|own| own as usize);
        match (
            whole.trim_start_matches(['-', '0']).len(),
            fraction.trim_end_matches('0').len(),
        ) {
            (digits, _) if digits > room || number.len() > MOST_DIGITS => Err(Unfit::TooLarge),
            (_, digits) if digits > scale => Err(Unfit::TooPrecise),
            _ => Ok(Datum::Decimal(number)),
        }
    }

    fn time(&self, stamp: Stamp) -> Result<Datum<'static>, Unfit> {
        let Stamp { local, offset, .. } = stamp;
        let universal = offset.map(|seconds| local - TimeDelta::seconds(seconds.into()));
        match (self.kind.kind, universal) {
            _ if !local.nanosecond().is_multiple_of(1000) => Err(Unfit::TooPrecise),
            (Kind::Date, _) if local.time() != NaiveTime::MIN => Err(Unfit::HasTime),
            (Kind::Date, _) => Ok(Datum::Date(local.date())),
            (Kind::Instant, Some(universal)) => Ok(Datum::Instant(universal)),
            (Kind::Instant, None) => {
                let moment = Moment {
                    local,
                    span: Span::Day,
                    has_clock: stamp.has_clock,
                    offset: None,
                };
                match self.zone.place(moment) {
                    Placed::Once(own) | Placed::Repeated(own) => {
                        let time = DateTime::from_timestamp_millis(own.time).ok_or(Unfit::Wrong)?;
                        Ok(Datum::Instant(
                            time.naive_utc()
                                .with_nanosecond(local.nanosecond())
                                .ok_or(Unfit::Wrong)?,
                        ))
                    }
                    Placed::Either(..) => Err(Unfit::RepeatedTime),
                    Placed::Never => Err(Unfit::SkippedTime),
                }
            }
            (_, Some(universal)) => Ok(Datum::Timestamp(
                self.zone.clock(universal.and_utc()).naive_local(),
            )),
            (_, None) => Ok(Datum::Timestamp(local)),
        }
    }
}

fn integer(number: &str) -> Result<Datum<'static>, Unfit> {
    if let Ok(whole) = number.parse() {
        return Ok(Datum::Integer(whole));
    }
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.bytes().any(|digit| digit != b'0') {
        return Err(Unfit::TooPrecise);
    }
    whole
        .parse()
        .map(Datum::Integer)
        .map_err(|_| Unfit::TooLarge)
}
