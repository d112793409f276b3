//! Corrects dates by the others of their line, where each alone reads as something unlikely.

use std::collections::BTreeSet;

use super::{Parts, Period, Span, Written, Year};

/// Years of two digits that start below this are taken to lie ahead, and the others behind.
const FIRST_PAST_YEAR: u16 = 30;

/// `parts` are what each of `cells` says by itself.
pub fn in_context(cells: &[Option<Written>], parts: &mut [Option<Parts>]) {
    let pairs = cells.iter().zip(parts.iter_mut());
    let short = pairs.filter(|(cell, _)| cell.is_some_and(|own| own.has_short_year()));
    join_centuries(
        short.filter_map(|(_, parts)| match &mut parts.as_mut()?.year {
            Some(Year::Calendar(year)) => Some(year),
            _ => None,
        }),
    );
    name_quarters(parts);
}

/// `49` and `50` in one line are neighbours, and not a century apart.
fn join_centuries<'a>(years: impl Iterator<Item = &'a mut u16>) {
    let years: Vec<_> = years.collect();
    let distinct: BTreeSet<_> = years.iter().map(|year| **year % 100).collect();
    if distinct.range(45..50).count() == 0 || distinct.range(50..=55).count() == 0 {
        return;
    }
    // The run starts after the longest gap on a dial of a hundred years.
    let pairs = distinct.iter().zip(distinct.iter().cycle().skip(1));
    let gap = pairs.max_by_key(|(last, next)| (*next + 100 - *last) % 100);
    let first = gap.map_or(0, |(_, next)| *next);
    let century = if first < FIRST_PAST_YEAR { 2000 } else { 1900 };
    for year in years {
        *year = century + first + (*year - first) % 100;
    }
}

/// Periods that count 1 to 4 year after year are quarters, although `KW` also means a week.
fn name_quarters(parts: &mut [Option<Parts>]) {
    let week = |parts: &Parts| match parts.period? {
        Period::Week(week) => Some((week, parts.year?)),
        _ => None,
    };
    let weeks: Vec<_> = parts.iter().flatten().filter_map(week).collect();
    let is_quarters = weeks.iter().map(|own| own.0).max() == Some(4)
        && weeks.iter().any(|own| own.1 != weeks[0].1);
    for parts in parts.iter_mut().flatten().filter(|_| is_quarters) {
        if let Some(Period::Week(number)) = parts.period {
            parts.period = Some(Period::Numbered(number, Span::Quarter));
        }
    }
}
