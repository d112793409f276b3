//! Numbers that are written as text, and what stands in their place or beside them.

use rust_xlsxwriter::Format;
use sheetloom_engine::notes::NoteCode;

use crate::files::{Kind, raw_xlsx, sheet, workbook};
use crate::outcome::{Outcome, detected};

/// A column of these texts, parted by semicolons, with a year for each from 2001.
fn column(kind: Kind, texts: &str) -> Outcome {
    let rows = (2001..).zip(texts.split("; "));
    let rows: String = rows
        .map(|(year, text)| format!("\n{year} | '{text}"))
        .collect();
    detected(kind.write(&[sheet("Data", &format!("Year | Price{rows}"))]))
}

#[track_caller]
fn assert_numbers(texts: &str, numbers: &str) -> Outcome {
    let expected = format!("Price | 2001 year {numbers}");
    column(Kind::Delimited, texts).assert_series(&[&expected]);
    let outcome = column(Kind::Xlsx, texts);
    outcome.assert_series(&[&expected]);
    outcome
}

#[test]
fn signs_groups_and_percentages_are_read() {
    assert_numbers("(1,234); −5; +7; 1.5e3", "-1234 -5 7 1500");
    assert_numbers(
        "1 234,5; 1\u{A0}000; 2\u{202F}500,25",
        "1234.5 1000 2500.25",
    );
    assert_numbers("1'234.5; 12,34,567.5; .5", "1234.5 1234567.5 0.5");
    assert_numbers("1.234,50-; 3,5; 7,25-", "-1234.5 3.5 -7.25");
    assert_numbers("12%; 7.5%; -0.1 %", "0.12 0.075 -0.001");
    assert_numbers("$1,200.50; -$3.25; $4", "1200.5 -3.25 4");
    assert_numbers("１２３; △４５; ６．５", "123 -45 6.5");
}

#[test]
fn a_flag_is_kept_beside_its_number() {
    let outcome = assert_numbers("6806*; 3810 p; 17; 25 (e)", "6806 3810 17 25");
    assert_eq!(outcome.column("flag", "text"), ["*", "p", "(e)"]);
    assert_eq!(outcome.column("flag", "cell"), ["B2", "B3", "B5"]);
}

#[test]
fn only_flags_that_the_loader_lists_are_taken_off() {
    let outcome = column(Kind::Xlsx, "5; 6 p; 7").with(|own| own.layout.flags.clear());
    outcome.assert_series(&["Price | 2001 year 5 _ 7"]);
    outcome.assert_note(NoteCode::NotANumber, "B3", &["6 p"]);
}

#[test]
fn a_text_that_only_begins_as_a_number_is_left_out_and_listed() {
    for text in [
        "1.2m", "5k", "10-12", "12 kg", "12%", "3 bn", "4b", "<5", "1/2", "65-", "1.2.3",
    ] {
        let outcome = assert_numbers(&format!("20.5; {text}; 21.5; 22"), "20.5 _ 21.5 22");
        outcome.assert_note(NoteCode::NotANumber, "B3", &[text]);
    }
}

#[test]
fn a_marker_is_empty_unless_the_loader_says_that_it_means_zero() {
    let outcome = assert_numbers("5; -; ..; n/a; 7", "5 _ _ _ 7");
    let zero = outcome.with(|own| own.layout.zero = vec!["-".into()]);
    zero.assert_series(&["Price | 2001 year 5 0 _ _ 7"]);
}

#[test]
fn a_number_may_be_listed_as_empty() {
    let outcome = column(Kind::Xlsx, "5; -999; 7").with(|own| own.layout.empty.push("-999".into()));
    outcome.assert_series(&["Price | 2001 year 5 _ 7"]);
}

#[test]
fn one_cell_shows_the_decimal_mark_of_its_column() {
    assert_numbers("1.234; 1.401,40; 12", "1234 1401.4 12");
    assert_numbers("1,234; 18500.00; 12", "1234 18500 12");
    assert_numbers("1,234; 0,125; 12", "1.234 0.125 12");
}

#[test]
fn columns_may_differ_in_their_decimal_marks() {
    detected("Year;Euro;Dollar\n2001;1.401,40;18500.00\n2002;1.500;1.500").assert_series(&[
        "Euro | 2001 year 1401.4 1500",
        "Dollar | 2001 year 18500 1.5",
    ]);
}

