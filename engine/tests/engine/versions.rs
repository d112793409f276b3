//! How two versions of a loader differ, and how two people's changes are joined.

use sheetloom_engine::definition::{Definition, Difference};

const LOADER: &str = "
code: FRUIT
layout:
  empty: [x]
  regions:
    - sheet: Sheet1
      headings: [{row: 1, role: property, name: Fruit}]
      columns: [{heading: Date, role: date}]
records: {id: 'ES_{Fruit}'}
events:
  list: PRICES
  calculated: [{field: kilo, expression: value / 20}]
series: {units: MT}
";

/// A text of the loader, and what replaces it.
type Edit = (&'static str, &'static str);

const NO_KILO: Edit = ("{field: kilo, expression: value / 20}", "");
const ADD_TAX: Edit = (
    "calculated: [",
    "calculated: [{field: tax, expression: value / 5}, ",
);

fn edited(edits: &[Edit]) -> Definition {
    let edit = |yaml: String, (old, new): &Edit| {
        assert!(yaml.contains(old), "{old}");
        yaml.replace(old, new)
    };
    Definition::from_yaml(edits.iter().fold(LOADER.to_owned(), edit).as_bytes()).unwrap()
}

fn merged(mine: Edit, theirs: Edit) -> Definition {
    edited(&[mine]).merged(&edited(&[theirs]), &edited(&[]))
}

fn differences(edits: &[Edit]) -> Vec<String> {
    let line = |own: Difference| [own.section, own.label, own.before, own.after].join(" | ");
    let differences = edited(&[]).differences(&edited(edits));
    differences.into_iter().map(line).collect()
}

#[test]
fn differences_are_told_in_the_words_of_the_screen() {
    assert_eq!(differences(&[]), [""; 0]);
    assert_eq!(
        differences(&[
            ("ES_", "PT_"),
            ("role: date", "role: date, format: yyyy-MM"),
            ("units: MT", "definitions: [{id: RAW, calendar: YEARLY}]"),
            ADD_TAX,
            NO_KILO,
        ]),
        [
            "Series RAW | Kind |  | Event series",
            "Series RAW | Calendar |  | Yearly",
            "How the file is laid out | Column “Date” | Date | Date; date format yyyy-MM",
            "Ids and names | Record _id | ES_{Fruit} | PT_{Fruit}",
            "Calculated fields | tax |  | value / 5",
            "Calculated fields | kilo | value / 20 | ",
            "What each load makes | Source units | MT | ",
        ]
    );
}

#[test]
fn changes_to_different_settings_are_both_kept() {
    for (one, other) in [
        (("ES_", "PT_"), ("PRICES", "SALES")),
        (("Sheet1", "Data"), ("role: date", "role: month")),
        (
            ("name: Fruit", "name: Crop"),
            ("row: 1,", "row: 1, fill: true,"),
        ),
        (("name: Fruit", "name: Crop"), ("row: 1", "row: 3")),
        (ADD_TAX, NO_KILO),
        (
            ("units: MT", "units: MT, currency: EUR"),
            ("units: MT", "units: ''"),
        ),
        (("empty: [", "empty: [tbc, "), ("x]", "]")),
    ] {
        let both = edited(&[one, other]);
        assert_eq!(merged(one, other), both);
        assert_eq!(merged(other, one), both);
    }
}

#[test]
fn where_both_changed_a_setting_mine_counts() {
    for (mine, theirs) in [
        (("PRICES", "MINE"), ("PRICES", "THEIRS")),
        (
            ("name: Fruit", "name: Mine"),
            ("name: Fruit", "name: Theirs"),
        ),
        (NO_KILO, ("/ 20", "/ 25")),
        (("/ 20", "/ 25"), NO_KILO),
    ] {
        assert_eq!(merged(mine, theirs), edited(&[mine]));
    }
}

#[test]
fn items_that_both_added_are_all_kept() {
    let theirs = (
        "value / 20}",
        "value / 20}, {field: gram, expression: kilo / 1000}",
    );
    assert_eq!(merged(ADD_TAX, theirs), edited(&[ADD_TAX, theirs]));
}
