//! The expressions of smart series.

use super::{Records, assert_no_value, worked_out, written};

const MONTHS: &str = "2024-01 10, 2024-02 20, 2024-03 30, 2024-04 15";

/// The values alone, from January on.
#[track_caller]
fn of(values: &str, expression: &str) -> String {
    let series = worked_out(values, &format!("expression: {expression:?}"));
    let points = written(&series);
    let values: Vec<_> = points
        .split(", ")
        .filter_map(|own| own.rsplit(' ').next())
        .collect();
    values.join(" ")
}

#[test]
fn functions_work_over_the_periods_of_the_calendar() {
    for (expression, expected) in [
        ("-BASE + 2 * (BASE - 5)", "0 10 20 5"),
        ("lag(BASE)", "- 10 20 30"),
        ("lag(BASE, 2)", "- - 10 20"),
        ("lag(BASE, 9)", "- - - -"),
        ("change(BASE)", "- 10 10 -15"),
        ("change(BASE, 3)", "- - - 5"),
        ("percent_change(BASE)", "- 100 50 -50"),
        ("percent_change(BASE - 20)", "- 100 - -150"),
        ("moving_average(BASE, 2)", "- 15 25 22.5"),
        ("moving_average(BASE, 9)", "- - - -"),
        ("rebase(BASE, \"2024-02\")", "50 100 150 75"),
        ("rebase(BASE + 1.25, 2024)", "56.25 106.25 156.25 81.25"),
        ("rebase(BASE, 2020)", "- - - -"),
        ("CHANGE(lag(BASE * 2))", "- - 20 20"),
        ("60 / (BASE - 20)", "-6 - 6 -12"),
    ] {
        assert_eq!(of(MONTHS, expression), expected, "{expression}");
    }
}

#[test]
fn functions_never_reach_over_a_gap() {
    let values = "2024-01 1, 2024-02 2, 2024-04 4, 2024-05 8, 2024-06 16";
    assert_eq!(of(values, "change(BASE)"), "- 1 gap - 4 8");
    assert_eq!(of(values, "moving_average(BASE, 2)"), "- 1.5 gap - 6 12");
    let filled = worked_out(values, "missing_as_zero: true, expression: change(BASE)");
    let expected = "2024-01 -, 2024-02 1, 2024-03 -2, 2024-04 4, 2024-05 4, 2024-06 8";
    assert_eq!(written(&filled), expected);
}

#[test]
fn what_is_made_of_an_incomplete_period_is_incomplete() {
    let values = "2024-03 1, 2024-04 2, 2024-05 2, 2024-06 2, 2024-07 5, 2024-08 5, 2024-09 5";
    let series = worked_out(values, "calendar: QUARTERLY, expression: change(BASE)");
    assert_eq!(written(&series), "2024-Q1 -, 2024-Q2 1*, 2024-Q3 3");
}

#[test]
fn the_result_says_what_it_is_in() {
    for (expression, measure) in [
        ("2 * change(BASE) / 3", "USD/MT"),
        ("BASE - RAW", "USD/MT"),
        ("BASE / RAW", ""),
        ("percent_change(BASE)", "%"),
        ("rebase(BASE, 2024)", "index"),
    ] {
        let settings = format!("expression: {expression:?}");
        let series = Records::default().out("units: $/mt", MONTHS, &settings);
        assert_eq!(series.measure, measure, "{expression}");
    }
}

#[test]
fn an_expression_names_series_and_properties_of_its_record() {
    let series = "definitions: [{id: MARGIN, expression: (DOUBLE - RAW) * Share}, {id: RAW}, \
                  {id: DOUBLE, base: RAW, expression: BASE * 2}]";
    let outcome = super::made("UTC", "2024-01 10, 2024-02 20", series).with(|loader| {
        let share = serde_json::json!([{"name": "Share", "value": "0.25"}]);
        loader.records.properties = serde_json::from_value(share).unwrap();
    });
    let mut records = Records::default();
    let margin = records.keep("A", &outcome).get("A:MARGIN");
    assert_eq!(written(&margin), "2024-01 2.5, 2024-02 5");
    let margin = records.set("A", "Share", "most").get("A:MARGIN");
    assert_no_value(&margin, "no series or number called Share");
}

