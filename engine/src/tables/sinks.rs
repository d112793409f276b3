//! Where rows go that are looked at, and not saved.

use std::io::{self, Write};

use super::{Datum, Rejected, Sample, Sink, Target};
use crate::export::{Cell, Csv, Kind, Table};

/// How many rows of each table, and how many rejected ones, a preview shows.
pub const SHOWN: usize = 50;
const LONGEST_SHOWN: usize = 500;

fn csv<Out: Write>(
    out: Out,
    names: impl Iterator<Item = impl AsRef<str>>,
) -> io::Result<Box<Csv<Out>>> {
    let names: Vec<_> = names.collect();
    let columns: Vec<_> = names.iter().map(|own| (own.as_ref(), Kind::Text)).collect();
    Csv::new(out, &columns).map(Box::new)
}

/// Keeps the first rows of each table, and the first that are rejected.
pub struct Sampler {
    pub tables: Vec<Sample>,
    /// Each with its line and its reason.
    pub rejected: Vec<(u32, String)>,
}

impl Sampler {
    fn show(&mut self, table: usize, line: u32, values: &[Datum<'_>]) {
        let rows = &mut self.tables[table].rows;
        let clipped = |text: String| match text.floor_char_boundary(LONGEST_SHOWN) {
            end if end < text.len() => format!("{}…", &text[..end]),
            _ => text,
        };
        if rows.len() < SHOWN {
            rows.push((
                line,
                values.iter().map(|own| own.text().map(clipped)).collect(),
            ));
        }
    }

    pub fn new(targets: &[Target]) -> Self {
        let sample = |own: &Target| Sample {
            table: own.name.to_string(),
            columns: own.columns.clone(),
            rows: Vec::new(),
        };
        Self {
            tables: targets.iter().map(sample).collect(),
            rejected: Vec::new(),
        }
    }
}

impl Sink for Sampler {
    fn row(&mut self, table: usize, line: u32, values: &[Datum<'_>]) -> io::Result<()> {
        self.show(table, line, values);
        Ok(())
    }

    fn unsaved(&mut self, line: u32, values: &[Datum<'_>]) {
        self.show(0, line, values);
    }

    fn rejected(&mut self, row: Rejected<'_>) -> io::Result<()> {
        if self.rejected.len() < SHOWN {
            self.rejected.push((row.line, row.reason.to_owned()));
        }
        Ok(())
    }
}

/// Writes the rows of one table as CSV.
pub struct RowsCsv<Out: Write>(usize, Box<Csv<Out>>);

impl<Out: Write> RowsCsv<Out> {
    pub fn new(out: Out, targets: &[Target], table: usize) -> io::Result<Self> {
        Ok(Self(
            table,
            csv(out, targets[table].columns.iter().map(|own| &own.name))?,
        ))
    }

    pub fn finish(self) -> io::Result<()> {
        self.1.finish()
    }
}

impl<Out: Write> Sink for RowsCsv<Out> {
    fn row(&mut self, table: usize, _: u32, values: &[Datum<'_>]) -> io::Result<()> {
        if table == self.0 {
            Datum::write_row(values, &mut *self.1)
        } else {
            Ok(())
        }
    }
}

/// Writes each rejected row as CSV: its line, its reason, and its cells as the file has them.
pub struct RejectedCsv<Out: Write> {
    /// Until the first row brings the headings.
    out: Option<Out>,
    table: Option<Box<Csv<Out>>>,
}

impl<Out: Write> RejectedCsv<Out> {
    pub fn new(out: Out) -> Self {
        Self {
            out: Some(out),
            table: None,
        }
    }

    fn start(&mut self, headings: &[String]) -> io::Result<()> {
        if let Some(out) = self.out.take() {
            let names = ["line", "reason"]
                .into_iter()
                .chain(headings.iter().map(String::as_str));
            self.table = Some(csv(out, names)?);
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.start(&[])?;
        self.table.map_or(Ok(()), |own| own.finish())
    }
}

impl<Out: Write> Sink for RejectedCsv<Out> {
    fn row(&mut self, _: usize, _: u32, _: &[Datum<'_>]) -> io::Result<()> {
        Ok(())
    }

    fn rejected(&mut self, row: Rejected<'_>) -> io::Result<()> {
        self.start(row.headings)?;
        let line = row.line.to_string();
        let cell = |text| {
            if crate::numbers::is_plain(text) {
                Cell::Exact(text)
            } else {
                Cell::Text(text)
            }
        };
        let own = [line.as_str(), row.reason]
            .into_iter()
            .chain(row.cells.iter().map(String::as_str));
        let cells: Vec<_> = own.map(cell).collect();
        self.table.as_mut().map_or(Ok(()), |own| own.row(&cells))
    }
}
