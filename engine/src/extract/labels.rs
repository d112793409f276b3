//! Reads cells as the values of properties and fields.

use foldhash::HashSet;

use crate::definition::Layout;
use crate::names::{fold, tidy, without_marks};
use crate::numbers::{Decimal, Written};
use crate::read::{Format, Workbook};
use crate::sheet::{Cell, CellRef};
use crate::value::Value;

pub(super) struct LabelReader<'a> {
    format: &'a Format,
    empty: HashSet<String>,
    strip_marks: bool,
    /// The decimal mark of the table being read.
    pub decimal: Decimal,
}

impl<'a> LabelReader<'a> {
    pub fn new(workbook: &'a Workbook, layout: &Layout) -> Self {
        Self {
            format: &workbook.format,
            empty: layout.empty.iter().map(|text| fold(text)).collect(),
            strip_marks: layout.strip_marks,
            decimal: layout.decimal.unwrap_or(Decimal::Point),
        }
    }

    pub fn means_empty(&self, text: &str) -> bool {
        !self.empty.is_empty() && self.empty.contains(&fold(text))
    }

    /// A cell as a property. Where every cell is text, a text is a number only if the number
    /// is written just so: `0600` and `1.10` are codes.
    pub fn property(&self, cell: CellRef<'_>) -> Option<Value> {
        let text = match cell {
            Cell::Empty | Cell::Fault(_) => return None,
            Cell::Number(number) => return Some(Value::Number(number)),
            Cell::Boolean(boolean) => return Some(Value::Boolean(boolean)),
            Cell::Text(text) if self.means_empty(text) => return None,
            Cell::Text(text) if self.strip_marks => tidy(without_marks(text)),
            other => tidy(&other.text()),
        };
        let exact = |number: &f64| number.to_string() == text.replace(',', ".");
        Some(
            self.number(&text)
                .filter(exact)
                .map_or(Value::Text(text), Value::Number),
        )
    }

    /// A cell as an event's field. `12.50` is a number here, but `0600` and long ids are not.
    pub fn field(&self, cell: CellRef<'_>) -> Option<Value> {
        let Cell::Text(text) = cell else {
            return self.property(cell);
        };
        let text = Some(text.trim()).filter(|text| !self.means_empty(text))?;
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        let is_code = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..] | [b'+', ..])
            || digits > 15 && digits == text.len()
            || text.contains(['e', 'E', '(']);
        let number = self.number(text).filter(|_| !is_code);
        Some(number.map_or_else(|| Value::Text(text.to_owned()), Value::Number))
    }

    fn number(&self, text: &str) -> Option<f64> {
        let written = self.format.is_text().then(|| Written::read(text))??;
        written
            .under(self.decimal)
            .filter(|_| written.sign.is_none())
    }
}
