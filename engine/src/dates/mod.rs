//! Dates as tables write them: in one cell or several, as a day or as a period.

mod clock;
mod context;
mod eras;
mod numerals;
mod pattern;
mod serial;
mod short_years;
mod spelling;
mod tokens;
mod words;
mod written;
mod zone;

use chrono::{Days, Months, NaiveDate, NaiveDateTime, TimeDelta, Weekday};
use serde::{Deserialize, Serialize};

pub use self::clock::MILLISECONDS_IN_DAY;
pub use self::pattern::Pattern;
pub use self::spelling::{Decision, Spelling, decide, describe};
pub use self::words::{MONTH_NAMES, is_weekday, month_named, role_of_heading};
pub use self::written::Written;
pub use self::zone::{Instant, Placed, Zone, is_zone, zone_names};
pub(crate) use self::{context::in_context, eras::Era};

/// The years that a date may have.
pub const YEARS: std::ops::RangeInclusive<u32> = 1000..=2999;

/// How long a date lasts. A period is dated by its first day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Span {
    Year,
    Half,
    Quarter,
    Month,
    Week,
    Day,
}

impl Span {
    /// What `{frequency}` stands for.
    pub fn frequency(self) -> &'static str {
        match self {
            Self::Year => "YEARLY",
            Self::Half => "HALF_YEARLY",
            Self::Quarter => "QUARTERLY",
            Self::Month => "MONTHLY",
            Self::Week => "WEEKLY",
            Self::Day => "DAILY",
        }
    }
}

/// A year, which may be a financial one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Year {
    Calendar(u16),
    /// `2021/22`
    Starting(u16),
    /// `FY22`
    Ending(u16),
    /// `2021年度`, which starts in April unless the loader says otherwise.
    Japanese(u16),
}

/// A part of a year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Period {
    /// Named months: the first, and how long they last.
    Months(u8, Span),
    /// A numbered quarter or half, counted from the first month of its year.
    Numbered(u8, Span),
    Week(u8),
}

impl Period {
    pub fn span(self) -> Span {
        match self {
            Self::Months(_, span) | Self::Numbered(_, span) => span,
            Self::Week(_) => Span::Week,
        }
    }
}

/// What one cell, or several together, say of a date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parts {
    pub year: Option<Year>,
    pub period: Option<Period>,
    pub day: Option<u8>,
    /// Milliseconds since midnight.
    pub clock: Option<u32>,
    /// Minutes east of UTC.
    pub offset: Option<i16>,
}

/// A whole date, on no zone's clock yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub local: NaiveDateTime,
    pub span: Span,
    pub has_clock: bool,
    pub offset: Option<i16>,
}

/// Why parts make no date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undated {
    Incomplete,
    /// It has a day of a month, and no year.
    NoYear,
    NoSuchDay,
    /// The year is a financial one, and the loader does not say when it starts.
    YearStart,
}

impl Parts {
    /// These parts, with what only `other` has. Of two periods the shorter counts.
    pub fn with(self, other: Self) -> Self {
        let periods = [other.period, self.period].into_iter().flatten();
        Self {
            year: self.year.or(other.year),
            period: periods.max_by_key(|period| period.span()),
            day: self.day.or(other.day),
            clock: if self.clock > Some(0) {
                self.clock
            } else {
                other.clock.or(self.clock)
            },
            offset: self.offset.or(other.offset),
        }
    }

    pub fn span(self) -> Span {
        match (self.day, self.period) {
            (Some(_), _) => Span::Day,
            (None, Some(period)) => period.span(),
            (None, None) => Span::Year,
        }
    }

    /// # Errors
    /// When a part is missing, or the parts name no day of the calendar.
    pub fn moment(self, year_starts: Option<u32>) -> Result<Moment, Undated> {
        let first_month = || year_starts.ok_or(Undated::YearStart);
        let lack = match self.day.and(self.period) {
            Some(_) => Undated::NoYear,
            None => Undated::Incomplete,
        };
        let (year, month) = match self.year.ok_or(lack)? {
            Year::Calendar(year) => (year, 1),
            Year::Starting(year) => (year, first_month()?),
            Year::Ending(year) => (year - u16::from(first_month()? > 1), first_month()?),
            Year::Japanese(year) => (year, year_starts.unwrap_or(4)),
        };
        let day = self.first_day(i32::from(year), month)?;
        let clock = TimeDelta::milliseconds(self.clock.unwrap_or_default().into());
        Ok(Moment {
            local: NaiveDateTime::from(day) + clock,
            span: self.span(),
            has_clock: self.clock.is_some(),
            offset: self.offset,
        })
    }

    fn first_day(self, year: i32, first_month: u32) -> Result<NaiveDate, Undated> {
        let start = || NaiveDate::from_ymd_opt(year, first_month, 1);
        let day = match (self.period, self.day) {
            (Some(Period::Months(month, span)), day) if day.is_none() || span == Span::Month => {
                let year = year + i32::from(u32::from(month) < first_month);
                NaiveDate::from_ymd_opt(year, month.into(), day.unwrap_or(1).into())
            }
            (_, Some(_)) => return Err(Undated::Incomplete),
            (Some(Period::Numbered(number, span)), None) => {
                let length = if span == Span::Half { 6 } else { 3 };
                start().map(|start| start + Months::new(u32::from(number - 1) * length))
            }
            (Some(Period::Week(week)), None) if first_month > 1 => {
                start().map(|start| start + Days::new(u64::from(week - 1) * 7))
            }
            (Some(Period::Week(week)), None) => {
                NaiveDate::from_isoywd_opt(year, week.into(), Weekday::Mon)
            }
            _ => start(),
        };
        day.ok_or(Undated::NoSuchDay)
    }
}
