//! A series' values while they are worked out, and their move to another calendar.

use std::ops::RangeInclusive;

use super::calendar::is_weekday;
use super::measure::Measure;
use super::{Calendar, Method, SeriesPoint};
use crate::dates::Zone;

/// The most periods that one series may span where its gaps have to be filled or counted.
pub(super) const MOST_PERIODS: i64 = 2_000_000;
/// This many business days in a row with no value are taken for holidays, and not for a gap.
const HOLIDAYS: i64 = 3;

#[derive(Clone, Debug)]
pub(super) struct Points {
    pub calendar: Calendar,
    /// How long each value lasts, which is longer than a period where it was given for longer.
    pub lasts: Calendar,
    pub zone: Zone,
    pub measure: Measure,
    pub reasons: Vec<String>,
    /// In order, one for a period at most.
    pub items: Vec<Point>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub period: i64,
    /// NaN where it could not be worked out. A period with no data has no point.
    pub value: f64,
    pub is_incomplete: bool,
}

impl Point {
    pub fn new(period: i64, value: f64) -> Self {
        Self {
            period,
            value,
            is_incomplete: false,
        }
    }
}

/// Makes one point of those in each period.
pub(super) fn merged(points: &[Point], method: Method) -> Vec<Point> {
    let merge = |same: &[Point]| Point {
        period: same[0].period,
        value: method.of(same.iter().map(|own| own.value).filter(|own| !own.is_nan())),
        is_incomplete: same
            .iter()
            .any(|own| own.is_incomplete || own.value.is_nan()),
    };
    points
        .chunk_by(|one, next| one.period == next.period)
        .map(merge)
        .collect()
}

/// The distance between neighbours that is in the middle of all.
pub(super) fn median_step(points: &[Point]) -> Option<i64> {
    let mut steps: Vec<_> = points
        .array_windows()
        .map(|[one, next]| next.period - one.period)
        .collect();
    let middle = steps.len().checked_sub(1)? / 2;
    Some(*steps.select_nth_unstable(middle).1)
}

impl Points {
    pub fn say(&mut self, reason: String) {
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
        }
    }

    /// How many periods after one value the next is due.
    pub fn step(&self) -> i64 {
        let median = median_step(&self.items).unwrap_or(1);
        match (
            self.calendar,
            self.calendar.months().zip(self.lasts.months()),
        ) {
            (_, Some((period, value))) => i64::from(value / period).clamp(1, median),
            (Calendar::Intraday, _) => median,
            (Calendar::Daily, _) if median == 7 => median,
            (Calendar::Business, _) if median == 5 => median,
            _ => 1,
        }
    }

    /// Whether it is business days on the daily calendar, whose weekends are then no gaps.
    pub fn skips_weekends(&self) -> bool {
        (self.calendar, self.lasts) == (Calendar::Daily, Calendar::Business)
            && self.items.iter().all(|own| is_weekday(own.period))
    }

    fn is_gap(&self, distance: i64, step: i64) -> bool {
        let is_working = self.calendar == Calendar::Business && step == 1;
        distance > step + step / 2 + if is_working { HOLIDAYS } else { 0 }
    }

    /// The periods in which a value was due and is missing, with one before all and one after.
    fn holes(&self) -> Vec<RangeInclusive<i64>> {
        let (step, periods) = (self.step(), self.items.iter().map(|own| own.period));
        let gaps = periods.clone().zip(periods.clone().skip(1));
        let gaps = gaps.filter(|(one, next)| self.is_gap(next - one, step));
        let inner = gaps.map(|(one, next)| one + step..=(next - step).max(one + step));
        let before = periods
            .clone()
            .next()
            .map(|first| first - step..=first - step);
        let after = periods
            .clone()
            .next_back()
            .map(|last| last + step..=last + step);
        before.into_iter().chain(inner).chain(after).collect()
    }

    /// Gives 0 to each period between the first and the last in which a value was due.
    pub fn fill_with_zeros(&mut self) -> Result<(), String> {
        let (step, mut filled) = (self.step(), Vec::new());
        let ends = self.items.first().zip(self.items.last());
        check_length(ends.map_or(0, |(first, last)| (last.period - first.period) / step))?;
        for point in &self.items {
            let mut due = filled
                .last()
                .map_or(point.period, |last: &Point| last.period + step);
            while due + step / 2 < point.period {
                filled.push(Point::new(due, 0.0));
                due += step;
            }
            filled.push(*point);
        }
        self.items = filled;
        Ok(())
    }

    /// The same on another calendar. On a shorter one a value keeps to its first day.
    pub fn on(mut self, calendar: Calendar, method: Method) -> Self {
        if calendar == self.calendar {
            return self;
        }
        if calendar > Calendar::Business && self.skips_weekends() {
            self = self.on(Calendar::Business, method);
        }
        let moved = |period| calendar.period(self.calendar.start(period, self.zone));
        let point = |own: &Point| {
            Some(Point {
                period: moved(own.period)?,
                ..*own
            })
        };
        let points: Vec<_> = self.items.iter().filter_map(point).collect();
        let mut items = merged(&points, method);
        let is_longer = calendar > self.lasts
            && (calendar, self.lasts) != (Calendar::Business, Calendar::Daily);
        for hole in if is_longer { self.holes() } else { Vec::new() } {
            let [first, last] = [hole.start(), hole.end()].map(|own| moved(*own));
            let (first, last) = (first.or(last), last.or(first));
            let from = items.partition_point(|own| Some(own.period) < first);
            let touched = items[from..]
                .iter_mut()
                .take_while(|own| Some(own.period) <= last);
            touched.for_each(|own| own.is_incomplete = true);
        }
        if points.len() < self.items.len() {
            self.say("Values dated on a Saturday or Sunday are on no business day.".to_owned());
        }
        Self {
            calendar,
            lasts: self.lasts.max(calendar),
            items,
            ..self
        }
    }

    pub fn shown(&self) -> Vec<SeriesPoint> {
        if self.skips_weekends() {
            return self.clone().on(Calendar::Business, Method::First).shown();
        }
        let step = self.step().max(median_step(&self.items).unwrap_or(1));
        let before = [None].into_iter().chain(self.items.iter().map(Some));
        let shown = |(point, before): (&Point, Option<&Point>)| SeriesPoint {
            at: self.calendar.start(point.period, self.zone),
            value: Some(point.value).filter(|value| !value.is_nan()),
            is_incomplete: point.is_incomplete && !point.value.is_nan(),
            follows_gap: before.is_some_and(|own| self.is_gap(point.period - own.period, step)),
        };
        self.items.iter().zip(before).map(shown).collect()
    }
}

pub(super) fn check_length(periods: i64) -> Result<(), String> {
    let message = || format!("It spans more than the limit of {MOST_PERIODS} periods.");
    (periods <= MOST_PERIODS).then_some(()).ok_or_else(message)
}
