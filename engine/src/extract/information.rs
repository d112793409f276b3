//! Dataset information: names and values that every record gets.

use std::ops::Range;
use std::sync::Arc;

use super::coverage::Area;
use super::{Extraction, Located, named_sheet};
use crate::names::free_name;
use crate::sheet::{Cell, CellRef, Row, Sheet};
use crate::value::Properties;

/// The rows that begin with a text and have a value right beside it.
fn pairs<'a>(
    rows: impl Iterator<Item = Row<'a>>,
) -> impl Iterator<Item = (Row<'a>, u32, &'a str, CellRef<'a>)> {
    rows.filter_map(|row| match row.cells().next()? {
        (column, Cell::Text(name)) => Some((row, column, name, row.cell(column + 1))),
        _ => None,
    })
}

impl Extraction<'_> {
    pub(super) fn read_information(&mut self) {
        let name = self.layout.information.as_ref().map(|own| own.sheet.trim());
        let (purpose, notes) = ("dataset information sheet", &mut self.extract.notes);
        let name = name.filter(|name| !name.is_empty());
        let Some(sheet) = name.and_then(|name| named_sheet(self.workbook, name, purpose, notes))
        else {
            return;
        };
        let first = sheet
            .all_rows()
            .filter_map(|row| row.cells().next())
            .map(|cell| cell.0)
            .min();
        let columns = first.unwrap_or_default()..first.unwrap_or_default() + 2;
        let mut information = Properties::new();
        let rows = sheet.all_rows().map(|row| row.within(&columns));
        for (_, _, name, value) in pairs(rows).filter(|pair| pair.1 == columns.start) {
            self.add_pair(&mut information, name, value);
        }
        self.cover_pairs(sheet, 0..sheet.height(), columns.start);
        self.information = Arc::new(information);
    }

    /// The dataset information for a table: the sheet's, and what stands above its headings.
    pub(super) fn information_for(&mut self, located: &Located<'_>) -> Arc<Properties> {
        if !located.region.information_above {
            return self.information.clone();
        }
        let sheet = located.sheet;
        let mut information = Properties::clone(&self.information);
        let top = self
            .extract
            .coverage
            .top_of(sheet)
            .unwrap_or(u32::MAX)
            .min(located.top());
        let rows = sheet.rows(0..top).filter(|row| row.len() <= 2);
        for (row, column, text, value) in
            pairs(rows).filter(|pair| pair.1 <= located.span.start + 1)
        {
            let in_one_cell = text
                .split_once(": ")
                .filter(|(name, _)| name.split(' ').count() <= 3);
            match (value, in_one_cell) {
                (Cell::Empty, Some((name, value))) => {
                    self.add_pair(&mut information, name, Cell::Text(value));
                }
                (Cell::Empty, None) if information.contains_key("Title") => continue,
                (Cell::Empty, None) => self.add_pair(&mut information, "Title", Cell::Text(text)),
                _ if text.chars().count() > 40 => continue,
                _ => self.add_pair(&mut information, text, value),
            }
            self.cover_pairs(sheet, row.number..row.number + 1, column);
        }
        Arc::new(information)
    }

    fn add_pair(&self, information: &mut Properties, name: &str, value: CellRef<'_>) {
        let name = name.trim().trim_end_matches([':', '：']);
        if let Some(value) = self.labels.property(value).filter(|_| !name.is_empty()) {
            information.insert(
                free_name(name, |name| information.contains_key(name)),
                value,
            );
        }
    }

    fn cover_pairs(&mut self, sheet: &Sheet, rows: Range<u32>, column: u32) {
        let area = Area::of_properties(sheet, None, rows, [column, column + 1]);
        self.extract.coverage.areas.push(area);
    }
}
