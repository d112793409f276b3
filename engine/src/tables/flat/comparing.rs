//! What to say of a dropped file before its rows are read.

use super::dropped::Dropped;
use crate::address::{Place, narrow};
use crate::definition::{Holds, TableColumn, TableSettings};
use crate::names::quoted;
use crate::notes::{Answer, Change, NoteCode, Notes};

impl Dropped {
    fn place(&self, column: usize) -> Place {
        Place::new(
            self.opened.sheets().1,
            self.headings.row.unwrap_or_default(),
            narrow(column),
        )
    }

    /// Says how the file's columns differ from the saved ones. Only a `proposal` shows their types.
    pub fn compare(
        &self,
        settings: &TableSettings,
        proposal: Option<&TableSettings>,
        notes: &mut Notes,
    ) {
        let (positions, texts) = (self.positions(&settings.columns), &self.headings.texts);
        let mut say = |place, message, answers| {
            notes.say(NoteCode::ColumnsChanged, place, message).answers = answers
        };
        let is_new = |at: &usize| !positions.contains(&Some(*at)) && !texts[*at].is_empty();
        let new: Vec<_> = self.plain_columns().filter(is_new).collect();
        for at in &new {
            let message = format!(
                "The file has a new column, {}, which is not loaded until it is added to the \
                 loader.",
                quoted(&texts[*at])
            );
            say(self.place(*at), message, Vec::new());
        }
        let wide = self.wide_columns(settings);
        if wide.len()
            > settings
                .columns
                .iter()
                .filter(|own| own.holds != Holds::Cells)
                .count()
        {
            let message = "The file's dated headings need a column that the loader lacks. Take \
                           the file's columns.";
            say(Place::NONE, message.to_owned(), Vec::new());
        }
        for (number, column) in settings
            .columns
            .iter()
            .enumerate()
            .filter(|own| !own.1.skip)
        {
            let found =
                proposal.and_then(|own| own.columns.iter().find(|own| own.name == column.name));
            let title = quoted(column.title());
            let renamed = |at: &usize| Answer {
                label: format!("It is now {}", quoted(&texts[*at])),
                change: Change::TableColumn(
                    number,
                    TableColumn {
                        heading: texts[*at].clone(),
                        ..column.clone()
                    },
                ),
            };
            match (positions[number], found) {
                (None, _) if column.holds == Holds::Cells || wide.is_empty() => {
                    let message = format!(
                        "The file lacks the column {title}, so {} is empty in its rows.",
                        column.name
                    );
                    let others = new.iter().filter(|_| column.holds == Holds::Cells).take(5);
                    say(Place::NONE, message, others.map(renamed).collect());
                }
                (at, Some(found)) if found.kind != column.kind => {
                    let [was, is] = [column, found].map(TableColumn::column_type);
                    let message = format!(
                        "The column {title} is saved as {was}, and in this file it is {is}."
                    );
                    say(
                        at.map_or(Place::NONE, |at| self.place(at)),
                        message,
                        Vec::new(),
                    );
                }
                _ => {}
            }
        }
    }

    /// Says what is passed over, and where the headings may be a row of data.
    pub fn account(&self, saved: &TableSettings, is_first: bool, notes: &mut Notes) {
        let (mut others, sheet) = self.opened.sheets();
        let name = others.remove(sheet);
        if !others.is_empty() {
            let message = format!(
                "Only the sheet {} is loaded, and not {}.",
                quoted(&name),
                others.join(", ")
            );
            notes.say(NoteCode::RowsAround, Place::NONE, message);
        }
        for row in &self.headings.titles {
            let message = || "Rows above the headings are not loaded.".to_owned();
            notes.add(
                NoteCode::RowsAround,
                "",
                Place::new(sheet, *row, 0),
                message,
            );
        }
        let Some(row) = self.headings.row.filter(|_| saved.heading_row.is_none()) else {
            return;
        };
        let take = |label: String, row| Answer {
            label,
            change: Change::HeadingRow(row),
        };
        if let Some(rival) = self.headings.rival.filter(|_| is_first) {
            let message = format!(
                "Are the headings in row {} or in row {}? They are taken from the second.",
                rival + 1,
                row + 1
            );
            let answers = [rival + 1, row + 1].map(|own| take(format!("In row {own}"), own));
            notes
                .say(NoteCode::HeadingsUnsure, self.place(0), message)
                .answers = answers.into();
        } else if let Some(at) = self
            .plain_columns()
            .find(|at| crate::numbers::is_plain(&self.headings.texts[*at]))
        {
            let message = "A heading is a number. If the file has no headings, set the heading \
                           row to 0, or its first row is not loaded.";
            notes
                .say(NoteCode::NoHeadings, self.place(at), message.to_owned())
                .answers = vec![take("It has no headings".to_owned(), 0)];
        }
    }
}
