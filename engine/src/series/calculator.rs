//! Works out series from the records that it is given, and says which it still needs.

use std::sync::Arc;

use foldhash::HashMap;

use super::converting::{Rates, convert_currency, convert_units};
use super::formula::{Term, evaluate};
use super::points::Points;
use super::reading::read;
use super::{BASE, Conversions, Lists, Series, SeriesKey, SeriesValues, Source};
use crate::events::Events;
use crate::expression::{Expression, Input, Sum};
use crate::template::Scope;
use crate::value::{Properties, Value};

/// The longest chain of series that are made of each other.
const DEEPEST: usize = 32;
/// The most records in one sum.
const MOST_SUMMED: usize = 5000;

#[derive(Clone, Debug, Default)]
pub struct StoredRecord {
    pub properties: Properties,
    /// Those among its properties that were set by hand.
    pub by_hand: Properties,
    pub series: Vec<Series>,
    pub lists: Lists,
    /// The name and the blocks of each list.
    pub events: Vec<(String, Vec<Events>)>,
}

impl StoredRecord {
    /// Its own series, then each field of numbers as it stands.
    pub fn all_series(&self) -> Vec<Series> {
        let mut all = self.series.clone();
        for (list, blocks) in &self.events {
            let fields = blocks.iter().flat_map(|own| &own.fields);
            for field in fields.filter(|own| !own.values.numbers.is_empty()) {
                let id = format!("{list}.{}", field.name);
                let (list, field) = (list.clone(), field.name.clone());
                if !all.iter().any(|own| own.id == id) {
                    all.push(Series::plain(id, Source::Events { list, field }));
                }
            }
        }
        all
    }
}

impl Series {
    /// The currency and the units that an event series' events are in.
    pub fn of_events(&self) -> [&str; 2] {
        let own = [&self.currency, &self.units];
        self.converts
            .as_ref()
            .map_or(own, |from| from.each_ref())
            .map(String::as_str)
    }

