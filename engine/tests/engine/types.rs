//! Records and events, held against their types.

use serde_json::json;
use sheetloom_engine::definition::{Shared, Type};
use sheetloom_engine::notes::NoteCode;

use crate::outcome::{Outcome, loaded};

const LOADER: &str = "
code: FRUIT
layout:
  regions:
    - sheet: Sheet1
      headings: [{row: 1}]
      columns:
        - {heading: Fruit, role: property}
        - {heading: Grade, role: property}
        - {heading: Organic, role: property}
        - {heading: Listed, role: property}
        - {heading: Date, role: date}
        - {heading: Crates, role: field}
        - {heading: Price, role: value}
records: {id: '{Fruit}', type: Fruit}
events: {type: Sale}
needs:
  record_type:
    name: Fruit
    properties:
      - {name: Fruit, dimension: true}
      - {name: Grade, type: number, dimension: true}
      - {name: Organic, type: boolean}
      - {name: Listed, type: date}
  event_type:
    name: Sale
    properties: [{name: value, type: number}, {name: Crates, type: number}]
";

/// A sound row, and then this one.
fn with_row(row: &str) -> Outcome {
    let headings = "Fruit,Grade,Organic,Listed,Date,Crates,Price";
    loaded(
        format!("{headings}\n8166,1,yes,2020-04-01,2024-01-15,3,5\n{row}\n"),
        LOADER,
    )
}

#[test]
fn properties_take_the_kinds_of_their_type() {
    let outcome = with_row("Pear,2,N,2021-05-06,2024-01-15,4,6");
    assert_eq!(outcome.notes().count(), 0, "{outcome}");
    assert_eq!(
        json!(outcome.record("8166").properties),
        json!({"Fruit": "8166", "Grade": 1, "Organic": true, "Listed": "2020-04-01"})
    );
    assert_eq!(outcome.property("Organic"), ["true", "false"]);
}

#[test]
fn a_record_with_a_property_of_the_wrong_kind_is_left_out() {
    for (properties, words) in [
        ("best,no,2021-05-06", ["Grade is “best”", "not a number"]),
        (
            "2,partly,2021-05-06",
            ["Organic is “partly”", "not true or false"],
        ),
        ("2,no,2021-02-30", ["Listed is “2021-02-30”", "not a date"]),
    ] {
        let outcome = with_row(&format!("Pear,{properties},2024-01-15,4,6"));
        outcome.assert_note(NoteCode::RecordNotSaved, "A3", &words);
        assert_eq!(outcome.ids(), ["8166"]);
    }
}

#[test]
fn a_field_of_the_wrong_kind_stops_the_load_at_its_cell() {
    let outcome = with_row("Pear,2,no,2021-05-06,2024-01-15,several,6");
    let note = outcome.assert_note(
        NoteCode::WrongType,
        "F3",
        &["“several”", "Sale", "a number"],
    );
    assert_eq!(outcome.report.problems, std::slice::from_ref(note));
}

#[test]
fn what_a_type_has_and_the_file_lacks_is_a_warning() {
    let outcome = with_row("").with(|loader| {
        let needs = &mut loader.needs;
        needs.record_type.as_mut().unwrap().properties[3].name = "Origin".into();
        needs.event_type.as_mut().unwrap().properties[1].name = "Tax".into();
    });
    outcome.assert_note(NoteCode::TypeNotFilled, "", &["Origin, which no record"]);
    outcome.assert_note(NoteCode::TypeNotFilled, "", &["Tax, which no event"]);
    assert_eq!(
        (outcome.report.warnings.len(), outcome.report.events),
        (2, 1)
    );
}

#[test]
fn a_type_that_is_not_there_stops_the_load() {
    let outcome = with_row("").with(|loader| loader.needs.event_type = None);
    outcome.assert_note(NoteCode::WrongSetting, "", &["no event type “Sale”"]);
}

#[test]
fn new_types_have_what_the_file_gives() {
    let outcome = with_row("Pear,2,no,2021-05-06,2024-01-15,several,6").with(|loader| {
        (loader.records.kind, loader.events.kind, loader.needs) = Default::default();
    });
    assert_eq!(
        json!(outcome.plan.record_type(&["Fruit".into()]).properties),
        json!([
            {"name": "Fruit", "type": "text", "dimension": true},
            {"name": "Grade", "type": "number"},
            {"name": "Organic", "type": "text"},
            {"name": "Listed", "type": "date"},
        ])
    );
    assert_eq!(
        json!(outcome.plan.event_type().properties),
        json!([{"name": "value", "type": "number"}, {"name": "Crates", "type": "text"}])
    );
}

#[test]
fn a_type_needs_plain_names_and_none_twice() {
    let check = |name: &str, properties: [&str; 2]| {
        let properties = properties.map(|name| json!({"name": name}));
        let kind: Type =
            serde_json::from_value(json!({"name": name, "properties": properties})).unwrap();
        Shared::RecordType(kind).check().err().unwrap_or_default()
    };
    assert_eq!(check("Fruit", ["Fruit", "Grade"]), "");
    assert_eq!(
        check("Fruit", ["Grade", "Grade"]),
        "The type has Grade twice."
    );
    assert!(check("#Object", ["Fruit", "Grade"]).contains("not a name"));
    assert!(check("Fruit", ["Fruit", "Sold as"]).contains("not a name"));
}
