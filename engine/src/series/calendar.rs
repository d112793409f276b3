//! Calendars number their periods, so that a lag or a gap is a difference of numbers.

use chrono::{Datelike, Days, Months, NaiveDate};
use serde::{Deserialize, Serialize};

use crate::dates::{Instant, Span, Zone};

/// From the shortest periods to the longest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Calendar {
    /// Each instant that has a value. Its periods' numbers are milliseconds since 1970.
    Intraday,
    Daily,
    /// Monday to Friday.
    #[serde(alias = "BUSINESS_DAYS")]
    Business,
    /// From Monday.
    Weekly,
    Monthly,
    Quarterly,
    HalfYearly,
    Yearly,
}

/// How the values of one period become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    #[default]
    Average,
    Sum,
    First,
    Last,
    Minimum,
    Maximum,
}

impl Calendar {
    pub const ALL: [(Self, &str); 8] = [
        (Self::Intraday, "Intraday"),
        (Self::Daily, "Daily"),
        (Self::Business, "Business days"),
        (Self::Weekly, "Weekly"),
        (Self::Monthly, "Monthly"),
        (Self::Quarterly, "Quarterly"),
        (Self::HalfYearly, "Half-yearly"),
        (Self::Yearly, "Yearly"),
    ];

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// How a period that starts at this instant is written.
    pub fn label(self, start: Instant) -> String {
        let (day, short) = (start.local(), start.short());
        match self {
            Self::Yearly => day.year().to_string(),
            Self::HalfYearly => format!("{}-H{}", day.year(), day.month0() / 6 + 1),
            Self::Quarterly => format!("{}-Q{}", day.year(), day.quarter()),
            Self::Monthly => format!("{}-{:02}", day.year(), day.month()),
            _ => short,
        }
    }

    pub(super) fn of_span(span: Span) -> Self {
        match span {
            Span::Year => Self::Yearly,
            Span::Half => Self::HalfYearly,
            Span::Quarter => Self::Quarterly,
            Span::Month => Self::Monthly,
            Span::Week => Self::Weekly,
            Span::Day => Self::Daily,
        }
    }

    pub(super) fn months(self) -> Option<u32> {
        match self {
            Self::Monthly => Some(1),
            Self::Quarterly => Some(3),
            Self::HalfYearly => Some(6),
            Self::Yearly => Some(12),
            _ => None,
        }
    }

    /// The number of the period that an instant falls in. A weekend is in no business day.
    pub(super) fn period(self, instant: Instant) -> Option<i64> {
        let date = instant.local().date();
        // The first day of the year 1 was a Monday.
        let day = i64::from(date.num_days_from_ce()) - 1;
        let month = i64::from(date.year()) * 12 + i64::from(date.month0());
        match self {
            Self::Intraday => Some(instant.time),
            Self::Daily => Some(day),
            Self::Business => is_weekday(day).then_some(day / 7 * 5 + day % 7),
            Self::Weekly => Some(day / 7),
            _ => Some(month / i64::from(self.months()?)),
        }
    }

    pub(super) fn first_day(self, period: i64, zone: Zone) -> NaiveDate {
        let day = |day: i64| NaiveDate::from_num_days_from_ce_opt((day + 1).try_into().ok()?);
        let month = |month: i64| {
            NaiveDate::from_ymd_opt(
                (month / 12).try_into().ok()?,
                u32::try_from(month % 12).ok()? + 1,
                1,
            )
        };
        let date = match self {
            Self::Intraday => Some(zone.at(period).local().date()),
            Self::Daily => day(period),
            Self::Business => day(period / 5 * 7 + period % 5),
            Self::Weekly => day(period * 7),
            _ => self
                .months()
                .and_then(|length| month(period * i64::from(length))),
        };
        date.unwrap_or_default()
    }

    pub(super) fn start(self, period: i64, zone: Zone) -> Instant {
        match self {
            Self::Intraday => zone.at(period),
            _ => zone.start_of(self.first_day(period, zone)),
        }
    }

    /// The day after a period of this length that starts on `first`.
    pub(super) fn day_after(self, first: NaiveDate) -> NaiveDate {
        match self.months() {
            Some(months) => first + Months::new(months),
            None => first + Days::new(if self == Self::Weekly { 7 } else { 1 }),
        }
    }
}

/// Whether a period of the daily calendar is one of Monday to Friday.
pub(super) fn is_weekday(day: i64) -> bool {
    day % 7 < 5
}

impl Method {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Average, "Average"),
        (Self::Sum, "Sum"),
        (Self::First, "First"),
        (Self::Last, "Last"),
        (Self::Minimum, "Minimum"),
        (Self::Maximum, "Maximum"),
    ];

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// NaN where there are no values.
    pub(super) fn of(self, mut values: impl Iterator<Item = f64> + Clone) -> f64 {
        let (count, add) = (values.clone().count() as f64, |sum: f64, value: f64| {
            sum + value
        });
        let result = match self {
            Self::Average => values.reduce(add).map(|sum| sum / count),
            Self::Sum => values.reduce(add),
            Self::First => values.next(),
            Self::Last => values.last(),
            Self::Minimum => values.reduce(f64::min),
            Self::Maximum => values.reduce(f64::max),
        };
        result.map_or(f64::NAN, crate::expression::finite)
    }
}
