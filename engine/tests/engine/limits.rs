//! A small file that would unfold past a limit is refused, by the limit's name.

use sheetloom_engine::notes::Note;
use sheetloom_engine::read::{ReadError, Workbook};
use sheetloom_engine::sheet::MAX_CELLS;

use crate::files::{Kind, compound, sheet, with_part, xlsx};
use crate::settings::rigs;

fn refusal(file: impl Into<Vec<u8>>) -> Option<ReadError> {
    Workbook::open(file.into()).err()
}

/// A workbook whose headers say that its shared texts have this size.
fn claiming(size: u32) -> Vec<u8> {
    let (mut file, name) = (xlsx("Text"), b"xl/sharedStrings.xml");
    let places: Vec<_> = (0..file.len())
        .filter(|at| file[*at..].starts_with(name))
        .collect();
    // How far before its name the size stands, in a part's own header and in the directory.
    for (at, back) in places.into_iter().zip([8, 22]) {
        file[at - back..][..4].copy_from_slice(&size.to_le_bytes());
    }
    file
}

#[test]
fn what_a_workbook_unpacks_to() {
    assert_eq!(
        refusal(claiming(3 << 30)),
        Some(ReadError::TooLargeUnpacked)
    );
    assert_eq!(refusal(claiming(2 << 30)), Some(ReadError::TooMuchText));
}

#[test]
fn the_repeats_of_an_ods_file() {
    let repeated = |text: &str, [rows, columns]: [u32; 2]| {
        with_part(
            &Kind::Ods.write(&[sheet("Data", text)]),
            "content.xml",
            |own| {
                own.replace(
                    "<table:table-row",
                    &format!(r#"<table:table-row table:number-rows-repeated="{rows}""#),
                )
                .replace(
                    "<table:table-cell",
                    &format!(r#"<table:table-cell table:number-columns-repeated="{columns}""#),
                )
            },
        )
    };
    assert_eq!(
        refusal(repeated("1", [99_000, 1000])),
        Some(ReadError::TooManyCells)
    );
    assert_eq!(
        refusal(repeated(&"x".repeat(30_000), [100, 1000])),
        Some(ReadError::TooMuchText)
    );
    assert_eq!(refusal(repeated("1", [10, 10])), None);
    assert_eq!(refusal(repeated("|", [1_000_000, 1000])), None);
}

#[test]
fn the_spans_and_the_nesting_of_a_page() {
    let wide = format!("<table><tr>{}", "<td colspan=1000>".repeat(20));
    assert_eq!(
        refusal(wide),
        Some(ReadError::TooWide("Table 1".to_owned()))
    );
    assert_eq!(
        refusal(format!("<table><tr><td>{}", "<div>".repeat(5000))),
        Some(ReadError::PageTooDeep)
    );
}

#[test]
fn what_templates_make_of_each_other() {
    let [b, c] = ["{a}", "{b}"].map(|own| own.repeat(600));
    let properties = format!(
        "[{{name: a, value: xxxxxxxxxx}}, {{name: b, value: '{b}'}}, {{name: c, value: '{c}'}}]"
    );
    let outcome = rigs(&format!("records: {{properties: {properties}}}"));
    let is_named = |own: &Note| own.message.contains("limit of 100 kB");
    assert!(outcome.report.left_out.iter().any(is_named), "{outcome}");
    assert!(outcome.values().is_empty());
}

#[test]
fn the_cells_of_an_xls_file() {
    // A record that holds a run of 256 numbers.
    let run = [&[0xBD, 0, 6, 6][..], &[0; 0x606]].concat();
    let file = compound(&[("Workbook", &run.repeat(MAX_CELLS / 256 + 1))]);
    assert_eq!(refusal(file), Some(ReadError::TooManyCells));
}