#[test]
fn a_mark_that_could_be_either_is_asked_about() {
    let outcome = column(Kind::Html, "987; 1,234; 2,500");
    outcome.assert_note(NoteCode::AmbiguousNumbers, "B3", &["1234", "1.234"]);
    outcome
        .answered("1234")
        .assert_series(&["Price | 2001 year 987 1234 2500"]);
    outcome
        .answered("1.234")
        .assert_series(&["Price | 2001 year 987 1.234 2.5"]);
}

fn by_commas(texts: &str) -> Outcome {
    let rows = (2001..).zip(texts.split("; "));
    let rows: String = rows
        .map(|(year, text)| format!("\n{year},{text}"))
        .collect();
    detected(format!("Year,Price{rows}"))
}

#[test]
fn a_point_that_may_group_thousands_is_asked_about_between_commas_too() {
    for texts in [
        "1.990; 2.450; 870",
        "1.990; 2.451; 9870",
        "1.990; 2.450; 12.000",
        "1.990; 2.451; \"3,127\"",
    ] {
        let outcome = by_commas(texts);
        outcome.assert_note(NoteCode::AmbiguousNumbers, "B2", &["1.99 or 1990"]);
        assert!(outcome.values().is_empty());
    }
    let outcome = by_commas("1.990; 2.450; 870");
    (outcome.answered("1990")).assert_series(&["Price | 2001 year 1990 2450 870"]);
    (outcome.answered("1.99 ")).assert_series(&["Price | 2001 year 1.99 2.45 870"]);
}

#[test]
fn between_commas_three_decimals_throughout_or_one_plain_fraction_settle_the_point() {
    for (texts, numbers) in [
        ("1.085; 1.090; n/a; 1.091", "1.085 1.09 _ 1.091"),
        ("1.990; 870; 0.125", "1.99 870 0.125"),
        ("1.990; 870; 1.5", "1.99 870 1.5"),
        ("1.990; 870; 1234.567", "1.99 870 1234.567"),
    ] {
        by_commas(texts).assert_series(&[&format!("Price | 2001 year {numbers}")]);
    }
    detected("Year,Rate,Trades\n2001,1.085,870\n2002,1.091,12")
        .assert_series(&["Rate | 2001 year 1.085 1.091", "Trades | 2001 year 870 12"]);
}

#[test]
fn a_file_that_shows_another_mark_than_the_saved_one_is_read_by_its_own() {
    let next = column(Kind::Delimited, "1.5; 2.5").then("Year;Price\n2001;1,5\n2002;1.002,5");
    next.assert_series(&["Price | 2001 year 1.5 1002.5"]);
    next.assert_note(NoteCode::DecimalChanged, "", &["comma"]);
}

#[test]
fn a_cell_gives_what_it_stores_and_not_what_it_shows() {
    let mut book = workbook(&[sheet("Data", "Year | Price \n 2001 \n 2002")]);
    let cells = book.worksheet_from_index(0).unwrap();
    for (row, number, format) in [(1, 0.12, "0%"), (2, 1186.607, "0")] {
        let format = Format::new().set_num_format(format);
        cells.write_with_format(row, 1, number, &format).unwrap();
    }
    detected(book.save_to_buffer().unwrap()).assert_series(&["Price | 2001 year 0.12 1186.607"]);
}

#[test]
fn an_error_or_a_formula_with_no_result_is_left_out_and_never_zero() {
    let outcome = detected(raw_xlsx(
        r#"<sheetData>
        <row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>
        <row><c><v>2001</v></c><c><f>2+3</f><v>5</v></c></row>
        <row><c><v>2002</v></c><c><f>B2*2</f></c></row>
        <row><c><v>2003</v></c><c t="e"><f>#REF!</f><v>#REF!</v></c></row>
        <row><c><v>2004</v></c><c><f>B2*3</f><v></v></c></row>
        <row><c><v>2005</v></c><c t="str"><f>""</f><v></v></c></row>
        <row><c><v>2006</v></c><c><v>7</v></c></row>
        </sheetData>"#,
        "<si><t>Year</t></si><si><t>Price</t></si>",
    ));
    outcome.assert_series(&["Price | 2001 year 5 _ _ _ _ 7"]);
    let note = outcome.assert_note(NoteCode::CellError, "B3", &["no stored result"]);
    assert_eq!(note.cells, ["B3", "B5"]);
    outcome.assert_note(NoteCode::CellError, "B4", &["#REF!"]);
}
