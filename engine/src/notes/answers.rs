//! The answers to a note that is a question, each as a change to the loader.

use serde::{Deserialize, Serialize};

use crate::definition::{Definition, Locale, TableColumn};
use crate::numbers::Decimal;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Answer {
    pub label: String,
    #[cfg_attr(feature = "schemas", schema(value_type = Object))]
    pub change: Change,
}

/// A heading row or a column of a region, by its position in the region's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    Heading(usize),
    Column(usize),
}

/// A change to a loader that answers a question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Format {
        region: usize,
        line: Line,
        format: String,
    },
    Decimal(Decimal),
    YearStarts(u32),
    /// A table loader's date format.
    Dates(Locale),
    TableDecimal(Decimal),
    /// What a table loader's column at this position becomes.
    TableColumn(usize, TableColumn),
    HeadingRow(u32),
    FooterRows(u32),
    /// One more text that a table loader takes for no value.
    Empty(String),
    Sheet {
        region: usize,
        sheet: String,
    },
    /// A column has a new heading, and keeps its name.
    ColumnHeading {
        region: usize,
        column: usize,
        heading: String,
        name: String,
    },
    /// The record that would have this id is the stored one.
    SameAs {
        id: String,
        stored: String,
    },
}

impl Change {
    pub fn apply(&self, definition: &mut Definition) -> Option<()> {
        let layout = &mut definition.layout;
        match self {
            Self::SameAs { id, stored } => {
                definition
                    .records
                    .same_as
                    .insert(id.clone(), stored.clone());
            }
            Self::ColumnHeading {
                region,
                column,
                heading,
                name,
            } => {
                let column = layout.regions.get_mut(*region)?.columns.get_mut(*column)?;
                (column.heading, column.name) = (heading.clone(), name.clone());
            }
            Self::Dates(locale) => definition.table.as_mut()?.dates = Some(*locale),
            Self::Empty(text) => definition.table.as_mut()?.empty.push(text.clone()),
            Self::TableDecimal(decimal) => definition.table.as_mut()?.decimal = Some(*decimal),
            Self::TableColumn(at, column) => definition
                .table
                .as_mut()?
                .columns
                .get_mut(*at)?
                .clone_from(column),
            Self::HeadingRow(row) => definition.table.as_mut()?.heading_row = Some(*row),
            Self::FooterRows(rows) => definition.table.as_mut()?.footer_rows = Some(*rows),
            Self::Decimal(decimal) => layout.decimal = Some(*decimal),
            Self::YearStarts(month) => layout.year_starts = Some(*month),
            Self::Sheet { region, sheet } => layout.regions.get_mut(*region)?.sheet = sheet.clone(),
            Self::Format {
                region,
                line,
                format,
            } => {
                let region = layout.regions.get_mut(*region)?;
                match *line {
                    Line::Heading(at) => region.headings.get_mut(at)?.format = format.clone(),
                    Line::Column(at) => region.columns.get_mut(at)?.format = format.clone(),
                }
            }
        }
        Some(())
    }

    /// The change as a line of the loader's YAML.
    pub fn setting(&self) -> String {
        match self {
            Self::SameAs { id, stored } => format!("records.same_as: {{{id:?}: {stored:?}}}"),
            Self::ColumnHeading {
                region,
                column,
                heading,
                name,
            } => {
                let column = format!("layout.regions[{region}].columns[{column}]");
                format!("{column}.heading: {heading:?} and its name: {name:?}")
            }
            Self::Decimal(decimal) => format!("layout.decimal: {}", decimal.name()),
            Self::Dates(locale) => format!("table.dates: {}", locale.tag()),
            Self::Empty(text) => format!("table.empty: [{text:?}]"),
            Self::TableDecimal(decimal) => format!("table.decimal: {}", decimal.name()),
            Self::TableColumn(at, column) => format!(
                "table.columns[{at}]: {}",
                serde_json::to_string(column).unwrap_or_default()
            ),
            Self::HeadingRow(row) => format!("table.heading_row: {row}"),
            Self::FooterRows(rows) => format!("table.footer_rows: {rows}"),
            Self::YearStarts(month) => format!("layout.year_starts: {month}"),
            Self::Sheet { region, sheet } => format!("layout.regions[{region}].sheet: {sheet}"),
            Self::Format {
                region,
                line,
                format,
            } => {
                let (lines, at) = match line {
                    Line::Heading(at) => ("headings", at),
                    Line::Column(at) => ("columns", at),
                };
                format!("layout.regions[{region}].{lines}[{at}].format: {format}")
            }
        }
    }
}
