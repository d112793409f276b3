//! The formats that spell out a table's rows and spans: ods and HTML.

use super::{Entry, Grid, zip};

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// The rows of a sheet. `cell` is given each entry with the rows and columns that it spans.
fn rows(grid: &Grid, tag: &str, cell: impl Fn(&Entry, u16, u16) -> String) -> String {
    let mut markup = String::new();
    for (row, entries) in (0..).zip(&grid.rows) {
        markup += &format!("<{tag}>");
        for (column, entry) in (0..).zip(entries) {
            let (bottom, right) = grid.merge_end(row, column).unwrap_or((row, column));
            markup += &cell(entry, bottom - row + 1, right - column + 1);
        }
        markup += &format!("</{tag}>");
    }
    markup
}

pub fn html(sheets: &[Grid]) -> String {
    let cell = |entry: &Entry, height, width| {
        let text = escaped(&entry.text()).replace("  ", "&nbsp;&nbsp;");
        match entry {
            Entry::MergedLeft | Entry::MergedUp => String::new(),
            _ => format!("<td rowspan={height} colspan={width}>{text}</td>"),
        }
    };
    let table = |grid| format!("<table>{}</table>", rows(grid, "tr", cell));
    let tables: String = sheets.iter().map(table).collect();
    format!("<!DOCTYPE html><html><body><h1>Figures</h1>{tables}</body></html>")
}

fn ods_cell(entry: &Entry, height: u16, width: u16) -> String {
    let value = match entry {
        Entry::Empty => return "<table:table-cell/>".to_owned(),
        Entry::MergedLeft | Entry::MergedUp => return "<table:covered-table-cell/>".to_owned(),
        Entry::Number(number) => format!(r#""float" office:value="{number}""#),
        Entry::Date(date) => format!(r#""date" office:date-value="{date:?}""#),
        Entry::Text(_) => r#""string""#.to_owned(),
    };
    let text = escaped(&entry.text()).replace("  ", r#"<text:s text:c="2"/>"#);
    format!(
        "<table:table-cell office:value-type={value} table:number-rows-spanned=\"{height}\" \
         table:number-columns-spanned=\"{width}\"><text:p>{text}</text:p></table:table-cell>"
    )
}

pub fn ods(sheets: &[Grid]) -> Vec<u8> {
    let table = |grid: &Grid| {
        let (name, rows) = (&grid.name, rows(grid, "table:table-row", ods_cell));
        format!(r#"<table:table table:name="{name}">{rows}</table:table>"#)
    };
    let tables: String = sheets.iter().map(table).collect();
    let space =
        |name| format!(r#" xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0""#);
    let spaces = ["office", "table", "text"].map(space).concat();
    let content = format!(
        "<office:document-content{spaces}><office:body><office:spreadsheet>{tables}\
         </office:spreadsheet></office:body></office:document-content>"
    );
    zip([
        (
            "mimetype",
            "application/vnd.oasis.opendocument.spreadsheet".into(),
        ),
        ("META-INF/manifest.xml", "<manifest:manifest/>".into()),
        ("content.xml", content.into_bytes()),
    ])
}
