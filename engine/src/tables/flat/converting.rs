//! Turns each row of a file into a row of its table, or into several where the file is wide.

use super::faults::{Fault, Faults};
use super::framing::Frame;
use super::grid::{Opened, Row};
use crate::definition::{OnBadCell, TableColumn};
use crate::sheet::Cell;
use crate::tables::cells::{Reader, Unfit};
use crate::tables::{Datum, Outcome, Rejected, Sink, Source, Stop, StoredColumn};

/// Where a column's values come from.
pub(super) enum Origin {
    Cell(usize),
    /// In a wide file, a dated heading, and the cell under it.
    Heading,
    Value,
    Missing,
    Fixed(String),
    /// What is wrong with the row.
    Errors,
}

pub(super) struct Field {
    pub name: String,
    pub origin: Origin,
    pub is_key: bool,
    pub reader: Reader,
    /// For a table loader, its column and the position of that.
    pub saved: Option<(usize, TableColumn)>,
}

impl Field {
    /// The names of those that make the key.
    pub fn key(fields: &[Self]) -> Vec<String> {
        let keys = fields.iter().filter(|own| own.is_key);
        keys.map(|own| own.name.clone()).collect()
    }

    pub fn text(name: &str, origin: Origin) -> Self {
        Self {
            name: name.to_owned(),
            origin,
            is_key: false,
            reader: Reader::default(),
            saved: None,
        }
    }

    pub fn column(&self) -> StoredColumn {
        StoredColumn::new(&self.name, self.reader.kind)
    }
}

/// For each row that a row of the file makes, the column whose heading and cell it takes.
pub(super) struct Spread(Vec<Option<usize>>);

impl Default for Spread {
    fn default() -> Self {
        Self(vec![None])
    }
}

impl Spread {
    pub fn new(dated: &[usize], fields: &[Field]) -> Self {
        match !dated.is_empty() && fields.iter().any(|own| matches!(own.origin, Origin::Value)) {
            true => Self(dated.iter().copied().map(Some).collect()),
            false => Self::default(),
        }
    }
}

pub(in crate::tables) struct Flat {
    pub(super) opened: Opened,
    pub(super) frame: Frame,
    pub(super) headings: Vec<String>,
    pub(super) fields: Vec<Field>,
    /// The columns that have no heading and are not loaded, and so must be empty.
    pub(super) unnamed: Vec<usize>,
    pub(super) spread: Spread,
    pub(super) on_bad_cell: OnBadCell,
    /// Whether its settings are those of a file definition.
    pub(super) is_defined: bool,
}

/// Whether a row of text has fewer than `least` fields, or any row has a value past `most`.
pub(super) fn is_ragged(row: &Row<'_>, least: usize, most: usize) -> bool {
    matches!(row, Row::Text(_)) && row.len() < least
        || (most..row.len()).any(|at| row.is_filled(at))
}

/// Empties a vector for values that borrow from another row. It keeps its memory.
fn recycled<'a>(mut values: Vec<Datum<'_>>) -> Vec<Datum<'a>> {
    values.clear();
    values.into_iter().map(|_| Datum::Empty).collect()
}

impl Flat {
    pub fn run(&mut self, source: &dyn Source, sink: &mut dyn Sink) -> Result<Outcome, Stop> {
        let mut faults = Faults::new(self);
        let Self {
            opened,
            frame,
            headings,
            fields,
            unnamed,
            spread,
            ..
        } = self;
        let (mut readers, fields): (Vec<_>, _) = (
            fields.iter().map(|own| own.reader.clone()).collect(),
            &*fields,
        );
        let least = (0..headings.len())
            .rfind(|at| !unnamed.contains(at))
            .map_or(0, |last| last + 1);
        let mut data = opened.data(source, *frame)?;
        let (mut rows, mut spare, mut found) = (0, Vec::new(), Vec::new());
        while let Some(row) = data.next()? {
            let is_ragged = is_ragged(row, least, headings.len())
                || unnamed.iter().any(|at| row.is_filled(*at));
            for dated in &spread.0 {
                let mut values = recycled(spare);
                for (at, (field, reader)) in fields.iter().zip(&mut readers).enumerate() {
                    let (column, cell) = match (&field.origin, *dated) {
                        (Origin::Cell(own), _) => (Some(*own), row.cell(*own)),
                        (Origin::Value, Some(own)) => (Some(own), row.cell(own)),
                        (Origin::Heading, Some(own)) => {
                            (Some(own), Cell::Text(headings[own].as_str()))
                        }
                        (Origin::Fixed(text), _) => (None, Cell::Text(text.as_str())),
                        _ => (None, Cell::Empty),
                    };
                    let read = match reader.read(cell) {
                        Ok(Datum::Empty) if field.is_key => Err(Unfit::EmptyKey),
                        read => read,
                    };
                    faults.filled[at] += usize::from(!cell.is_empty());
                    if let (Ok(Datum::Integer(_) | Datum::Decimal(_)), Cell::Text(text)) =
                        (&read, cell)
                    {
                        faults.check_number(row, field, text);
                    }
                    values.push(read.unwrap_or_else(|unfit| {
                        found.push(Fault {
                            field: at,
                            column,
                            text: cell.text().into_owned(),
                            unfit,
                        });
                        Datum::Empty
                    }));
                }
                let mut is_kept = true;
                if is_ragged || !found.is_empty() {
                    let ragged = is_ragged.then_some(least);
                    let reason;
                    (reason, is_kept) = faults.take(row, fields, ragged, &found);
                    for fault in found.drain(..).filter(|_| faults.refuses) {
                        values[fault.field] = Datum::Text(fault.text.into());
                    }
                    sink.rejected(Rejected {
                        line: row.line(),
                        reason: &reason,
                        headings,
                        cells: row.texts(),
                    })?;
                    if let Some(at) = fields
                        .iter()
                        .position(|own| matches!(own.origin, Origin::Errors))
                    {
                        values[at] = Datum::Text(reason.replace('\0', "").into());
                    }
                }
                rows += usize::from(is_kept);
                if faults.refuses {
                    sink.unsaved(row.line(), &values);
                } else if is_kept {
                    sink.row(0, row.line(), &values)?;
                }
                spare = recycled(values);
            }
        }
        let mut outcome = faults.finish(fields, rows);
        outcome.notes.extend(data.finish().iter().cloned());
        Ok(outcome)
    }
}
