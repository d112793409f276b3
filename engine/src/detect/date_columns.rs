//! Finds the columns that date a table's rows.

use super::across::{are_days, is_row_of_dates};
use super::columns::Profile;
use super::kinds::{
    Kind, are_codes, continues, dated, in_role, is_regular, kind, mentions, mostly, number, year_of,
};
use super::tables::Area;
use crate::dates::{Era, Parts, Span, is_weekday, role_of_heading};
use crate::definition::Role;
use crate::sheet::{Cell, CellRef, Row};

/// Headings of dates that say when a value was published, and not what it is about.
const ASIDES: [&str; 8] = [
    "updat", "releas", "publi", "vintage", "revis", "extract", "modif", "creat",
];
/// The days that Excel counts to 1954 and to 2064.
const SERIALS: std::ops::Range<f64> = 20_000.0..60_000.0;

/// A column with a run of dates that have years.
#[derive(Clone, Debug)]
pub(super) struct Seed {
    pub column: u32,
    pub first_row: u32,
    pub heading: String,
    pub is_serial: bool,
    /// The era of its first date, which later ones may leave unsaid.
    era: Option<Era>,
    /// Whether its dates could as well be amounts.
    pub is_weak: bool,
    is_aside: bool,
}

impl Seed {
    /// Whether a row has a date in this column.
    pub fn dates(&self, row: Row<'_>) -> bool {
        match row.cell(self.column) {
            Cell::Date(_) | Cell::Number(_) => true,
            cell => {
                self.is_serial && number(cell).is_some()
                    || dated(cell).is_some()
                    || continues(self.era, cell)
            }
        }
    }
}

/// The seeds of an area, the most likely first.
pub(super) fn seeds(area: &Area<'_>) -> Vec<Seed> {
    let rows = area.probe();
    let headings: Vec<_> = rows
        .iter()
        .filter(|row| is_row_of_dates(**row))
        .map(|row| row.number)
        .collect();
    let mut seeds: Vec<_> = area
        .span
        .clone()
        .filter_map(|column| seed(&rows, &headings, column))
        .collect();
    let top = seeds
        .iter()
        .filter(|own| !own.is_weak)
        .map(|own| own.first_row)
        .min();
    // A table further down, in other columns, has its turn when the area below is searched.
    seeds.sort_by_key(|own| {
        (
            own.is_weak,
            own.is_aside,
            Some(own.first_row) > top.map(|top| top + 20),
        )
    });
    seeds
}

fn seed(rows: &[Row<'_>], headings: &[u32], column: u32) -> Option<Seed> {
    let cells: Vec<_> = rows
        .iter()
        .map(|row| (*row, row.cell(column)))
        .filter(|(row, cell)| !cell.is_empty() && !headings.contains(&row.number))
        .collect();
    if runs_as_days(cells.iter().map(|own| own.1)) {
        return None;
    }
    let is_word = |cell: CellRef<'_>| kind(cell) == Kind::Word && dated(cell).is_none();
    let mut heading = String::new();
    let mut announced = None;
    for (at, (row, cell)) in cells.iter().enumerate() {
        if is_word(*cell) {
            announced = role_of_heading(&cell.text())
                .or(announced.filter(|_| at > 0 && cells[at - 1].0.number + 1 == row.number));
            heading = cell.text().into_owned();
            continue;
        }
        let is_serial = announced == Some(Role::Date)
            && number(*cell).is_some_and(|own| SERIALS.contains(&own));
        if dated(*cell).is_some_and(|parts| parts.year.is_some()) || is_serial {
            let era = Era::named_in(*cell);
            let run = cells[at..].iter().take(40).map(|own| own.1);
            let run = run.map(|own| if continues(era, own) { *cell } else { own });
            let next = rows.iter().filter(|own| own.number >= row.number).take(2);
            let has_values = next.flat_map(|own| own.cells()).any(|(at, cell)| {
                at != column && matches!(kind(cell), Kind::Number | Kind::Marker)
            });
            if let Some(is_weak) = judge_run(run, announced, is_serial).filter(|_| has_values) {
                return Some(Seed {
                    column,
                    first_row: row.number,
                    is_aside: mentions(&heading, &ASIDES),
                    heading,
                    is_serial,
                    era,
                    is_weak,
                });
            }
        }
    }
    None
}

/// `Some` if the cells are a run of dates, with whether they could as well be amounts.
fn judge_run<'a>(
    run: impl Iterator<Item = CellRef<'a>> + Clone,
    announced: Option<Role>,
    is_serial: bool,
) -> Option<bool> {
    if is_serial {
        return mostly(run, 8, |cell| {
            number(cell).is_some_and(|own| SERIALS.contains(&own))
        })
        .then_some(false);
    }
    // Notes may follow a short run at once, but another number may not.
    let first: Vec<_> = run.clone().take(12).collect();
    let length = first
        .iter()
        .take_while(|cell| dated(**cell).is_some())
        .count();
    let is_announced =
        announced.is_some_and(|role| !matches!(role, Role::Day | Role::Time)) || first.len() == 1;
    let amounts = first
        .iter()
        .filter(|cell| kind(**cell) == Kind::Number && dated(**cell).is_none())
        .count();
    let is_title =
        length == 1 && first.get(2).is_some_and(|cell| dated(*cell).is_some()) && !is_announced;
    if amounts * 4 > first.len()
        || is_title
        || length == 1
            && announced.is_none()
            && first.len() > 1
            && !mostly(&first, 6, |cell| dated(*cell).is_some())
    {
        return None;
    }
    let dates: Vec<_> = run.clone().filter_map(dated).collect();

    if run
        .filter(|cell| dated(*cell).is_some())
        .any(|cell| number(cell).is_none())
    {
        return Some(length == 1 && announced.is_none());
    }
    let is_one_year =
        dates.iter().all(|parts| *parts == dates[0]) && year_of(dates[0]) > Some(1900);
    (announced.is_some() || is_regular(&dates) || is_one_year).then_some(announced.is_none())
}

