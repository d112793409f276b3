//! A Parquet file, written a group of rows at a time. Its times are instants, in UTC.

use std::io::{self, Write};
use std::sync::Arc;

use engine::export::{Cell, Kind, Table};
use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, Int32Type, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

const GROUP_CELLS: usize = 1 << 20;
const PRECISION: i32 = 38;

pub(super) struct Parquet<Out: Write + Send> {
    writer: SerializedFileWriter<Out>,
    columns: Vec<(Kind, Column)>,
    cells: usize,
}

/// The values of a group's column, in the one vector that is of its kind.
#[derive(Default)]
struct Column {
    /// 1 for each row that has a value, and 0 for each that has none.
    levels: Vec<i16>,
    texts: Vec<ByteArray>,
    numbers: Vec<f64>,
    /// Whole numbers too.
    times: Vec<i64>,
    days: Vec<i32>,
    booleans: Vec<bool>,
}

fn field(&(name, kind): &(&str, Kind)) -> Result<Arc<Type>> {
    let (physical, logical) = match kind {
        Kind::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        Kind::Number => (Physical::DOUBLE, None),
        Kind::Boolean => (Physical::BOOLEAN, None),
        Kind::Integer => (Physical::INT64, None),
        Kind::Decimal(scale) => (
            Physical::BYTE_ARRAY,
            Some(LogicalType::decimal(scale.into(), PRECISION)),
        ),
        Kind::Day => (Physical::INT32, Some(LogicalType::Date)),
        Kind::Clock | Kind::Universal => (
            Physical::INT64,
            Some(LogicalType::timestamp(
                kind == Kind::Universal,
                TimeUnit::MICROS,
            )),
        ),
        Kind::Time => (
            Physical::INT64,
            Some(LogicalType::timestamp(true, TimeUnit::MILLIS)),
        ),
    };
    let mut field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
    if let Kind::Decimal(scale) = kind {
        field = field.with_precision(PRECISION).with_scale(scale.into());
    }
    Ok(field.with_repetition(Repetition::OPTIONAL).build()?.into())
}

impl<Out: Write + Send> Parquet<Out> {
    pub fn new(out: Out, columns: &[(&str, Kind)]) -> io::Result<Self> {
        let fields = columns.iter().map(field).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("values")
            .with_fields(fields)
            .build()?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .build();
        Ok(Self {
            writer: SerializedFileWriter::new(out, schema.into(), properties.into())?,
            columns: columns
                .iter()
                .map(|own| (own.1, Column::default()))
                .collect(),
            cells: 0,
        })
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.writer.next_row_group()?;
        for (kind, column) in &mut self.columns {
            let (own, Some(mut writer)) = (std::mem::take(column), group.next_column()?) else {
                break;
            };
            let levels = Some(&own.levels[..]);
            match kind {
                Kind::Day => writer
                    .typed::<Int32Type>()
                    .write_batch(&own.days, levels, None),
                Kind::Text | Kind::Decimal(_) => writer
                    .typed::<ByteArrayType>()
                    .write_batch(&own.texts, levels, None),
                Kind::Number => {
                    writer
                        .typed::<DoubleType>()
                        .write_batch(&own.numbers, levels, None)
                }
                Kind::Time | Kind::Integer | Kind::Clock | Kind::Universal => writer
                    .typed::<Int64Type>()
                    .write_batch(&own.times, levels, None),
                Kind::Boolean => {
                    writer
                        .typed::<BoolType>()
                        .write_batch(&own.booleans, levels, None)
                }
            }?;
            writer.close()?;
        }
        self.cells = 0;
        group.close().map(drop)
    }
}

impl<Out: Write + Send> Table for Parquet<Out> {
    fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        for ((kind, column), cell) in self.columns.iter_mut().zip(cells) {
            column.levels.push((*cell != Cell::Empty).into());
            match *cell {
                Cell::Empty => {}
                Cell::Text(text) => {
                    let same = column
                        .texts
                        .last()
                        .filter(|own| own.data() == text.as_bytes());
                    column
                        .texts
                        .push(same.cloned().unwrap_or_else(|| text.into()));
                }
                Cell::Number(number) => column.numbers.push(number),
                Cell::Exact(digits) => match *kind {
                    Kind::Integer => column.times.push(digits.parse().map_err(io::Error::other)?),
                    Kind::Decimal(scale) => {
                        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
                        let scaled: i128 = format!("{whole}{fraction:0<0$}", scale.into())
                            .parse()
                            .map_err(io::Error::other)?;
                        column.texts.push(scaled.to_be_bytes().to_vec().into());
                    }
                    _ => column.texts.push(digits.into()),
                },
                Cell::Day(day) => column.days.push(day.to_epoch_days()),
                Cell::Clock(time) | Cell::Universal(time) => {
                    column.times.push(time.and_utc().timestamp_micros())
                }
                Cell::Time(instant) => column.times.push(instant.time),
                Cell::Boolean(boolean) => column.booleans.push(boolean),
            }
        }
        self.cells += cells.len();
        if self.cells >= GROUP_CELLS {
            self.write_group()?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        if self.cells > 0 {
            self.write_group()?;
        }
        self.writer.into_inner()?.flush()
    }
}
