//! A sheet with a row for each value, and what a loader's settings make of it.

use sheetloom_engine::notes::NoteCode;
use sheetloom_engine::value::Value;

use crate::files::xlsx;
use crate::outcome::{Outcome, assert_everywhere, loaded};

const RIGS: &str = "Rig count |       |               |        |      |       | | Summary
            |        |               |        |      |       | | Land | 41

    Region  | Country | Location      | Status | Year | Month | Rigs
    Africa  | Algeria | Land          | Active | 2024 | 1     | 30
    Africa  | Gabon   | Inland Waters | Active | 2024 | 1     | 2
    Europe  | Norway  | Land          | Active | 2024 | 1     | 11
    Africa  | Algeria | Land          | Idle   | 2024 | 2     | 32
    Africa  | Gabon   | Inland  waters| Active | 2024 | 2     | 3
    Europe  | Norway  | Land          | Active | 2024 | 2     | n/a";

const LAYOUT: &str = "code: RIGS
layout:
  empty: [N/A]
  regions:
  - sheet: Data
    headings: [{row: 4}]
    other_columns: unused
    columns:
    - {heading: Region, role: property}
    - {heading: Country, role: property}
    - {heading: Location, role: property}
    - {heading: Status, role: field}
    - {heading: Year, role: year}
    - {heading: Month, role: month}
    - {heading: Rigs, role: value}
";

pub fn rigs(settings: &str) -> Outcome {
    loaded(xlsx(RIGS), &format!("{LAYOUT}{settings}"))
}

#[test]
fn the_layout_is_detected_beside_a_summary_that_is_not_read() {
    let outcome = assert_everywhere(
        RIGS,
        &[
            "Africa Algeria Land | 2024-01 month 30 32",
            "Africa Gabon Inland | 2024-01 month 2 3",
            "Europe Norway Land | 2024-01 month 11",
        ],
    );
    assert!(outcome.definition.records.capitals);
    assert_eq!(outcome.column("Status", "text")[..2], ["Active", "Idle"]);
    outcome.assert_note(NoteCode::UnusedNumbers, "I2", &[]);
    assert_eq!(outcome.report.unused_numbers, 1);
}

#[test]
fn labels_that_differ_in_case_or_spacing_are_one_record_with_a_warning() {
    let outcome = rigs("records: {id: 'BH_{Country}_{Location}'}");
    let record = outcome.record("BH_GABON_INLAND_WATERS");
    assert_eq!(record.event_count(), 2);
    assert_eq!(record.properties["Location"].text(), "Inland Waters");
    outcome.assert_note(
        NoteCode::LabelsMerged,
        "C9",
        &["Inland Waters", "Inland waters"],
    );
}

#[test]
fn without_capitals_an_id_keeps_its_case_and_look_alikes_get_a_warning() {
    let outcome = rigs("records: {id: 'Bh.{Location} ({Region})', capitals: false}");
    assert_eq!(
        outcome.ids()[..2],
        ["Bh.Land__Africa_", "Bh.Inland_Waters__Africa_"]
    );
    outcome.assert_note(NoteCode::LabelsAlike, "C9", &["differ only in case"]);
}

#[test]
fn rows_of_one_record_with_different_properties_keep_the_first() {
    let file = xlsx(&RIGS.replace(
        "Africa  | Algeria | Land          | Idle",
        "Asia|Algeria|Land|",
    ));
    let outcome = rigs("records: {id: '{Country}'}").then(file);
    outcome.assert_note(
        NoteCode::PropertiesDiffer,
        "A8",
        &["Region", "Africa", "Asia"],
    );
    assert_eq!(
        outcome.record("ALGERIA").properties["Region"].text(),
        "Africa"
    );
}

#[test]
fn a_text_that_means_empty_makes_no_event_and_no_note() {
    let outcome = rigs("records: {id: '{Country}'}");
    assert_eq!(outcome.record("NORWAY").event_count(), 1);
    assert!(
        outcome
            .notes()
            .all(|note| note.cell.as_deref() != Some("G10"))
    );
}

#[test]
fn templates_make_the_name_the_list_the_event_id_and_the_dataset_id() {
    let outcome = rigs(
        "records: {id: '{Country}', name: '{Country} ({Region})'}
events:
  list: 'RIGS_{frequency}'
  id: '{Country} {date}.{year}-{month}-{day}.{eventtime}'
  dsid: 'rigs/{Region}'
  value_field: rigs",
    );
    let record = outcome.record("ALGERIA");
    let events = &record.lists[0].events;
    assert_eq!(record.name.as_deref(), Some("Algeria (Africa)"));
    assert_eq!(record.lists[0].name, "RIGS_MONTHLY");
    assert_eq!(events.id(1), "Algeria_20240201.2024-02-01.20240201000000");
    assert_eq!(events.dsid.as_deref(), Some("rigs/Africa"));
    assert_eq!(
        outcome.column("rigs", "value"),
        ["30", "32", "2", "3", "11"]
    );
}

