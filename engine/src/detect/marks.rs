//! Lists the marks that a file's values use: texts that mean empty, and flags.

use foldhash::HashSet;

use super::kinds::{flag_of, is_coded_marker};
use super::tables::Table;
use crate::dates::month_named;
use crate::definition::Layout;
use crate::names::tidy;
use crate::numbers::{Written, is_marker};
use crate::read::Workbook;
use crate::sheet::Cell;

pub(super) fn add(workbook: &Workbook, tables: &[Table<'_>], layout: &mut Layout) {
    let mut labels = HashSet::default();
    for table in tables {
        let mut is_value = vec![false; table.sheet.width as usize];
        table
            .value_columns
            .iter()
            .for_each(|at| is_value[*at as usize] = true);
        let first = table.data.first().map_or(table.rows.end, |row| row.number);
        let first = table
            .region
            .headings
            .iter()
            .map(|own| own.row)
            .max()
            .unwrap_or(first);
        for (column, cell) in table
            .sheet
            .rows(first..table.rows.end)
            .flat_map(|row| row.cells())
        {
            match cell {
                Cell::Text(text) if is_value[column as usize] => add_text(layout, text),
                Cell::Text(text) if text.len() <= 4 => _ = labels.insert(text.trim()),
                _ => {}
            }
        }
        let headings = table
            .sheet
            .rows(table.rows.start..first)
            .flat_map(|row| row.cells());
        labels.extend(headings.filter_map(|(_, cell)| {
            if let Cell::Text(text) = cell {
                Some(text.trim())
            } else {
                None
            }
        }));
        layout.year_starts = layout.year_starts.or_else(|| year_start(table));
    }
    let sheets = layout
        .records
        .iter()
        .map(|own| &own.sheet)
        .chain(layout.information.iter().map(|own| &own.sheet));
    let sheets: Vec<_> = sheets
        .filter_map(|name| workbook.sheet(workbook.find(name)?).ok())
        .collect();
    for (_, cell) in sheets
        .iter()
        .flat_map(|sheet| sheet.all_rows())
        .flat_map(|row| row.cells())
    {
        match cell {
            Cell::Text(text) if text.len() > 2 && is_marker(text) => add_text(layout, text),
            Cell::Text(text) => _ = labels.insert(text.trim()),
            _ => {}
        }
    }
    // A listed text is empty wherever it stands, and NA is also Namibia.
    layout
        .empty
        .retain(|text| !labels.contains(text.as_str()) || !text.chars().any(char::is_alphabetic));
}

pub(super) fn merge(layout: &mut Layout, other: &Layout) {
    other
        .empty
        .iter()
        .for_each(|text| add_once(&mut layout.empty, text));
    other
        .flags
        .iter()
        .for_each(|text| add_once(&mut layout.flags, text));
}

fn add_text(layout: &mut Layout, text: &str) {
    let ends_in_digit = text.as_bytes().last().is_some_and(u8::is_ascii_digit);
    if ends_in_digit && text.as_bytes()[0].is_ascii_digit()
        || layout.empty.iter().any(|own| own == text)
        || Written::read(text).is_some()
    {
        return;
    }
    if let Some(flag) = flag_of(text) {
        add_once(&mut layout.flags, flag);
    } else if let Some((marker, flag)) = text
        .trim()
        .split_once(' ')
        .filter(|_| is_coded_marker(text))
    {
        add_once(&mut layout.empty, marker);
        add_once(&mut layout.flags, flag);
    } else if is_marker(text) || is_coded_marker(text) {
        add_once(&mut layout.empty, text);
    }
}

fn add_once(texts: &mut Vec<String>, text: &str) {
    let text = tidy(text);
    if !texts.contains(&text) {
        texts.push(text);
    }
}

/// The first month of the financial year, where a title says `April to March` or `ending June`.
fn year_start(table: &Table<'_>) -> Option<u32> {
    let first = table.data.first()?.number;
    let cells = table.sheet.rows(0..first).flat_map(|row| row.cells());
    cells
        .filter(|(_, cell)| cell.text().to_lowercase().contains("year"))
        .find_map(|(_, cell)| {
            let text = cell.text().to_lowercase();
            let words: Vec<_> = text
                .split(|c: char| !c.is_alphabetic())
                .filter(|word| !matches!(*word, "" | "to" | "in" | "on" | "st" | "th"))
                .collect();
            words.array_windows().find_map(|&[one, next]| {
                let (first, last) = (
                    month_named(one).map(u32::from),
                    u32::from(month_named(next)?),
                );
                match one {
                    "ending" | "ended" | "ends" => Some(last % 12 + 1),
                    "starting" | "beginning" | "starts" | "begins" => Some(last),
                    _ => first.filter(|first| *first == last % 12 + 1),
                }
            })
        })
}
