//! Converts a series to other units, and to another currency.

use std::ops::Range;

use chrono::{Days, NaiveDate};

use super::measure::{Measure, Quantity};
use super::points::Points;
use super::units::{Dimension, Unit};
use super::{Calendar, Method};
use crate::value::Properties;

/// Converts all but the currency. Fails, with the reason, where that cannot be done.
pub(super) fn convert_units(
    points: &mut Points,
    target: &Measure,
    properties: &Properties,
) -> Result<(), String> {
    let own = points.measure.clone();
    if *target == Measure::default() || *target == own {
        return Ok(());
    }
    if let Some(Quantity::Index(text)) = &own.quantity {
        return Err(format!(
            "The values are an index ({text}), which is never converted."
        ));
    }
    let mut factor = 1.0;
    if let Some(wanted) = &target.money {
        let money = points.measure.money.as_mut().ok_or_else(|| {
            format!(
                "The values are in no known currency, so they cannot be given in {}. Give the \
                 loader a source currency.",
                wanted.currency
            )
        })?;
        factor = std::mem::replace(&mut money.scale, wanted.scale) / wanted.scale;
    }
    if let Some(wanted) = target
        .quantity
        .as_ref()
        .filter(|wanted| Some(*wanted) != own.quantity.as_ref())
    {
        let ratio = ratio(own.quantity.as_ref(), wanted, properties)?;
        // A price for each unit goes the opposite way to a number of units.
        factor = if own.money.is_some() {
            factor / ratio
        } else {
            factor * ratio
        };
        points.measure.quantity = Some(wanted.clone());
    }
    points
        .items
        .iter_mut()
        .for_each(|point| point.value *= factor);
    Ok(())
}

/// How many of `to` there are in one of `from`.
fn ratio(from: Option<&Quantity>, to: &Quantity, properties: &Properties) -> Result<f64, String> {
    let from = from.ok_or_else(|| {
        format!(
            "The values have no units, so they cannot be given in {to}. Give the loader source \
             units."
        )
    })?;
    let known = |quantity: &Quantity| match quantity {
        Quantity::Known(scale, unit) => Ok((scale * unit.size, *unit)),
        other => Err(format!(
            "“{other}” is no known unit, so {from} is not converted to {to}. \
             The words for units are in Settings."
        )),
    };
    let ((from_size, from_unit), (to_size, to_unit)) = (known(from)?, known(to)?);
    let (start, end) = (from_unit.dimension, to_unit.dimension);
    let across = if start == end {
        Some(1.0)
    } else {
        factor(start, end, properties)
    };
    let across = across.ok_or_else(|| {
        let usual = if end == Dimension::Mass {
            "MT"
        } else {
            to_unit.code
        };
        format!(
            "Converting {from} to {to} needs a factor. \
             Give the record a number as its property {}_per_{usual}.",
            from_unit.code
        )
    })?;
    Ok(from_size * across / to_size)
}

/// How much of one dimension goes with one of another, from a property such as `BBL_per_MT`.
fn factor(from: Dimension, to: Dimension, properties: &Properties) -> Option<f64> {
    properties.iter().find_map(|(name, value)| {
        let name = name.to_lowercase();
        let (counted, each) = name.split_once("_per_")?;
        let (counted, each) = (Unit::with_code(counted)?, Unit::with_code(each)?);
        let factor = value.number().filter(|own| *own > 0.0)? * counted.size / each.size;
        match (each.dimension, counted.dimension) {
            pair if pair == (from, to) => Some(factor),
            pair if pair == (to, from) => Some(1.0 / factor),
            _ => None,
        }
    })
}

/// The published rates of one currency, in order of their local dates.
pub(super) struct Rates {
    currency: String,
    published: Vec<(NaiveDate, f64)>,
    /// How long each is given for.
    lasts: Calendar,
    /// How many days old one may be.
    reach: Days,
}

impl Rates {
    pub fn new(currency: &str, points: &Points, reach: u32) -> Self {
        let known = points.items.iter().filter(|own| own.value > 0.0);
        let dated = known.map(|own| {
            (
                points.calendar.first_day(own.period, points.zone),
                own.value,
            )
        });
        Self {
            currency: currency.to_owned(),
            published: dated.collect(),
            lasts: points.lasts,
            reach: Days::new(reach.into()),
        }
    }

    /// Says from when to when there are rates.
    fn extent(&self) -> String {
        let currency = &self.currency;
        match self.published[..] {
            [] => format!("The record of {currency} has no rate above 0."),
            [(only, _)] => format!("The only {currency} rate is of {only}."),
            [(first, _), .., (last, _)] => format!("{currency} rates run from {first} to {last}."),
        }
    }

    /// The rate for some days, and whether the published ones cover only a part of them.
    fn during(&self, days: &Range<NaiveDate>) -> Option<(f64, bool)> {
        let position = |day: NaiveDate| self.published.partition_point(|own| own.0 < day);
        let (first, end) = (position(days.start), position(days.end));
        let reaches = |from: NaiveDate, to| {
            from.checked_add_days(self.reach)
                .is_none_or(|own| own >= to)
        };
        if first == end {
            let (day, rate) = *self.published.get(first.checked_sub(1)?)?;
            let is_day = days.start.succ_opt() == Some(days.end);
            let still_holds = self.lasts.day_after(day) >= days.end;
            return (still_holds || is_day && reaches(day, days.start)).then_some((rate, false));
        }
        let within = &self.published[first..end];
        let covered_until = self.lasts.day_after(within[within.len() - 1].0);
        let is_whole = reaches(days.start, within[0].0) && reaches(covered_until, days.end);
        Some((
            Method::Average.of(within.iter().map(|own| own.1)),
            !is_whole,
        ))
    }
}

/// Converts through the base currency, which is the one that has no rates.
pub(super) fn convert_currency(
    points: &mut Points,
    from: Option<&Rates>,
    to: Option<&Rates>,
    reach: u32,
) {
    for (rates, power) in [(from, -1), (to, 1)] {
        let Some(rates) = rates else { continue };
        let mut missed = Vec::new();
        for point in points.items.iter_mut().filter(|own| !own.value.is_nan()) {
            let first = points.calendar.first_day(point.period, points.zone);
            let found = rates.during(&(first..points.lasts.day_after(first)));
            missed.extend(found.is_none().then_some(first));
            let (rate, is_partial) = found.unwrap_or((f64::NAN, false));
            point.value = if power < 0 {
                point.value / rate
            } else {
                point.value * rate
            };
            point.is_incomplete |= is_partial;
        }
        let dates = match missed[..] {
            [] => continue,
            [only] => format!("the value of {only}"),
            [first, .., last] => {
                format!(
                    "{} between {first} and {last}",
                    crate::wording::count(missed.len(), "value")
                )
            }
        };
        let rule = if points.lasts <= Calendar::Business {
            format!("on its day or in the {reach} days before")
        } else {
            "in its period".to_owned()
        };
        points.say(format!(
            "No {} rate for {dates}: none was published {rule}. {}",
            rates.currency,
            rates.extent()
        ));
    }
}
