//! Workbooks, through calamine.

use std::io::Cursor;

use calamine::{DataRef, Dimensions, Ods, Reader, SheetType, SheetVisible, Sheets, Xlsb, Xlsx};
use foldhash::HashMap;

use super::cells::Cells;
use super::error::without_panic;
use super::repeats::Parts;
use super::{Content, ReadError, Slot, compound, limits};
use crate::sheet::{Merge, Sheet};

pub(super) const MAX_SHEETS: usize = 32_000;

type Source = Cursor<Content>;

pub(super) struct Excel {
    sheets: Sheets<Source>,
    /// Those of an xlsx workbook.
    parts: Option<Parts>,
}

impl Excel {
    /// Opens the file if it begins as a workbook does.
    pub fn open(content: &Content) -> Result<Option<Self>, ReadError> {
        let source = Cursor::new(content.clone());
        let sheets = match content.as_ref() {
            [b'P', b'K', 1..=7, ..] | b"PK" => without_panic(|| open_zipped(source))?,
            [0xD0, 0xCF, 0x11, 0xE0, ..] => Sheets::Xls(without_panic(|| compound::open(source))?),
            _ => return Ok(None),
        };
        let archive = || zip::ZipArchive::new(Cursor::new(content.clone())).ok();
        let parts = matches!(sheets, Sheets::Xlsx(_))
            .then(archive)
            .flatten()
            .map(Parts);
        Ok(Some(Self { sheets, parts }))
    }

