//! What the bare numbers of a date mean. That is decided from a whole column, never for one cell.

use chrono::NaiveDateTime;

use super::numerals::{any_year, full_year, month_and_day, month_range, numbered, year_only};
use super::short_years::may_be_days;
use super::tokens::{Number, runs};
use super::words::{Mark, month_named};
use super::{Parts, Period, Written, Year};
use crate::definition::Role;
use crate::sheet::{Cell, CellRef};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spelling {
    /// Only what needs no convention: `2024-01-31`, `2024-01`, `31 Jan 2024`, `2024Q1`.
    #[default]
    Plain,
    DayFirst,
    MonthFirst,
    YearFirst,
    /// `2008/4`
    Quarters,
    /// `2008-52`
    Weeks,
    /// `2008/09`
    FinancialYears,
    /// `2008/4-6`
    MonthRanges,
    /// `1871.1`, which is October since its zero is lost.
    DecimalMonths,
    /// Excel's count of days.
    Serial,
    /// Six digits, which only a saved format tells from a year and its month.
    ShortYearFirst,
    ShortDayFirst,
    ShortMonthFirst,
    MonthThenYear,
}

use Spelling::*;

/// Each spelling's format, and how a question offers it.
const FORMATS: [(Spelling, &str, &str); 14] = [
    (Plain, "yyyy-MM", "Year and month"),
    (DayFirst, "dd/MM/yyyy", "Day first"),
    (MonthFirst, "MM/dd/yyyy", "Month first"),
    (YearFirst, "yy/MM/dd", "Year first"),
    (Quarters, "yyyy/Q", "Year and quarter"),
    (Weeks, "yyyy/ww", "Year and week"),
    (FinancialYears, "yyyy/yy", "Financial year"),
    (MonthRanges, "yyyy/M-M", "Range of months"),
    (DecimalMonths, "yyyy.MM", "Month as a decimal"),
    (Serial, "serial", "Excel's count of days"),
    (ShortYearFirst, "yyMMdd", "Six digits, year first"),
    (ShortDayFirst, "ddMMyy", "Six digits, day first"),
    (ShortMonthFirst, "MMddyy", "Six digits, month first"),
    (MonthThenYear, "MMyyyy", "Six digits, month and year"),
];

impl Spelling {
    /// The spelling that a format such as `d.M.yyyy` names. Only the order of its parts counts,
    /// so a file that changes its separators still loads.
    pub fn of_format(format: &str) -> Option<Self> {
        let format = format.trim();
        if let Some((spelling, ..)) = FORMATS.iter().find(|(_, own, _)| *own == format) {
            return Some(*spelling);
        }
        let unquoted: String = format
            .split('\'')
            .step_by(2)
            .collect::<String>()
            .to_lowercase();
        let date = unquoted.split('h').next().unwrap_or_default();
        let mut order: Vec<char> = date.chars().filter(|c| "ymdqwb".contains(*c)).collect();
        order.dedup();
        let short_year = !date.contains("yyyy") && !format.contains("%Y");
        let named = date.contains("mmm") || date.contains('b');
        Some(match order[..] {
            ['y', 'm' | 'b', ..] if short_year => YearFirst,
            ['d', 'm', ..] if !named => DayFirst,
            ['m', 'd', ..] if !named => MonthFirst,
            ['m' | 'b', 'd'] => MonthFirst,
            _ if order.contains(&'q') && !format.contains('\'') => Quarters,
            _ if order.contains(&'w') && !format.contains('\'') => Weeks,
            _ => order
                .iter()
                .any(|part| "ymq".contains(*part))
                .then_some(Plain)?,
        })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().map(|own| own.0)
    }

