//! Turns a file into the typed rows of SQL tables, in memory that does not grow with the file.
//!
//! A [`FilePlan`] says which tables a file fills and how, which may take a first pass over it.
//! [`FilePlan::run`] then reads it, and hands each row to a [`Sink`].

mod as_text;
mod cells;
mod checking;
mod columns;
mod dates;
mod drafting;
mod flat;
mod matching;
mod nested;
mod plan;
mod shown;
mod sinks;
mod source;

use std::borrow::Cow;
use std::io;

use chrono::{NaiveDate, NaiveDateTime};

pub(crate) use self::as_text::records_as_text;
pub(crate) use self::cells::Reader;
pub use self::cells::read_plain;
pub use self::checking::{check, check_input};
pub use self::columns::{
    ColumnType, ERROR_COLUMN, Kind, LINE_COLUMN, LOAD_ID_COLUMN, StoredColumn, StoredTable,
    TableName, WRITE_COLUMN, sql_name,
};
pub use self::drafting::{draft_input, draft_table};
pub use self::flat::headings_found;
pub(crate) use self::flat::plain_rows;
pub(crate) use self::matching::matches;
pub use self::matching::{Matched, awaited, input_for, is_temporary};
pub use self::plan::{FilePlan, Job, Outcome, Replaces, Target};
pub use self::shown::{
    Comparer, Delivery, DeliveryState, Expectation, RowFilter, RowQuery, RowsPage, Sample,
    SftpUser, TableChange, TablePreview, TableSummary, Texts,
};
pub use self::sinks::{RejectedCsv, RowsCsv, SHOWN, Sampler};
pub(crate) use self::source::format_of;
pub use self::source::{MAX_STREAMED_SIZE, Source, is_nested};
use crate::export;
use crate::notes::{Note, NoteCode};
use crate::read::ReadError;

/// A value that fits its column.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum<'a> {
    Empty,
    Text(Cow<'a, str>),
    Integer(i64),
    /// Written plainly, as in `-12.50`.
    Decimal(Cow<'a, str>),
    Boolean(bool),
    Date(NaiveDate),
    Timestamp(NaiveDateTime),
    /// In UTC.
    Instant(NaiveDateTime),
}

impl Datum<'_> {
    /// Writes a row of them for any format.
    pub fn write_row(values: &[Self], table: &mut dyn export::Table) -> io::Result<()> {
        let digits: Vec<_> = values.iter().map(Self::digits).collect();
        let cells = values
            .iter()
            .zip(&digits)
            .map(|(own, digits)| own.cell(digits));
        table.row(&cells.collect::<Vec<_>>())
    }

    pub fn text(&self) -> Option<String> {
        (*self != Self::Empty).then(|| self.cell(&self.digits()).text().into_owned())
    }

    fn digits(&self) -> String {
        match self {
            Self::Integer(number) => number.to_string(),
            _ => String::new(),
        }
    }

    fn cell<'a>(&'a self, digits: &'a str) -> export::Cell<'a> {
        use export::Cell;
        match self {
            Self::Empty => Cell::Empty,
            Self::Text(text) => Cell::Text(text),
            Self::Integer(_) => Cell::Exact(digits),
            Self::Decimal(text) => Cell::Exact(text),
            Self::Boolean(boolean) => Cell::Boolean(*boolean),
            Self::Date(day) => Cell::Day(*day),
            Self::Timestamp(time) => Cell::Clock(*time),
            Self::Instant(time) => Cell::Universal(*time),
        }
    }
}

/// A row that has a bad cell, as the file has it.
pub struct Rejected<'a> {
    pub line: u32,
    pub reason: &'a str,
    pub headings: &'a [String],
    pub cells: Vec<String>,
}

/// Takes what a file makes.
pub trait Sink {
    /// `table` is a position among the plan's targets, and `values` has one for each column.
    fn row(&mut self, table: usize, line: u32, values: &[Datum<'_>]) -> io::Result<()>;

    /// A row of a load that will be refused, with its bad cells as text.
    fn unsaved(&mut self, _line: u32, _values: &[Datum<'_>]) {}

    fn rejected(&mut self, _row: Rejected<'_>) -> io::Result<()> {
        Ok(())
    }
}

/// Why a file was not read to its end.
#[derive(Debug)]
pub enum Stop {
    Refused(Box<Note>),
    /// Its source or its sink failed.
    Failed(io::Error),
}

impl Stop {
    fn refused(code: NoteCode, message: impl Into<String>) -> Self {
        Self::Refused(Note::new(code, message).into())
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        error
            .downcast::<ReadError>()
            .map_or_else(Self::Failed, Self::from)
    }
}

impl From<ReadError> for Stop {
    fn from(error: ReadError) -> Self {
        Self::Refused(Note::from(error).into())
    }
}
