//! What a cell looks like, before anything is known of its table.

use foldhash::HashSet;

use crate::dates::{self, Era, Parts, Spelling, Year};
use crate::definition::Role;
use crate::numbers::{self, is_marker, is_usual_flag, split_flag};
use crate::sheet::{Cell, CellRef};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    Number,
    /// It stands where a number would.
    Marker,
    Word,
}

pub(super) fn kind(cell: CellRef<'_>) -> Kind {
    match cell {
        Cell::Empty => Kind::Empty,
        Cell::Number(_) => Kind::Number,
        Cell::Fault(_) => Kind::Marker,
        Cell::Text(text) if is_code(text.trim()) => Kind::Word,
        Cell::Text(text) if numbers::Written::read(text).is_some() => Kind::Number,
        Cell::Text(text) if flag_of(text).is_some() => Kind::Number,
        Cell::Text(text) if is_marker(text) || is_coded_marker(text) => Kind::Marker,
        _ => Kind::Word,
    }
}

/// Digits that are no amount: they begin with a zero, or are too many.
fn is_code(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
        && (text.len() > 1 && text.starts_with('0') || text.len() > 15)
}

/// `[x]`, `(D)` and `: c`, which say why there is no value.
pub(super) fn is_coded_marker(text: &str) -> bool {
    matches!(
        text.trim().as_bytes(),
        [b'[' | b'(', b'A'..=b'z', b']' | b')']
            | b"(NA)"
            | [b':', b' ', b'a'..=b'z', ..]
            | b"x"
            | b"X"
    ) && text.len() <= 6
}

/// The usual flag beside a number, as in `3810 p`.
pub(super) fn flag_of(text: &str) -> Option<&str> {
    let (number, flag) = split_flag(text).filter(|_| text.len() < 40)?;
    let attached = !text.trim().contains(char::is_whitespace);
    // `E12` and `P3` are codes.
    let is_code = attached && text.trim().starts_with(char::is_alphabetic);
    (!is_code && is_usual_flag(flag, attached)).then_some(())?;
    numbers::Written::read(number).map(|_| flag)
}

pub(super) fn number(cell: CellRef<'_>) -> Option<f64> {
    match cell {
        Cell::Number(number) => Some(number),
        Cell::Text(text) => text
            .trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite()),
        _ => None,
    }
}

/// What a cell may say of a date, under the first spelling that reads it.
pub(super) fn dated(cell: CellRef<'_>) -> Option<Parts> {
    use Spelling::*;
    const SPELLINGS: [Spelling; 7] = [
        Plain,
        DayFirst,
        MonthFirst,
        FinancialYears,
        MonthRanges,
        YearFirst,
        Weeks,
    ];
    if number(cell).is_some_and(|number| !could_be_date(number)) {
        return None;
    }
    let written = dates::Written::read(cell)?;
    if number(cell).is_some_and(|number| number.fract() != 0.0) {
        return written.parts(Role::Date, DecimalMonths);
    }
    SPELLINGS
        .into_iter()
        .find_map(|spelling| written.parts(Role::Date, spelling))
}

/// Whether a cell is a date in an era that an earlier one named.
pub(super) fn continues(era: Option<Era>, cell: CellRef<'_>) -> bool {
    era.is_some_and(|era| era.complete(cell).is_some())
}

/// Whether a number could be `2024`, `2024.01`, `202401` or `20240131`, with or without a time.
fn could_be_date(number: f64) -> bool {
    let is_year = |number: f64| (1200.0..2201.0).contains(&number);
    is_year(number) && number.fract() < 0.125
        || number.fract() == 0.0
            && [1e2, 1e4, 1e6, 1e8, 1e10]
                .iter()
                .any(|by| is_year(number / by))
}

pub(super) fn in_role(cell: CellRef<'_>, role: Role) -> Option<Parts> {
    dates::Written::read(cell)?.parts(role, Spelling::Plain)
}

pub(super) fn year_of(parts: Parts) -> Option<i32> {
    let (Year::Calendar(year) | Year::Starting(year) | Year::Ending(year) | Year::Japanese(year)) =
        parts.year?;
    Some(year.into())
}

/// Whether dates that are bare numbers advance as dates do, and not as amounts.
pub(super) fn is_regular(dates: &[Parts]) -> bool {
    let days = dates.iter().filter_map(|parts| parts.moment(Some(1)).ok());
    let mut days: Vec<_> = days.map(|moment| moment.local).collect();
    days.dedup();
    let mut steps: Vec<_> = days
        .array_windows()
        .map(|&[one, next]| (next - one).num_days())
        .collect();
    steps.sort_unstable();
    let Some(&usual) = steps.get(steps.len() / 2) else {
        return false;
    };
    let like_usual = steps
        .iter()
        .filter(|step| (**step - usual).abs() <= 3)
        .count();
    let is_recent = dates
        .iter()
        .filter_map(|parts| year_of(*parts))
        .any(|year| (1800..=2100).contains(&year));
    is_recent && usual.abs() <= 3660 && like_usual * 10 >= steps.len() * 6
}

/// Whether a line's months are rather codes: terms such as `3M`, or too few such as `M1` to `M3`.
pub(super) fn are_codes<'a>(cells: impl Iterator<Item = CellRef<'a>>) -> bool {
    let mut numbers = HashSet::default();
    for cell in cells.take(200) {
        match cell.text().trim().to_ascii_uppercase().as_bytes() {
            [b'1'..=b'9', b'M'] | [b'1'..=b'9', b' ', b'M'] => return true,
            [b'M', digit @ b'1'..=b'9'] => _ = numbers.insert(*digit),
            [b'M', b'0'..=b'9', b'0'..=b'9'] => return false,
            _ => {}
        }
    }
    (1..5).contains(&numbers.len())
}

/// Whether at least `tenths` of the items pass, and there are some.
pub(super) fn mostly<T>(
    items: impl IntoIterator<Item = T>,
    tenths: usize,
    passes: impl Fn(T) -> bool,
) -> bool {
    let (passed, all) = (items.into_iter()).fold((0, 0), |(passed, all), item| {
        (passed + usize::from(passes(item)), all + 1)
    });
    all > 0 && passed * 10 >= all * tenths
}

/// Whether a heading has a word that begins with one of `stems`.
pub(super) fn mentions(heading: &str, stems: &[&str]) -> bool {
    let heading = heading.to_lowercase();
    let mut words = heading.split(|c: char| !c.is_alphanumeric());
    words.any(|word| stems.iter().any(|stem| word.starts_with(stem)))
}
