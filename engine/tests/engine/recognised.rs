//! Records keep their ids when the file loses the label behind them, or renames one.

use sheetloom_engine::definition::{Calculated, Definition};
use sheetloom_engine::notes::{Note, NoteCode};
use sheetloom_engine::plan::{Examples, Setting};
use sheetloom_engine::preview::{Preview, Request, Session};

use crate::files::{csv, xlsx};
use crate::outcome::{Outcome, detected};

const UNCODED: &str = "| Natural gas | Coal \n | ($/MWh) | ($/t) \n 2024M03 | 27 | 125";

fn coded(names: &str) -> Outcome {
    let first = detected(xlsx(&format!(
        "| {names} \n | ($/t) | ($/MWh) | ($/t) \n | C_1 | G_2 | P_3
        2024M01 | 120 | 31.5 | 9 \n 2024M02 | 118 | 28 | 8"
    )));
    assert_eq!(first.ids(), ["DATA_C_1", "DATA_G_2", "DATA_P_3"]);
    first
}

fn fuels() -> Outcome {
    coded("Coal | Natural gas | Peat")
}

fn named(names: &str) -> Vec<u8> {
    csv(&format!("Year | {names} \n 2021 | 1 | 2 \n 2022 | 3 | 4"))
}

#[test]
fn records_are_recognised_without_the_row_behind_their_ids() {
    let first = fuels().with(|loader| loader.records.name = "{Name} ({Code})".into());
    let next = first.then_knowing(xlsx(&UNCODED.replace("Natural gas", "NATURALGAS **")));
    next.assert_series(&["G_2 | 2024-03 month 27", "C_1 | 2024-03 month 125"]);
    assert_eq!(next.ids(), ["DATA_G_2", "DATA_C_1"]);
    assert_eq!(next.record("DATA_C_1").name.as_deref(), Some("Coal (C_1)"));
    next.assert_note(NoteCode::LayoutMoved, "A1", &["row for Code is gone"]);
}

