//! One field of one list, before and after, for a chart.

use super::{Change, ChangeRow, Kind, What, number};
use crate::series::{Calendar, SeriesKey, SeriesPoint, SeriesValues};

pub struct Lines<'a> {
    /// The row whose list and field are drawn.
    row: &'a ChangeRow,
    points: [Vec<SeriesPoint>; 2],
}

impl<'a> Lines<'a> {
    pub fn new(row: &'a ChangeRow) -> Self {
        Self {
            row,
            points: Default::default(),
        }
    }

    pub fn take(&mut self, change: Change<'_>) {
        let What::Event { list, old, new } = change.what else {
            return;
        };
        if (change.record, list) != (&self.row.record, &self.row.list) {
            return;
        }
        let new = if change.kind == Kind::Kept { old } else { new };
        for (points, event) in self.points.iter_mut().zip([old, new]) {
            points.extend(event.map(|(events, at)| SeriesPoint {
                at: events.timeline.instant(at),
                value: number((events, at), &self.row.field),
                is_incomplete: false,
                follows_gap: false,
            }));
        }
    }

    pub fn finish(self) -> Vec<SeriesValues> {
        let line = |(mut points, name): (Vec<SeriesPoint>, &str)| {
            points.sort_by_key(|own| own.at.time);
            let is_daily = points.iter().all(|own| {
                own.at.local_milliseconds() % i64::from(crate::dates::MILLISECONDS_IN_DAY) == 0
            });
            SeriesValues {
                key: SeriesKey::new(&self.row.record, name),
                name: String::new(),
                source: String::new(),
                measure: String::new(),
                calendar: Some(if is_daily {
                    Calendar::Daily
                } else {
                    Calendar::Intraday
                }),
                reasons: Vec::new(),
                points,
            }
        };
        self.points
            .into_iter()
            .zip(["old", "new"])
            .map(line)
            .collect()
    }
}
