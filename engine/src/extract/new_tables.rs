//! Refuses a table that has appeared below or beside a region since its layout was made, whose
//! values would otherwise take the region's labels and dates.

use super::value_columns::ValueColumn;
use super::{Extraction, Located};
use crate::address::Place;
use crate::definition::Role;
use crate::names::{heading_key, quoted};
use crate::notes::NoteCode;
use crate::sheet::{Cell, Row};

impl Extraction<'_> {
    /// `rows` are the region's, without those that repeat its headings exactly.
    pub(super) fn check_for_new_tables(
        &mut self,
        located: &Located<'_>,
        columns: &[ValueColumn<'_>],
        rows: &[Row<'_>],
    ) {
        let Some(place) = beside(located, columns).or_else(|| below(located, columns, rows)) else {
            return;
        };
        let heading = located.sheet.cell(place.row(), place.column()).text();
        let message = format!(
            "The heading {} stands again in {place}, so another table seems to start there. \
             Work out the layout again, or say where the first table ends.",
            quoted(&heading)
        );
        self.extract.notes.say(NoteCode::NoLayout, place, message);
    }
}

/// Where a column of values has the heading of the dates.
fn beside(located: &Located<'_>, columns: &[ValueColumn<'_>]) -> Option<Place> {
    let mut dates = located.listed().map(|own| own.1);
    let dates = dates.find(|own| matches!(own.role, Role::Date | Role::Year))?;
    let key = heading_key(&dates.heading);
    columns.iter().find_map(|own| {
        let cells = located
            .heading_rows()
            .map(|row| (row, located.sheet.cell(row, own.column)));
        let (row, lowest) = cells
            .filter(|cell| !cell.1.is_empty())
            .max_by_key(|cell| cell.0)?;
        (heading_key(&lowest.text()) == key).then(|| located.sheet.place(row, own.column))
    })
}

/// Where the heading of the first label stands again, with other headings above the values.
fn below(located: &Located<'_>, columns: &[ValueColumn<'_>], rows: &[Row<'_>]) -> Option<Place> {
    let is_label = |role: Role| role.is_date() || role == Role::Property;
    let mut labels = located.listed();
    let (_, label, at) = labels.find(|own| is_label(own.1.role) && !own.1.heading.is_empty())?;
    let heads = |row: &&Row<'_>| {
        row.cell(at) == Cell::Text(&label.heading)
            && columns.iter().any(|own| !row.cell(own.column).is_empty())
    };
    let row = rows.split_last()?.1.iter().find(heads)?;
    Some(located.sheet.place(row.number, at))
}