/// Whether the years of several months count on within each month: then `Jan 30`, `Jan 31` and
/// `Feb 01` are days, which have no year.
fn runs_as_days<'a>(cells: impl Iterator<Item = CellRef<'a>>) -> bool {
    let texts = cells.filter(|cell| matches!(cell, Cell::Text(_)) && are_days([*cell].into_iter()));
    let mut dates: Vec<_> = texts
        .filter_map(dated)
        .filter(|own| own.year.is_some())
        .collect();
    dates.dedup();
    dates.iter().any(|own| own.period != dates[0].period)
        && mostly(dates.array_windows(), 6, |[one, next]| {
            one.period == next.period
        })
}

/// The role of each column that holds a part of the date, or says the date again.
pub(super) fn date_roles(
    seed: &Seed,
    columns: &[Profile<'_>],
    heading: impl Fn(u32) -> String,
) -> Vec<(u32, Role)> {
    let Some(own) = columns.iter().find(|column| column.at == seed.column) else {
        return Vec::new();
    };
    let mut span = if seed.is_serial {
        Span::Day
    } else {
        finest(own)
    };
    let mut roles = vec![(
        own.at,
        if span == Span::Year {
            Role::Year
        } else {
            Role::Date
        },
    )];
    let mut others: Vec<_> = (columns.iter().filter(|column| column.at != own.at))
        .filter_map(|column| {
            let role = part_role(column, own, [&heading(column.at), &heading(own.at)])?;
            Some((column, role))
        })
        .collect();
    others.sort_by_key(|(column, role)| (order(*role, column), column.at));
    let has_month = others.iter().any(|(_, role)| *role == Role::Month);
    for (column, role) in others {
        let is_letter = heading(column.at).trim().chars().count() == 1;
        let adds = match (role, span) {
            (Role::Date, _) if has_years(column) => {
                let is_finer = finest(column) > span;
                if is_finer {
                    roles.iter_mut().for_each(|(_, role)| *role = Role::Unused);
                }
                is_finer
            }
            (Role::Quarter, Span::Year) => !has_month,
            (Role::Month | Role::Week | Role::Date, Span::Year) | (Role::Day, Span::Month) => true,
            (Role::Time, Span::Day) => own
                .filled()
                .filter_map(dated)
                .all(|parts| parts.clock.is_none()),
            _ => false,
        };
        if adds {
            span = span_of(role, column);
            roles.push((column.at, role));
        } else if !is_letter && role != Role::Time {
            roles.push((column.at, Role::Unused));
        }
    }
    roles
}

fn order(role: Role, column: &Profile<'_>) -> u8 {
    match role {
        Role::Quarter => 0,
        Role::Day => 2,
        Role::Date if has_years(column) => 3,
        Role::Time => 4,
        _ => 1,
    }
}

fn has_years(column: &Profile<'_>) -> bool {
    column
        .filled()
        .filter_map(dated)
        .any(|parts| parts.year.is_some())
}

fn finest(column: &Profile<'_>) -> Span {
    column
        .filled()
        .filter_map(dated)
        .map(Parts::span)
        .max()
        .unwrap_or(Span::Year)
}

fn span_of(role: Role, column: &Profile<'_>) -> Span {
    match role {
        Role::Quarter => Span::Quarter,
        Role::Month => Span::Month,
        Role::Week => Span::Week,
        Role::Day | Role::Time => Span::Day,
        _ => finest(column),
    }
}

/// The part of the date that a column holds beside the seed, if any.
fn part_role(
    column: &Profile<'_>,
    seed: &Profile<'_>,
    [heading, seed_heading]: [&str; 2],
) -> Option<Role> {
    let fits = |role| mostly(column.filled(), 8, |cell| in_role(cell, role).is_some());
    let announced = role_of_heading(heading);
    if mostly(
        column.filled(),
        9,
        |cell| matches!(cell, Cell::Text(text) if is_weekday(text)),
    ) {
        return Some(Role::Unused);
    }
    // `2023.875` says the date again, as a part of its year.
    let is_in_year = |(own, other): (&CellRef<'_>, &CellRef<'_>)| {
        let pair = number(*own).zip(dated(*other).and_then(year_of));
        pair.is_some_and(|(own, year)| own.fract() != 0.0 && own.floor() == f64::from(year))
    };
    if announced == Some(Role::Date) && mostly(column.cells.iter().zip(&seed.cells), 9, is_in_year)
    {
        return Some(Role::Unused);
    }
    if has_years(column) && (column.kind == Kind::Word || announced.is_some()) {
        let pairs = column
            .cells
            .iter()
            .zip(&seed.cells)
            .filter_map(|(own, other)| dated(*own).zip(dated(*other)));
        let agrees = mostly(pairs, 10, |(own, other)| year_of(own) == year_of(other));
        let is_dates = mostly(column.filled(), 8, |cell| dated(cell).is_some());
        return (agrees && is_dates && !mentions(heading, &ASIDES)).then_some(Role::Date);
    }
    let seeds_repeat = seed.is_sparse()
        || seed.cells.len() == 1
        || seed.cells.iter().skip(1).any(|own| *own == seed.cells[0])
        || seed.cells.array_windows().any(|[one, next]| one == next);
    if let Some(role) = period_role(column.cells.iter().copied()).or(fits(Role::Time)
        .then_some(Role::Time)
        .filter(|_| column.kind == Kind::Word))
    {
        return Some(role);
    }
    match announced {
        // Ages and grades count as months do, but have headings of their own.
        None if !heading.trim().is_empty() => None,
        Some(Role::Date) | None if column.at.abs_diff(seed.at) == 1 && seeds_repeat => {
            counted_role(column.filled())
        }
        Some(Role::Date) | None => None,
        // One letter may as well head values: M for men.
        Some(_)
            if heading.trim().chars().count() == 1
                && !seeds_repeat
                && (column.at.abs_diff(seed.at) > 2 || seed_heading.trim().chars().count() > 1) =>
        {
            None
        }
        // `Hour ending` counts on, and `Waiting time` does not.
        Some(_) if heading.trim().contains(' ') && jumps_about(column) => None,
        Some(role) => fits(role).then_some(role),
    }
}

/// Whether a column's numbers mostly differ from those above them by more than one.
fn jumps_about(column: &Profile<'_>) -> bool {
    let mut numbers: Vec<_> = column.filled().take(100).filter_map(number).collect();
    numbers.dedup();
    mostly(numbers.array_windows(), 6, |[one, next]| {
        (next - one).abs() != 1.0
    })
}

/// The role of a line of named periods without years: months, quarters, or a mixture.
pub(super) fn period_role<'a>(cells: impl Iterator<Item = CellRef<'a>> + Clone) -> Option<Role> {
    let period = |cell| dated(cell).filter(|parts| parts.year.is_none() && parts.period.is_some());
    let filled = cells.clone().filter(|cell| !cell.is_empty());
    let spans: Vec<_> = filled.clone().filter_map(period).map(Parts::span).collect();
    if are_codes(filled.clone()) || !mostly(filled, 6, |cell| period(cell).is_some()) {
        return None;
    }
    let all =
        |span| spans.iter().all(|own| *own == span) && !cells.clone().any(|cell| cell.is_empty());
    Some(match spans[0] {
        Span::Month if all(Span::Month) => Role::Month,
        Span::Quarter if all(Span::Quarter) => Role::Quarter,
        _ => Role::Date,
    })
}

/// The role of numbers that count 1, 2, 3 up to 4 or to 12, and then start again.
pub(super) fn counted_role<'a>(cells: impl Iterator<Item = CellRef<'a>>) -> Option<Role> {
    let mut numbers: Vec<f64> = cells.take(100).map(number).collect::<Option<_>>()?;
    numbers.dedup();
    let last = numbers.iter().copied().fold(0.0, f64::max);
    let follows = |&[one, next]: &[f64; 2]| next == one % last + 1.0 || one == next % last + 1.0;
    let role = [(4.0, Role::Quarter), (12.0, Role::Month)]
        .into_iter()
        .find(|own| own.0 == last)?
        .1;
    let wraps = numbers.len() > 4 || role == Role::Month;
    (wraps && mostly(numbers.array_windows(), 9, follows)).then_some(role)
}
