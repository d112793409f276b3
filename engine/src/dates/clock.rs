//! The time of day at the end of a date, with its offset.

use winnow::ascii::{Caseless, digit1, space0};
use winnow::combinator::{alt, opt, preceded};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, rest, take_while};

pub const MILLISECONDS_IN_DAY: u32 = 86_400_000;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub milliseconds: u32,
    pub offset: Option<i16>,
}

/// Splits a text into its date and its time of day. `None` if what follows the time is unknown.
pub(super) fn split(text: &str) -> Option<(&str, Option<Clock>)> {
    let Some((before, _)) = text.split_once(':') else {
        return Some((text, None));
    };
    let date = before.trim_end_matches(|c: char| c.is_ascii_digit());
    if !(1..=2).contains(&(before.len() - date.len())) {
        // `1947:Q1` has no time.
        return Some((text, None));
    }
    let clock = clock(!date.is_empty())
        .parse(text[date.len()..].trim_end())
        .ok()?;
    Some((date.strip_suffix('T').unwrap_or(date), Some(clock)))
}

fn number<'a>(lengths: std::ops::RangeInclusive<usize>) -> impl Parser<&'a str, u32, EmptyError> {
    take_while(lengths, '0'..='9').parse_to()
}

fn clock<'a>(has_date: bool) -> impl Parser<&'a str, Clock, EmptyError> {
    let sixty = || preceded(':', number(2..=2)).verify(|number| *number < 60);
    let fraction = preceded(one_of(['.', ',']), digit1).map(|digits: &str| {
        let digits = digits.bytes().chain([b'0'; 2]).take(3);
        digits.fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))
    });
    let half = preceded(
        space0,
        alt((Caseless("am").value(0), Caseless("pm").value(12))),
    );
    let time = (
        number(1..=2),
        sixty(),
        opt(sixty()),
        opt(fraction),
        opt(half),
    );
    let milliseconds = time.verify_map(|(hour, minute, second, fraction, half)| {
        let hour = match half {
            Some(half) => (hour <= 12).then_some(hour % 12 + half)?,
            None => hour,
        };
        let seconds = hour * 3600 + minute * 60 + second.unwrap_or_default();
        Some(seconds * 1000 + fraction.unwrap_or_default())
            .filter(|all| *all <= MILLISECONDS_IN_DAY)
    });
    // An interval is dated by its start. Only after a date can `-01:00` be an offset.
    let interval = (space0, '-', space0, number(1..=2), rest).value(None);
    let ending = alt((offset.verify(move |_| has_date).map(Some), interval));
    (milliseconds, opt(ending)).map(|(milliseconds, offset)| Clock {
        milliseconds,
        offset: offset.flatten(),
    })
}

fn offset(input: &mut &str) -> Result<i16, EmptyError> {
    let minutes = || {
        let sign = alt(('+'.value(1), '-'.value(-1)));
        let length = (number(1..=2), opt(preceded(opt(':'), number(2..=2))));
        (sign, length).verify_map(|(sign, (hours, minutes)): (i16, _)| {
            let minutes = i16::try_from(hours * 60 + minutes.unwrap_or_default()).ok()?;
            (hours <= 14).then_some(sign * minutes)
        })
    };
    let universal = alt((Caseless("utc"), Caseless("gmt"), Caseless("z")));
    let named = preceded(universal, opt(minutes())).map(Option::unwrap_or_default);
    preceded(space0, alt((named, minutes()))).parse_next(input)
}
