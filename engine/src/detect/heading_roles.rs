//! Gives each heading row its role and name.

use foldhash::HashSet;

use super::heading_rows::column_names;
use super::kinds::{Kind, kind, mentions, mostly};
use super::tables::Area;
use crate::definition::{Heading, Role};
use crate::names::{compact, free_name, name_of, tidy};
use crate::sheet::{Cell, CellRef};

const UNIT_WORDS: [&str; 14] = [
    "percent", "million", "billion", "thousand", "tonne", "index", "usd", "eur", "gbp", "mio",
    "mrd", "kg", "kwh", "bbl",
];

/// Some of a line's texts, from both of its ends, by which it can be found again.
pub(crate) fn holds<'a>(cells: impl Iterator<Item = CellRef<'a>>) -> Vec<String> {
    let texts = cells.filter(|cell| matches!(cell, Cell::Text(_) | Cell::Number(_)));
    let texts: indexmap::IndexSet<_> = texts.map(|cell| tidy(&cell.text())).collect();
    let is_kept = |at: &usize| *at < 3 || at + 1 == texts.len();
    (0..texts.len())
        .filter(is_kept)
        .map(|at| texts[at].clone())
        .collect()
}

/// The heading rows as properties of the columns below them. `label` gives the text that names
/// a row from the side, and `taken` the names that the label columns have.
pub(super) fn as_properties(
    area: &Area<'_>,
    rows: &[u32],
    values: &[u32],
    label: impl Fn(u32) -> Option<String>,
    taken: &[String],
) -> Vec<Heading> {
    let cells = |row: u32| values.iter().map(move |at| area.sheet.cell(row, *at));
    let mut taken = taken.to_vec();
    let mut headings: Vec<Heading> = Vec::new();
    let name = free_name("Name", |name| taken.iter().any(|own| own == name));
    taken.push(name.clone());
    let is_plain =
        |row: &u32| label(*row).is_none() && !is_unit(cells(*row)) && !is_code(cells(*row));
    let has_names = rows
        .iter()
        .any(|row| is_plain(row) && cells(*row).any(|cell| kind(cell) == Kind::Word));
    for (at, &row) in rows.iter().enumerate() {
        let mut heading = Heading {
            row: row + 1,
            role: Role::Property,
            fill: is_group(area, rows, at, values),
            holds: holds(cells(row)),
            ..Heading::default()
        };
        let is_first = !has_names && !headings.iter().any(|own| own.name == name);
        let own = match label(row) {
            _ if cells(row).all(|cell| cell.is_empty()) => {
                heading.role = Role::Unused;
                None
            }
            Some(label) => {
                heading.holds = vec![label.clone()];
                Some(compact(&name_of(&label)))
            }
            None if heading.fill => Some("Group".to_owned()),
            None if is_unit(cells(row)) && !is_first => Some("Unit".to_owned()),
            None if is_code(cells(row)) && has_names => Some("Code".to_owned()),
            None => None,
        };
        heading.name = match own.filter(|own| !own.is_empty()) {
            Some(own) => free_name(&own, |name| taken.iter().any(|own| own == name)),
            None if heading.role == Role::Unused => String::new(),
            None => name.clone(),
        };
        taken.push(heading.name.clone());
        headings.push(heading);
    }
    headings
}

fn filled<'a>(cells: impl Iterator<Item = CellRef<'a>>) -> impl Iterator<Item = String> {
    cells
        .filter(|cell| !cell.is_empty())
        .map(|cell| tidy(&cell.text()))
}

fn is_unit<'a>(cells: impl Iterator<Item = CellRef<'a>>) -> bool {
    mostly(filled(cells).filter(|text| text != "-"), 6, |text| {
        let is_short = text.split(' ').count() <= 4;
        text.starts_with(['(', '[']) && text.ends_with([')', ']'])
            || text.replace(' ', "").contains("=100")
            || is_short
                && (text.contains(['%', '$', '€', '£', '¥'])
                    || text.contains('/') && text.len() <= 12)
            || is_short
                && mentions(text.split(' ').next().unwrap_or_default(), &UNIT_WORDS)
                && !text.starts_with("Europ")
    })
}

fn is_code<'a>(cells: impl Iterator<Item = CellRef<'a>>) -> bool {
    let texts: Vec<_> = filled(cells).collect();
    let is_coded = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "._-".contains(c);
    texts.iter().collect::<HashSet<_>>().len() == texts.len()
        && mostly(&texts, 9, |text| {
            text.len() > 1 && text.chars().all(is_coded)
        })
}

/// Whether a row's texts each stand for several columns, and are not just the first words of
/// the longer names.
fn is_group(area: &Area<'_>, rows: &[u32], at: usize, values: &[u32]) -> bool {
    let cell = |row: u32, column: &u32| area.sheet.cell(row, *column);
    let blanks = values
        .iter()
        .filter(|column| cell(rows[at], column).is_empty())
        .count();
    if blanks == 0 || blanks == values.len() || at + 1 == rows.len() {
        return false;
    }
    let names = column_names(area, rows, values);
    let below: Vec<_> = names.iter().map(|own| &own[at + 1..]).collect();
    let repeats = |distinct: usize| distinct < names.len();
    let is_merged =
        |merge: &crate::sheet::Merge| merge.rows.start == rows[at] && merge.columns.len() > 1;
    let starts_groups = !cell(rows[at], &values[0]).is_empty() && blanks * 2 >= values.len();
    repeats(names.iter().collect::<HashSet<_>>().len())
        || starts_groups
            && (at == 0 && rows.len() == 2 || repeats(below.iter().collect::<HashSet<_>>().len()))
        || area.workbook.merges(area.sheet).iter().any(is_merged)
}
