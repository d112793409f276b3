//! Odd but ordinary sheets: their labels, their gaps, and how their cells are stored.

use rust_xlsxwriter::Format;
use sheetloom_engine::notes::NoteCode;

use crate::files::{csv, raw_xlsx, sheet, with_part, workbook, xlsx};
use crate::outcome::{assert_everywhere, detected};

const PRICES: &str = "Year | Coal | Gas \n 2021 | 5 | 1.5 \n 2022 | 6 | 2.5";
const SERIES: [&str; 2] = ["Coal | 2021 year 5 6", "Gas | 2021 year 1.5 2.5"];

/// A row for each of two labels in each of two years.
fn labelled(heading: &str, [one, other]: [&str; 2]) -> String {
    format!(
        "{heading} | Year | Output
        {one} | 2021 | 1.5 \n {other} | 2021 | 3.5 \n {one} | 2022 | 2.5 \n {other} | 2022 | 4.5"
    )
}

#[test]
fn a_text_is_what_shows_however_it_is_stored() {
    let outcome = detected(raw_xlsx(
        r#"<sheetData>
        <row><c t="inlineStr"><is><t>Year</t></is></c><c t="s"><v>0</v></c><c t="s"><v>1</v></c>
        <c t="inlineStr"><is><r><t>Fi</t></r><r><t>r</t></r><rPh><t>モミ</t></rPh></is></c></row>
        <row><c><v>2021</v></c><c><v>1</v></c><c><v>2</v></c><c><v>3</v></c></row>
        </sheetData>"#,
        r#"<si><t>杉</t><rPh sb="0" eb="1"><t>スギ</t></rPh></si>
        <si><r><rPr><b/></rPr><t xml:space="preserve">Red </t></r><r><t>pine</t></r></si>"#,
    ));
    assert_eq!(outcome.property("Name"), ["杉", "Red pine", "Fir"]);
}

#[test]
fn the_code_na_is_a_label_even_where_it_also_marks_a_missing_value() {
    let outcome = assert_everywhere(
        &format!(
            "{}\n NA | 2023 | 7 \n ZA | 2023 | NA",
            labelled("Country", ["NA", "ZA"])
        ),
        &["NA | 2021 year 1.5 2.5 7", "ZA | 2021 year 3.5 4.5"],
    );
    assert_eq!(outcome.ids(), ["DATA_NA", "DATA_ZA"]);
}

#[test]
fn codes_keep_their_digits() {
    let drawing = labelled("Code", ["'0600000", "'123456789012345678"]);
    for outcome in [xlsx(&drawing), csv(&drawing)].map(detected) {
        assert_eq!(outcome.ids(), ["DATA_0600000", "DATA_123456789012345678"]);
        assert_eq!(outcome.property("Code"), ["0600000", "123456789012345678"]);
    }
}

#[test]
fn headings_that_make_the_same_name_stay_apart() {
    let outcome = detected(xlsx(&labelled(
        "a!b | a%b | 樹種 | Qualité",
        ["one | two | 松 | bonne", "three | four | 杉 | médiocre"],
    )));
    let properties = &outcome.plan.records[0].properties;
    let pairs = properties
        .iter()
        .map(|(name, value)| format!("{name}={}", value.text()));
    assert_eq!(
        pairs.collect::<Vec<_>>(),
        ["a_b=one", "a_b_2=two", "樹種=松", "Qualité=bonne"]
    );
}

#[test]
fn detected_ids_keep_different_labels_apart() {
    let cases = [
        (["松", "杉"], ["DATA_松", "DATA_杉"]),
        (["A/B", "A&B"], ["DATA_A_B", "DATA_A_AND_B"]),
        (["A", "A*"], ["DATA_A", "DATA_A_STAR"]),
    ];
    for (labels, ids) in cases {
        assert_eq!(detected(xlsx(&labelled("Kind", labels))).ids(), ids);
    }
}

#[test]
fn different_labels_that_make_one_id_are_never_merged() {
    let outcome = detected(xlsx(&labelled("Kind", ["A/B", "A&B"])));
    let outcome = outcome.with(|definition| definition.records.aliases.clear());
    outcome.assert_note(NoteCode::RecordIdTwice, "A3", &["A/B", "A&B", "DATA_A_B"]);
    assert!(outcome.values().is_empty());
}

