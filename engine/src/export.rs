//! Values as rows of a table, for any format to write. CSV is here, since a preview writes it.

use std::borrow::Cow;
use std::io::{self, Write};

use chrono::{NaiveDate, NaiveDateTime};

use crate::dates::Instant;
use crate::events::{Events, FieldValue};
use crate::plan::Plan;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Number,
    Time,
    Boolean,
    Integer,
    /// With the most digits that any has after its point.
    Decimal(u8),
    Day,
    Clock,
    Universal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    Empty,
    Text(&'a str),
    Number(f64),
    Time(Instant),
    Boolean(bool),
    /// A number with all its digits, written plainly.
    Exact(&'a str),
    Day(NaiveDate),
    /// A time on no zone's clock.
    Clock(NaiveDateTime),
    /// A time in UTC, to the microsecond.
    Universal(NaiveDateTime),
}

impl<'a> Cell<'a> {
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) | Self::Exact(text) => text.into(),
            Self::Number(number) => number.to_string().into(),
            Self::Time(instant) => instant.rfc3339().into(),
            Self::Boolean(boolean) => boolean.to_string().into(),
            Self::Day(day) => day.to_string().into(),
            Self::Clock(time) => format!("{time:?}").into(),
            Self::Universal(time) => format!("{time:?}Z").into(),
        }
    }
}

/// Something that rows are written to. It was made with its columns.
pub trait Table {
    fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// The columns of a table with a row for each field of each event.
pub const VALUE_COLUMNS: [(&str, Kind); 8] = [
    ("record", Kind::Text),
    ("list", Kind::Text),
    ("event", Kind::Text),
    ("time", Kind::Time),
    ("field", Kind::Text),
    ("value", Kind::Number),
    ("text", Kind::Text),
    ("cell", Kind::Text),
];

/// Writes all values of a plan as CSV, ordered by record and list.
pub fn write_plan(plan: &Plan, out: impl Write) -> io::Result<()> {
    let mut table = Box::new(Csv::new(out, &VALUE_COLUMNS)?);
    let mut lists: Vec<_> = (plan.records.iter())
        .flat_map(|record| record.lists.iter().map(|list| (record.id.as_str(), list)))
        .collect();
    lists.sort_by_key(|(record, list)| (*record, &list.name));
    for (record, list) in lists {
        write_list(
            &mut *table,
            record,
            &list.name,
            std::slice::from_ref(&list.events),
        )?;
    }
    table.finish()
}

/// Writes the blocks of one list, ordered by time, event and field.
pub fn write_list(
    table: &mut dyn Table,
    record: &str,
    list: &str,
    blocks: &[Events],
) -> io::Result<()> {
    let mut fields: Vec<Vec<_>> = blocks
        .iter()
        .map(|own| own.fields.iter().collect())
        .collect();
    fields
        .iter_mut()
        .for_each(|fields| fields.sort_by_key(|field| &field.name));
    let mut order: Vec<_> = (blocks.iter().zip(&fields))
        .flat_map(|(own, fields)| (0..own.len()).map(move |at| (own, fields, at, own.id(at))))
        .collect();
    order.sort_by(|a, b| (a.0.time(a.2), &a.3).cmp(&(b.0.time(b.2), &b.3)));
    for (events, fields, at, id) in order {
        let time = Cell::Time(events.timeline.instant(at));
        for field in fields {
            let (number, text) = match field.values.get(at) {
                Some(FieldValue::Number(number)) => (Cell::Number(number), Cell::Empty),
                Some(FieldValue::Text(text)) => (Cell::Empty, Cell::Text(text)),
                None => continue,
            };
            let place = field.values.place(at).to_string();
            let place = if place.is_empty() {
                Cell::Empty
            } else {
                Cell::Text(&place)
            };
            let [record, list, id, field] = [record, list, &id, &field.name].map(Cell::Text);
            table.row(&[record, list, id, time, field, number, text, place])?;
        }
    }
    Ok(())
}

pub struct Csv<Out: Write>(csv::Writer<Out>);

impl<Out: Write> Csv<Out> {
    pub fn new(out: Out, columns: &[(&str, Kind)]) -> io::Result<Self> {
        let mut table = Self(
            csv::WriterBuilder::new()
                .buffer_capacity(1 << 16)
                .flexible(true)
                .from_writer(out),
        );
        table.row(
            &columns
                .iter()
                .map(|own| Cell::Text(own.0))
                .collect::<Vec<_>>(),
        )?;
        Ok(table)
    }
}

impl<Out: Write> Table for Csv<Out> {
    fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        for cell in cells {
            let text = match *cell {
                Cell::Text(text) => inert(text),
                other => other.text(),
            };
            self.0.write_field(text.as_bytes()).map_err(io_error)?;
        }
        self.0.write_record(None::<&[u8]>).map_err(io_error)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}

/// A text that a spreadsheet would run as a formula gets a `'` before it.
fn inert(text: &str) -> Cow<'_, str> {
    if text.len() > 1 && text.starts_with(['=', '+', '-', '@']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Keeps the kind of the error, so that a closed pipe can be told from a full disk.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
