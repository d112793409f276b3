//! The functions that a series' expression may call.

use std::ops::Range;

use chrono::{Days, Months, NaiveDate};

use super::syntax::{Steps, Written};
use super::{Input, Resolver, Step, finite};
use crate::names::{name_of, nearest, quoted};
use crate::template::Mistake;

/// Each function's name, and an example of its use.
pub const FUNCTIONS: [(&str, &str); 6] = [
    ("lag", "lag(BASE, 1)"),
    ("change", "change(BASE, 1)"),
    ("percent_change", "percent_change(BASE, 12)"),
    ("moving_average", "moving_average(BASE, 3)"),
    ("rebase", "rebase(BASE, \"2020\")"),
    ("sum", "sum(PRICE, Region)"),
];

/// The most periods that a function may look back.
const FURTHEST: usize = 10_000;

/// A function of a whole column. Its number counts periods of the series' calendar.
#[derive(Clone, Debug, PartialEq)]
pub enum Function {
    Lag(usize),
    Change(usize),
    PercentChange(usize),
    MovingAverage(usize),
    /// The average over these days becomes 100.
    Rebase(Range<NaiveDate>),
}

/// One series, added up over the records that have one value of a property.
#[derive(Clone, Debug, PartialEq)]
pub struct Sum {
    pub series: String,
    pub property: String,
    /// `None` stands for the value that the series' own record has.
    pub value: Option<String>,
}

impl Function {
    /// `day` gives the first day of the period at a position of the column.
    pub fn on(&self, column: &[f64], day: impl Fn(usize) -> NaiveDate) -> Vec<f64> {
        let against = |periods: usize, apply: fn(f64, f64) -> f64| {
            let earlier = std::iter::repeat_n(f64::NAN, periods).chain(column.iter().copied());
            let pairs = column.iter().zip(earlier);
            pairs.map(|(now, then)| finite(apply(*now, then))).collect()
        };
        let average = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        match self {
            Self::Lag(periods) => against(*periods, |_, then| then),
            Self::Change(periods) => against(*periods, |now, then| now - then),
            Self::PercentChange(periods) => {
                against(*periods, |now, then| (now - then) / then.abs() * 100.0)
            }
            Self::MovingAverage(periods) => {
                let early = std::iter::repeat_n(f64::NAN, periods - 1);
                let averages = early.chain(column.windows(*periods).map(average));
                averages.take(column.len()).collect()
            }
            Self::Rebase(days) => {
                let within = (0..column.len()).filter(|at| days.contains(&day(*at)));
                let known: Vec<_> = within
                    .map(|at| column[at])
                    .filter(|x| !x.is_nan())
                    .collect();
                let base = average(&known);
                column
                    .iter()
                    .map(|value| finite(value / base * 100.0))
                    .collect()
            }
        }
    }
}

impl Resolver<'_> {
    pub(super) fn call(
        &self,
        span: Range<usize>,
        mut arguments: Vec<Steps>,
        resolved: &mut Vec<Step>,
    ) -> Result<(), Mistake> {
        let (name, example) = self.function(span.clone())?;
        let misused = || Mistake::new(span.clone(), format!("Write it as in {example}."));
        let first = arguments.remove(0);
        let rest: Option<Vec<_>> = arguments.iter().map(|own| self.literal(own)).collect();
        let rest = rest.ok_or_else(misused)?;
        if name == "sum" {
            let series = self.literal(&first).map(|own| own.trim().to_owned());
            let (Some(series), [property, value @ ..]) = (series, &rest[..]) else {
                return Err(misused());
            };
            let (property, value) = (name_of(property), value.first().cloned());
            resolved.push(Step::Input(Input::Sum(Sum {
                series,
                property,
                value,
            })));
            return (rest.len() <= 2).then_some(()).ok_or_else(misused);
        }
        let periods = |text: &str| text.parse().ok().filter(|own| (1..=FURTHEST).contains(own));
        let function = match (name, &rest[..]) {
            ("rebase", [period]) => days_of(period).map(Function::Rebase),
            ("moving_average", [count]) => periods(count).map(Function::MovingAverage),
            ("rebase" | "moving_average", _) | (_, [_, _, ..]) => None,
            (name, count) => count
                .first()
                .map_or(Some(1), |own| periods(own))
                .map(match name {
                    "lag" => Function::Lag,
                    "change" => Function::Change,
                    _ => Function::PercentChange,
                }),
        };
        self.resolve(first, resolved)?;
        resolved.push(Step::Function(function.ok_or_else(misused)?));
        Ok(())
    }

    fn function(&self, span: Range<usize>) -> Result<(&'static str, &'static str), Mistake> {
        let name = self.text[span.clone()].to_lowercase();
        if !self.is_series {
            let message = "A calculated field has no functions. Those are for series.";
            return Err(Mistake::new(span, message));
        }
        FUNCTIONS
            .into_iter()
            .find(|own| own.0 == name)
            .ok_or_else(|| {
                let names = FUNCTIONS.map(|own| own.0);
                Mistake {
                    span,
                    message: format!(
                        "There is no function {}. Use {}.",
                        quoted(&name),
                        names.join(", ")
                    ),
                    suggestion: nearest(&name, names).map(str::to_owned),
                }
            })
    }

    /// An argument that is one number, name or quoted text, as a text.
    fn literal(&self, argument: &Steps) -> Option<String> {
        match &argument[..] {
            [Written::Number(number)] => Some(number.to_string()),
            [Written::Name(span) | Written::Quoted(span)] => {
                Some(self.text[span.clone()].to_owned())
            }
            _ => None,
        }
    }
}

/// The days of `2020`, `2020-06` or `2020-06-30`.
fn days_of(period: &str) -> Option<Range<NaiveDate>> {
    let parts: Option<Vec<u32>> = period
        .split('-')
        .map(|own| own.trim().parse().ok())
        .collect();
    let parts = parts.filter(|own| crate::dates::YEARS.contains(&own[0]))?;
    let day = |month, day| NaiveDate::from_ymd_opt(parts[0].cast_signed(), month, day);
    match parts[1..] {
        [] => day(1, 1).map(|first| first..first + Months::new(12)),
        [month] => day(month, 1).map(|first| first..first + Months::new(1)),
        [month, number] => day(month, number).map(|first| first..first + Days::new(1)),
        _ => None,
    }
}
