//! Series as paths in a square of 1000 by 1000.

use std::fmt::Write;

use engine::series::{SeriesPoint, SeriesValues};

use super::scales::Scale;

pub const SIDE: f64 = 1000.0;

pub fn time_of(point: &SeriesPoint) -> f64 {
    point.at.local_milliseconds() as f64
}

/// The points within some times, and the one on each side that the line runs on to.
pub fn within(series: &SeriesValues, times: Scale) -> &[SeriesPoint] {
    let first = series
        .points
        .partition_point(|own| time_of(own) < times.low);
    let end = series
        .points
        .partition_point(|own| time_of(own) <= times.high);
    &series.points[first.saturating_sub(1)..series.points.len().min(end + 1)]
}

pub fn nearest(series: &SeriesValues, time: f64) -> Option<&SeriesPoint> {
    let near = within(
        series,
        Scale {
            low: time,
            high: time,
        },
    )
    .iter();
    near.min_by(|one, other| {
        (time_of(one) - time)
            .abs()
            .total_cmp(&(time_of(other) - time).abs())
    })
}

/// The line, which breaks at each gap; the values that stand alone; and the incomplete ones.
pub fn paths(points: &[SeriesPoint], times: Scale, values: Scale) -> [String; 3] {
    let place = |point: &SeriesPoint| {
        Some((
            times.share(time_of(point)) * SIDE,
            (1.0 - values.share(point.value?)) * SIDE,
        ))
    };
    let [mut line, mut lone, mut incomplete]: [String; 3] = Default::default();
    // Writing to a string cannot fail.
    let dot = |path: &mut String, (x, y): (f64, f64)| _ = write!(path, "M{x:.1} {y:.1}h0");
    for run in points.chunk_by(|one, next| one.value.and(next.value).is_some() && !next.follows_gap)
    {
        let places: Vec<_> = run.iter().filter_map(place).collect();
        if let [only] = places[..] {
            dot(&mut lone, only);
            continue;
        }
        // Of the values at one width, the highest and the lowest are all that shows.
        let mut command = 'M';
        for same in places.chunk_by(|one, next| one.0.round() == next.0.round()) {
            let heights = Scale::around(same.iter().map(|own| own.1), 0.0).unwrap_or(values);
            let ends = same
                .iter()
                .filter(|own| own.1 == heights.low || own.1 == heights.high);
            for (x, y) in ends {
                let _ = write!(
                    line,
                    "{}{x:.1} {y:.1}",
                    std::mem::replace(&mut command, 'L')
                );
            }
        }
    }
    let marked = points
        .iter()
        .filter(|own| own.is_incomplete)
        .filter_map(place);
    marked.for_each(|own| dot(&mut incomplete, own));
    [line, lone, incomplete]
}
