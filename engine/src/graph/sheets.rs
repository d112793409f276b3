//! The sheets of data, read into statements.

use super::headers::{Action, Header, Headers};
use super::plan::GraphPlan;
use super::statements::Statement;
use super::{
    Class, DELETE_HEADING, HEADERS_SHEET, Held, NODE_HEADING, SETTINGS_SHEET, Slot, Word, Words,
};
use crate::address::Place;
use crate::names::{fold, quoted, tidy};
use crate::notes::NoteCode;
use crate::read::{ReadError, Workbook};
use crate::sheet::{Cell, CellRef, Fault, NO_RESULT, Row, Sheet, is_blank};
use crate::tables::Reader;

/// How many rows of titles may stand above the headings.
const MOST_TITLES: usize = 10;
/// In bytes. Postgres indexes ids, and can index none of over about 2,700.
const LONGEST_ID: usize = 1000;

/// A sheet's row of headings.
#[derive(Clone, Copy)]
pub(super) struct Top<'a> {
    pub row: Row<'a>,
    /// The column of the nodes.
    first: u32,
    deletes: bool,
}

fn top(row: Row<'_>) -> Option<Top<'_>> {
    let (first, cell) = row.cells().next()?;
    let heading = tidy(&cell.text()).to_uppercase();
    [NODE_HEADING, DELETE_HEADING]
        .contains(&heading.as_str())
        .then(|| Top {
            row,
            first,
            deletes: heading == DELETE_HEADING,
        })
}

/// Each sheet that is neither empty, Headers nor Settings.
pub(super) fn data_sheets(workbook: &Workbook) -> impl Iterator<Item = Result<&Sheet, ReadError>> {
    let others = [HEADERS_SHEET, SETTINGS_SHEET].map(|own| workbook.find(own));
    let sheets = (0..workbook.sheet_count()).filter(move |at| !others.contains(&Some(*at)));
    sheets
        .map(|at| workbook.sheet(at))
        .filter(|own| !own.as_ref().is_ok_and(|own| own.height() == 0))
}

pub(super) fn top_of(sheet: &Sheet) -> Option<Top<'_>> {
    sheet.all_rows().take(MOST_TITLES + 1).find_map(top)
}

/// The sheet with each cell that is merged down repeated on its rows, if it has such a cell.
pub(super) fn unmerged(workbook: &Workbook, sheet: &Sheet) -> Option<Sheet> {
    let top = top_of(sheet)?.row;
    let has_gaps = sheet
        .rows(top.number..u32::MAX)
        .any(|own| own.len() < top.len());
    let merges = if has_gaps {
        workbook.merges(sheet)
    } else {
        &[]
    };
    let below = merges
        .iter()
        .filter(|own| own.rows.start > top.number && own.rows.len() > 1);
    below.clone().next().map(|_| sheet.filled_down(below))
}

fn id(cell: CellRef<'_>, words: &mut Words) -> Result<Word, String> {
    match (cell, cell.text().trim_matches(is_blank)) {
        (Cell::Fault(Fault::NoResult), _) => Err(NO_RESULT.to_owned()),
        (Cell::Fault(_), text) => Err(format!("{} is an error, and no node's id.", quoted(text))),
        (_, text @ (NODE_HEADING | DELETE_HEADING)) => Err(format!(
            "{text} is a heading, and no node's id. Give each table a sheet of its own."
        )),
        (_, text) if text.len() > LONGEST_ID => Err(format!(
            "An id is longer than the limit of {LONGEST_ID} bytes."
        )),
        (_, text) => Ok(words.word(text)),
    }
}

enum Column<'a> {
    Unheaded,
    /// It has a problem of its own, so its cells are passed over.
    Broken,
    Read {
        heading: String,
        header: &'a Header,
        key: Word,
        /// The column of the node that it is about.
        owner: u32,
    },
}

pub(super) struct SheetReader<'a> {
    pub plan: &'a mut GraphPlan,
    pub reader: &'a mut Reader,
    pub sheet: &'a Sheet,
    pub top: Top<'a>,
}

