//! A layout says what has moved in the next file, and nothing where nothing has.

use sheetloom_engine::definition::Code;
use sheetloom_engine::notes::{Note, NoteCode};
use sheetloom_engine::preview::{Request, Session};

use crate::files::{Kind, csv, sheet, xlsx};
use crate::outcome::{Outcome, detected, loaded};
use crate::timber;

const FUELS: &str = "Month | Coal | Gas \n | $/t | $/MWh
    2024M01 | 120 | 31.5 \n 2024M02 | 118 | 28";
const PORTS: &str = "Port | Date | Tonnes \n Hull | 2024-01-01 | 5 \n Cork | 2024-01-01 | 7
    Hull | 2024-01-02 | 6 \n Cork | 2024-01-02 | 8";

fn warnings(outcome: &Outcome) -> Vec<&str> {
    assert!(outcome.report.problems.is_empty(), "{outcome}");
    let warnings = outcome.report.warnings.iter();
    warnings.map(|own| own.message.as_str()).collect()
}

#[test]
fn more_dates_and_more_series_are_no_news() {
    let next = detected(xlsx(FUELS)).then(xlsx(
        "Month | Gas | Oil | Coal \n | $/MWh | $/bbl | $/t \n 2024M03 | 27 | 85 | 125",
    ));
    assert_eq!(warnings(&next), [""; 0]);
}

#[test]
fn a_table_that_is_pushed_down_by_the_one_above_is_no_news() {
    let file = |more: &str| {
        xlsx(&format!(
            "Exports \n Year | Wheat | Rye \n 2021 | 11 | 21 \n 2022 | 12 | 22 {more}

            Imports \n Year | Rice | Maize \n 2021 | 31 | 41 \n 2022 | 32 | 42"
        ))
    };
    let next = detected(file("")).then(file("\n 2023 | 13 | 23"));
    assert_eq!(warnings(&next), [""; 0]);
}

#[test]
fn moved_rows_and_columns_get_a_message_each() {
    let next = detected(csv(PORTS)).then(csv(
        "Cargo \n Berths | Tonnes | Date | Port \n 2 | 9 | 2024-01-03 | Cork",
    ));
    next.assert_series(&["Cork | 2024-01-03 day 9"]);
    let expected = [
        "The headings moved from row 1 to row 2.",
        "Columns moved: “Port” from A to D, “Date” from B to C, “Tonnes” from C to B.",
        "The column “Berths” is new, and is not read.",
    ];
    assert_eq!(warnings(&next), expected);
}

#[test]
fn heading_rows_may_change_places_and_the_dates_go_among_the_values() {
    let next = detected(xlsx(FUELS)).then(xlsx(
        "$/t | | $/MWh \n Coal | Month | Gas | Remark \n 125 | 2024M03 | 27 | firm",
    ));
    next.assert_series(&["Coal $/t | 2024-03 month 125", "Gas | 2024-03 month 27"]);
    assert_eq!(next.ids(), ["DATA_COAL", "DATA_GAS"]);
    next.assert_note(NoteCode::LayoutMoved, "A1", &["Name from row 1 to row 2"]);
    next.assert_note(NoteCode::ColumnNotRead, "D2", &["“Remark”"]);
}

#[test]
fn an_id_of_every_label_keeps_its_order() {
    let loader = "{code: SEA, layout: {regions: [{sheet: Data, headings: [{row: 1}], columns: [
        {heading: From, role: property}, {heading: To, role: property},
        {heading: Year, role: year}]}]}}";
    let next = loaded(
        csv("To | From | Year | Ships \n Cork | Hull | 2024 | 3"),
        loader,
    );
    assert_eq!(next.ids(), ["SEA_HULL_CORK"]);
}

#[test]
fn a_renamed_column_is_asked_about_and_keeps_its_property() {
    let next = detected(csv(PORTS)).then(csv(&PORTS.replace("Port", "Harbour")));
    next.assert_note(NoteCode::MissingColumn, "A1", &["“Port”", "“Harbour”"]);
    let answered = next.answered("Read “Harbour”");
    assert_eq!(answered.ids(), ["DATA_HULL", "DATA_CORK"]);
}

