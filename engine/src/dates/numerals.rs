//! The part of a date that a number makes, once it is known which part it is.

use super::tokens::Number;
use super::words::Mark;
use super::{Parts, Period, Span, YEARS, Year};
use crate::definition::Role;

/// A small number alone in its cell, which only its line's role explains.
pub(super) fn alone(role: Role, number: Number) -> Option<Parts> {
    let mut parts = Parts::default();
    match role {
        Role::Year if number.digits == 2 => parts.year = Some(Year::Calendar(any_year(number)?)),
        Role::Quarter => parts.period = Some(numbered(Mark::Quarter, number.value)?),
        Role::Month => parts.period = Some(numbered(Mark::Month, number.value)?),
        Role::Week => parts.period = Some(numbered(Mark::Week, number.value)?),
        Role::Day => parts.day = Some(day(number)?),
        Role::Time => {
            let hours = u32::try_from(number.value)
                .ok()
                .filter(|hours| *hours <= 24)?;
            parts.clock = Some(hours * 3_600_000);
        }
        _ => return None,
    }
    Some(parts)
}

pub(super) fn numbered(mark: Mark, number: u64) -> Option<Period> {
    let number = u8::try_from(number).ok()?;
    match (mark, number) {
        (Mark::Half, 1..=2) => Some(Period::Numbered(number, Span::Half)),
        (Mark::Quarter, 1..=4) => Some(Period::Numbered(number, Span::Quarter)),
        (Mark::Month, 1..=12) => Some(Period::Months(number, Span::Month)),
        (Mark::Week, 1..=53) => Some(Period::Week(number)),
        _ => None,
    }
}

pub(super) fn month_range(first: u64, last: u64) -> Option<Period> {
    numbered(Mark::Month, first).and(numbered(Mark::Month, last))?;
    let span = match (last + 12 - first) % 12 {
        2 => Span::Quarter,
        5 => Span::Half,
        11 => Span::Year,
        _ => return None,
    };
    Some(Period::Months(u8::try_from(first).ok()?, span))
}

pub(super) fn month_and_day(month: Number, number: Number) -> Option<Parts> {
    Some(Parts {
        period: Some(numbered(Mark::Month, month.value)?),
        day: Some(day(number)?),
        ..Parts::default()
    })
}

pub(super) fn day(number: Number) -> Option<u8> {
    let day = u8::try_from(number.value).ok()?;
    (number.digits <= 2 && (1..=31).contains(&day)).then_some(day)
}

pub(super) fn full_year(number: Number) -> Option<u16> {
    let year = u16::try_from(number.value).ok()?;
    (number.digits == 4 && YEARS.contains(&year.into())).then_some(year)
}

/// A year of four digits, or of two: those stand for 1950 to 2049.
pub(super) fn any_year(number: Number) -> Option<u16> {
    match (number.digits, u16::try_from(number.value).ok()?) {
        (2, year @ ..50) => Some(2000 + year),
        (2, year) => Some(1900 + year),
        _ => full_year(number),
    }
}

/// `2021`, or the financial year `2021/22`.
pub(super) fn year_only(numbers: &[Number]) -> Option<Parts> {
    let year = match *numbers {
        [year] => Year::Calendar(any_year(year)?),
        [first, second] => {
            let first = any_year(first)?;
            let next = u64::from(first + 1) % if second.digits == 2 { 100 } else { 10_000 };
            (second.value == next).then_some(Year::Starting(first))?
        }
        _ => return None,
    };
    Some(Parts {
        year: Some(year),
        ..Parts::default()
    })
}