#[test]
fn settings_that_are_left_out_have_defaults() {
    assert_eq!(
        rigs("").values()[1],
        "RIGS_AFRICA_ALGERIA_LAND,VALUES,ID_20240101000000,2024-01-01T00:00:00+00:00,value,30,,G5"
    );
}

#[test]
fn more_properties_have_their_types_and_serve_like_the_files_own() {
    let outcome = rigs(
        "records:
  id: '{Country}_{Crew}'
  properties:
  - {name: Crew, value: 25, type: number}
  - {name: Code, value: 0600}
  - {name: Counted, value: yes, type: boolean}
  - {name: Region, value: '{Region} ({Code})'}
  - {name: Nothing, value: ''}
events: {calculated: [{field: people, expression: value * Crew}]}",
    );
    let properties = &outcome.record("NORWAY_25").properties;
    assert_eq!(properties["Crew"], Value::Number(25.0));
    assert_eq!(properties["Code"], Value::Text("0600".into()));
    assert_eq!(properties["Counted"], Value::Boolean(true));
    assert_eq!(properties["Region"].text(), "Europe (0600)");
    assert!(!properties.contains_key("Nothing"));
    assert_eq!(outcome.column("people", "value")[0], "750");
}

#[test]
fn a_calculated_field_uses_those_above_it() {
    let outcome = rigs(
        "records: {properties: [{name: Day rate, value: 2.5, type: number}]}
events:
  calculated:
  - {field: cost, expression: 'value * {Day rate}'}
  - {field: net, expression: -(cost - 5) / 2 + 10 - 3 * 2 - 1}
  - {field: share, expression: 1 / (value - 30)}",
    );
    assert!(outcome.report.problems.is_empty(), "{outcome}");
    assert_eq!(outcome.column("cost", "value")[..2], ["75", "80"]);
    assert_eq!(outcome.column("net", "value")[..2], ["-32", "-34.5"]);
    assert_eq!(outcome.column("share", "value")[0], "0.5");
    outcome.assert_note(
        NoteCode::NoCalculatedValue,
        "G5",
        &["share", "divide by zero"],
    );
}

#[test]
fn a_record_that_cannot_be_saved_is_listed_and_the_others_load() {
    let outcome = rigs("records: {id: '{Country}'}");
    for (country, reason) in [("", "no Country"), (&"N".repeat(201), "limit of 200")] {
        let outcome = outcome.then(xlsx(&RIGS.replace("Norway", country)));
        outcome.assert_note(NoteCode::RecordNotSaved, "A7", &[reason]);
        assert_eq!(outcome.ids(), ["ALGERIA", "GABON"]);
        assert!(outcome.report.problems.is_empty());
    }
}

#[test]
fn a_property_that_is_not_of_its_type_leaves_out_only_its_record() {
    let outcome = rigs("records: {properties: [{name: Zone, value: '{Region}', type: number}]}")
        .then(xlsx(&RIGS.replace("Africa", "7")));
    outcome.assert_note(
        NoteCode::RecordNotSaved,
        "A7",
        &["Zone", "Europe", "not a number"],
    );
    assert_eq!(outcome.property("Zone"), ["7", "7"]);
}

#[test]
fn dates_come_from_a_year_and_a_month_with_or_without_a_day_or_from_one_column() {
    let kinds = [
        ("Y | M", ["2024 | 1", "2024 | 2"], "2024-01 month"),
        (
            "Year | Month | Day",
            ["2024 | 2 | 29", "2024 | 3 | 1"],
            "2024-02-29 day",
        ),
        (
            "D | M | Y",
            ["29 | 2 | 2024", "1 | 3 | 2024"],
            "2024-02-29 day",
        ),
        ("Date", ["@2024-02-29", "@2024-03-01"], "2024-02-29 day"),
    ];
    for (headings, [first, second], run) in kinds {
        assert_everywhere(
            &format!("{headings} | Coal | Gas \n {first} | 5 | 1.5 \n {second} | 6 | 2.5"),
            &[
                &format!("Coal | {run} 5 6"),
                &format!("Gas | {run} 1.5 2.5"),
            ],
        );
    }
}
