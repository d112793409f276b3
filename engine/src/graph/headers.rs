//! The sheet Headers, which says what each heading of the other sheets stands for.

use super::values::truth;
use super::{Class, DELETE_HEADING, Datatype, NODE_HEADING};
use crate::names::{fold, nearest, quoted, tidy};
use crate::notes::{NoteCode, Notes};
use crate::sheet::{CellRef, Row, Sheet};

/// What a cell does to what is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Create,
    Update,
    Delete,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Header {
    pub key: String,
    pub class: Class,
    pub datatype: Datatype,
    pub action: Action,
    pub creates_target: bool,
}

/// Each heading with its meaning, which is missing where its row has a mistake.
pub(super) struct Headers(Vec<(String, Option<Header>)>);

/// A row of the table, whose columns count from the table's first.
#[derive(Clone, Copy)]
struct Line<'a> {
    row: Row<'a>,
    left: u32,
}

impl<'a> Line<'a> {
    fn cell(self, column: u32) -> CellRef<'a> {
        self.row.cell(self.left + column)
    }
}

fn text(row: Line<'_>, column: u32) -> String {
    tidy(&row.cell(column).text())
}

fn class(row: Line<'_>) -> Option<Class> {
    let name = fold(&text(row, 2));
    [Class::Attribute, Class::Relation]
        .into_iter()
        .find(|own| own.name() == name)
}

/// A row's meaning, or its first mistake with the column of that.
fn header(row: Line<'_>) -> Result<Header, (u32, String)> {
    let wrong = |column: u32, wanted: &str| match text(row, column) {
        text if text.is_empty() => (column, format!("Give it {wanted}.")),
        text => (
            column,
            format!("Give it {wanted}, and not {}.", quoted(&text)),
        ),
    };
    let flag = |column: u32| match row.cell(column) {
        cell if cell.is_empty() => Ok(false),
        cell => truth(cell).ok_or_else(|| wrong(column, "TRUE or FALSE")),
    };
    let class = class(row).ok_or_else(|| wrong(2, "relation or attribute"))?;
    let action = match fold(&text(row, 3)).as_str() {
        "create" => Some(Action::Create),
        "update" => Some(Action::Update),
        "delete" => Some(Action::Delete),
        _ => None,
    };
    let [key, datatype] = if action.is_some() { [4, 5] } else { [1, 3] };
    let is_attribute = class == Class::Attribute;
    Ok(Header {
        class,
        key: Some(text(row, key))
            .filter(|own| !own.is_empty() && truth(row.cell(key)).is_none())
            .ok_or_else(|| wrong(key, "a key"))?,
        datatype: match text(row, datatype) {
            name if name.is_empty() || !is_attribute => Datatype::String,
            name => Datatype::named(&name).ok_or_else(|| {
                wrong(
                    datatype,
                    "string, integer, decimal, boolean, date or date and time",
                )
            })?,
        },
        action: match action {
            Some(action) => action,
            None if is_attribute && flag(4)? => Action::Update,
            None => Action::Create,
        },
        creates_target: !is_attribute && flag(5)?,
    })
}

impl Headers {
    /// `is_used` tells a heading with a mistake in its row from a title.
    pub fn read(sheet: &Sheet, is_used: impl Fn(&str) -> bool, notes: &mut Notes) -> Self {
        let mut all: Vec<(String, Option<Header>)> = Vec::new();
        let starts = sheet
            .all_rows()
            .filter(|own| own.len() > 1)
            .filter_map(|own| own.cells().next());
        let left = starts.map(|own| own.0).min().unwrap_or_default();
        for row in sheet.all_rows() {
            let (number, row) = (row.number, Line { row, left });
            let heading = text(row, 0);
            let is_explained = || {
                let mut later = sheet.rows(number + 1..u32::MAX);
                later.any(|row| fold(&text(Line { row, left }, 0)) == fold(&heading))
            };
            let is_title =
                all.is_empty() && class(row).is_none() && (!is_used(&heading) || is_explained());
            if is_title || [NODE_HEADING, DELETE_HEADING].contains(&heading.as_str()) {
                continue;
            }
            let known = all.iter().find(|own| own.0 == heading);
            let read = match (header(row), known) {
                _ if heading.is_empty() => Err((0, "It has no heading.".to_owned())),
                (Ok(own), Some((_, Some(first)))) if own != *first => {
                    Err((0, "An earlier row says otherwise.".to_owned()))
                }
                (read, _) => read,
            };
            if let Err((column, mistake)) = &read {
                let message = format!(
                    "Row {} of Headers, for {}: {mistake}",
                    number + 1,
                    quoted(&heading)
                );
                notes.say(
                    NoteCode::WrongHeader,
                    sheet.place(number, left + column),
                    message,
                );
            }
            all.push((heading, read.ok()));
        }
        Self(all)
    }

    /// `Ok(None)` for a heading whose row has a mistake.
    pub fn find(&self, heading: &str) -> Result<Option<&Header>, String> {
        let exact = self.0.iter().find(|own| own.0 == heading);
        let found = exact.or_else(|| self.0.iter().find(|own| fold(&own.0) == fold(heading)));
        found.map(|own| own.1.as_ref()).ok_or_else(|| {
            let near = nearest(heading, self.0.iter().map(|own| own.0.as_str()));
            let near = near
                .map(|own| format!(" Did you mean {}?", quoted(own)))
                .unwrap_or_default();
            format!(
                "The heading {} has no row on the sheet Headers.{near}",
                quoted(heading)
            )
        })
    }
}