#[test]
fn a_session_plans_with_the_records_that_it_is_told() {
    let (first, (mut session, _)) = (fuels(), Session::open(xlsx(UNCODED)).unwrap());
    let answer = session.answer(Request::Know(first.stored())).unwrap();
    assert_eq!(answer, r#"{"Ok":null}"#);
    let request = Request::Plan {
        definition: first.definition.clone(),
        propose_ids: false,
    };
    let preview: Result<Preview, Note> =
        serde_json::from_str(&session.answer(request).unwrap()).unwrap();
    let preview = preview.unwrap();
    assert_eq!(preview.report.problems, []);
    let examples = Examples::of(&first.definition, preview.sample.as_ref());
    let id = examples.of_setting(Setting::RecordId);
    assert_eq!(id, Some(&Ok("DATA_G_2".to_owned())));
}

#[test]
fn a_vanished_column_still_serves_calculated_fields() {
    let first = detected(csv(
        "Fruit | Kilos | 2021 | 2022 \n Plum | x | 8 | 9 \n Fig | y | 6 | 7",
    ));
    let first = first.with(|loader| {
        loader.records.id = "DATA_{Fruit}".into();
        loader.events.calculated.push(Calculated {
            field: "kilo".into(),
            expression: "value / Kilos".into(),
        });
    });
    let first = first.then(csv("Fruit | Kilos | 2022 \n Plum | 2 | 9 \n Fig | 5 | 7"));
    let next = first.then_knowing(csv("Fruit | 2023 \n Fig | 10 \n Plum | 12"));
    assert_eq!(next.column("kilo", "value"), ["2", "6"], "{next}");
    next.assert_note(NoteCode::LayoutMoved, "A1", &["“Kilos” is gone"]);
}

#[test]
fn with_nothing_stored_one_problem_says_what_to_do() {
    let next = fuels().then(xlsx(UNCODED));
    let words = ["Code", "“Natural gas”", "Load an earlier file first"];
    let note = next.assert_note(NoteCode::RecordNotRecognised, "B1", &words);
    assert_eq!((note.count, next.report.problems.len()), (2, 1));
}

#[test]
fn a_label_that_matches_nothing_is_a_stored_record_or_a_new_one() {
    let next = fuels().then_knowing(xlsx(&UNCODED.replace("Natural gas", "Gas")));
    let note = next.assert_note(NoteCode::RecordNotRecognised, "B1", &["“Gas”", "Code"]);
    let labels: Vec<_> = note.answers.iter().map(|own| &own.label).collect();
    let expected = [
        "The same record as DATA_G_2",
        "The same record as DATA_P_3",
        "A new record, DATA_GAS_MWH",
    ];
    assert_eq!(labels, expected);
    let same = next.answered("The same record as DATA_G_2");
    assert_eq!(same.ids(), ["DATA_G_2", "DATA_C_1"]);
    assert_eq!(same.property("Code"), ["G_2", "C_1"]);
    let new = next.answered("A new record");
    assert_eq!(new.ids(), ["DATA_GAS_MWH", "DATA_C_1"]);
}

#[test]
fn two_matches_are_asked_about() {
    let next = coded("Coal | Natural gas | Coal").then_knowing(xlsx(UNCODED));
    let words = ["“Coal”", "DATA_C_1 or DATA_P_3"];
    next.assert_note(NoteCode::RecordNotRecognised, "C1", &words);
    let answered = next.answered("The same record as DATA_P_3");
    assert_eq!(answered.ids(), ["DATA_G_2", "DATA_P_3"]);
}

#[test]
fn two_labels_never_share_a_stored_record() {
    let first = fuels().with(|loader| loader.layout.strip_marks = false);
    let file = "| Coal | Coal * \n | ($/t) | ($/t) \n 2024M03 | 1 \n 2024M04 | | 2";
    let next = first.then_knowing(xlsx(file));
    next.assert_note(NoteCode::RecordNotRecognised, "C1", &["both", "DATA_C_1"]);
}

#[test]
fn a_likely_rename_is_offered_and_remembered() {
    let next = detected(named("Coal | Gas")).then_knowing(named("Coal | Natural gas"));
    assert_eq!(next.ids(), ["DATA_COAL", "DATA_NATURAL_GAS"]);
    let note = next.assert_note(NoteCode::LikelyRename, "C1", &["“Gas”", "“Natural gas”"]);
    let same = next.answered("The same record as DATA_GAS");
    assert_eq!(same.ids(), ["DATA_COAL", "DATA_GAS"]);
    assert_eq!(same.report.warnings, []);

    let setting = note.answers[0].change.setting().replace("records.", "");
    let yaml = format!("{{code: DATA, layout: {{}}, records: {{{setting}}}}}");
    let written = Definition::from_yaml(yaml.as_bytes()).unwrap();
    assert_eq!(written.records.same_as, same.definition.records.same_as);
    let differences = next.definition.differences(&same.definition);
    assert_eq!(differences[0].after, "The same record as DATA_GAS");

    let both = same.then_knowing(named("Gas | Natural gas"));
    both.assert_note(NoteCode::RecordIdTwice, "C1", &["records.same_as"]);
}

#[test]
fn a_new_code_with_the_same_name_is_a_likely_rename() {
    let next = fuels().then_knowing(xlsx(
        "| Coal | Peat \n | ($/t) | ($/t) \n | C_1 | TURF \n 2024M03 | 1 | 2",
    ));
    next.assert_note(NoteCode::LikelyRename, "C1", &["DATA_TURF", "DATA_P_3"]);
}

#[test]
fn other_records_and_other_templates_are_no_renames() {
    let first = detected(named("Coal | Grade 1 diesel"));
    for names in ["Coal | Oil", "Coal | Grade 2 diesel"] {
        assert_eq!(first.then_knowing(named(names)).report.warnings, []);
    }
    let same = first.then_knowing(named("Coal | Grade 1 diesel"));
    let edited = same.with(|loader| loader.records.id = "UK_{Name}".into());
    assert_eq!(edited.report.warnings, []);
}