    pub fn format(self) -> &'static str {
        FORMATS[self as usize].1
    }

    pub fn label(self) -> &'static str {
        FORMATS[self as usize].2
    }

    /// Reads a date that is nothing but numbers.
    pub(super) fn read(self, numbers: &[Number]) -> Option<Parts> {
        match (self, numbers) {
            (_, [only]) if only.digits == 4 => year_only(numbers),
            // As a number, it has lost a zero in front.
            (_, [only]) if only.digits == 5 && self as u8 > Serial as u8 => {
                self.read_run(Number { digits: 6, ..*only })
            }
            (_, [only]) => self.read_run(*only),
            (MonthRanges, [first, last]) if first.digits <= 2 => Some(Parts {
                period: Some(month_range(first.value, last.value)?),
                ..Parts::default()
            }),
            (MonthRanges, [year, first, last]) => Some(in_year(
                full_year(*year)?,
                month_range(first.value, last.value)?,
            )),
            (FinancialYears, [_, _]) => year_only(numbers),
            (_, [year, part] | [part, year]) if year.digits == 4 && part.digits <= 2 => {
                Some(in_year(full_year(*year)?, self.period(*part)?))
            }
            (_, [year, month, day]) if year.digits == 4 => whole_date(*year, *month, *day),
            (DayFirst, [day, month, year])
            | (MonthFirst, [month, day, year])
            | (YearFirst, [year, month, day]) => whole_date(*year, *month, *day),
            _ => None,
        }
    }

    fn period(self, part: Number) -> Option<Period> {
        match self {
            Quarters => numbered(Mark::Quarter, part.value),
            Weeks => numbered(Mark::Week, part.value),
            DecimalMonths if part.digits == 1 => numbered(Mark::Month, part.value * 10),
            MonthRanges => None,
            _ => numbered(Mark::Month, part.value),
        }
    }

    /// `202401`, `20240131` and `20240131235900`.
    fn read_run(self, run: Number) -> Option<Parts> {
        let part = |start: usize, digits: usize| {
            let power = |digits| 10_u64.checked_pow(u32::try_from(digits).ok()?);
            let value =
                run.value / power(run.digits.checked_sub(start + digits)?)? % power(digits)?;
            Some(Number { value, digits })
        };
        let pairs = || Some([part(0, 2)?, part(2, 2)?, part(4, 2)?]);
        match (run.digits, self) {
            (6, ShortYearFirst) => YearFirst.read(&pairs()?),
            (6, ShortDayFirst) => DayFirst.read(&pairs()?),
            (6, ShortMonthFirst) => MonthFirst.read(&pairs()?),
            (6, MonthThenYear) => Plain.read(&[part(2, 4)?, part(0, 2)?]),
            (5, Quarters) | (6, Plain | Quarters | Weeks) => {
                self.read(&[part(0, 4)?, part(4, run.digits - 4)?])
            }
            (8, DayFirst | MonthFirst) => self.read(&[part(0, 2)?, part(2, 2)?, part(4, 4)?]),
            (8 | 10 | 12 | 14, Plain) => {
                let mut parts = self.read(&[part(0, 4)?, part(4, 2)?, part(6, 2)?])?;
                let of = |start| part(start, 2).map_or(0, |number| number.value);
                let seconds = of(8) * 3600 + of(10) * 60 + of(12);
                let valid = seconds <= 86_400 && of(10) < 60 && of(12) < 60;
                parts.clock = u32::try_from(seconds * 1000)
                    .ok()
                    .filter(|_| run.digits > 8);
                valid.then_some(parts)
            }
            _ => None,
        }
    }
}

fn in_year(year: u16, period: Period) -> Parts {
    Parts {
        year: Some(Year::Calendar(year)),
        period: Some(period),
        ..Parts::default()
    }
}

fn whole_date(year: Number, month: Number, day: Number) -> Option<Parts> {
    let parts = Parts {
        year: Some(Year::Calendar(any_year(year)?)),
        ..month_and_day(month, day)?
    };
    parts.moment(None).is_ok().then_some(parts)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    Decided(Spelling),
    /// The column can be read in each of these ways.
    Ask(Vec<Spelling>),
    /// The saved spelling reads some cells, but this one reads more, and reads those otherwise.
    Contradicted(Spelling),
}

