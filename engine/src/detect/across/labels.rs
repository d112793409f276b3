//! The roles and names of the columns down the side.

use foldhash::HashSet;

use super::Frame;
use crate::address::Letters;
use crate::definition::{Column, Role, or_default};
use crate::detect::columns::Profile;
use crate::detect::date_columns::{counted_role, period_role};
use crate::detect::heading_roles::holds;
use crate::detect::kinds::{Kind, kind, mentions};
use crate::names::{fold, free_name, tidy, without_marks};
use crate::sheet::Cell;

impl<'a> Frame<'a> {
    pub(super) fn label_columns(&self) -> Vec<Column> {
        let sheet = self.area.sheet;
        let labels: Vec<_> = self
            .columns
            .iter()
            .filter(|own| own.at < self.first_value && own.kind != Kind::Empty)
            .collect();
        let mut rows: Vec<_> = self
            .dates
            .iter()
            .map(|own| own.0)
            .chain(
                self.others
                    .iter()
                    .copied()
                    .filter(|row| *row > self.dates[0].0),
            )
            .collect();
        rows.sort_unstable();
        let mut names: Vec<String> = Vec::new();
        let mut columns = Vec::new();
        for (order, own) in labels.iter().enumerate() {
            let heading = rows
                .iter()
                .rev()
                .map(|row| sheet.cell(*row, own.at))
                .find(|cell| !cell.is_empty());
            let mut column = Column {
                heading: heading.map(|cell| tidy(&cell.text())).unwrap_or_default(),
                column: Some(Letters(own.at)),
                role: Role::Property,
                ..Column::default()
            };
            let period = period_role(own.filled()).or_else(|| {
                counted_role(own.filled())
                    .filter(|_| crate::dates::role_of_heading(&column.heading).is_some())
            });
            if let Some(role) = period.filter(|_| self.dates == [(self.dates[0].0, Role::Year)]) {
                column.role = role;
            } else if own.is_counter() && labels.len() > 1 {
                column.role = Role::Unused;
            } else {
                column.fill = own.is_sparse() && order + 1 < labels.len();
                self.name_label(&mut column, own, labels.len() == 1, &mut names);
            }
            columns.push(column);
        }
        columns
    }

    fn name_label(
        &self,
        column: &mut Column,
        own: &Profile<'a>,
        is_alone: bool,
        names: &mut Vec<String>,
    ) {
        // The corner of `country\year` names both directions.
        let corner = without_marks(column.heading.split('\\').next().unwrap_or_default());
        let commas = corner.matches(',').count();
        column.holds = holds(own.filled());
        if commas > 0
            && !corner.contains(", ")
            && own
                .filled()
                .all(|cell| cell.text().matches(',').count() == commas)
        {
            (column.name, column.split) = (corner.to_owned(), ",".to_owned());
            return;
        }
        // The one text in a table's corner is as often its unit or title as its labels' name.
        let is_name = !is_alone
            || mentions(
                corner,
                &[
                    "countr", "region", "item", "product", "series", "name", "geo", "sector",
                    "state",
                ],
            );
        let name = or_default(if is_name { corner } else { "" }, "Name");
        column.name = free_name(name, |name| names.iter().any(|own| own == name));
        names.push(column.name.clone());
        if self.is_indented(own.at) {
            column.parent_property =
                free_name("Parent", |name| names.iter().any(|own| own == name));
            names.push(column.parent_property.clone());
        }
    }

    fn is_indented(&self, column: u32) -> bool {
        let rows = || {
            self.area
                .rows_from(self.data[0].number.saturating_sub(1))
                .filter(|row| matches!(row.cell(column), Cell::Text(_)))
        };
        let spaces: HashSet<_> = rows()
            .map(|row| {
                row.cell(column)
                    .text()
                    .chars()
                    .take_while(|c| c.is_whitespace())
                    .count()
            })
            .collect();
        let labels: HashSet<_> = self
            .data
            .iter()
            .map(|row| fold(&row.cell(column).text()))
            .collect();
        // Styles cost a second pass over the sheet, which only a small one or a need repays.
        let styled = || {
            rows()
                .map(|row| {
                    self.area
                        .workbook
                        .indent(self.area.sheet, row.number, column)
                })
                .collect::<HashSet<_>>()
                .len()
                > 1
        };
        spaces.len() > 1
            || (labels.len() < self.data.len() || self.data.len() * self.columns.len() < 5000)
                && self.data.len() < 5000
                && styled()
    }

    pub(super) fn has_sections(&self) -> bool {
        let first = self
            .dates
            .iter()
            .map(|own| own.0)
            .chain(self.others.iter().copied())
            .chain(self.numbering)
            .max()
            .unwrap_or_default()
            + 1;
        let last = self.data.last().map_or(0, |row| row.number);
        let dates = self.area.sheet.row(self.dates[0].0);
        let mut rows = self
            .area
            .rows_from(first)
            .take_while(|row| row.number < last);
        rows.any(|row| {
            row.cells().all(|(at, _)| at < self.first_value)
                || row.len() == 1 && row.cells().all(|own| kind(own.1) == Kind::Word)
                || row.cell(self.first_value) == dates.cell(self.first_value)
        })
    }
}
