//! Finds the block of heading rows above a table's values.

use std::borrow::Cow;

use super::kinds::{Kind, dated, kind};
use super::tables::Area;
use crate::dates::role_of_heading;
use crate::sheet::{Cell, Row};

const MOST_ROWS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    Words,
    /// Mostly numbers: ids or facts of the series, or else values without a date.
    Numbers,
    /// One text above several columns.
    Lone,
    /// Nothing above the values.
    Side,
}

/// The heading rows above `first_row`, from the top, ending with those already `found`.
/// `labels` are the columns that are not values.
pub(super) fn heading_rows(
    area: &Area<'_>,
    first_row: u32,
    labels: &[u32],
    values: &[u32],
    mut found: Vec<u32>,
) -> Vec<u32> {
    let mut numbers = None;
    let above = area.with(area.rows.start..first_row, area.span.clone());
    for row in above.rows_from(area.rows.start).rev() {
        let look = look(row, values);
        let heads_labels = heads_labels(row, labels);
        let Some(below) = found.last().copied() else {
            match look {
                Look::Numbers if !heads_labels => numbers = Some(row),
                Look::Side if !heads_labels => {}
                _ => found.push(row.number),
            }
            continue;
        };
        let follows = row.number + 1 == below;
        let belongs = match look {
            Look::Words => {
                let is_full = labels
                    .iter()
                    .chain(values)
                    .all(|at| !row.cell(*at).is_empty());
                let widest_gap = if is_full { 3 } else { 1 };
                follows || below - row.number <= widest_gap + 1 && values.len() > 1
            }
            Look::Numbers => follows && !labels.iter().any(|at| dated(row.cell(*at)).is_some()),
            Look::Lone => follows && is_part_of_a_name(area, row, &found, values),
            Look::Side => {
                follows
                    && heads_labels
                    && !found
                        .iter()
                        .any(|own| self::heads_labels(area.sheet.row(*own), labels))
            }
        };
        if !belongs || found.len() == MOST_ROWS {
            break;
        }
        found.push(row.number);
    }
    // With no words above them, a row of whole numbers and no date holds ids.
    let is_id = |cell| super::kinds::number(cell).is_some_and(|own| own.fract() == 0.0);
    let ids =
        numbers.filter(|row| found.is_empty() && values.iter().all(|at| is_id(row.cell(*at))));
    found.extend(ids.map(|row| row.number));
    found.reverse();
    found
}

fn look(row: Row<'_>, values: &[u32]) -> Look {
    let kinds: Vec<_> = values.iter().map(|at| kind(row.cell(*at))).collect();
    let count = |kind| kinds.iter().filter(|own| **own == kind).count();
    match (count(Kind::Word), count(Kind::Number)) {
        (0, 0) if count(Kind::Marker) == 0 => Look::Side,
        (1, 0) if values.len() > 1 && count(Kind::Marker) == 0 => Look::Lone,
        (words, numbers) if words > 0 && words >= numbers => Look::Words,
        // `%` and `$` head columns, where `-` and `..` stand for values.
        (_, 0)
            if values
                .iter()
                .any(|at| row.cell(*at).text().contains(['%', '$', '€', '£'])) =>
        {
            Look::Words
        }
        _ => Look::Numbers,
    }
}

/// Whether a row announces the date above one of the label columns.
fn heads_labels(row: Row<'_>, labels: &[u32]) -> bool {
    let announces = |at: &u32| match row.cell(*at) {
        cell @ Cell::Text(text) => dated(cell).is_none() && role_of_heading(text).is_some(),
        _ => false,
    };
    labels.iter().any(announces)
}

/// The texts in these rows of each column that has any.
pub(super) fn column_names<'a>(
    area: &Area<'a>,
    rows: &[u32],
    columns: &[u32],
) -> Vec<Vec<Cow<'a, str>>> {
    let name = |column: &u32| -> Vec<_> {
        let cells = rows.iter().map(|row| area.sheet.cell(*row, *column));
        cells.map(|cell| cell.text()).collect()
    };
    let names = columns.iter().map(name);
    names
        .filter(|own| own.iter().any(|text| !text.is_empty()))
        .collect()
}

/// Whether a row's one text is a word of its column's heading or names a group, and is no title.
fn is_part_of_a_name(area: &Area<'_>, row: Row<'_>, below: &[u32], values: &[u32]) -> bool {
    let names = column_names(area, below, values);
    let distinct: foldhash::HashSet<_> = names.iter().collect();
    let Some(at) = values.iter().find(|at| !row.cell(**at).is_empty()) else {
        return false;
    };
    let text = row.cell(*at).text();
    let is_word =
        text.split_whitespace().count() <= 2 && text.trim().starts_with(char::is_alphabetic);
    let stands_on_text = below
        .last()
        .is_some_and(|row| !area.sheet.cell(*row, *at).is_empty());
    *at != values[0]
        && (distinct.len() < names.len()
            || is_word && stands_on_text && !text.contains([':', '：']))
}