#[test]
fn a_renamed_sheet_is_read_if_no_other_fits() {
    let (first, notes) = (detected(xlsx(FUELS)), sheet("Notes", "Averages"));
    let next = first.then(Kind::Xlsx.write(&[notes, sheet("April", FUELS)]));
    assert_eq!(next.values().len(), 4);
    let expected = "The sheet “Data” is gone, and “April” is read in its place.";
    assert_eq!(warnings(&next), [expected]);

    let next = first.then(Kind::Xlsx.write(&[sheet("April", FUELS), sheet("May", FUELS)]));
    next.assert_note(NoteCode::MissingSheet, "", &["“Data”", "“April”", "“May”"]);
    assert_eq!(next.answered("Read “May”").values().len(), 4);
}

#[test]
fn the_records_sheet_or_the_values_sheet_may_be_renamed() {
    for at in [1, 2] {
        let next = timber::edited(|sheets| sheets[at].name = "Other".into());
        assert_eq!(next.values().len(), timber::outcome().values().len());
        next.assert_note(NoteCode::LayoutMoved, "", &["“Other” is read"]);
    }
}

#[test]
fn a_sheet_never_stands_for_two() {
    let both = detected(xlsx(FUELS)).with(|loader| {
        let mut other = loader.layout.regions[0].clone();
        other.sheet = "Forecast".into();
        loader.layout.regions.push(other);
    });
    for name in ["Data", "Prices"] {
        let next = both.then(Kind::Xlsx.write(&[sheet(name, FUELS)]));
        next.assert_note(NoteCode::MissingSheet, "", &["“Forecast”"]);
    }
}

#[test]
fn a_vanished_row_is_not_looked_for_in_the_next_table() {
    let file = |units: &str| {
        xlsx(&format!(
            "Exports \n Year | Wheat | Rye {units} \n 2021 | 11 | 21 \n 2022 | 12 | 22

            Imports \n Year | Rice | Maize \n | $/t | $/kg \n 2021 | 31 | 41 \n 2022 | 32 | 42"
        ))
    };
    detected(file("\n | $/t | $/kg"))
        .then_knowing(file(""))
        .assert_series(&[
            "Wheat $/t | 2021 year 11 12",
            "Rye $/kg | 2021 year 21 22",
            "Rice | 2021 year 31 32",
            "Maize | 2021 year 41 42",
        ]);
}

#[test]
fn a_file_that_lost_a_line_still_finds_its_loader() {
    let loader = |code: &str, drawing: &str| {
        let mut definition = detected(xlsx(drawing)).definition;
        definition.set_code(code.parse().unwrap());
        definition
    };
    let loaders = vec![loader("FUELS", FUELS), loader("PORTS", PORTS)];
    let matched = |drawing: &str| {
        let file = Kind::Xlsx.write(&[sheet("Notes", "None"), sheet("May", drawing)]);
        let (mut session, _) = Session::open(file).unwrap();
        let answer = session.answer(Request::Match(loaders.clone())).unwrap();
        let code: Result<Option<Code>, Note> = serde_json::from_str(&answer).unwrap();
        code.unwrap().map(|own| own.to_string()).unwrap_or_default()
    };
    assert_eq!(matched("Month | Gas | Coal \n 2024M03 | 27 | 125"), "FUELS");
    assert_eq!(matched("Month | Tin | Zinc \n 2024M03 | 27 | 125"), "");
    assert_eq!(
        matched("Month | Tin | Zinc \n | $/t | $/MWh \n 2024M03 | 2 | 1"),
        ""
    );
    assert_eq!(matched("Date | Tonnes | Farm \n 2024-01-01 | 2 | Ash"), "");
}

#[test]
fn a_format_that_fits_the_next_column_better_is_read_as_the_saved_loader_reads_it() {
    // `detected` checks that the two agree.
    let drawing = "2022/23 | 1871.1 | 5,5 | Jan \n 2022/23 | 4,5 | * | 5,5

        Jan | 2021/22 | - | 2,5 | 3,5 \n 2022/23 | 1871.1 | 5,5 | Jan";
    let outcome = detected(Kind::Html.write(&[sheet("Data", drawing)]));
    assert_eq!(outcome.report.problems[0].code, NoteCode::EventIdTwice);
}
