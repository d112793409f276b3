//! The series that a loader makes, and the mistakes in their definitions.

use sheetloom_engine::definition::SeriesSettings;
use sheetloom_engine::definition::{Definition, Shared};
use sheetloom_engine::notes::NoteCode;

use super::{Records, assert_no_value, made, written};
use crate::outcome::{Outcome, loaded};
use crate::timber;

const SET_OF_FOUR: &str = "
series: {set: PRICES, currency: '{ConvertedCurrency}', units: MT, calendar: MONTHLY}
needs:
  set:
    code: PRICES
    definitions:
      - {id: SOURCE_PRICE, name: '{NameWTP} as published'}
      - {id: REAL_PRICE, field: real_price, currency: USD}
      - {id: PRICE, base: SOURCE_PRICE, units: KG, expression: BASE * 1.1}
      - {id: YEARLY, base: SOURCE_PRICE, calendar: YEARLY}
";

fn timber_prices() -> Outcome {
    timber::outcome().with(|loader| {
        let yaml = loader.to_yaml().unwrap() + SET_OF_FOUR;
        *loader = Definition::from_yaml(yaml.as_bytes()).unwrap();
    })
}

#[test]
fn timber_with_a_set_of_four_makes_36_series() {
    let outcome = timber_prices();
    assert_eq!(
        outcome.report.summary(),
        "9 records (9 new), 621 events and 36 series, from 2021-01-01 to 2026-09-01."
    );
    let mut records = Records::default();
    let record = outcome.record("MAFF_8166").as_stored(None);
    records.records.insert("PINE".into(), record);
    for (id, start, measure) in [
        ("SOURCE_PRICE", "2021-01 13300, 2021-02 14100,", "JPY/MT"),
        ("REAL_PRICE", "2021-01 15.2,", "USD/MT"),
        ("PRICE", "2021-01 14.63, 2021-02 15.51,", "JPY/KG"),
        ("YEARLY", "2021 17700, 2022 27300,", "JPY/MT"),
    ] {
        let series = records.get(&format!("PINE:{id}"));
        assert!(written(&series).starts_with(start), "{series:?}");
        assert_eq!(series.measure, measure);
    }
    assert!(written(&records.get("PINE:YEARLY")).ends_with("2025 56100, 2026 64500*"));
    assert_eq!(records.get("PINE:SOURCE_PRICE").name, "Pine as published");
}

#[test]
fn a_loaders_own_series_count_over_its_set() {
    let outcome = timber_prices().with(|loader| {
        loader.series.definitions = Some(loader.series_definitions()[..1].to_vec());
    });
    assert_eq!(outcome.report.series, 9);
}

#[test]
fn a_set_that_is_not_there_stops_the_load() {
    let outcome = made("UTC", "2024-01 1", "set: GONE");
    outcome.assert_note(NoteCode::WrongSetting, "", &["no series set “GONE”"]);
}

#[test]
fn a_mistake_is_told_with_its_series_and_setting() {
    for (definitions, words) in [
        ("{id: B, base: PRISE}", ["Base of B", "Did you mean PRICE?"]),
        ("{id: B, base: B}", ["Base of B", "itself: B → B"]),
        (
            "{id: B, base: C}, {id: C, expression: B}",
            ["Base of B", "B → C → B"],
        ),
        (
            "{id: B, base: C}, {id: C, expression: B}",
            ["Expression of C", "C → B → C"],
        ),
        (
            "{id: B, expression: 'sum(B, Region)'}",
            ["Expression of B", "B → B"],
        ),
        (
            "{id: B, expression: BASE * 2}",
            ["Base of B", "Choose the series"],
        ),
        (
            "{id: B, expression: PRICE, units: KG}",
            ["Base of B", "convert BASE"],
        ),
        ("{id: B, expression: COST}", ["Expression of B", "COST"]),
        (
            "{id: B, expression: log(PRICE)}",
            ["Expression of B", "no function “log”"],
        ),
        (
            "{id: B, expression: 'lag(PRICE, 0)'}",
            ["Expression of B", "lag(BASE, 1)"],
        ),
        (
            "{id: B, expression: rebase(PRICE)}",
            ["Expression of B", "rebase(BASE, "],
        ),
        ("{id: B, field: volume}", ["Event field of B", "volume"]),
        ("{id: B, units: '{Unit}'}", ["Units of B", "Unit"]),
        ("{id: PRICE}", ["Id of series 2", "another PRICE"]),
        ("{id: BASE}", ["Id of series 2", "another BASE"]),
    ] {
        let series = format!("definitions: [{{id: PRICE}}, {definitions}]");
        made("UTC", "2024-01 1", &series).assert_note(NoteCode::WrongSetting, "", &words);
    }
}

#[test]
fn a_set_is_checked_without_a_file() {
    let set = timber_prices().definition.needs.set.unwrap();
    assert_eq!(Shared::Set(set.clone()).check(), Ok(()));
    let (mut cycle, mut lower_case) = (set.clone(), set);
    cycle.definitions[0].base = "PRICE".into();
    lower_case.code = "prices".into();
    for (set, cause) in [(cycle, "made of itself"), (lower_case, "code as PRICES")] {
        assert!(Shared::Set(set).check().unwrap_err().contains(cause));
    }
}

#[test]
fn an_event_series_reads_the_list_that_fits_its_calendar_unless_it_names_one() {
    let loader = "
code: GDP
layout:
  regions:
    - sheet: Sheet1
      headings: [{row: 1}]
      columns: [{heading: Period, role: date}, {heading: Value, role: value}]
events: {list: '{frequency}'}
series:
  definitions:
    - {id: SHORTEST}
    - {id: YEARS, calendar: YEARLY}
    - {id: NAMED, calendar: YEARLY, list: QUARTERLY, method: sum}
    - {id: NONE, list: DAILY}";
    let outcome = loaded("Period,Value\n2023,100\n2024-Q1,20\n2024-Q2,30\n", loader);
    let mut records = Records::default();
    records.keep("A", &outcome);
    assert_eq!(
        written(&records.get("A:SHORTEST")),
        "2024-Q1 20, 2024-Q2 30"
    );
    assert_eq!(written(&records.get("A:YEARS")), "2023 100");
    assert_eq!(written(&records.get("A:NAMED")), "2024 50*");
    assert_no_value(&records.get("A:NONE"), "the list DAILY");
}

#[test]
fn a_lone_property_that_is_named_for_units_or_a_currency_is_proposed_as_the_source_s() {
    let proposed = |units: &str, properties: &str| {
        let settings = SeriesSettings {
            units: units.to_owned(),
            ..SeriesSettings::default()
        };
        let own = settings.with_sources(properties.split(' '));
        [own.currency, own.units]
    };
    assert_eq!(
        proposed("", "Name Unit ConvertedCurrency"),
        ["{ConvertedCurrency}", "{Unit}"]
    );
    assert_eq!(
        proposed("", "price_units Community Unity"),
        ["", "{price_units}"]
    );
    assert_eq!(proposed("MT", "Unit From_currency To_currency"), ["", "MT"]);
}