#[test]
fn another_records_series_is_brought_to_the_calendar_and_matched_by_period() {
    let mut records = Records::default();
    records.add(
        "B-2",
        "2024-02-05 1, 2024-02-06 3, 2024-03-04 7",
        "definitions: [{id: RAW}]",
    );
    let series = records.out("", MONTHS, "expression: 'BASE - {B-2:RAW}'");
    assert_eq!(
        written(&series),
        "2024-01 -, 2024-02 18*, 2024-03 23*, 2024-04 -"
    );
    assert!(series.reasons[0].contains("lacks one"));

    records.add("C", "2024-01 4, 2024-02 5", "");
    let settings = "expression: 'BASE + C:VALUES.value', missing_as_zero: true";
    let series = records.out("", MONTHS, settings);
    assert_eq!(
        written(&series),
        "2024-01 14, 2024-02 25, 2024-03 30, 2024-04 15"
    );
}

#[test]
fn a_record_or_series_that_is_not_there_is_the_reason() {
    for (expression, reason) in [("B:RAW", "no record B."), ("A:COST", "no series A:COST.")] {
        let series = worked_out(MONTHS, &format!("expression: '{expression}'"));
        assert_no_value(&series, reason);
    }
    assert_no_value(&worked_out(MONTHS, "expression: 1 + 2"), "names no series");
    assert_eq!(Records::default().add("A", MONTHS, "").find("A:COST"), None);
}

fn farms() -> Records {
    let series = "units: MT, definitions: [{id: CROP}, \
        {id: OWN, expression: 'sum(CROP, Region)'}, \
        {id: ZEROS, expression: 'sum(CROP, Region)', missing_as_zero: true}, \
        {id: SOUTH, expression: 'sum(CROP, Region, \"South\")'}, \
        {id: SHARE, expression: 'CROP / sum(CROP, Region)'}]";
    let mut records = Records::default();
    for (id, region, values) in [
        ("A", "North", "2023 1, 2024 2"),
        ("B", "North", "2023 9"),
        ("C", "South", "2023 100, 2024 200"),
    ] {
        records.add(id, values, series).set(id, "Region", region);
    }
    records
        .add("NO_CROP", "2023 5", "")
        .set("NO_CROP", "Region", "North");
    records
}

#[test]
fn a_sum_adds_the_records_that_share_a_property() {
    let records = farms();
    assert_eq!(written(&records.get("A:OWN")), "2023 10, 2024 -");
    assert_eq!(written(&records.get("B:ZEROS")), "2023 10, 2024 2");
    assert_eq!(written(&records.get("A:SOUTH")), "2023 100, 2024 200");
    assert_eq!(written(&records.get("A:SHARE")), "2023 0.1, 2024 -");
    assert_eq!(records.get("A:OWN").measure, "MT");
}

#[test]
fn a_sum_of_unlike_units_or_of_no_record_has_no_value() {
    let mut records = farms();
    records.add("D", "2023 1", "units: KG, definitions: [{id: CROP}]");
    records
        .set("D", "Region", "North")
        .set("C", "Region", "East");
    assert_no_value(&records.get("A:OWN"), "in MT and in KG cannot be added");
    assert_no_value(&records.get("A:SOUTH"), "No record with Region “South”");
}

#[test]
fn a_cycle_through_another_record_is_found_when_it_is_read() {
    let mut records = Records::default();
    records.add("A", MONTHS, "definitions: [{id: X, expression: 'B:X'}]");
    records.add("B", MONTHS, "definitions: [{id: X, expression: 'A:X + 1'}]");
    assert_no_value(&records.get("A:X"), "A:X is made of itself");
}

#[test]
fn a_chain_of_series_is_at_most_32_long() {
    let link = |at| format!(", {{id: S{}, base: S{at}, expression: BASE + 1}}", at + 1);
    let series = format!(
        "definitions: [{{id: S1}}{}]",
        (1..33).map(link).collect::<String>()
    );
    let mut records = Records::default();
    records.add("A", "2024-01 1", &series);
    assert_eq!(written(&records.get("A:S32")), "2024-01 32");
    assert_no_value(&records.get("A:S33"), "more than 32");
}
