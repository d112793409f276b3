//! Stored values and series, as files to take away.

mod json;
mod parquet;
mod wide;
mod xlsx;

use std::io::{self, Write};

use engine::access::Role;
use engine::definition::Code;
use engine::export::{Cell, Csv, Kind, Table, VALUE_COLUMNS, write_list};
use engine::series::{Calendar, SeriesValues};
use serde::Deserialize;
use store::series::Export;

use self::wide::Wide;
pub(crate) use self::xlsx::Xlsx;
use crate::{Actor, Error, Result, Service};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub enum Format {
    Csv,
    Xlsx,
    #[default]
    Json,
    Parquet,
}

/// The records to export. The default is all of them.
#[derive(Default)]
pub struct Selection {
    pub record: Option<String>,
    /// Only the records that it feeds.
    pub loader: Option<Code>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub enum Shape {
    /// A row for each value.
    #[default]
    Long,
    /// A row for each time, and a column for each series.
    Wide,
}

impl Format {
    /// Each with its files' extension and media type.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Csv, "csv", "text/csv; charset=utf-8"),
        (
            Self::Xlsx,
            "xlsx",
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        ),
        (Self::Json, "json", "application/json"),
        (Self::Parquet, "parquet", "application/vnd.apache.parquet"),
    ];

    pub fn named(extension: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .find(|own| own.1 == extension)
            .map(|own| own.0)
    }

    pub fn media_type(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    pub(crate) fn table<'a>(
        self,
        out: impl Write + Send + 'a,
        columns: &[(&str, Kind)],
    ) -> io::Result<Box<dyn Table + Send + 'a>> {
        Ok(match self {
            Self::Csv => Box::new(Csv::new(out, columns)?),
            Self::Xlsx => Box::new(Xlsx::after(&[], out, columns)?),
            Self::Json => Box::new(json::Json::new(out, columns)),
            Self::Parquet => Box::new(parquet::Parquet::new(out, columns)?),
        })
    }
}

impl Service {
    /// Writes the stored values of some records.
    pub async fn export(
        &self,
        actor: &Actor,
        selection: &Selection,
        (format, shape): (Format, Shape),
        out: impl Write + Send,
    ) -> Result<()> {
        actor.needs(Role::Viewer)?;
        let (_turn, record) = (
            self.turns.exports.acquire().await,
            selection.record.as_deref(),
        );
        let sight = self
            .sight_of(&self.as_now(actor).await?, selection.loader.as_ref())
            .await?;
        let export = Export::start(&self.store, &sight, record).await?;
        let mut export =
            export.ok_or_else(|| Error::NoRecord(record.unwrap_or_default().to_owned()))?;
        if shape == Shape::Wide {
            let mut wide = Wide::default();
            while let Some((record, list, blocks)) = export.next_list().await? {
                wide.add_list(&record, &list, &blocks)?;
            }
            return wide.write(format, out);
        }
        let mut table = format.table(out, &VALUE_COLUMNS)?;
        while let Some((record, list, blocks)) = export.next_list().await? {
            write_list(&mut *table, &record, &list, &blocks)?;
        }
        Ok(table.finish()?)
    }
}

/// Writes the periods that have a value. With no shape, a row is just a time and a value.
pub fn write_series(
    series: &[SeriesValues],
    (format, shape): (Format, Option<Shape>),
    out: impl Write + Send,
) -> Result<()> {
    if shape == Some(Shape::Wide) {
        let mut wide = Wide::default();
        // The same day in two zones is one row.
        wide.by_local_time = series
            .iter()
            .all(|own| own.calendar != Some(Calendar::Intraday));
        series
            .iter()
            .try_for_each(|own| wide.add_series(own, format))?;
        return wide.write(format, out);
    }
    let columns = [
        ("series", Kind::Text),
        ("time", Kind::Time),
        ("value", Kind::Number),
        ("units", Kind::Text),
        ("incomplete", Kind::Boolean),
    ];
    let written = if shape.is_some() {
        0..columns.len()
    } else {
        1..3
    };
    let mut table = format.table(out, &columns[written.clone()])?;
    for own in series {
        let key = own.key.to_string();
        for (point, value) in own.known() {
            let cells = [
                Cell::Text(&key),
                Cell::Time(point.at),
                Cell::Number(value),
                Cell::Text(&own.measure),
                Cell::Boolean(point.is_incomplete),
            ];
            table.row(&cells[written.clone()])?;
        }
    }
    Ok(table.finish()?)
}
