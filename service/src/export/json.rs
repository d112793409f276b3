//! An array with an object for each row, each on a line of its own.

use std::io::{self, BufWriter, Write};

use engine::export::{Cell, Kind, Table};
use serde_json::{Value, to_writer};

pub(super) struct Json<Out: Write> {
    out: BufWriter<Out>,
    /// Each column's name, as JSON.
    keys: Vec<String>,
    has_rows: bool,
}

impl<Out: Write> Json<Out> {
    pub fn new(out: Out, columns: &[(&str, Kind)]) -> Self {
        Self {
            out: BufWriter::with_capacity(1 << 16, out),
            keys: columns
                .iter()
                .map(|own| Value::from(own.0).to_string())
                .collect(),
            has_rows: false,
        }
    }
}

impl<Out: Write> Table for Json<Out> {
    fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        let out = &mut self.out;
        let mut opening = if self.has_rows { ",\n{" } else { "[\n{" };
        self.has_rows = true;
        for (key, cell) in self.keys.iter().zip(cells) {
            write!(out, "{}{key}:", std::mem::replace(&mut opening, ","))?;
            match cell {
                Cell::Empty => to_writer(&mut *out, &()),
                Cell::Text(text) => to_writer(&mut *out, text),
                Cell::Number(number) => to_writer(&mut *out, number),
                Cell::Exact(digits) => out
                    .write_all(digits.as_bytes())
                    .map_err(serde_json::Error::io),
                Cell::Time(_) | Cell::Day(_) | Cell::Clock(_) | Cell::Universal(_) => {
                    to_writer(&mut *out, &cell.text())
                }
                Cell::Boolean(boolean) => to_writer(&mut *out, boolean),
            }?;
        }
        out.write_all(b"}")
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        writeln!(self.out, "{}]", if self.has_rows { "\n" } else { "[" })?;
        self.out.flush()
    }
}
