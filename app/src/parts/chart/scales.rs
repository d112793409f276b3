//! A chart's axes: their ranges, and round places to mark on them.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, TimeDelta, Timelike};

use crate::parts::rounded;

pub const DAY: f64 = engine::dates::MILLISECONDS_IN_DAY as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
}

impl Scale {
    /// The range of some numbers. A single one gets `room` on both sides.
    pub fn around(numbers: impl Iterator<Item = f64>, room: f64) -> Option<Self> {
        let ends = numbers
            .map(|own| (own, own))
            .reduce(|all, own| (all.0.min(own.0), all.1.max(own.1)));
        let (low, high) = ends?;
        let room = if low == high { room } else { 0.0 };
        Some(Self {
            low: low - room,
            high: high + room,
        })
    }

    /// Where a number is, from 0 at the low end to 1 at the high one.
    pub fn share(self, number: f64) -> f64 {
        (number - self.low) / (self.high - self.low)
    }

    pub fn at(self, share: f64) -> f64 {
        self.low + share * (self.high - self.low)
    }

    /// The scale widened to four round steps, so that two axes share their lines.
    pub fn in_steps(self) -> Self {
        let power = 10_f64.powf(((self.high - self.low) / 4.0).log10().floor());
        let widened = |step: f64| {
            let low = (self.low / (step * power)).floor() * step * power;
            Self {
                low,
                high: low + 4.0 * step * power,
            }
        };
        let mut scales = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 8.0, 10.0, 15.0, 20.0]
            .into_iter()
            .map(widened);
        scales.find(|own| own.high >= self.high).unwrap_or(self)
    }

    pub fn value_marks(self) -> [(f64, String); 5] {
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
            let value = self.at(share);
            let is_zero = value.abs() < (self.high - self.low) * 1e-9;
            (share, rounded(if is_zero { 0.0 } else { value }))
        })
    }

    /// Up to eight round times, on a scale of local milliseconds.
    pub fn time_marks(self) -> Vec<(f64, String)> {
        let start = format!("{:.0}", self.low)
            .parse()
            .ok()
            .and_then(DateTime::from_timestamp_millis);
        let (start, days) = (
            start.unwrap_or_default().naive_utc(),
            (self.high - self.low) / DAY / 7.5,
        );
        let months = [1_i32, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000];
        let minutes = [1_u32, 5, 15, 60, 180, 360, 720, 1440, 2880, 10_080, 20_160];
        let marks: Vec<(Option<NaiveDateTime>, &str)> = match minutes
            .into_iter()
            .find(|own| f64::from(*own) >= days * 1440.0)
        {
            Some(step) => {
                let first = (start.num_seconds_from_midnight() / 60 / step) * step;
                let time = |count: u32| {
                    Some(
                        NaiveDateTime::from(start.date())
                            + TimeDelta::minutes((first + count * step).into()),
                    )
                };
                (0..9)
                    .map(|count| {
                        (
                            time(count),
                            if step < 1440 {
                                "%-d %b %H:%M"
                            } else {
                                "%-d %b %Y"
                            },
                        )
                    })
                    .collect()
            }
            None => {
                let step = months
                    .into_iter()
                    .find(|own| f64::from(*own) * 30.5 >= days)
                    .unwrap_or(6000);
                let first = (start.year() * 12 + start.month0().cast_signed()) / step * step;
                let day = |month: i32| {
                    NaiveDate::from_ymd_opt(month / 12, (month % 12 + 1).cast_unsigned(), 1)
                };
                (0..9)
                    .map(|count| {
                        (
                            day(first + count * step).map(Into::into),
                            if step < 12 { "%b %Y" } else { "%Y" },
                        )
                    })
                    .collect()
            }
        };
        let mark = |(time, format): (Option<NaiveDateTime>, &str)| {
            let share = self.share(time?.and_utc().timestamp_millis() as f64);
            (0.0..=1.0)
                .contains(&share)
                .then_some((share, time?.format(format).to_string()))
        };
        marks.into_iter().filter_map(mark).collect()
    }

    /// The last so many days of a scale of time.
    pub fn last_days(self, days: f64) -> Self {
        Self {
            low: self.low.max(self.high - days * DAY),
            ..self
        }
    }
}
