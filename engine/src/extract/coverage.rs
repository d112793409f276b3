//! Accounts for every cell: what the layout made of it, or that it made nothing.

use std::ops::Range;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::address::Place;
use crate::definition::Role;
use crate::notes::{NoteCode, Notes};
use crate::numbers::Written;
use crate::read::Workbook;
use crate::sheet::{Cell, CellRef, Sheet};

/// What a cell was used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tint {
    Heading,
    Date,
    Property,
    Field,
    Value,
    LeftOut,
    /// A number that the layout does not use.
    Unused,
    None,
}

/// The cells that one table, or a list of records or information, takes up.
#[derive(Clone, Debug, Default)]
pub struct Area {
    pub sheet: usize,
    /// The region that it is, if it is one.
    pub region: Option<usize>,
    pub headings: Vec<(u32, Role)>,
    pub rows: Range<u32>,
    /// The role of each column of the sheet that has one.
    pub columns: Vec<Option<Role>>,
    /// Rows that repeat the headings.
    pub repeated: HashSet<u32>,
    pub left_out_rows: HashSet<u32>,
    pub left_out_columns: HashSet<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub areas: Vec<Area>,
    pub left_out: HashSet<Place>,
}

impl Area {
    pub(super) fn of_properties(
        sheet: &Sheet,
        heading: Option<u32>,
        rows: Range<u32>,
        columns: impl IntoIterator<Item = u32>,
    ) -> Self {
        let mut area = Self {
            sheet: sheet.index,
            headings: heading.map(|row| (row, Role::Unused)).into_iter().collect(),
            rows,
            ..Self::default()
        };
        columns
            .into_iter()
            .for_each(|column| area.set_role(column, Role::Property));
        area
    }

    pub(super) fn set_role(&mut self, column: u32, role: Role) {
        let column = column as usize;
        self.columns
            .resize(self.columns.len().max(column + 1), None);
        self.columns[column] = Some(role);
    }

    pub fn role(&self, column: u32) -> Option<Role> {
        self.columns.get(column as usize).copied().flatten()
    }

    pub fn heading_role(&self, row: u32) -> Option<Role> {
        self.headings
            .iter()
            .find(|own| own.0 == row)
            .map(|own| own.1)
    }

    fn tint(&self, row: u32, column: u32) -> Option<Tint> {
        let role = self.role(column)?;
        if !self.rows.contains(&row) {
            let tint = match (role, self.heading_role(row)?) {
                (Role::Value, heading) if heading != Role::Unused => tint_of(heading),
                _ => Tint::Heading,
            };
            return Some(tint);
        }
        if self.repeated.contains(&row) {
            return Some(Tint::Heading);
        }
        let left_out = self.left_out_rows.contains(&row) || self.left_out_columns.contains(&column);
        (role != Role::Unused).then(|| {
            if left_out {
                Tint::LeftOut
            } else {
                tint_of(role)
            }
        })
    }

    /// Whether every cell of this row is used, so that none need be looked at.
    fn uses_row(&self, row: u32) -> bool {
        self.rows.contains(&row) && !self.left_out_rows.contains(&row)
    }

    fn uses_all_columns(&self, sheet: &Sheet) -> bool {
        let is_used = |column| self.role(column).is_some_and(|role| role != Role::Unused);
        self.left_out_columns.is_empty() && (0..sheet.width).all(is_used)
    }
}

fn tint_of(role: Role) -> Tint {
    match role {
        Role::Property => Tint::Property,
        Role::Field | Role::FieldName => Tint::Field,
        Role::Value => Tint::Value,
        Role::Unused => Tint::None,
        _ => Tint::Date,
    }
}

pub(super) fn is_number(cell: CellRef<'_>) -> bool {
    match cell {
        Cell::Number(_) => true,
        Cell::Text(text) => Written::read(text).is_some(),
        _ => false,
    }
}

impl Coverage {
    pub fn on(&self, sheet: usize) -> impl Iterator<Item = &Area> + Clone {
        self.areas.iter().filter(move |area| area.sheet == sheet)
    }

    /// The first heading row of the tables read so far from a sheet.
    pub(super) fn top_of(&self, sheet: &Sheet) -> Option<u32> {
        let tables = self.on(sheet.index).filter(|area| area.region.is_some());
        tables
            .flat_map(|area| &area.headings)
            .map(|heading| heading.0)
            .min()
    }

    pub fn tint(&self, sheet: &Sheet, row: u32, column: u32) -> Tint {
        if self.left_out.contains(&sheet.place(row, column)) {
            return Tint::LeftOut;
        }
        match self.on(sheet.index).find_map(|area| area.tint(row, column)) {
            Some(tint) => tint,
            None if is_number(sheet.cell(row, column)) => Tint::Unused,
            None => Tint::None,
        }
    }

    /// Notes the numbers outside the layout, on the sheets that it reads. Returns their count
    /// with that of the numbers in rows and columns that are left out, which have their own notes.
    pub(super) fn note_unused(&self, workbook: &Workbook, notes: &mut Notes) -> usize {
        let mut count = 0;
        let read = (0..workbook.sheet_count()).filter(|index| self.on(*index).next().is_some());
        for sheet in read.filter_map(|index| workbook.sheet(index).ok()) {
            let areas: Vec<_> = self.on(sheet.index).collect();
            let whole: Vec<_> = areas
                .iter()
                .filter(|area| area.uses_all_columns(sheet))
                .collect();
            let rows = sheet
                .all_rows()
                .filter(|row| !whole.iter().any(|own| own.uses_row(row.number)));
            for (row, (column, cell)) in
                rows.flat_map(|row| row.cells().map(move |own| (row.number, own)))
            {
                let tint = areas.iter().find_map(|area| area.tint(row, column));
                if matches!(tint, None | Some(Tint::LeftOut)) && is_number(cell) {
                    count += 1;
                    if tint.is_none() {
                        let message = || "Numbers outside the layout are not read.".to_owned();
                        notes.add(
                            NoteCode::UnusedNumbers,
                            "",
                            sheet.place(row, column),
                            message,
                        );
                    }
                }
            }
        }
        count
    }
}
