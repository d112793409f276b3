//! Places dates on a time zone's clock. This is the only code that reads the zone tables, which
//! keeps them out of the page's bundle.

use chrono::{DateTime, MappedLocalTime, NaiveDate, NaiveDateTime, Offset, TimeDelta, TimeZone};
use chrono_tz::{TZ_VARIANTS, Tz};
use serde::{Deserialize, Serialize};

use super::Moment;

/// A point in time, with the offset of the loader's zone at that point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Instant {
    /// Milliseconds since 1970 began in UTC.
    pub time: i64,
    /// Seconds east of UTC.
    pub offset: i32,
}

impl Instant {
    pub fn local_milliseconds(self) -> i64 {
        self.time + i64::from(self.offset) * 1000
    }

    pub fn local(self) -> NaiveDateTime {
        let local = DateTime::from_timestamp_millis(self.local_milliseconds());
        local.unwrap_or_default().naive_utc()
    }

    pub fn rfc3339(self) -> String {
        let offset = chrono::FixedOffset::east_opt(self.offset).unwrap_or(chrono::Utc.fix());
        let moment = DateTime::from_timestamp_millis(self.time).unwrap_or_default();
        (moment.with_timezone(&offset)).to_rfc3339_opts(chrono::SecondsFormat::AutoSi, false)
    }

    /// The local date, with its time unless that is midnight.
    pub fn short(self) -> String {
        crate::sheet::Cell::Date(self.local()).text().into_owned()
    }
}

/// Where a date falls on a zone's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placed {
    Once(Instant),
    /// An instant in the repeated hour, which its offset has settled.
    Repeated(Instant),
    /// A local time that the clock shows twice.
    Either(Instant, Instant),
    /// A local time that the clock skips.
    Never,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Zone(Tz);

impl Zone {
    pub fn named(name: &str) -> Option<Self> {
        let same = |zone: &&Tz| zone.name().eq_ignore_ascii_case(name.trim());
        TZ_VARIANTS.iter().find(same).copied().map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// The instant at so many milliseconds since 1970.
    pub fn at(self, time: i64) -> Instant {
        instant(
            DateTime::from_timestamp_millis(time)
                .unwrap_or_default()
                .with_timezone(&self.0),
        )
    }

    pub(crate) fn clock(self, time: DateTime<chrono::Utc>) -> DateTime<Tz> {
        time.with_timezone(&self.0)
    }

    /// A time as the zone's clocks show it.
    pub fn local(self, time: DateTime<chrono::Utc>) -> DateTime<chrono::FixedOffset> {
        self.clock(time).fixed_offset()
    }

    /// The first instant of a day, or of the next where the zone skips it.
    pub fn start_of(self, day: NaiveDate) -> Instant {
        let midnight = day.into();
        let start = self.0.from_local_datetime(&midnight).earliest();
        let start = start.or_else(|| chrono_tz::GapInfo::new(&midnight, &self.0)?.end);
        instant(start.unwrap_or_else(|| self.0.from_utc_datetime(&midnight)))
    }

    pub fn place(self, moment: Moment) -> Placed {
        if let Some(minutes) = moment.offset {
            let universal = moment.local - TimeDelta::minutes(minutes.into());
            let instant = instant(self.0.from_utc_datetime(&universal));
            return match self.0.from_local_datetime(&instant.local()) {
                MappedLocalTime::Ambiguous(..) => Placed::Repeated(instant),
                _ => Placed::Once(instant),
            };
        }
        match self.0.from_local_datetime(&moment.local) {
            MappedLocalTime::Single(only) => Placed::Once(instant(only)),
            MappedLocalTime::Ambiguous(first, second) if moment.has_clock => {
                Placed::Either(instant(first), instant(second))
            }
            MappedLocalTime::Ambiguous(first, _) => Placed::Once(instant(first)),
            MappedLocalTime::None if moment.has_clock => Placed::Never,
            // The clocks jump at midnight, so the day starts where they land.
            MappedLocalTime::None => Some(self.start_of(moment.local.date()))
                .filter(|start| start.local().date() == moment.local.date())
                .map_or(Placed::Never, Placed::Once),
        }
    }
}

fn instant(moment: DateTime<Tz>) -> Instant {
    Instant {
        time: moment.timestamp_millis(),
        offset: moment.offset().fix().local_minus_utc(),
    }
}

pub fn zone_names() -> impl Iterator<Item = &'static str> {
    TZ_VARIANTS.iter().map(|zone| zone.name())
}

pub fn is_zone(name: &str) -> bool {
    Zone::named(name).is_some()
}
