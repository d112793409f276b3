//! Works out a smart series' expression, once its inputs are on one calendar.

use std::collections::BTreeSet;

use super::Calendar;
use super::calendar::is_weekday;
use super::measure::{Measure, Quantity};
use super::points::{Point, Points, check_length};
use crate::expression::{Expression, Function, Operand, Operator};

/// What an input of an expression came to.
pub(super) enum Term {
    Number(f64),
    /// The series to add up, which are one unless it is a sum.
    Series(Vec<Points>),
}

/// `terms` are in the order of the expression's inputs.
pub(super) fn evaluate(
    expression: &Expression,
    terms: &[Term],
    missing_as_zero: bool,
) -> Result<Points, String> {
    let all = || terms.iter().flat_map(Term::series);
    let first = all()
        .next()
        .ok_or("Its expression names no series, so it has no dates.")?;
    let present: BTreeSet<_> = all()
        .flat_map(|own| &own.items)
        .map(|own| own.period)
        .collect();
    let periods = periods(first, &present)?;
    let work_out = |value: fn(&Point) -> f64| {
        let mut terms = terms.iter();
        let absent = if missing_as_zero { 0.0 } else { f64::NAN };
        let input = |_: &_| {
            terms.next().map_or(Operand::Constant(f64::NAN), |own| {
                own.operand(&periods, value, absent)
            })
        };
        let apply = |function: &Function, operand: Operand<'_>| {
            let day = |at: usize| first.calendar.first_day(periods[at], first.zone);
            Operand::Column(function.on(&operand.into_column(periods.len()), day).into())
        };
        let result = expression.fold(input, Operator::on, apply);
        result
            .map(|own| own.into_column(periods.len()))
            .unwrap_or_default()
    };
    let values = work_out(|point| point.value);
    // What comes out otherwise without the incomplete values depends on them.
    let whole = work_out(|point| {
        if point.is_incomplete {
            f64::NAN
        } else {
            point.value
        }
    });
    let point = |((period, value), whole): ((&i64, f64), f64)| {
        (!value.is_nan() || present.contains(period)).then_some(Point {
            period: *period,
            value,
            is_incomplete: value != whole,
        })
    };
    let mut result = Points {
        calendar: first.calendar,
        lasts: first.lasts,
        zone: first.zone,
        measure: measure(expression, terms)?,
        reasons: Vec::new(),
        items: periods
            .iter()
            .zip(values)
            .zip(whole)
            .filter_map(point)
            .collect(),
    };
    all()
        .flat_map(|own| &own.reasons)
        .for_each(|reason| result.say(reason.clone()));
    if result.reasons.is_empty() && result.items.iter().any(|own| own.value.is_nan()) {
        result.say(
            "A period has no value where its expression lacks one, or divides by 0.".to_owned(),
        );
    }
    Ok(result)
}

/// The periods of the expression's columns. Functions count them, so gaps must be among them.
fn periods(first: &Points, present: &BTreeSet<i64>) -> Result<Vec<i64>, String> {
    let skips_weekends = first.skips_weekends();
    let counts_values =
        first.calendar == Calendar::Intraday || first.lasts > first.calendar && !skips_weekends;
    let is_counted = |own: &i64| !skips_weekends || is_weekday(*own) || present.contains(own);
    match present.first().zip(present.last()) {
        Some((start, end)) if !counts_values => {
            check_length(end - start)?;
            Ok((*start..=*end).filter(is_counted).collect())
        }
        _ => Ok(present.iter().copied().collect()),
    }
}

impl Term {
    fn series(&self) -> &[Points] {
        match self {
            Self::Number(_) => &[],
            Self::Series(series) => series,
        }
    }

    fn operand(&self, periods: &[i64], value: fn(&Point) -> f64, absent: f64) -> Operand<'static> {
        if let Self::Number(number) = self {
            return Operand::Constant(*number);
        }
        let mut sums = vec![0.0; periods.len()];
        for series in self.series() {
            let mut points = series.items.iter().peekable();
            for (sum, period) in sums.iter_mut().zip(periods) {
                *sum += points
                    .next_if(|own| own.period == *period)
                    .map_or(absent, value);
            }
        }
        Operand::Column(sums.into())
    }
}

/// What the result is in. Numbers and properties only scale it, and unlike things do not add up.
fn measure(expression: &Expression, terms: &[Term]) -> Result<Measure, String> {
    type Found = Result<Option<Measure>, String>;
    let operate = |operator, left: Found, right: Found| match (operator, left?, right?) {
        (_, left, None) => Ok(left),
        (Operator::Add | Operator::Subtract, Some(left), Some(right)) => {
            added(left, right).map(Some)
        }
        (Operator::Divide, ..) | (_, Some(_), _) => Ok(Some(Measure::default())),
        (_, None, right) => Ok(right),
    };
    let apply = |function: &Function, of: Found| match function {
        Function::PercentChange(_) => {
            of.and(Ok(Some(Measure::of(Quantity::Unknown("%".to_owned())))))
        }
        Function::Rebase(_) => of.and(Ok(Some(Measure::of(Quantity::Index("index".to_owned()))))),
        _ => of,
    };
    let mut terms = terms.iter();
    let input = |_: &_| {
        let measures = terms.next().into_iter().flat_map(Term::series);
        measures
            .map(|own| Some(own.measure.clone()))
            .try_fold(None, |sum, own| operate(Operator::Add, Ok(sum), Ok(own)))
    };
    Ok(expression
        .fold(input, operate, apply)
        .transpose()?
        .flatten()
        .unwrap_or_default())
}

fn added(left: Measure, right: Measure) -> Result<Measure, String> {
    match Measure::default() {
        none if left == none => Ok(right),
        none if right == none || right == left => Ok(left),
        _ => Err(format!(
            "Values in {left} and in {right} cannot be added. Convert one of them first."
        )),
    }
}