#[test]
fn a_wrong_dimension_tag_hides_nothing() {
    for size in ["A1", "A1:XFD1048576"] {
        let part = "xl/worksheets/sheet1.xml";
        let file = with_part(&xlsx(PRICES), part, |xml| xml.replace("A1:C3", size));
        detected(file).assert_series(&SERIES);
    }
}

#[test]
fn a_stray_cell_in_the_far_corner_and_blank_styled_rows_change_nothing() {
    let mut book = workbook(&[sheet("Data", PRICES)]);
    let (cells, bold) = (
        book.worksheet_from_index(0).unwrap(),
        Format::new().set_bold(),
    );
    for row in 3..3000 {
        cells.write_blank(row, 1, &bold).unwrap();
    }
    cells.write(1_048_575, 16_383, 7).unwrap();
    let outcome = detected(book.save_to_buffer().unwrap());
    outcome.assert_series(&SERIES);
    outcome.assert_note(NoteCode::UnusedNumbers, "XFD1048576", &[]);
}

#[test]
fn blank_rows_do_not_end_a_table() {
    let blanks = "\n".repeat(100_000);
    let outcome = detected(format!(
        "Year,Coal,Gas\n2021,5,\n\n2022,6,\n{blanks}2023,7,3.5"
    ));
    outcome.assert_series(&["Coal | 2021 year 5 6 7", "Gas | 2023 year 3.5"]);
    assert_eq!(
        outcome.column("value", "cell"),
        ["B2", "B4", "B100005", "C100005"]
    );
}

#[test]
fn a_column_whose_first_value_comes_late_is_read() {
    let rows: String = (1100..2024)
        .map(|year| format!("{year}-01-01,5,\n"))
        .collect();
    let outcome = detected(format!("Date,Coal,Gas\n{rows}2024-01-01,5,3.5"));
    assert_eq!(outcome.record("DATA_COAL").event_count(), 925);
    assert_eq!(outcome.record("DATA_GAS").event_count(), 1);
}

#[test]
fn hidden_rows_and_columns_load_at_their_true_addresses() {
    let mut book = workbook(&[sheet("Data", PRICES)]);
    let cells = book.worksheet_from_index(0).unwrap();
    cells
        .set_row_hidden(1)
        .unwrap()
        .set_column_hidden(1)
        .unwrap();
    let outcome = detected(book.save_to_buffer().unwrap());
    outcome.assert_series(&SERIES);
    assert_eq!(outcome.column("value", "cell"), ["B2", "B3", "C2", "C3"]);
}

#[test]
fn a_label_that_is_typeset_otherwise_in_one_row_is_the_same_label() {
    for other in ["Côte d’Ivoire", "Côte\u{A0}d'Ivoire", "CÔTE D'IVOIRE"] {
        let drawing = labelled("Country", ["Côte d'Ivoire", "Ghana"]);
        let outcome = detected(csv(&drawing.replacen("Côte d'Ivoire", other, 1)));
        assert_eq!(outcome.ids(), ["DATA_CÔTE_D_IVOIRE", "DATA_GHANA"]);
        outcome.assert_note(NoteCode::LabelsMerged, "A4", &[]);
    }
}

#[test]
fn ids_that_a_person_would_take_for_one_get_a_warning() {
    for other in ["CI.", "ＣＩ"] {
        let outcome = detected(csv(&labelled("Code", ["CI", other])));
        outcome.assert_note(NoteCode::LabelsAlike, "A3", &["look alike"]);
    }
}

#[test]
fn an_empty_column_beside_the_one_column_of_values_is_not_a_second() {
    let outcome = detected(csv(&labelled("Mine | Footnote", ["North |", "South |"])));
    assert_eq!(
        outcome.column("value", "value"),
        ["1.5", "2.5", "3.5", "4.5"]
    );
}

#[test]
fn a_dash_for_no_unit_is_no_part_of_a_name() {
    let outcome = detected("Year,Coal,Mines,Pits\n,$,-,-\n2021,5,7,9\n2022,6,8,9");
    assert_eq!(outcome.ids(), ["DATA_COAL", "DATA_MINES", "DATA_PITS"]);
}
