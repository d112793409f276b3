//! The three-sheet layout: dataset information, records, and a column of values for each.

use sheetloom_engine::definition::{Calculated, Definition};
use sheetloom_engine::notes::NoteCode;
use sheetloom_engine::numbers::shown;
use sheetloom_engine::value::Value;

use crate::files::{Entry, Grid, Kind, sheet};
use crate::outcome::{Outcome, detected};

const WOODS: [&str; 9] = [
    "Pine", "Cedar", "Cypress", "Larch", "Fir", "Spruce", "Hemlock", "Chips", "Plywood",
];

/// Nine prices for each month from January 2021 to September 2026.
pub fn sheets() -> [Grid; 3] {
    let information = "SourceName | MAFF Japan | a note that is not read
        SourceID | 260
        SourceLink | https://example.org/timber";
    let mut records =
        "CommodityVariantID | NameWTP | ConvertedCurrency | ConvertedFactor | ExternalID"
            .to_owned();
    let (mut ids, mut names) = ("Y | M".to_owned(), " | ".to_owned());
    for (id, wood) in (8166..).zip(WOODS) {
        records += &format!("\n{id} | {wood} | JPY | 0.0011428571428571 | <empty>");
        ids += &format!("| {id}");
        names += &format!("| {wood} (JPN)");
    }
    let mut values = format!("{ids}\n{names}");
    for month in 0..69 {
        values += &format!("\n{} | {}", 2021 + month / 12, month % 12 + 1);
        values.extend((0..9).map(|wood| format!("| {}", 13300 + 800 * month - 1500 * wood)));
    }
    [
        sheet("Dataset Info", information),
        sheet("Commodity Info", &records),
        sheet("Raw Input Data", &values),
    ]
}

fn set_up(definition: &mut Definition) {
    definition.time_zone = "Asia/Tokyo".into();
    definition.records.id = "MAFF_{CommodityVariantID}".into();
    definition.events.list = "PRICES".into();
    definition.events.id = "{CommodityVariantID}_{year}{month}".into();
    definition.events.value_field = "input_price".into();
    definition.events.calculated = vec![Calculated {
        field: "real_price".into(),
        expression: "input_price * ConvertedFactor".into(),
    }];
}

pub fn outcome() -> Outcome {
    detected(Kind::Xlsx.write(&sheets())).with(set_up)
}

/// What the loader makes of the workbook after an edit.
pub fn edited(edit: impl FnOnce(&mut [Grid; 3])) -> Outcome {
    let mut sheets = sheets();
    edit(&mut sheets);
    outcome().then(Kind::Xlsx.write(&sheets))
}

#[test]
fn nine_records_get_621_events_in_every_workbook_format() {
    for kind in Kind::WORKBOOKS {
        let outcome = detected(kind.write(&sheets())).with(set_up);
        assert_eq!(
            outcome.report.summary(),
            "9 records (9 new) and 621 events, from 2021-01-01 to 2026-09-01."
        );
        assert_eq!(
            outcome.values()[0],
            "MAFF_8166,PRICES,8166_202101,2021-01-01T00:00:00+09:00,input_price,13300,,C3"
        );
        let real_price = &outcome.column("real_price", "value")[0];
        assert_eq!(shown(real_price.parse().unwrap()), "15.2");
        assert_eq!(outcome.column("real_price", "cell")[0], "");
    }
}

#[test]
fn detection_takes_the_id_and_the_name_from_the_records_sheet() {
    let outcome = detected(Kind::Xlsx.write(&sheets()));
    assert_eq!(outcome.definition.records.id, "DATA_{CommodityVariantID}");
    assert_eq!(outcome.record("DATA_8174").name.as_deref(), Some("Plywood"));
}

#[test]
fn sheets_are_recognised_whatever_their_names() {
    let mut sheets = sheets();
    for (grid, name) in sheets.iter_mut().zip(["One", "Two", "Three"]) {
        grid.name = name.into();
    }
    let renamed = detected(Kind::Xlsx.write(&sheets)).with(set_up);
    assert_eq!(renamed.values(), outcome().values());
    assert_eq!(renamed.property("SourceID"), ["260"; 9]);
}

#[test]
fn a_record_has_its_row_and_the_dataset_information_but_nothing_empty() {
    let properties = serde_json::to_value(&outcome().record("MAFF_8167").properties).unwrap();
    let expected = serde_json::json!({
        "CommodityVariantID": 8167,
        "NameWTP": "Cedar",
        "ConvertedCurrency": "JPY",
        "ConvertedFactor": 0.0011428571428571,
        "SourceName": "MAFF Japan",
        "SourceID": 260,
        "SourceLink": "https://example.org/timber",
    });
    assert_eq!(properties, expected);
}

#[test]
fn the_row_of_descriptions_is_left_out_for_having_no_date() {
    assert_eq!(
        outcome()
            .assert_note(NoteCode::NoDate, "A2", &["no date"])
            .count,
        1
    );
}

#[test]
fn an_id_is_the_same_as_a_number_and_as_text() {
    let outcome = edited(|[_, records, values]| {
        records.rows[1][0] = Entry::Text("8166".into());
        values.rows[0][3] = Entry::Text(" 8167".into());
    });
    assert_eq!(outcome.ids()[..2], ["MAFF_8166", "MAFF_8167"]);
    assert_eq!(
        (outcome.report.events, outcome.report.warnings.len()),
        (621, 0)
    );
    let id = &outcome.record("MAFF_8167").properties["CommodityVariantID"];
    assert_eq!(*id, Value::Number(8167.0));
}

#[test]
fn a_column_with_no_record_and_a_record_with_no_column_get_warnings() {
    let outcome = edited(|[_, _, values]| values.rows[0][4] = Entry::Number(9999.0));
    outcome.assert_note(NoteCode::NotARecord, "E1", &["9999", "Commodity Info"]);
    outcome.assert_note(NoteCode::RecordWithoutValues, "A4", &["8168"]);
    assert_eq!((outcome.report.records, outcome.report.events), (9, 552));
}

#[test]
fn a_calculated_field_is_left_out_where_its_property_has_no_value() {
    let outcome = edited(|[_, records, _]| records.rows[1][3] = Entry::Text("<empty>".into()));
    let words = ["real_price", "ConvertedFactor has no value"];
    assert_eq!(
        outcome
            .assert_note(NoteCode::NoCalculatedValue, "C3", &words)
            .count,
        69
    );
    assert_eq!(outcome.column("input_price", "value").len(), 621);
    assert_eq!(outcome.column("real_price", "value").len(), 552);
}
