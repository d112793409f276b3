//! A workbook. Rows that one sheet has no room for go on to the next.

use std::io::{self, Write};

use chrono::NaiveDateTime;
use engine::dates::MILLISECONDS_IN_DAY;
use engine::export::{Cell, Kind, Table};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

const SHEET_ROWS: u32 = 1_048_576;
/// Excel's count of days for 1 January 1970, and for the first day that it counts right.
const EPOCH: f64 = 25_569.0;
const FIRST_DAY: f64 = 61.0;

pub(crate) struct Xlsx<Out> {
    out: Out,
    workbook: Workbook,
    headings: Vec<String>,
    /// The next row of the last sheet.
    row: u32,
    /// For a day, and for a day with its time.
    dates: [Format; 2],
}

impl<Out: Write + Send> Xlsx<Out> {
    /// A table that follows some small sheets, each given as its name and its rows.
    pub fn after(
        sheets: &[(&str, Vec<Vec<String>>)],
        out: Out,
        columns: &[(&str, Kind)],
    ) -> io::Result<Self> {
        let mut table = Self {
            out,
            workbook: Workbook::new(),
            headings: columns.iter().map(|own| own.0.to_owned()).collect(),
            row: 0,
            dates: ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"]
                .map(|own| Format::new().set_num_format(own)),
        };
        for (name, rows) in sheets {
            let sheet = table.workbook.add_worksheet().set_name(*name);
            sheet
                .and_then(|own| own.write_row_matrix(0, 0, rows))
                .map_err(io::Error::other)?
                .autofit();
        }
        table.add_sheet().map_err(io::Error::other)?;
        Ok(table)
    }

    fn add_sheet(&mut self) -> Result<(), XlsxError> {
        let sheet = self.workbook.add_worksheet_with_constant_memory()?;
        for (column, heading) in (0..).zip(&self.headings) {
            let width = u8::try_from(heading.chars().count() + 2).unwrap_or(u8::MAX);
            sheet.set_column_width(column, width.clamp(19, 60))?;
            sheet.write_string_with_format(0, column, heading, &Format::new().set_bold())?;
        }
        sheet.set_freeze_panes(1, 0)?;
        self.row = 1;
        Ok(())
    }

    fn add_row(&mut self, cells: &[Cell<'_>]) -> Result<(), XlsxError> {
        if self.row == SHEET_ROWS {
            self.add_sheet()?;
        }
        let last = self.workbook.worksheets().len() - 1;
        let (sheet, row) = (self.workbook.worksheet_from_index(last)?, self.row);
        for (column, cell) in (0..).zip(cells) {
            match *cell {
                Cell::Empty => continue,
                // A string cell is never a formula, whatever it begins with.
                Cell::Text(text) => sheet.write_string(row, column, text),
                Cell::Number(number) => sheet.write_number(row, column, number),
                Cell::Boolean(boolean) => sheet.write_boolean(row, column, boolean),
                Cell::Exact(digits) => match digits.parse::<f64>() {
                    Ok(number) if is_kept_whole(digits) => sheet.write_number(row, column, number),
                    _ => sheet.write_string(row, column, digits),
                },
                Cell::Time(instant) => {
                    write_time(sheet, (row, column), instant.local(), &self.dates)
                }
                Cell::Day(day) => write_time(sheet, (row, column), day.into(), &self.dates),
                Cell::Clock(time) | Cell::Universal(time) => {
                    write_time(sheet, (row, column), time, &self.dates)
                }
            }?;
        }
        self.row += 1;
        Ok(())
    }
}

impl<Out: Write + Send> Table for Xlsx<Out> {
    fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        self.add_row(cells).map_err(io::Error::other)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        let bytes = self.workbook.save_to_buffer().map_err(io::Error::other)?;
        self.out.write_all(&bytes)?;
        self.out.flush()
    }
}

/// Excel keeps 15 digits of a number, so a longer one is written as text.
fn is_kept_whole(digits: &str) -> bool {
    digits.len() < 300 && digits.replace(['-', '.'], "").trim_matches('0').len() <= 15
}

fn write_time<'a>(
    sheet: &'a mut Worksheet,
    (row, column): (u32, u16),
    time: NaiveDateTime,
    formats: &[Format; 2],
) -> Result<&'a mut Worksheet, XlsxError> {
    let days = time.and_utc().timestamp_millis() as f64 / f64::from(MILLISECONDS_IN_DAY) + EPOCH;
    if days < FIRST_DAY {
        return sheet.write_string(row, column, engine::sheet::CellRef::Date(time).text());
    }
    sheet.write_number_with_format(
        row,
        column,
        days,
        &formats[usize::from(days.fract() != 0.0)],
    )
}
