//! The quicker way must give just what calamine gives, or nothing.

use std::fmt::Write as _;
use std::sync::Arc;

use rust_xlsxwriter::{Format, Formula, Workbook};

use super::*;
use crate::read::excel::Excel;
use crate::sheet::Sheet;

fn listed(sheet: &Sheet) -> Vec<String> {
    let rows = sheet.all_rows();
    rows.flat_map(|row| {
        row.cells()
            .map(move |own| format!("{} {own:?}", row.number))
    })
    .collect()
}

/// How many of a file's sheets were read both ways.
fn agreeing(file: Vec<u8>, about: &str) -> usize {
    let Ok(Some(mut excel)) = Excel::open(&Content(Arc::new(file))) else {
        return 0;
    };
    let mut count = 0;
    for (index, slot) in excel.slots().unwrap().iter().enumerate() {
        if let Some(quick) = excel.by_repeats(index, &slot.name) {
            let plain = excel.cell_by_cell(index, &slot.name).unwrap();
            assert!(listed(&quick) == listed(&plain), "{about}: {}", slot.name);
            count += 1;
        }
    }
    count
}

/// Style 1 is a date, 2 a duration and 3 a number. The shared texts are `a & b` and a blank.
fn with_rows(rows: &str) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (at, format) in (0..).zip(["yyyy-mm-dd", "[h]:mm", "0.0"]) {
        sheet
            .write_with_format(0, at, 1, &Format::new().set_num_format(format))
            .unwrap();
    }
    sheet.write_row(1, 0, ["a & b", " "]).unwrap();
    let file = Content(Arc::new(workbook.save_to_buffer().unwrap()));
    let xml = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
    let mut parts = Parts(ZipArchive::new(Cursor::new(file)).unwrap());
    parts
        .with_only(&Parts::path(0), xml.as_bytes())
        .unwrap()
        .into_inner()
}

#[test]
fn every_way_to_write_a_cell_agrees_when_it_repeats() {
    let cells = [
        "><v>#</v></c>",
        "><v>-#.5E-3</v></c>",
        "><v> # </v></c>",
        "><v>x#</v></c>",
        "><v>inf</v></c>",
        "><v/></c>",
        "></c>",
        "/>",
        r#" s="1"/>"#,
        r#" s="1"><v>45#.25</v></c>"#,
        r#" s="1"><v>0.#</v></c>"#,
        r#" s="1"><v>-#</v></c>"#,
        r#" s="2"><v>#.5</v></c>"#,
        r#" s="3" t="n"><v>#</v></c>"#,
        r#" s="99"><v>#</v></c>"#,
        r#" t="n" s="1"><v>#</v></c>"#,
        r#" s='1'><v>#</v></c>"#,
        r#" cm="1"><v>#</v></c>"#,
        r#" t="s"><v>0</v></c>"#,
        r#" t="s"><v>1</v></c>"#,
        r#" t="b"><v>1</v></c>"#,
        r#" t='s'><v>0</v></c>"#,
        r#" t="e"><v>#N/A</v></c>"#,
        r#" t="d"><v>2024-01-31</v></c>"#,
        r#" t="str"><f>A1</f><v>#</v></c>"#,
        r#" t="inlineStr"><is><t>é_x000D_#</t></is></c>"#,
        "><f>A1&lt;2</f><v>#</v></c>",
        "><f>A1</f></c>",
        "><f>A1</f><v></v></c>",
        r#"><f t="shared" si="0"/><v>#</v></c>"#,
        ">\n <v>#</v>\n</c>\n",
    ];
    let (mut random, mut rows) = (fastrand::Rng::with_seed(1), String::new());
    for row in 1..3000 {
        // Some programs write rows out of order, or twice.
        let row = if row % 500 == 0 { row / 2 } else { row };
        write!(rows, r#"<row r="{row}" spans="1:9">"#).unwrap();
        for column in ["A", "B", "D", "Z", "AA", "XFD"] {
            let cell = random
                .choice(cells)
                .unwrap()
                .replace('#', &random.u8(..9).to_string());
            write!(rows, r#"<c r="{column}{row}"{cell}"#).unwrap();
        }
        rows += r#"</row><row r="9999"/>"#;
    }
    assert_eq!(agreeing(with_rows(&rows), "random"), 1);
}

#[test]
fn what_is_written_otherwise_is_left_to_calamine() {
    for rows in [
        "<row><c><v>1</v></c></row>",
        r#"<row><c s="1" r="A1"><v>1</v></c></row>"#,
        r#"<row><c r="a1"><v>1</v></c></row>"#,
        r#"<row><c r="A0"><v>1</v></c></row>"#,
        r#"<row><c r="XFE1"><v>1</v></c></row>"#,
        r#"<row><c r="A1" t="s"><v>7</v></c></row>"#,
        r#"<row><!-- <c r="A1"><v>1</v></c> --></row>"#,
        r#"<row><c r="A1" t="str"><v><![CDATA[</c>]]></v></c></row>"#,
        r#"<row><c r="A1" x=">"/><c r="B1"><v>1</v></c></row>"#,
        r#"<row><c r="A1"><v>1</v>"#,
        r#"<c r="A1"><v>1</v></c><c r="B1"><f>X</f><v>1</v></c ><c r="C1"><v>2</v></c>"#,
        r#"<row><c r="A1"><v>1</v></c><c r="A1048577"><v>1</v></c></row>"#,
    ] {
        assert_eq!(agreeing(with_rows(rows), rows), 0, "{rows}");
    }
}

#[test]
fn each_worksheet_of_a_workbook_is_found() {
    let mut workbook = Workbook::new();
    for number in 0..3 {
        let sheet = workbook.add_worksheet();
        sheet.write_row(number, 0, ["Day", "Price"]).unwrap();
        sheet
            .write(5, 1, Formula::new("=1+1").set_result("2"))
            .unwrap();
    }
    assert_eq!(agreeing(workbook.save_to_buffer().unwrap(), "three"), 3);
}

#[test]
#[ignore = "reads the folder that WORKBOOKS names"]
fn a_folder_of_workbooks_agrees() {
    let files = std::fs::read_dir(std::env::var("WORKBOOKS").unwrap()).unwrap();
    let paths = files
        .map(|own| own.unwrap().path())
        .filter(|own| own.is_file());
    let both =
        |path: std::path::PathBuf| agreeing(std::fs::read(&path).unwrap(), &path.to_string_lossy());
    let count: usize = paths.map(both).sum();
    println!("{count} sheets were read both ways.");
    assert!(count > 0);
}
