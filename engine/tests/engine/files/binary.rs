//! The least that makes an xls or an xlsb workbook. In both, style 1 is a date.

use std::io::{Cursor, Write};

use super::{Entry, Grid, serial, zip};

/// Excel's built-in format for a date with its time.
const DATE_FORMAT: u16 = 22;

fn shorts(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|own| own.to_le_bytes()).collect()
}

fn longs(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|own| shorts(&[*own, 0])).collect()
}

/// A text's length and its characters, as UTF-16.
fn wide(text: &str) -> (u16, Vec<u8>) {
    let units: Vec<_> = text.encode_utf16().collect();
    (units.len().try_into().unwrap(), shorts(&units))
}

/// An entry's style and number, if it is a number or a date.
fn styled_number(entry: &Entry) -> Option<(u16, Vec<u8>)> {
    match entry {
        Entry::Number(number) => Some((0, number.to_le_bytes().into())),
        Entry::Date(date) => Some((1, serial(*date).to_le_bytes().into())),
        _ => None,
    }
}

/// The container of xls workbooks and of all that have a password.
pub fn compound(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let empty = Cursor::new(Vec::new());
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, empty).unwrap();
    for (name, content) in streams {
        file.create_stream(name)
            .unwrap()
            .write_all(content)
            .unwrap();
    }
    file.into_inner().into_inner()
}

fn xls_record(kind: u16, parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [shorts(&[kind, body.len().try_into().unwrap()]), body].concat()
}

fn xls_stream(kind: u16, records: Vec<u8>) -> Vec<u8> {
    let start = xls_record(0x809, &[shorts(&[0x600, kind, 0, 0, 0, 0, 0, 0])]);
    [start, records, xls_record(0x0A, &[])].concat()
}

fn xls_sheet(grid: &Grid) -> Vec<u8> {
    let mut records = Vec::new();
    for (row, column, entry) in grid.cells() {
        if let Some((style, number)) = styled_number(entry) {
            records.extend(xls_record(0x203, &[shorts(&[row, column, style]), number]));
        } else if let Entry::Text(text) = entry {
            let (length, text) = wide(text);
            let parts = [shorts(&[row, column, 0, length]), vec![1], text];
            records.extend(xls_record(0x204, &parts));
        }
    }
    for merge in grid.merges() {
        records.extend(xls_record(0xE5, &[shorts(&[1]), shorts(&merge)]));
    }
    xls_stream(0x10, records)
}

pub fn xls_records(sheets: &[Grid]) -> Vec<u8> {
    let bodies: Vec<_> = sheets.iter().map(xls_sheet).collect();
    let index = |mut offset: usize| {
        let style = |format| xls_record(0xE0, &[shorts(&[0, format]), vec![0; 16]]);
        let mut records = [style(0), style(DATE_FORMAT)].concat();
        for (grid, body) in sheets.iter().zip(&bodies) {
            let (length, name) = wide(&grid.name);
            let start = u32::try_from(offset).unwrap().to_le_bytes().into();
            records.extend(xls_record(
                0x85,
                &[start, shorts(&[0, length | 0x100]), name],
            ));
            offset += body.len();
        }
        xls_stream(5, records)
    };
    [index(index(0).len()), bodies.concat()].concat()
}

pub fn protected_xls() -> Vec<u8> {
    let password = xls_record(0x2F, &[shorts(&[1, 1, 1]), vec![7; 48]]);
    compound(&[("Workbook", &xls_stream(5, password))])
}

fn xlsb_record(kind: usize, parts: &[Vec<u8>]) -> Vec<u8> {
    let in_sevens = |number: usize| match u8::try_from(number >> 7).unwrap() {
        0 => vec![number.to_le_bytes()[0]],
        high => vec![number.to_le_bytes()[0] | 0x80, high],
    };
    let body = parts.concat();
    [in_sevens(kind), in_sevens(body.len()), body].concat()
}

fn xlsb_text(text: &str) -> Vec<u8> {
    let (length, text) = wide(text);
    [longs(&[length]), text].concat()
}

fn xlsb_sheet(grid: &Grid) -> Vec<u8> {
    let empty = |kind| xlsb_record(kind, &[]);
    let mut records = vec![empty(0x81), xlsb_record(0x94, &[vec![0; 16]]), empty(0x91)];
    for (row, column, entry) in grid.cells() {
        if column == 0 {
            records.push(xlsb_record(0, &[longs(&[row]), vec![0; 13]]));
        }
        if let Some((style, number)) = styled_number(entry) {
            records.push(xlsb_record(5, &[longs(&[column, style]), number]));
        } else if let Entry::Text(text) = entry {
            records.push(xlsb_record(6, &[longs(&[column, 0]), xlsb_text(text)]));
        }
    }
    let count = grid.merges().count().try_into().unwrap();
    records.extend([empty(0x92), xlsb_record(0xB1, &[longs(&[count])])]);
    records.extend(grid.merges().map(|own| xlsb_record(0xB0, &[longs(&own)])));
    records.extend([empty(0xB2), empty(0x82)]);
    records.concat()
}

pub fn xlsb(sheets: &[Grid]) -> Vec<u8> {
    let (mut parts, mut index, mut links) = (Vec::new(), Vec::new(), String::new());
    for (number, grid) in (1..).zip(sheets) {
        let (id, path) = (format!("rId{number}"), format!("worksheets/{number}.bin"));
        links += &format!(r#"<Relationship Id="{id}" Target="{path}"/>"#);
        let entry = [longs(&[0, number]), xlsb_text(&id), xlsb_text(&grid.name)];
        index.extend(xlsb_record(0x9C, &entry));
        parts.push((format!("xl/{path}"), xlsb_sheet(grid)));
    }
    index.extend(
        [0x90, 0x9D, 0x84]
            .into_iter()
            .flat_map(|kind| xlsb_record(kind, &[])),
    );
    let style = |format| xlsb_record(0x2F, &[shorts(&[0, format]), vec![0; 12]]);
    let styles = [
        xlsb_record(0x269, &[longs(&[2])]),
        style(0),
        style(DATE_FORMAT),
    ];
    let links = format!("<Relationships>{links}</Relationships>");
    parts.push(("xl/workbook.bin".to_owned(), index));
    parts.push(("xl/styles.bin".to_owned(), styles.concat()));
    parts.push(("xl/_rels/workbook.bin.rels".to_owned(), links.into_bytes()));
    zip(parts)
}
