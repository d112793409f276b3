//! Writes a sheet that is drawn as text in each format that the engine reads.

mod binary;
mod markup;
mod zipped;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use rust_xlsxwriter::Format;

pub use self::binary::{compound, protected_xls, xls_records};
pub use self::zipped::{raw_xlsx, unzip, with_part, zip};

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Empty,
    Number(f64),
    Text(String),
    Date(NaiveDateTime),
    MergedLeft,
    MergedUp,
}

impl Entry {
    fn drawn(text: &str) -> Self {
        let number = text
            .parse()
            .ok()
            .filter(|own: &f64| own.to_string() == text);
        match (text, number.filter(|own| own.is_finite())) {
            ("", _) => Self::Empty,
            ("<", _) => Self::MergedLeft,
            ("^", _) => Self::MergedUp,
            (_, Some(number)) => Self::Number(number),
            _ if text.starts_with('@') => Self::Date(moment(&text[1..])),
            _ => Self::Text(text.strip_prefix('\'').unwrap_or(text).to_owned()),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
            Self::Date(date) if date.time() == NaiveTime::MIN => date.date().to_string(),
            Self::Date(date) => date.to_string(),
            _ => String::new(),
        }
    }
}

/// The first instant of `2024`, `2024-03`, `2024-03-31` or `2024-03-31T02:30`.
pub fn moment(text: &str) -> NaiveDateTime {
    let whole = format!("{text}{}", &"0000-01-01T00:00:00"[text.len()..]);
    whole.parse().unwrap()
}

/// The days that Excel counts to a date.
fn serial(date: NaiveDateTime) -> f64 {
    let start = NaiveDate::from_ymd_opt(1899, 12, 30).unwrap();
    (date - NaiveDateTime::from(start)).num_seconds() as f64 / 86_400.0
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub name: String,
    pub rows: Vec<Vec<Entry>>,
}

/// A sheet with a row for each line and `|` between cells. A cell that starts with `@` is a
/// date, one with `'` is text, and `<` and `^` are merged with the cell that they point at.
pub fn sheet(name: &str, drawing: &str) -> Grid {
    let row = |line: &str| line.split('|').map(str::trim).map(Entry::drawn).collect();
    Grid {
        name: name.to_owned(),
        rows: drawing.lines().map(row).collect(),
    }
}

/// A workbook of one drawn sheet.
pub fn xlsx(drawing: &str) -> Vec<u8> {
    Kind::Xlsx.write(&[sheet("Data", drawing)])
}

/// One drawn sheet as text with commas.
pub fn csv(drawing: &str) -> Vec<u8> {
    Kind::Delimited.write(&[sheet("Data", drawing)])
}

impl Grid {
    fn cells(&self) -> impl Iterator<Item = (u16, u16, &Entry)> {
        let rows = (0..).zip(&self.rows);
        rows.flat_map(|(row, own)| (0..).zip(own).map(move |(at, entry)| (row, at, entry)))
    }

    /// The last row and column of the cell that starts here, if it is merged.
    fn merge_end(&self, row: u16, column: u16) -> Option<(u16, u16)> {
        let is = |row: u16, column: u16, wanted: &Entry| {
            let cells = self.rows.get(usize::from(row));
            cells.and_then(|own| own.get(usize::from(column))) == Some(wanted)
        };
        if is(row, column, &Entry::MergedLeft) || is(row, column, &Entry::MergedUp) {
            return None;
        }
        let down = (row + 1..).take_while(|at| is(*at, column, &Entry::MergedUp));
        let right = (column + 1..).take_while(|at| is(row, *at, &Entry::MergedLeft));
        let end = (down.last().unwrap_or(row), right.last().unwrap_or(column));
        (end != (row, column)).then_some(end)
    }

    /// Each merged cell's first and last row, then its first and last column.
    fn merges(&self) -> impl Iterator<Item = [u16; 4]> {
        self.cells().filter_map(|(row, column, _)| {
            let (bottom, right) = self.merge_end(row, column)?;
            Some([row, bottom, column, right])
        })
    }

    pub fn delimited(&self, separator: char, line_end: &str) -> String {
        let field = |entry: &Entry| match entry.text() {
            text if text.contains([separator, '"', '\n']) => {
                format!("\"{}\"", text.replace('"', "\"\""))
            }
            text => text,
        };
        let line = |row: &Vec<Entry>| {
            let fields: Vec<_> = row.iter().map(field).collect();
            fields.join(&separator.to_string()) + line_end
        };
        self.rows.iter().map(line).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Xlsx,
    Xlsm,
    Xlsb,
    Xls,
    Ods,
    Html,
    Delimited,
}

impl Kind {
    pub const WORKBOOKS: [Self; 5] = [Self::Xlsx, Self::Xlsm, Self::Xlsb, Self::Xls, Self::Ods];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::WORKBOOKS
            .into_iter()
            .chain([Self::Html, Self::Delimited])
    }

    pub fn write(self, sheets: &[Grid]) -> Vec<u8> {
        match self {
            Self::Xlsx => workbook(sheets).save_to_buffer().unwrap(),
            Self::Xlsm => with_part(&Self::Xlsx.write(sheets), "[Content_Types].xml", |types| {
                let plain = "openxmlformats-officedocument.spreadsheetml.sheet.main";
                types.replace(plain, "ms-excel.sheet.macroEnabled.main")
            }),
            Self::Xlsb => binary::xlsb(sheets),
            Self::Xls => compound(&[("Workbook", &xls_records(sheets))]),
            Self::Ods => markup::ods(sheets),
            Self::Html => markup::html(sheets).into_bytes(),
            Self::Delimited => sheets[0].delimited(',', "\n").into_bytes(),
        }
    }
}

/// A workbook that a test can go on to style.
pub fn workbook(sheets: &[Grid]) -> rust_xlsxwriter::Workbook {
    let mut book = rust_xlsxwriter::Workbook::new();
    let as_date = Format::new().set_num_format("dd/mm/yyyy hh:mm");
    for grid in sheets {
        let sheet = book.add_worksheet().set_name(&grid.name).unwrap();
        for [top, bottom, left, right] in grid.merges() {
            let plain = Format::new();
            (sheet.merge_range(top.into(), left, bottom.into(), right, "", &plain)).unwrap();
        }
        for (row, column, entry) in grid.cells() {
            let row = row.into();
            let written = match entry {
                Entry::Number(number) => sheet.write(row, column, *number),
                Entry::Text(text) => sheet.write(row, column, text),
                Entry::Date(date) => sheet.write_with_format(row, column, serial(*date), &as_date),
                _ => continue,
            };
            written.unwrap();
        }
    }
    book
}
