//! A table with a row for each time and a column for each series. It is held in memory.

use std::collections::BTreeMap;
use std::io::Write;

use engine::dates::Instant;
use engine::events::{Events, FieldValue};
use engine::export::{Cell, Kind};
use engine::series::SeriesValues;
use engine::value::Value;

use super::Format;
use crate::{Error, Result};

/// As many as Excel has room for beside the time.
const MOST_COLUMNS: usize = 16_383;

#[derive(Default)]
pub(super) struct Wide {
    pub by_local_time: bool,
    columns: Vec<(String, Kind)>,
    /// Each time with its values, which are in the order of their columns.
    rows: BTreeMap<i64, (Instant, Vec<(usize, Value)>)>,
}

impl Wide {
    /// A series that is named twice gets one column, since JSON and Parquet find them by name.
    pub fn add_series(&mut self, series: &SeriesValues, format: Format) -> Result<()> {
        // A workbook is read by people, and the other formats by programs.
        let name = match format == Format::Xlsx && !series.measure.is_empty() {
            true => format!("{} ({})", series.key, series.measure),
            false => series.key.to_string(),
        };
        if self.columns.iter().any(|own| own.0 == name) {
            return Ok(());
        }
        let values = series
            .known()
            .map(|(point, value)| (point.at, Value::Number(value)));
        self.add(name, values.collect())?;
        let incomplete = series.known().filter(|own| own.0.is_incomplete);
        let marks: Vec<_> = incomplete
            .map(|own| (own.0.at, Value::Text("incomplete".to_owned())))
            .collect();
        if format == Format::Xlsx && !marks.is_empty() {
            self.add(format!("Note on {}", series.key), marks)?;
        }
        Ok(())
    }

    /// Adds a column for each field that has a value.
    pub fn add_list(&mut self, record: &str, list: &str, blocks: &[Events]) -> Result<()> {
        let mut fields = BTreeMap::<&str, Vec<_>>::new();
        for (block, field) in blocks
            .iter()
            .flat_map(|own| own.fields.iter().map(move |field| (own, field)))
        {
            let value = |(at, instant)| match field.values.get(at)? {
                FieldValue::Number(number) => Some((instant, Value::Number(number))),
                FieldValue::Text(text) => Some((instant, Value::Text(text.to_owned()))),
            };
            let values = block.timeline.instants().enumerate().filter_map(value);
            fields.entry(&field.name).or_default().extend(values);
        }
        fields
            .into_iter()
            .filter(|own| !own.1.is_empty())
            .try_for_each(|(field, values)| self.add(format!("{record}:{list}.{field}"), values))
    }

    fn add(&mut self, name: String, values: Vec<(Instant, Value)>) -> Result<()> {
        let refuse = |cause: String| {
            Err(Error::WrongSetting(format!(
                "{cause} Take a row for each value instead."
            )))
        };
        let column = self.columns.len();
        if column == MOST_COLUMNS {
            return refuse(format!(
                "That makes more than the limit of {MOST_COLUMNS} columns."
            ));
        }
        let is_number = values.iter().all(|own| matches!(own.1, Value::Number(_)));
        for (instant, value) in values {
            let time = if self.by_local_time {
                instant.local_milliseconds()
            } else {
                instant.time
            };
            let row = &mut self.rows.entry(time).or_insert((instant, Vec::new())).1;
            if row.last().is_some_and(|own| own.0 == column) {
                return refuse(format!(
                    "{name} has two events at {}, which one cell cannot hold.",
                    instant.short()
                ));
            }
            row.push((
                column,
                if is_number {
                    value
                } else {
                    Value::Text(value.text().into_owned())
                },
            ));
        }
        self.columns
            .push((name, if is_number { Kind::Number } else { Kind::Text }));
        Ok(())
    }

    pub fn write(self, format: Format, out: impl Write + Send) -> Result<()> {
        let named = self.columns.iter().map(|own| (own.0.as_str(), own.1));
        let columns: Vec<_> = [("time", Kind::Time)].into_iter().chain(named).collect();
        let mut table = format.table(out, &columns)?;
        for (instant, values) in self.rows.values() {
            let mut cells = vec![Cell::Empty; columns.len()];
            cells[0] = Cell::Time(*instant);
            for (column, value) in values {
                cells[column + 1] = match value {
                    Value::Number(number) => Cell::Number(*number),
                    Value::Text(text) => Cell::Text(text),
                    Value::Boolean(boolean) => Cell::Boolean(*boolean),
                };
            }
            table.row(&cells)?;
        }
        Ok(table.finish()?)
    }
}
