//! A quicker way through a large xlsx sheet, whose cells mostly repeat a few kinds.
//!
//! Most of calamine's time goes to XML events, six for each cell. Here it reads only the first cell
//! of each kind, from a shortened copy of the sheet, and so still decides what every style and text
//! means. A sheet that is written in any other way is left to it whole.

mod scanning;
#[cfg(test)]
mod tests;

use std::io::{Cursor, Write};

use calamine::{DataRef, ExcelDateTime, ExcelDateTimeType, Reader, Xlsx};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use self::scanning::{Found, Scan};
use super::Content;
use super::cells::Cells;
use crate::sheet::{Cell, TextSpan};

/// The least XML that is worth a second opening of the workbook.
const SMALLEST: u64 = 100 << 10;

pub(super) struct Parts(pub ZipArchive<Cursor<Content>>);

/// What calamine made of the first cell of a kind.
struct Kind {
    cell: Cell<TextSpan>,
    date: Option<ExcelDateTimeType>,
}

impl Parts {
    /// Where the usual programs put a worksheet. If it is elsewhere, calamine finds none here.
    fn path(position: usize) -> String {
        format!("xl/worksheets/sheet{}.xml", position + 1)
    }

    /// Whether a worksheet is large beside the parts that calamine would have to read again.
    pub fn is_worth_it(&mut self, position: usize) -> bool {
        let mut size = |path: &str| self.0.by_name(path).map_or(0, |own| own.size());
        let again = size("xl/sharedStrings.xml") + size("xl/styles.xml") + size("xl/workbook.xml");
        size(&Self::path(position)) > SMALLEST.max(again * 3)
    }

    /// `None` if the sheet is to be read the plain way, which also words any fault.
    pub fn read(&mut self, position: usize, name: &str, mut cells: Cells) -> Option<Cells> {
        let path = Self::path(position);
        let scan = self
            .0
            .by_name(&path)
            .ok()
            .and_then(|xml| Scan::of(xml.size(), xml))?;
        let mut workbook = Xlsx::new(self.with_only(&path, &scan.shortened)?).ok()?;
        let is_1904 = workbook.has_1904_epoch();
        let mut firsts = workbook.worksheet_cells_reader(name).ok()?;
        let (mut kinds, mut row) = (Vec::new(), 0);
        cells.builder.reserve(scan.found.iter().map(Vec::len).sum());
        for found in scan.found.into_iter().flatten() {
            let (column, cell) = match found {
                Found::Row(number) => {
                    row = number;
                    continue;
                }
                Found::First => {
                    let first = firsts.next_cell_with_formula_metadata().ok()??;
                    let date = match &first.value {
                        DataRef::DateTime(own) if own.is_datetime() => {
                            Some(ExcelDateTimeType::DateTime)
                        }
                        DataRef::DateTime(_) => Some(ExcelDateTimeType::TimeDelta),
                        _ => None,
                    };
                    let cell = cells.xlsx_cell(&first);
                    kinds.push(Kind { cell, date });
                    (first.pos.1, cell)
                }
                Found::Same { column, kind } => (column.into(), kinds[kind as usize].cell),
                Found::Number {
                    column,
                    kind,
                    number,
                } => {
                    let date = |kind| cells.date(&ExcelDateTime::new(number, kind, is_1904));
                    (
                        column.into(),
                        kinds[kind as usize].date.map_or(Cell::Number(number), date),
                    )
                }
            };
            cells.builder.push(row, column, cell).ok()?;
        }
        firsts.next_cell().ok()?.is_none().then_some(cells)
    }

    /// The workbook with this XML as its only worksheet.
    fn with_only(&mut self, path: &str, xml: &[u8]) -> Option<Cursor<Vec<u8>>> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.0.len() {
            let part = self.0.by_index_raw(index).ok()?;
            let name = part.name_raw();
            let is_needed = name.ends_with(b".xml") || name.ends_with(b".rels");
            if is_needed && !name.starts_with(b"xl/worksheets/") {
                writer.raw_copy_file(part).ok()?;
            }
        }
        let stored = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
        writer.start_file(path, stored).ok()?;
        writer.write_all(xml).ok()?;
        writer.finish().ok()
    }
}