impl SheetReader<'_> {
    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.sheet.rows(self.top.row.number + 1..u32::MAX)
    }

    fn id(&mut self, cell: CellRef<'_>, place: Place) -> Option<Word> {
        let GraphPlan {
            statements, notes, ..
        } = &mut *self.plan;
        let id = id(cell, &mut statements.words);
        id.map_err(|message| _ = notes.say(NoteCode::BadCell, place, message))
            .ok()
    }

    /// States the nodes of the first column.
    pub fn read_nodes(&mut self) {
        let (sheet, top, Top { first, deletes, .. }) = (self.sheet, self.top.row, self.top);
        for row in sheet.rows(0..top.number) {
            self.plan.notes.add(
                NoteCode::RowsAround,
                "",
                sheet.place(row.number, first),
                || "Rows above the headings are not loaded.".to_owned(),
            );
        }
        for row in sheet.rows(top.number + 1..u32::MAX) {
            let (cell, place) = (row.cell(first), sheet.place(row.number, first));
            if cell.is_empty() {
                self.plan.notes.add(NoteCode::NoNode, "", place, || {
                    format!(
                        "Row {} has values, but no node in its first column.",
                        row.number + 1
                    )
                });
            } else if let Some(node) = self.id(cell, place) {
                let action = if deletes {
                    Action::Delete
                } else {
                    Action::Create
                };
                self.plan.state(
                    Slot::of_node(node),
                    Statement::new(
                        action,
                        Held {
                            place,
                            ..Held::default()
                        },
                    ),
                );
            }
        }
    }

    fn columns<'h>(&mut self, headers: &'h Headers) -> Vec<Column<'h>> {
        let mut columns: Vec<_> = (0..self.sheet.width).map(|_| Column::Unheaded).collect();
        for (at, cell) in self.top.row.cells().skip(1) {
            let heading = tidy(&cell.text());
            let found = headers
                .find(&heading)
                .map_err(|own| (NoteCode::UnknownHeading, own));
            let owner = self
                .owner(&columns[..at as usize], &heading)
                .map_err(|own| (NoteCode::BrokenPath, own));
            for (code, message) in [found.as_ref().err(), owner.as_ref().err()]
                .into_iter()
                .flatten()
            {
                self.plan.notes.say(
                    *code,
                    self.sheet.place(self.top.row.number, at),
                    message.clone(),
                );
            }
            columns[at as usize] = match (found, owner) {
                (Ok(Some(header)), Ok(Some(owner))) => Column::Read {
                    key: self.plan.statements.words.word(&header.key),
                    heading,
                    header,
                    owner,
                },
                _ => Column::Broken,
            };
        }
        columns
    }

    /// The nearest column to the left that has the path one level up, unless that is broken.
    fn owner(&self, left: &[Column<'_>], heading: &str) -> Result<Option<u32>, String> {
        let Some((path, _)) = heading.rsplit_once('.') else {
            return Ok(Some(self.top.first));
        };
        let is_it = |own: &(u32, CellRef<'_>)| {
            (own.0 as usize) < left.len() && fold(&own.1.text()) == fold(path)
        };
        let found = self.top.row.cells().skip(1).filter(is_it).last();
        let [heading, path] = [heading, path].map(quoted);
        match found.map(|own| (own.0, &left[own.0 as usize])) {
            None => Err(format!("{heading} needs a column {path} to its left.")),
            Some((_, Column::Read { header, .. })) if header.class == Class::Attribute => Err(
                format!("{heading} goes on from {path}, but an attribute can only come last."),
            ),
            Some((at, Column::Read { .. })) => Ok(Some(at)),
            Some(_) => Ok(None),
        }
    }

    /// States what the other columns say.
    pub fn read_values(&mut self, headers: &Headers) {
        let (sheet, top, Top { first, deletes, .. }) = (self.sheet, self.top.row, self.top);
        if deletes {
            if self.rows().any(|own| own.len() > 1) {
                let message = "Beside the nodes that it deletes, nothing on this sheet is read.";
                self.plan.notes.say(
                    NoteCode::RowsAround,
                    sheet.place(top.number, first),
                    message.to_owned(),
                );
            }
            return;
        }
        let (columns, mut nodes) = (self.columns(headers), Vec::new());
        for row in sheet
            .rows(top.number + 1..u32::MAX)
            .filter(|own| !own.cell(first).is_empty())
        {
            nodes.clear();
            nodes.resize(columns.len(), None);
            nodes[first as usize] = id(row.cell(first), &mut self.plan.statements.words).ok();
            for (at, cell) in row.cells().filter(|own| own.0 != first) {
                let (place, notes) = (sheet.place(row.number, at), &mut self.plan.notes);
                match &columns[at as usize] {
                    Column::Broken => {}
                    Column::Unheaded => {
                        _ = notes.add(
                            NoteCode::ValueWithoutHeading,
                            &at.to_string(),
                            place,
                            || format!("{} stands under no heading.", quoted(&cell.text())),
                        )
                    }
                    Column::Read { heading, owner, .. } if row.cell(*owner).is_empty() => {
                        let above = sheet.place(row.number, *owner);
                        notes.add(NoteCode::BrokenPath, heading, place, || {
                            format!(
                                "{} has a value, but {above}, one level up its path, has none.",
                                quoted(heading)
                            )
                        });
                    }
                    column @ Column::Read { owner, .. } => {
                        nodes[at as usize] = nodes[*owner as usize]
                            .and_then(|node| self.read_cell(node, column, cell, place));
                    }
                }
            }
        }
    }

    /// Gives the node that a relation leads to.
    fn read_cell(
        &mut self,
        node: Word,
        column: &Column<'_>,
        cell: CellRef<'_>,
        place: Place,
    ) -> Option<Word> {
        let Column::Read {
            heading,
            header,
            key,
            ..
        } = column
        else {
            return None;
        };
        let value = match (header.class, header.action) {
            (Class::Relation, _) => self.id(cell, place)?,
            (_, Action::Delete) => Word::default(),
            _ if cell == Cell::Fault(Fault::NoResult) => {
                self.plan
                    .notes
                    .say(NoteCode::BadCell, place, NO_RESULT.to_owned());
                return None;
            }
            _ => match header.datatype.read(cell, self.reader) {
                Ok(text) => self.plan.statements.words.word(&text),
                Err(reason) => {
                    self.plan.notes.add(
                        NoteCode::WrongType,
                        &format!("{heading} {reason}"),
                        place,
                        || {
                            format!(
                                "Under {}, {} {reason}.",
                                quoted(heading),
                                quoted(&cell.text())
                            )
                        },
                    );
                    return None;
                }
            },
        };
        if header.action != Action::Delete {
            // A node on a path through a deleted relation is named nowhere else.
            self.plan.refer_to(node, place, false);
            if header.class == Class::Relation {
                self.plan.refer_to(value, place, header.creates_target);
            }
        }
        let held = Held {
            value,
            datatype: header.datatype,
            place,
            ..Held::default()
        };
        self.plan.state(
            Slot::new(header.class, node, *key, value),
            Statement::new(header.action, held),
        );
        Some(value)
    }
}