/// One way to read a column's cells.
struct Reading {
    spelling: Spelling,
    parts: Vec<Option<Parts>>,
    count: usize,
}

impl Reading {
    fn of(cells: &[&Written], role: Role, spelling: Spelling) -> Self {
        let parts: Vec<_> = cells.iter().map(|own| own.parts(role, spelling)).collect();
        Self {
            spelling,
            count: parts.iter().flatten().count(),
            parts,
        }
    }

    fn differs(&self, other: &Self) -> bool {
        let mut pairs = self.parts.iter().zip(&other.parts);
        pairs.any(|(own, other)| own.is_some() && other.is_some() && own != other)
    }

    /// Whether it reads a cell that `other` cannot.
    fn exceeds(&self, other: &Self) -> bool {
        let mut pairs = self.parts.iter().zip(&other.parts);
        pairs.any(|(own, other)| own.is_some() && other.is_none())
    }

    fn moments(&self) -> impl Iterator<Item = NaiveDateTime> {
        let moments = self
            .parts
            .iter()
            .flatten()
            .map(|parts| parts.moment(Some(1)));
        moments.flatten().map(|moment| moment.local)
    }

    fn days_covered(&self) -> i64 {
        let range = self.moments().max().zip(self.moments().min());
        range.map_or(0, |(last, first)| (last - first).num_days())
    }
}

/// Decides the spelling of a line's cells. `announced` is what its heading calls it.
pub fn decide<'a>(
    cells: impl Iterator<Item = &'a Written>,
    role: Role,
    announced: Option<Role>,
    saved: Option<Spelling>,
) -> Decision {
    let line: Vec<_> = cells.collect();
    let mut cells = line.clone();
    cells.retain(|cell| cell.needs_spelling());
    cells.dedup();
    let read = |spelling| Reading::of(&cells, role, spelling);
    let kept = saved.map(read);
    if kept.as_ref().map_or(0, |kept| kept.count) == cells.len() {
        return Decision::Decided(saved.unwrap_or_default());
    }
    // Any number is some count of days, so only a saved format says that one is.
    let spellings = FORMATS
        .iter()
        .map(|format| format.0)
        .take_while(|own| *own != Serial);
    let mut best: Vec<Reading> = spellings.map(read).collect();
    let most = best
        .iter()
        .map(|reading| reading.count)
        .max()
        .unwrap_or_default();
    if let Some(kept) = kept.as_ref().filter(|kept| kept.count >= most) {
        return Decision::Decided(kept.spelling);
    }
    // Where some cells need each order, the others could be in either.
    let (days, months) = (&best[DayFirst as usize], &best[MonthFirst as usize]);
    if saved.is_none() && days.exceeds(months) && months.exceeds(days) && days.differs(months) {
        return Decision::Ask(vec![DayFirst, MonthFirst]);
    }
    best.retain(|reading| reading.count == most);
    let mut best = distinct(&best);
    let spellings: Vec<_> = best.iter().map(|reading| reading.spelling).collect();
    if role == Role::Date && spellings == [Plain, MonthFirst] && may_be_days(&line, announced) {
        return Decision::Ask(spellings);
    }
    narrow(&mut best, &cells, announced);
    match (&best[..], kept) {
        ([only], Some(kept)) if kept.spelling != Plain && kept.differs(only) => {
            Decision::Contradicted(only.spelling)
        }
        ([only], _) => Decision::Decided(only.spelling),
        _ => Decision::Ask(best.iter().map(|reading| reading.spelling).collect()),
    }
}

/// The first of each set of readings that agree.
fn distinct(readings: &[Reading]) -> Vec<&Reading> {
    let is_new = |(at, own): &(usize, &Reading)| readings[..*at].iter().all(|it| it.differs(own));
    let readings = readings.iter().enumerate().filter(is_new);
    readings.map(|own| own.1).collect()
}