    pub fn kind(&self) -> &'static str {
        match self.sheets {
            Sheets::Xlsx(_) => "xlsx",
            Sheets::Xlsb(_) => "xlsb",
            Sheets::Xls(_) => "xls",
            Sheets::Ods(_) => "ods",
        }
    }

    pub fn slots(&self) -> Result<Vec<Slot>, ReadError> {
        let sheets = self.sheets.sheets_metadata().iter();
        (sheets.len() <= MAX_SHEETS).ok_or(ReadError::TooManySheets)?;
        let slots: Vec<_> = sheets
            .map(|sheet| Slot::unread(sheet.name.clone(), sheet.visible != SheetVisible::Visible))
            .collect();
        if slots.is_empty() {
            return Err(ReadError::NoSheets);
        }
        Ok(slots)
    }

    pub fn sheet(&mut self, index: usize, name: &str) -> Result<Sheet, ReadError> {
        let position = self.position(index);
        let is_large = self
            .parts
            .as_mut()
            .is_some_and(|own| own.is_worth_it(position));
        let quickly = is_large.then(|| self.by_repeats(index, name)).flatten();
        quickly.map_or_else(|| self.cell_by_cell(index, name), Ok)
    }

    /// A sheet's position among the worksheets.
    fn position(&self, index: usize) -> usize {
        let before = self.sheets.sheets_metadata()[..index].iter();
        before.filter(|own| own.typ == SheetType::WorkSheet).count()
    }

    pub(super) fn by_repeats(&mut self, index: usize, name: &str) -> Option<Sheet> {
        let position = self.position(index);
        let (Sheets::Xlsx(workbook), Some(parts)) = (&mut self.sheets, &mut self.parts) else {
            return None;
        };
        let has_codes = workbook
            .worksheet_cells_reader(name)
            .ok()?
            .styles()
            .iter()
            .any(|own| padded_width(own).is_some());
        let cells = (!has_codes).then(|| parts.read(position, name, Cells::new(index, name)))??;
        Some(cells.builder.finish())
    }

    pub(super) fn cell_by_cell(&mut self, index: usize, name: &str) -> Result<Sheet, ReadError> {
        let mut cells = Cells::new(index, name);
        if self.sheets.sheets_metadata()[index].typ == SheetType::WorkSheet {
            self.read_cells(name, &mut cells)
                .map_err(|error| match error {
                    ReadError::Damaged(cause) => ReadError::DamagedSheet(name.to_owned(), cause),
                    other => other,
                })?;
        }
        Ok(cells.builder.finish())
    }

    fn read_cells(&mut self, name: &str, cells: &mut Cells) -> Result<(), ReadError> {
        match &mut self.sheets {
            Sheets::Xlsx(workbook) => {
                let widths = padded_widths(workbook, name)?;
                let mut reader = workbook.worksheet_cells_reader(name).map_err(refusal)?;
                while let Some(mut cell) =
                    reader.next_cell_with_formula_metadata().map_err(refusal)?
                {
                    if let (Some(width), DataRef::Float(number)) =
                        (widths.get(&cell.pos), &cell.value)
                        && number.fract() == 0.0
                        && *number >= 0.0
                        && number.to_string().len() < *width
                    {
                        cell.value = DataRef::String(format!("{number:0width$}"));
                    }
                    let value = cells.xlsx_cell(&cell);
                    cells.builder.push(cell.pos.0, cell.pos.1, value)?;
                }
            }
            Sheets::Xlsb(workbook) => {
                let mut reader = workbook.worksheet_cells_reader(name).map_err(refusal)?;
                while let Some(cell) = reader.next_cell().map_err(refusal)? {
                    cells.push(cell.get_position(), cell.get_value())?;
                }
            }
            // calamine has no streaming reader for xls and ods.
            other => {
                let range = other.worksheet_range(name).map_err(refusal)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, values) in (top..).zip(range.rows()) {
                    for (column, value) in (left..).zip(values) {
                        cells.push((row, column), &borrowed(value))?;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn merges(&mut self, name: &str) -> Result<Vec<Merge>, ReadError> {
        let merges = match &mut self.sheets {
            Sheets::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(name).map_err(refusal)?,
            Sheets::Xlsb(workbook) => workbook.merge_cells_by_sheet_name(name).map_err(refusal)?,
            Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(name).map_err(refusal)?,
            Sheets::Ods(_) => Vec::new(),
        };
        let merge = |Dimensions { start, end }| Merge {
            rows: start.0..end.0.saturating_add(1),
            columns: start.1..end.1.saturating_add(1),
        };
        Ok(merges.into_iter().map(merge).collect())
    }

    pub fn indents(&mut self, name: &str) -> Result<HashMap<(u32, u32), u32>, ReadError> {
        let mut indents = HashMap::default();
        if let Sheets::Xlsx(workbook) = &mut self.sheets {
            let mut reader = workbook.worksheet_cells_reader(name).map_err(refusal)?;
            while let Some((row, column, style)) = reader.next_style_id().map_err(refusal)? {
                let alignment = reader.styles()[style].alignment.as_ref();
                if let Some(indent @ 1..) = alignment.and_then(|alignment| alignment.indent) {
                    indents.insert((row, column), u32::from(indent));
                }
            }
        }
        Ok(indents)
    }
}

/// The width of a format such as `00000`, which shows a number as a code.
fn padded_width(style: &calamine::Style) -> Option<usize> {
    let code = &style.number_format.as_ref()?.format_code;
    (code.len() > 2 && code.bytes().all(|own| own == b'0')).then_some(code.len())
}

/// The cells that have such a format, each with its width.
fn padded_widths(
    workbook: &mut Xlsx<Source>,
    name: &str,
) -> Result<HashMap<(u32, u32), usize>, ReadError> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(refusal)?;
    let (styles, mut widths): (Vec<_>, _) = (
        reader.styles().iter().map(padded_width).collect(),
        HashMap::default(),
    );
    if styles.iter().any(Option::is_some) {
        while let Some((row, column, style)) = reader.next_style_id().map_err(refusal)? {
            widths.extend(
                styles
                    .get(style)
                    .copied()
                    .flatten()
                    .map(|own| ((row, column), own)),
            );
        }
    }
    Ok(widths)
}

fn open_zipped(source: Source) -> Result<Sheets<Source>, ReadError> {
    let mut archive = zip::ZipArchive::new(source.clone()).map_err(|_| ReadError::CutOff)?;
    limits::check(&mut archive)?;
    let has = |part: &str| archive.index_for_name(part).is_some();
    if has("xl/workbook.bin") {
        Xlsb::new(source).map(Sheets::Xlsb).map_err(refusal)
    } else if has("content.xml") {
        Ods::new(source).map(Sheets::Ods).map_err(refusal)
    } else if has("word/document.xml") {
        Err(ReadError::NotAWorkbook("a Word document"))
    } else if has("xl/workbook.xml") {
        Xlsx::new(source).map(Sheets::Xlsx).map_err(refusal)
    } else {
        // Some writers name the parts otherwise, and calamine knows their ways.
        let workbook = Xlsx::new(source).ok();
        let workbook = workbook.filter(|workbook| !workbook.sheets_metadata().is_empty());
        (workbook.map(Sheets::Xlsx)).ok_or(ReadError::NotAWorkbook("a zip archive"))
    }
}

pub(super) fn refusal(error: impl Into<calamine::Error>) -> ReadError {
    use calamine::{Error, OdsError, XlsError};
    match error.into() {
        Error::Xls(XlsError::Password) | Error::Ods(OdsError::Password) => ReadError::Protected,
        other => ReadError::Damaged(other.to_string()),
    }
}

fn borrowed(value: &calamine::Data) -> DataRef<'_> {
    use calamine::Data;
    match value {
        Data::Empty => DataRef::Empty,
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::Bool(boolean) => DataRef::Bool(*boolean),
        Data::DateTime(date) => DataRef::DateTime(*date),
        Data::String(text) => DataRef::SharedString(text),
        Data::DateTimeIso(text) => DataRef::DateTimeIso(text.clone()),
        Data::DurationIso(text) => DataRef::DurationIso(text.clone()),
        Data::Error(error) => DataRef::Error(error.clone()),
    }
}