    fn plain(id: String, source: Source) -> Self {
        Self {
            id,
            name: String::new(),
            source,
            calendar: None,
            method: super::Method::default(),
            missing_as_zero: false,
            currency: String::new(),
            units: String::new(),
            converts: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    /// To be answered with [`Calculator::give`], for each of them.
    Records(Vec<String>),
    /// The ids of the records with this property and value, for [`Calculator::give_matching`].
    Matching(String, String),
}

#[derive(Clone)]
enum Halt {
    Need(Need),
    NoValue(String),
}

impl From<String> for Halt {
    fn from(reason: String) -> Self {
        Self::NoValue(reason)
    }
}

pub struct Calculator {
    conversions: Conversions,
    records: HashMap<String, Option<Arc<StoredRecord>>>,
    matching: HashMap<(String, String), Vec<String>>,
    done: HashMap<SeriesKey, Result<Points, Halt>>,
    /// The series that are being worked out, each for the one before it.
    open: Vec<SeriesKey>,
}

impl Calculator {
    pub fn new(conversions: Conversions) -> Self {
        Self {
            conversions,
            records: HashMap::default(),
            matching: HashMap::default(),
            done: HashMap::default(),
            open: Vec::new(),
        }
    }

    /// `None` says that there is no such record.
    pub fn give(&mut self, id: String, record: Option<StoredRecord>) {
        self.records.insert(id, record.map(Arc::new));
    }

    pub fn give_matching(&mut self, property: String, value: String, ids: Vec<String>) {
        self.matching.insert((property, value), ids);
    }

    /// A series' values, or `None` if there is no such series.
    ///
    /// # Errors
    /// With what to give before asking again.
    pub fn values(&mut self, key: &SeriesKey) -> Result<Option<SeriesValues>, Need> {
        let series = match self.find(key) {
            Ok((_, series)) => series,
            Err(Halt::Need(need)) => return Err(need),
            Err(Halt::NoValue(_)) => return Ok(None),
        };
        let mut values = SeriesValues {
            key: key.clone(),
            source: series.source.describe(),
            name: series.name,
            measure: self
                .conversions
                .measure(&series.currency, &series.units)
                .to_string(),
            calendar: series.calendar,
            reasons: Vec::new(),
            points: Vec::new(),
        };
        match self.points(key) {
            Err(Halt::Need(need)) => return Err(need),
            Err(Halt::NoValue(reason)) => values.reasons.push(reason),
            Ok(points) => {
                (values.measure, values.points) = (points.measure.to_string(), points.shown());
                (values.calendar, values.reasons) = (Some(points.calendar), points.reasons);
            }
        }
        Ok(Some(values))
    }

    fn record(&self, id: &str) -> Result<Arc<StoredRecord>, Halt> {
        let known = self.records.get(id).cloned();
        let known = known.ok_or_else(|| Halt::Need(Need::Records(vec![id.to_owned()])))?;
        Ok(known.ok_or_else(|| format!("There is no record {id}."))?)
    }

    fn find(&self, key: &SeriesKey) -> Result<(Arc<StoredRecord>, Series), Halt> {
        let record = self.record(&key.record)?;
        let series = record
            .all_series()
            .into_iter()
            .find(|own| own.id == key.series);
        Ok((
            record,
            series.ok_or_else(|| format!("There is no series {key}."))?,
        ))
    }

    fn points(&mut self, key: &SeriesKey) -> Result<Points, Halt> {
        if let Some(done) = self.done.get(key) {
            return done.clone();
        }
        if self.open.contains(key) {
            return Err(format!("{key} is made of itself, by way of other series.").into());
        }
        if self.open.len() == DEEPEST {
            return Err(format!("It is made of a chain of more than {DEEPEST} series.").into());
        }
        self.open.push(key.clone());
        let points = self.work_out(key);
        self.open.pop();
        if !matches!(points, Err(Halt::Need(_))) {
            self.done.insert(key.clone(), points.clone());
        }
        points
    }

    fn work_out(&mut self, key: &SeriesKey) -> Result<Points, Halt> {
        let (record, series) = self.find(key)?;
        let (base, expression) = match &series.source {
            Source::Smart { base, expression } => (base, expression),
            Source::Events { list, field } => {
                let mut points = read(&record, &series, (list, field))?;
                let [currency, units] = series.of_events();
                points.measure = self.conversions.measure(currency, units);
                if series.converts.is_some() {
                    points = self.converted(points, &series, &record)?;
                }
                return Ok(fitted(points, &series)?);
            }
        };
        let any_name = Scope {
            names: Vec::new(),
            open: true,
        };
        let expression =
            Expression::parse_series(expression, &any_name).map_err(|own| own.message)?;
        let own = |id: &str| SeriesKey::new(&key.record, id);
        let (mut series, mut terms) = (series.clone(), Vec::new());
        if !base.is_empty() && series.calendar.is_none() {
            series.calendar = Some(self.points(&own(base))?.calendar);
        }
        for input in expression.inputs() {
            let parts = match input {
                Input::Name(name) if name == BASE => {
                    let points = self.points(&own(base))?;
                    vec![self.converted(points, &series, &record)?]
                }
                Input::Name(name) if record.series.iter().any(|own| own.id == *name) => {
                    vec![self.points(&own(name))?]
                }
                Input::Series(other) => vec![self.points(other)?],
                Input::Sum(sum) => self.summed(sum, &record)?,
                Input::Name(name) => {
                    let number = record.properties.get(name).and_then(Value::number);
                    let missing = || format!("The record has no series or number called {name}.");
                    terms.push(Term::Number(number.ok_or_else(missing)?));
                    continue;
                }
                Input::Number(number) => {
                    terms.push(Term::Number(*number));
                    continue;
                }
            };
            series.calendar = series.calendar.or(parts.first().map(|own| own.calendar));
            let parts = parts.into_iter().map(|own| fitted(own, &series));
            terms.push(Term::Series(parts.collect::<Result<_, _>>()?));
        }
        Ok(evaluate(&expression, &terms, series.missing_as_zero)?)
    }

    /// The base in the series' currency and units. Each of its own periods has its own rate.
    fn converted(
        &mut self,
        mut points: Points,
        series: &Series,
        record: &StoredRecord,
    ) -> Result<Points, Halt> {
        let target = self.conversions.measure(&series.currency, &series.units);
        convert_units(&mut points, &target, &record.properties)?;
        if let (Some(own), Some(wanted)) = (&mut points.measure.money, target.money)
            && own.currency != wanted.currency
        {
            let (from, to) = (self.rates(&own.currency)?, self.rates(&wanted.currency)?);
            *own = wanted;
            convert_currency(
                &mut points,
                from.as_ref(),
                to.as_ref(),
                self.conversions.rate_days,
            );
        }
        Ok(points)
    }

    /// `None` for the base currency.
    fn rates(&mut self, currency: &str) -> Result<Option<Rates>, Halt> {
        if currency == self.conversions.base {
            return Ok(None);
        }
        let rate = self
            .conversions
            .rates
            .iter()
            .find(|own| own.currency == currency);
        let missing =
            || format!("There are no rates for {currency}. Choose their record in Settings.");
        let source = rate.ok_or_else(missing)?.source.trim().to_owned();
        let key = match source.parse() {
            Ok(key) => key,
            Err(_) => {
                let record = self.record(&source)?;
                let field = record.all_series().into_iter().nth(record.series.len());
                SeriesKey::new(&source, &field.ok_or_else(missing)?.id)
            }
        };
        let points = self.points(&key)?;
        Ok(Some(Rates::new(
            currency,
            &points,
            self.conversions.rate_days,
        )))
    }

    /// The series of each record that belongs in a sum and has it.
    fn summed(&mut self, sum: &Sum, own: &StoredRecord) -> Result<Vec<Points>, Halt> {
        let Sum {
            series,
            property,
            value,
        } = sum;
        let value = value
            .clone()
            .or_else(|| Some(own.properties.get(property)?.text().into_owned()));
        let value = value.ok_or_else(|| format!("The record has no {property} to sum by."))?;
        let ids = self
            .matching
            .get(&(property.clone(), value.clone()))
            .cloned();
        let ids = ids.ok_or_else(|| Halt::Need(Need::Matching(property.clone(), value.clone())))?;
        if ids.len() > MOST_SUMMED {
            return Err(
                format!("The sum is of more than the limit of {MOST_SUMMED} records.").into(),
            );
        }
        let unknown: Vec<_> = ids
            .iter()
            .filter(|id| !self.records.contains_key(*id))
            .cloned()
            .collect();
        if !unknown.is_empty() {
            return Err(Halt::Need(Need::Records(unknown)));
        }
        let keys = ids.iter().map(|id| SeriesKey::new(id, series));
        // A previewed file can give a record another value than the stored one.
        let has_value = |record: &StoredRecord| {
            let own = record.properties.get(property);
            own.is_some_and(|own| own.text().to_lowercase() == value.to_lowercase())
        };
        let belongs = |key: &SeriesKey| self.find(key).is_ok_and(|own| has_value(&own.0));
        let keys: Vec<_> = keys.filter(belongs).collect();
        if keys.is_empty() {
            return Err(
                format!("No record with {property} “{value}” has a series {series}.").into(),
            );
        }
        let part = |key: &SeriesKey| match self.points(key) {
            Err(Halt::NoValue(reason)) => {
                Err(format!("{key} has no values to add. {reason}").into())
            }
            other => other,
        };
        keys.iter().map(part).collect()
    }
}

/// Points on a series' calendar, with its way of counting missing values.
fn fitted(mut points: Points, series: &Series) -> Result<Points, String> {
    if series.missing_as_zero {
        points.fill_with_zeros()?;
    }
    if let Some(calendar) = series.calendar {
        points = points.on(calendar, series.method);
    }
    if series.missing_as_zero && points.skips_weekends() {
        points.lasts = points.calendar;
        points.fill_with_zeros()?;
    }
    Ok(points)
}