/// Drops the readings that fit the cells but not the way in which tables are made.
fn narrow(readings: &mut Vec<&Reading>, cells: &[&Written], announced: Option<Role>) {
    let has = |readings: &[&Reading], spelling| readings.iter().any(|own| own.spelling == spelling);
    let mut prefer = |applies: bool, spelling: Spelling, over: &[Spelling]| {
        if applies && has(readings, spelling) {
            readings.retain(|reading| !over.contains(&reading.spelling));
        }
    };
    let padded = cells.iter().any(|cell| cell.is_padded());
    let plain = cells
        .iter()
        .filter_map(|cell| cell.parts(Role::Date, Plain));
    let mut years: Vec<_> = plain.filter_map(|parts| parts.year).collect();
    years.dedup();
    prefer(
        announced == Some(Role::Quarter),
        Quarters,
        &[Plain, Weeks, DecimalMonths],
    );
    prefer(
        announced == Some(Role::Week),
        Weeks,
        &[Plain, Quarters, DecimalMonths],
    );
    prefer(
        years.len() > 1 || announced == Some(Role::Year),
        FinancialYears,
        &[Plain, Weeks, Quarters],
    );
    // Among 2021.09 and 2021.11, the month of 2021.1 has lost a zero.
    prefer(padded, DecimalMonths, &[Plain, Weeks, Quarters]);
    prefer(true, MonthRanges, &[Plain]);
    // Numbers that never pass 4, year after year, count quarters.
    let months = padded || announced == Some(Role::Month);
    prefer(
        !months && years.len() > 1 && cells.len() > years.len(),
        Quarters,
        &[Plain, Weeks],
    );
    prefer(months, Plain, &[Quarters, FinancialYears]);
    prefer(true, Plain, &[Weeks, DecimalMonths, YearFirst, MonthFirst]);
    // With years of two digits, the wrong order strews the dates over decades.
    let covered = |reading: &&Reading| reading.days_covered();
    let others = readings
        .iter()
        .filter(|reading| reading.spelling != YearFirst);
    if let Some(others) = others.map(covered).max() {
        readings.retain(|reading| reading.spelling != YearFirst || covered(reading) < others);
    }
}

/// The format to show and save for a line, as near to one of its cells as its spelling allows.
pub fn describe(cell: CellRef<'_>, spelling: Spelling) -> String {
    let parts = Written::read(cell).and_then(|written| written.parts(Role::Date, spelling));
    let (Cell::Text(_) | Cell::Number(_), Some(parts)) = (cell, parts) else {
        return String::new();
    };
    let format = pattern(&cell.text(), parts, spelling);
    match format.filter(|format| Spelling::of_format(format) == Some(spelling)) {
        Some(format) => format,
        None if spelling == Plain => String::new(),
        None => spelling.format().to_owned(),
    }
}

fn pattern(text: &str, parts: Parts, spelling: Spelling) -> Option<String> {
    let period = parts.period.map(|period| match period {
        Period::Months(..) => 'M',
        Period::Numbered(..) => 'Q',
        Period::Week(_) => 'w',
    });
    let day = parts.day.map(|_| 'd');
    let date = super::clock::split(text.trim())?.0;
    let named = runs(date).any(|run| month_named(run).is_some());
    let period = period.filter(|_| !named);
    let small = if spelling == DayFirst {
        [day, period]
    } else {
        [period, day]
    };
    let mut small = small.into_iter().flatten();
    let mut format = String::new();
    for run in runs(date) {
        let piece = match (run.as_bytes()[0], run.len()) {
            (b'0'..=b'9', 1..=2) => small.next().unwrap_or('y').to_string().repeat(run.len()),
            (b'0'..=b'9', length @ (4 | 6 | 8)) => "yyyyMMdd"[..length].to_owned(),
            (b'0'..=b'9', _) => return None,
            (_, length) if month_named(run).is_some() => "M".repeat(length.min(4)),
            _ if run.starts_with(char::is_alphabetic) => format!("'{run}'"),
            _ => run.to_owned(),
        };
        format.push_str(&piece);
    }
    Some(if parts.clock.is_some() {
        format!("{} HH:mm", format.trim_end())
    } else {
        format
    })
}
