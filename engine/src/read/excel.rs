//! Workbooks, through calamine.

use std::io::Cursor;

use calamine::{
    CellErrorType, DataRef, DataType as _, Dimensions, ExcelDateTime, Ods, Reader, SheetVisible,
    Sheets, Xlsb, Xlsx,
};
use chrono::{NaiveDateTime, NaiveTime, SubsecRound, TimeDelta, Timelike};
use foldhash::HashMap;

use super::error::without_panic;
use super::{Content, ReadError, Slot, compound};
use crate::sheet::{Cell, Fault, Merge, Sheet, SheetBuilder, TextSpan};

pub(super) const MAX_UNPACKED_SIZE: u128 = 3 << 30;
const MAX_SHEETS: usize = 32_000;

type Source = Cursor<Content>;

pub(super) struct Excel(Sheets<Source>);

impl Excel {
    /// Opens the file if it begins as a workbook does.
    pub fn open(content: &Content) -> Result<Option<Self>, ReadError> {
        let source = Cursor::new(content.clone());
        let sheets = match content.as_ref() {
            [b'P', b'K', 1..=7, ..] | b"PK" => without_panic(|| open_zipped(source))?,
            [0xD0, 0xCF, 0x11, 0xE0, ..] => Sheets::Xls(without_panic(|| compound::open(source))?),
            _ => return Ok(None),
        };
        Ok(Some(Self(sheets)))
    }

    pub fn kind(&self) -> &'static str {
        match self.0 {
            Sheets::Xlsx(_) => "xlsx",
            Sheets::Xlsb(_) => "xlsb",
            Sheets::Xls(_) => "xls",
            Sheets::Ods(_) => "ods",
        }
    }

    pub fn slots(&self) -> Result<Vec<Slot>, ReadError> {
        let sheets = self.0.sheets_metadata().iter().take(MAX_SHEETS);
        let slots: Vec<_> = sheets
            .map(|sheet| Slot::unread(sheet.name.clone(), sheet.visible != SheetVisible::Visible))
            .collect();
        if slots.is_empty() {
            return Err(ReadError::NoSheets);
        }
        Ok(slots)
    }

    pub fn sheet(&mut self, index: usize, name: &str) -> Result<Sheet, ReadError> {
        let mut cells = Cells {
            builder: SheetBuilder::new(index, name),
            shared: HashMap::default(),
        };
        if self.0.sheets_metadata()[index].typ == calamine::SheetType::WorkSheet {
            self.read_cells(name, &mut cells)
                .map_err(|error| match error {
                    ReadError::Damaged(cause) => ReadError::DamagedSheet(name.to_owned(), cause),
                    other => other,
                })?;
        }
        Ok(cells.builder.finish())
    }

    fn read_cells(&mut self, name: &str, cells: &mut Cells) -> Result<(), ReadError> {
        match &mut self.0 {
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
                    if cell.formula.is_some() && cell.value.is_empty() {
                        let (row, column) = cell.pos;
                        (cells.builder).push(row, column, Cell::Fault(Fault::NoResult))?;
                    } else {
                        cells.push(cell.pos, &cell.value)?;
                    }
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
        let merges = match &mut self.0 {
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
        if let Sheets::Xlsx(workbook) = &mut self.0 {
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

/// The cells whose format is such as `00000`, which shows a number as a code, with its width.
fn padded_widths(
    workbook: &mut Xlsx<Source>,
    name: &str,
) -> Result<HashMap<(u32, u32), usize>, ReadError> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(refusal)?;
    let width = |style: &calamine::Style| {
        let code = &style.number_format.as_ref()?.format_code;
        (code.len() > 2 && code.bytes().all(|own| own == b'0')).then_some(code.len())
    };
    let (styles, mut widths): (Vec<_>, _) = (
        reader.styles().iter().map(width).collect(),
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
    let archive = zip::ZipArchive::new(source.clone()).map_err(|_| ReadError::CutOff)?;
    if archive.decompressed_size() > Some(MAX_UNPACKED_SIZE) {
        return Err(ReadError::TooLargeUnpacked);
    }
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

struct Cells {
    builder: SheetBuilder,
    /// The workbook's shared texts by their address, so that each is stored once.
    shared: HashMap<(usize, usize), Cell<TextSpan>>,
}

impl Cells {
    fn push(&mut self, (row, column): (u32, u32), value: &DataRef<'_>) -> Result<(), ReadError> {
        let cell = match value {
            DataRef::Empty => Cell::Empty,
            DataRef::Float(number) if number.is_finite() => Cell::Number(*number),
            DataRef::Float(_) => Cell::Fault(Fault::Number),
            DataRef::Int(number) => Cell::Number(*number as f64),
            DataRef::Bool(boolean) => Cell::Boolean(*boolean),
            DataRef::SharedString(text) => *(self.shared)
                .entry((text.as_ptr().addr(), text.len()))
                .or_insert_with(|| self.builder.text(text)),
            DataRef::String(text) => self.builder.text(text),
            DataRef::DateTime(date) => date_cell(date),
            DataRef::DateTimeIso(text) => match (text.parse(), text.parse::<chrono::NaiveDate>()) {
                (Ok(date), _) => Cell::Date(date),
                (_, Ok(day)) => Cell::Date(day.into()),
                _ => self.builder.text(text),
            },
            DataRef::DurationIso(text) => NaiveTime::parse_from_str(text, "PT%HH%MM%S%.fS")
                .map_or_else(|_| self.builder.text(text), Cell::Time),
            DataRef::Error(error) => Cell::Fault(fault(error)),
        };
        self.builder.push(row, column, cell)
    }
}

fn date_cell(date: &ExcelDateTime) -> Cell<TextSpan> {
    const LAST_DAY: f64 = 2_957_003.0;
    let serial = date.as_f64();
    // calamine panics on a count of days that is far out of range.
    let moment = (0.0..LAST_DAY)
        .contains(&serial)
        .then(|| date.as_datetime());
    match moment.flatten().map(without_drift) {
        Some(moment) if serial < 1.0 => Cell::Time(moment.time()),
        Some(moment) if date.is_datetime() => Cell::Date(moment),
        _ if serial.is_finite() => Cell::Number(serial),
        _ => Cell::Fault(Fault::Number),
    }
}

/// Times made by adding fractions of a day drift by milliseconds, which Excel does not show.
fn without_drift(moment: NaiveDateTime) -> NaiveDateTime {
    const DRIFT: TimeDelta = TimeDelta::milliseconds(50);
    let nudged = moment.checked_add_signed(DRIFT).unwrap_or(moment);
    let past_minute = nudged.second() == 0 && nudged.nanosecond() <= 100_000_000;
    if past_minute {
        nudged.trunc_subsecs(0)
    } else {
        moment
    }
}

fn fault(error: &CellErrorType) -> Fault {
    match error {
        CellErrorType::Div0 => Fault::DivisionByZero,
        CellErrorType::NA => Fault::NotAvailable,
        CellErrorType::Name => Fault::Name,
        CellErrorType::Null => Fault::Null,
        CellErrorType::Num => Fault::Number,
        CellErrorType::Ref => Fault::Reference,
        _ => Fault::Value,
    }
}
