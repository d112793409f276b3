//! Series, worked out from records that small files make.

mod calendars;
mod currencies;
mod expressions;
mod sets;
mod units;

use indexmap::IndexMap;
use sheetloom_engine::numbers::shown;
use sheetloom_engine::series::{
    Calculator, Conversions, Need, Rate, SeriesPoint, SeriesValues, StoredRecord,
};
use sheetloom_engine::value::Value;

use crate::outcome::{Outcome, loaded};

/// What a loader with these `series` makes of values written as `2024-01 5, 2024-02 6`.
pub fn made(zone: &str, values: &str, series: &str) -> Outcome {
    let row = |value: &str| {
        let (date, number) = value.trim().rsplit_once(' ').unwrap();
        format!("{date},{number}\n")
    };
    let file = format!(
        "Date,Value\n{}",
        values.split(',').map(row).collect::<String>()
    );
    let loader = format!(
        "
code: TEST
time_zone: {zone}
layout:
  decimal: point
  regions:
    - sheet: Sheet1
      headings: [{{row: 1}}]
      columns: [{{heading: Date, role: date}}, {{heading: Value, role: value}}]
series: {{{series}}}"
    );
    loaded(file, &loader)
}

/// Stands in for the database.
#[derive(Default)]
pub struct Records {
    records: IndexMap<String, StoredRecord>,
    pub conversions: Conversions,
}

/// The series `OUT` of a record with these values, whose event series is `RAW`.
#[track_caller]
pub fn worked_out(values: &str, settings: &str) -> SeriesValues {
    Records::default().out("", values, settings)
}

impl Records {
    #[track_caller]
    pub fn add(&mut self, id: &str, values: &str, series: &str) -> &mut Self {
        self.keep(id, &made("UTC", values, series))
    }

    #[track_caller]
    pub fn keep(&mut self, id: &str, outcome: &Outcome) -> &mut Self {
        assert_eq!(outcome.report.problems, []);
        assert_eq!(outcome.report.left_out, []);
        let record = outcome.plan.records[0].as_stored(None);
        self.records.insert(id.to_owned(), record);
        self
    }

    pub fn set(&mut self, id: &str, property: &str, value: &str) -> &mut Self {
        let properties = &mut self.records[id].properties;
        properties.insert(property.to_owned(), Value::Text(value.to_owned()));
        self
    }

    /// Adds the record `FX_` and the currency's code, and chooses it as that currency's rate.
    pub fn rates(&mut self, currency: &str, values: &str) -> &mut Self {
        let source = format!("FX_{currency}");
        self.add(&source, values, "");
        let currency = currency.to_owned();
        self.conversions.rates.push(Rate { currency, source });
        self
    }

    /// Adds the record `A`, with `RAW` in the source's measure and `OUT` based on it.
    #[track_caller]
    pub fn out(&mut self, source: &str, values: &str, settings: &str) -> SeriesValues {
        let definitions = format!("[{{id: RAW, {source}}}, {{id: OUT, base: RAW, {settings}}}]");
        self.add("A", values, &format!("definitions: {definitions}"))
            .get("A:OUT")
    }

    #[track_caller]
    pub fn get(&self, key: &str) -> SeriesValues {
        self.find(key).unwrap()
    }

    pub fn find(&self, key: &str) -> Option<SeriesValues> {
        let mut calculator = Calculator::new(self.conversions.clone());
        loop {
            match calculator.values(&key.parse().unwrap()) {
                Ok(values) => return values,
                Err(Need::Records(ids)) => {
                    for id in ids {
                        calculator.give(id.clone(), self.records.get(&id).cloned());
                    }
                }
                Err(Need::Matching(property, value)) => {
                    let wanted = Value::Text(value.clone());
                    let records = self.records.iter();
                    let found =
                        records.filter(|own| own.1.properties.get(&property) == Some(&wanted));
                    let ids = found.map(|own| own.0.clone()).collect();
                    calculator.give_matching(property, value, ids);
                }
            }
        }
    }
}

/// `2024-01 5, 2024-02 -, gap, 2024-04 6*`, where `-` is no value and `*` an incomplete one.
pub fn written(series: &SeriesValues) -> String {
    let point = |point: &SeriesPoint| {
        format!(
            "{}{} {}{}",
            if point.follows_gap { "gap, " } else { "" },
            series.calendar.unwrap().label(point.at),
            point.value.map_or("-".to_owned(), shown),
            if point.is_incomplete { "*" } else { "" },
        )
    };
    let points: Vec<_> = series.points.iter().map(point).collect();
    points.join(", ")
}

#[track_caller]
pub fn assert_no_value(series: &SeriesValues, reason: &str) {
    assert_eq!(series.known().count(), 0, "{series:?}");
    assert!(series.reasons.concat().contains(reason), "{series:?}");
}
