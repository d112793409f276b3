//! calamine's values as cells.

use calamine::{CellErrorType, DataRef, ExcelDateTime, XlsxCellFormulaMetadataRecord};
use chrono::{NaiveDateTime, NaiveTime, SubsecRound, TimeDelta, Timelike};
use foldhash::HashMap;

use super::ReadError;
use crate::sheet::{Cell, Fault, SheetBuilder, TextSpan};

pub(super) struct Cells {
    pub builder: SheetBuilder,
    /// The workbook's shared texts by their address, so that each is stored once.
    shared: HashMap<(usize, usize), Cell<TextSpan>>,
}

impl Cells {
    pub fn new(index: usize, name: &str) -> Self {
        Self {
            builder: SheetBuilder::new(index, name),
            shared: HashMap::default(),
        }
    }

    pub fn push(
        &mut self,
        (row, column): (u32, u32),
        value: &DataRef<'_>,
    ) -> Result<(), ReadError> {
        let cell = self.cell(value);
        self.builder.push(row, column, cell)
    }

    pub fn xlsx_cell(&mut self, cell: &XlsxCellFormulaMetadataRecord<'_>) -> Cell<TextSpan> {
        match &cell.value {
            DataRef::Empty if cell.formula.is_some() => Cell::Fault(Fault::NoResult),
            value => self.cell(value),
        }
    }

    /// A duration that is no time of day is still written as one, as in `30:00:00`.
    pub fn date(&mut self, date: &ExcelDateTime) -> Cell<TextSpan> {
        match date_cell(date) {
            Cell::Number(days) if date.is_duration() => self.duration(days * 86_400.0),
            other => other,
        }
    }

    fn duration(&mut self, seconds: f64) -> Cell<TextSpan> {
        let (sign, seconds) = (if seconds < 0.0 { "-" } else { "" }, seconds.abs().round());
        let minutes = seconds.div_euclid(60.0);
        let [hours, minutes, seconds] = [minutes.div_euclid(60.0), minutes % 60.0, seconds % 60.0];
        self.builder
            .text(&format!("{sign}{hours:02}:{minutes:02}:{seconds:02}"))
    }

    fn cell(&mut self, value: &DataRef<'_>) -> Cell<TextSpan> {
        match value {
            DataRef::Empty => Cell::Empty,
            DataRef::Float(number) if number.is_finite() => Cell::Number(*number),
            DataRef::Float(_) => Cell::Fault(Fault::Number),
            DataRef::Int(number) => Cell::Number(*number as f64),
            DataRef::Bool(boolean) => Cell::Boolean(*boolean),
            DataRef::SharedString(text) => *(self.shared)
                .entry((text.as_ptr().addr(), text.len()))
                .or_insert_with(|| self.builder.text(text)),
            DataRef::String(text) => self.builder.text(text),
            DataRef::DateTime(date) => self.date(date),
            DataRef::DateTimeIso(text) => match (text.parse(), text.parse::<chrono::NaiveDate>()) {
                (Ok(date), _) => Cell::Date(date),
                (_, Ok(day)) => Cell::Date(day.into()),
                _ => self.builder.text(text),
            },
            DataRef::DurationIso(text) => NaiveTime::parse_from_str(text, "PT%HH%MM%S%.fS")
                .map(Cell::Time)
                .unwrap_or_else(|_| match iso_seconds(text) {
                    Some(seconds) => self.duration(seconds),
                    None => self.builder.text(text),
                }),
            DataRef::Error(error) => Cell::Fault(fault(error)),
        }
    }
}

/// `PT30H00M00S`, as ods has it.
fn iso_seconds(text: &str) -> Option<f64> {
    let (sign, text) = text
        .strip_prefix('-')
        .map_or((1.0, text), |own| (-1.0, own));
    let (hours, rest) = text.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    let [hours, minutes, seconds] = [hours, minutes, seconds].map(|own| own.parse::<f64>().ok());
    Some(sign * (hours? * 3600.0 + minutes? * 60.0 + seconds?))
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
