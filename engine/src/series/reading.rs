//! An event series: one field of a list's events, on the calendar that their dates suggest.

use chrono::{Datelike, NaiveTime};

use super::measure::Measure;
use super::points::{Point, Points, merged};
use super::{Calendar, Series, StoredRecord};
use crate::dates::{Instant, Span, Zone};
use crate::events::Events;

/// Date cells name these calendars' periods by their first days. The longest is first.
const OF_MONTHS: [Calendar; 4] = [
    Calendar::Yearly,
    Calendar::HalfYearly,
    Calendar::Quarterly,
    Calendar::Monthly,
];

/// The field's numbers, still in no currency or unit.
pub(super) fn read(
    record: &StoredRecord,
    series: &Series,
    (list, field): (&str, &str),
) -> Result<Points, String> {
    let has_field = |blocks: &[Events]| {
        let mut fields = blocks.iter().filter_map(|own| own.field(field));
        fields.any(|own| !own.numbers.is_empty())
    };
    let lists = record
        .events
        .iter()
        .filter(|own| list.is_empty() || own.0 == list);
    let span = |name: &str| record.lists.get(name).map_or(Span::Day, |own| own.span);
    // The longest periods that still fit in the calendar's, or else the shortest.
    let wanted = series.calendar.map(|own| {
        if own <= Calendar::Business {
            Calendar::Daily
        } else {
            own
        }
    });
    let fit = |name: &str| {
        let own = Calendar::of_span(span(name));
        (
            Some(own).filter(|own| Some(*own) <= wanted),
            std::cmp::Reverse(own),
        )
    };
    let best = lists
        .filter(|own| has_field(&own.1))
        .rev()
        .max_by_key(|own| fit(&own.0));
    let (name, blocks) = best.ok_or_else(|| match list {
        "" => format!("No event of the record has a number in the field {field}."),
        list => format!("No event of the list {list} has a number in the field {field}."),
    })?;
    let numbers = |block: &Events| {
        let numbers = block.field(field).map_or(&[][..], |own| &own.numbers);
        block
            .timeline
            .instants()
            .zip(numbers.to_vec())
            .filter(|own| !own.1.is_nan())
            .collect::<Vec<_>>()
    };
    let mut values: Vec<_> = blocks.iter().flat_map(numbers).collect();
    values.sort_by_key(|own| own.0.local_milliseconds());
    let instants: Vec<_> = values.iter().map(|own| own.0).collect();
    let calendar = calendar_of(&instants, span(name), series.calendar);
    let point =
        |(instant, value): &(Instant, f64)| Some(Point::new(calendar.period(*instant)?, *value));
    let mut points: Vec<_> = values.iter().filter_map(point).collect();
    points.sort_by_key(|own| own.period);
    let zone = blocks.last().and_then(|own| Zone::named(&own.zone));
    Ok(Points {
        calendar,
        lasts: match span(name) {
            Span::Day => calendar,
            longer => Calendar::of_span(longer),
        },
        zone: zone.unwrap_or_default(),
        measure: Measure::default(),
        reasons: Vec::new(),
        items: merged(&points, series.method),
    })
}

/// The longest calendar on which the values keep their dates and have a period each.
fn calendar_of(instants: &[Instant], span: Span, wanted: Option<Calendar>) -> Calendar {
    let days = || instants.iter().map(|own| own.local().date());
    let own = Calendar::of_span(span);
    if let Some(months) = own.months() {
        // Financial years and rolling quarters start in months of their own.
        let is_aligned = days().all(|day| day.month0() % months == 0);
        return if is_aligned { own } else { Calendar::Monthly };
    }
    let steps = || {
        days()
            .zip(days().skip(1))
            .map(|(one, next)| (next - one).num_days())
    };
    let timed = instants
        .iter()
        .filter(|own| own.local().time() != NaiveTime::MIN)
        .count();
    let shares_days = instants
        .array_windows()
        .any(|[one, next]| one.time != next.time && one.local().date() == next.local().date());
    let keeps_times = wanted.is_none_or(|own| own == Calendar::Intraday);
    let weekday = |day: chrono::NaiveDate| day.weekday().num_days_from_monday();
    let is_begun = |calendar: &Calendar| {
        let months = calendar.months().unwrap_or(1);
        wanted.is_none_or(|own| own >= *calendar)
            && days().all(|day| day.day() == 1 && day.month0() % months == 0)
    };
    let begun = OF_MONTHS.into_iter().find(is_begun);
    if let Some(calendar) = begun.filter(|_| timed == 0 && steps().any(|step| step > 0)) {
        return calendar;
    }
    match span {
        Span::Week if days().all(|day| weekday(day) == 0) => Calendar::Weekly,
        _ if shares_days || keeps_times && timed * 2 > instants.len() => Calendar::Intraday,
        // One day of each month, such as its last, stands for the month.
        _ if wanted >= Some(Calendar::Monthly)
            && instants.len() > 1
            && steps().all(|step| step >= 26) =>
        {
            Calendar::Monthly
        }
        _ if days().all(|day| weekday(day) < 5) => Calendar::Business,
        _ => Calendar::Daily,
    }
}
