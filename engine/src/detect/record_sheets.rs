//! Finds the sheets that go with a sheet of values: its records, and its dataset information.

use foldhash::HashSet;

use super::heading_roles::holds;
use super::kinds::{Kind, dated, kind, mentions, mostly};
use super::tables::Table;
use crate::definition::{Heading, Information, Layout, Lookup, Role};
use crate::names::{fold, name_of, tidy};
use crate::read::Workbook;
use crate::sheet::Sheet;

const RECORD_SHEETS: [&str; 4] = ["record", "master", "info", "commodit"];
/// Beyond this many sheets a workbook is a publication, and has no records sheet.
const MOST_SHEETS: usize = 6;

pub(super) fn add(workbook: &Workbook, tables: &[Table<'_>], layout: &mut Layout) {
    let ([table], true) = (tables, workbook.sheet_count() <= MOST_SHEETS) else {
        return;
    };
    let others = (0..workbook.sheet_count()).filter(|at| *at != table.sheet.index);
    let others: Vec<_> = others.filter_map(|at| workbook.sheet(at).ok()).collect();
    let has_pairs = others.iter().any(|sheet| is_pairs(sheet));
    let joined = others.iter().find_map(|sheet| {
        let is_expected = mentions(&sheet.name, &RECORD_SHEETS) || others.len() == 2 && has_pairs;
        Some((*sheet, join(table, sheet, is_expected)?))
    });
    let rest = others.iter().filter(|own| {
        joined
            .as_ref()
            .is_none_or(|(sheet, _)| sheet.index != own.index)
    });
    let is_named = |sheet: &Sheet| {
        mentions(&sheet.name, &["dataset"])
            || matches!(
                fold(&sheet.name).as_str(),
                "info" | "information" | "metadata"
            )
    };
    let information = rest.filter(|sheet| {
        is_pairs(sheet) && (is_named(sheet) || joined.is_some() && others.len() == 2)
    });
    layout.information = information
        .min_by_key(|sheet| !is_named(sheet))
        .map(|sheet| Information {
            sheet: sheet.name.clone(),
        });
    if let Some((sheet, (key, row))) = joined {
        let region = &mut layout.regions[0];
        // The loader's other heading rows are gone, and with them the texts above its dates.
        for column in &mut region.columns {
            let cell = column.column.map(|at| table.sheet.cell(row, at.0));
            column.heading = cell.map(|cell| tidy(&cell.text())).unwrap_or_default();
        }
        region.headings = vec![Heading {
            row: row + 1,
            role: Role::Property,
            name: name_of(&key),
            holds: holds(
                table
                    .value_columns
                    .iter()
                    .map(|at| table.sheet.cell(row, *at)),
            ),
            ..Heading::default()
        }];
        region.information_above = false;
        layout.strip_marks = false;
        layout.records = Some(Lookup {
            sheet: sheet.name.clone(),
            key,
        });
    }
}

/// Whether a sheet is a short list of names, each with a value beside it.
fn is_pairs(sheet: &Sheet) -> bool {
    let is_pair = |row: crate::sheet::Row<'_>| {
        row.cells()
            .next()
            .is_some_and(|(at, name)| kind(name) == Kind::Word && !row.cell(at + 1).is_empty())
    };
    sheet.all_rows().count() <= 100 && mostly(sheet.all_rows(), 5, is_pair)
}

/// The heading of a sheet's id column, and the heading row of the table that has those ids.
fn join(table: &Table<'_>, sheet: &Sheet, is_expected: bool) -> Option<(String, u32)> {
    let is_wide = table
        .region
        .headings
        .iter()
        .all(|own| matches!(own.role, Role::Property | Role::Unused));
    let is_wide = is_wide
        && !table
            .region
            .columns
            .iter()
            .any(|own| own.role == Role::Property);
    let headings = sheet
        .all_rows()
        .take(4)
        .find(|row| row.len() > 1)
        .or(sheet.all_rows().next());
    let headings =
        headings.filter(|row| is_wide && row.cells().all(|own| dated(own.1).is_none()))?;
    let mut columns = headings
        .cells()
        .take(if headings.number == 0 { 20 } else { 1 });
    columns.find_map(|(column, key)| {
        let ids = sheet
            .rows(headings.number + 1..u32::MAX)
            .map(|row| row.cell(column));
        let ids: HashSet<_> = ids
            .filter(|cell| !cell.is_empty())
            .map(|cell| fold(&cell.text()))
            .collect();
        let fits = |row: &u32| {
            let labels: Vec<_> = table
                .value_columns
                .iter()
                .map(|at| fold(&table.sheet.cell(*row, *at).text()))
                .collect();
            let listed = labels.iter().filter(|label| ids.contains(*label)).count();
            // A column that is no record is not loaded, so a mere list of notes must not join.
            let is_enough =
                listed == labels.len() || is_expected && listed * 2 >= labels.len().min(ids.len());
            listed > 0 && is_enough && (is_expected || !labels.contains(&fold(&key.text())))
        };
        let row = table
            .region
            .headings
            .iter()
            .map(|own| own.row - 1)
            .find(fits)?;
        Some((tidy(&key.text()), row))
    })
}
