//! Answers as one file. A lone answer stays as it came; any others are joined as delimited text,
//! which is then read like a dropped file.

use chrono::{DateTime, NaiveDate};
use indexmap::IndexSet;

use crate::definition::Reading;
use crate::names::{fold, quoted};

/// Rows of texts under headings. A row may be shorter than they are.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    pub headings: IndexSet<String>,
    pub rows: Vec<Vec<String>>,
    /// What a point in a number means depends on this, so it stays that of the answer.
    pub separator: u8,
}

/// A number that is known to be one, written so that it cannot be read as thousands.
pub fn typed_number(mut text: String) -> String {
    if text.split_once('.').is_some_and(|own| own.1.len() == 3) {
        text.push('0');
    }
    text
}

impl Default for Rows {
    fn default() -> Self {
        Self {
            headings: IndexSet::new(),
            rows: Vec::new(),
            separator: b',',
        }
    }
}

impl Rows {
    /// Adds a column. A heading that is there already gets a number.
    pub(crate) fn add_heading(&mut self, heading: &str) {
        let mut all = [heading.to_owned()]
            .into_iter()
            .chain((2..).map(|own| format!("{heading} {own}")));
        all.any(|own| self.headings.insert(own));
    }

    /// Adds a row, each text under its heading.
    pub fn push(&mut self, cells: impl Iterator<Item = (impl AsRef<str>, String)>) {
        let mut row = vec![String::new(); self.headings.len()];
        for (heading, text) in cells {
            let known = self.headings.get_index_of(heading.as_ref());
            let at =
                known.unwrap_or_else(|| self.headings.insert_full(heading.as_ref().to_owned()).0);
            row.resize(row.len().max(at + 1), String::new());
            row[at] = text;
        }
        self.rows.push(row);
    }

    /// # Errors
    /// Where other rows share so few headings with these that one of the two must be an error.
    pub fn check_alike(&self, other: &Self) -> Result<(), String> {
        let shared = self.headings.intersection(&other.headings).count();
        if other.rows.is_empty()
            || self.headings.is_empty()
            || shared * 3 >= self.headings.len().max(other.headings.len())
        {
            return Ok(());
        }
        let listed = |rows: &Self| {
            quoted(
                &rows
                    .headings
                    .iter()
                    .take(6)
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(", "),
            )
        };
        Err(format!(
            "Its answer has the columns {}, and the first one has {}. One of them may report an \
             error.",
            listed(other),
            listed(self)
        ))
    }

    /// The same, with no rows.
    pub fn outline(&self) -> Self {
        Self {
            headings: self.headings.clone(),
            ..Self::default()
        }
    }

    pub fn append(&mut self, other: Self) {
        self.separator = other.separator;
        for row in other.rows {
            self.push(other.headings.iter().zip(row));
        }
    }

    /// Gives each row a value, unless the rows have a column of this name.
    pub fn add_column(&mut self, name: &str, value: &str) {
        if self.headings.iter().any(|own| fold(own) == fold(name)) {
            return;
        }
        let at = self.headings.insert_full(name.to_owned()).0;
        for row in &mut self.rows {
            row.resize(at, String::new());
            row.push(value.to_owned());
        }
    }

    /// The file of these rows, for the date that is loaded.
    pub fn into_file(mut self, reading: &Reading, date: NaiveDate) -> Vec<u8> {
        if !reading.date_column.trim().is_empty() {
            self.add_column(reading.date_column.trim(), &date.to_string());
        }
        for at in reading
            .unix_times
            .iter()
            .filter_map(|own| self.headings.get_index_of(own))
        {
            for cell in self.rows.iter_mut().filter_map(|row| row.get_mut(at)) {
                // Seconds reach this only in the year 5138, so such a count is of milliseconds.
                let time = |count: i64| {
                    DateTime::from_timestamp_millis(if count.unsigned_abs() < 100_000_000_000 {
                        count * 1000
                    } else {
                        count
                    })
                };
                if let Some(time) = cell.parse().ok().and_then(time) {
                    *cell = format!("{:?}Z", time.naive_utc());
                }
            }
        }
        let start = format!("\u{feff}sep={}\n", char::from(self.separator)).into_bytes();
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.separator)
            .from_writer(start);
        // Writing to memory cannot fail.
        let _ = writer.write_record(&self.headings);
        for mut row in self.rows {
            row.resize(self.headings.len(), String::new());
            let _ = writer.write_record(row);
        }
        writer.into_inner().unwrap_or_default()
    }
}
