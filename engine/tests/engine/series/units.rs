//! Units, and the texts that name them.

use sheetloom_engine::series::{Conversions, SeriesValues, UNITS, Word};

use super::{Records, assert_no_value, written};

fn converted(value: f64, from: &str, to: &str) -> SeriesValues {
    let [from, to] = [from, to].map(|units| format!("units: {units:?}"));
    Records::default().out(&from, &format!("2024-01 {value}"), &to)
}

#[track_caller]
fn assert_is(series: &SeriesValues, expected: f64, measure: &str) {
    let value = series.points.first().and_then(|own| own.value);
    let is_near = value.is_some_and(|own| (own / expected - 1.0).abs() < 1e-14);
    assert!(is_near, "not {expected}: {series:?}");
    assert_eq!(series.measure, measure);
}

#[test]
fn every_unit_has_the_size_of_its_definition() {
    let definitions = [
        (1.0, "KG", 1000.0, "G"),
        (1.0, "MT", 1000.0, "KG"),
        (1.0, "LB", 453.592_37, "G"),
        (1.0, "LB", 16.0, "OZ"),
        (175.0, "TOZ", 12.0, "LB"),
        (1.0, "ST", 907.184_74, "KG"),
        (1.0, "LT", 1_016.046_908_8, "KG"),
        (1.0, "M3", 1000.0, "L"),
        (1.0, "HL", 100.0, "L"),
        (1728.0, "GAL", 231.0, "FT3"),
        (1.0, "UKGAL", 4.546_09, "L"),
        (1.0, "BBL", 158.987_294_928, "L"),
        (1728.0, "BU", 2150.42, "FT3"),
        (1.0, "FT3", 28.316_846_592, "L"),
        (1.0, "MJ", 1e6, "J"),
        (1.0, "TJ", 1000.0, "GJ"),
        (1.0, "EJ", 1000.0, "PJ"),
        (1.0, "KWH", 3.6, "MJ"),
        (1.0, "MWH", 3.6, "GJ"),
        (1.0, "GWH", 3.6, "TJ"),
        (1.0, "TWH", 3.6, "PJ"),
        (1.0, "BTU", 1_055.055_852_62, "J"),
        (1.0, "THERM", 100_000.0, "BTU"),
        (1.0, "MMBTU", 10.0, "THERM"),
        (1.0, "TOE", 11.63, "MWH"),
        (1.0, "KM", 1000.0, "M"),
        (1.0, "IN", 2.54, "CM"),
        (1.0, "FT", 12.0, "IN"),
        (1.0, "YD", 0.9144, "M"),
        (1.0, "MI", 5280.0, "FT"),
        (1.0, "HA", 10_000.0, "M2"),
        (1.0, "KM2", 100.0, "HA"),
        (1.0, "ACRE", 43_560.0, "FT2"),
        (1.0, "ACRE", 0.404_685_642_24, "HA"),
    ];
    for (count, from, expected, to) in definitions {
        assert_is(&converted(count, from, to), expected, to);
    }
    for unit in UNITS {
        let is_checked = definitions
            .iter()
            .any(|own| [own.1, own.3].contains(&unit.code));
        assert!(is_checked, "{}", unit.code);
    }
}

#[test]
fn a_price_converts_the_opposite_way_to_a_quantity() {
    assert_is(&converted(5.0, "MT", "KG"), 5000.0, "KG");
    assert_is(&converted(5.0, "$/mt", "KG"), 0.005, "USD/KG");
}

#[test]
fn scales_of_money_and_of_units_are_converted() {
    assert_is(&converted(250.0, "cents/lb", "$/lb"), 2.5, "USD/LB");
    assert_is(
        &converted(250.0, "cents/lb", "ST"),
        500_000.0,
        "0.01 USD/ST",
    );
    assert_is(&converted(3.0, "thousand tonnes", "KG"), 3e6, "KG");
    assert_is(&converted(450.0, "EUR/100 kg", "KG"), 4.5, "EUR/KG");
    assert_is(&converted(2.0, "$m", "USD"), 2e6, "USD");
}

#[test]
fn volume_becomes_mass_or_energy_by_a_factor_of_the_record() {
    for (from, to, factor, expected, measure) in [
        ("$/bbl", "MT", ("BBL_per_MT", "7.5"), 450.0, "USD/MT"),
        ("$/bbl", "KG", ("bbl_per_mt", "7.5"), 0.45, "USD/KG"),
        ("BBL", "MT", ("BBL_per_MT", "7.5"), 8.0, "MT"),
        ("MT", "BBL", ("BBL_per_MT", "7.5"), 450.0, "BBL"),
        ("M3", "MT", ("KG_per_L", "0.8"), 48.0, "MT"),
        ("EUR/m3", "KWH", ("MJ_per_M3", "36"), 6.0, "EUR/KWH"),
    ] {
        let mut records = Records::default();
        let [from, to] = [from, to].map(|units| format!("units: {units}"));
        assert_no_value(&records.out(&from, "2024-01 60", &to), "needs a factor");
        let series = records.set("A", factor.0, factor.1).get("A:OUT");
        assert_is(&series, expected, measure);
    }
}

#[test]
fn the_factor_that_is_asked_for_must_be_a_number_above_zero() {
    let mut records = Records::default();
    records.out("units: $/bbl", "2024-01 60", "units: KG");
    for factor in ["0", "-7", "light"] {
        let series = records.set("A", "BBL_per_MT", factor).get("A:OUT");
        assert_no_value(&series, "its property BBL_per_MT.");
    }
}

#[test]
fn unit_texts_are_split_into_currency_scale_and_unit() {
    for (text, meaning) in [
        ("$/mt", "USD/MT"),
        ("($/troy oz)", "USD/TOZ"),
        ("cents/lb", "0.01 USD/LB"),
        ("US dollars per barrel", "USD/BBL"),
        ("$/MMBtu", "USD/MMBTU"),
        ("€/MWh", "EUR/MWH"),
        ("GBp/therm", "0.01 GBP/THERM"),
        ("GBP/therm", "GBP/THERM"),
        ("CHF / 100 kg", "CHF/100 KG"),
        ("円/㎥", "JPY/M3"),
        ("millions of tonnes", "1000000 MT"),
        ("$/cubic meter", "USD/M3"),
        ("2010=100", "An index, which is never converted."),
        ("Price index", "An index, which is never converted."),
        ("Mt", "Not understood, so it is never converted."),
        ("tons", "Not understood, so it is never converted."),
        ("gallons", "Not understood, so it is never converted."),
    ] {
        assert_eq!(Conversions::default().explain(text), meaning, "{text}");
    }
}

#[test]
fn a_word_that_is_added_to_the_table_is_understood() {
    let mut records = Records::default();
    let before = records.out("units: $/bag", "2024-01 120", "units: KG");
    assert_no_value(&before, "“bag” is no known unit");
    records.conversions.words.push(Word {
        texts: vec!["bag".into(), "sack".into()],
        scale: 60.0,
        unit: "KG".into(),
        ..Word::default()
    });
    assert_is(&records.get("A:OUT"), 2.0, "USD/KG");
    assert_eq!(records.conversions.explain("Sacks"), "60 KG");
}

#[test]
fn an_index_is_never_converted() {
    let mut records = Records::default();
    records.rates("USD", "2024-01-15 2");
    let source = "currency: USD, units: (2010=100)";
    for target in ["currency: EUR", "units: KG"] {
        assert_no_value(&records.out(source, "2024-01 120", target), "an index");
    }
    let doubled = records.out(source, "2024-01 120", "expression: BASE * 2");
    assert_eq!(written(&doubled), "2024-01 240");
}

#[test]
fn values_with_no_units_or_currency_say_so() {
    assert_no_value(&converted(1.0, "", "KG"), "have no units");
    assert_no_value(&converted(1.0, "MT", "EUR"), "no known currency");
}

#[test]
fn settings_with_a_wrong_row_are_refused() {
    let refusal = |change: fn(&mut Conversions)| {
        let mut records = Records::default();
        change(&mut records.rates("USD", "2024-01-15 2").conversions);
        records.conversions.check().err().unwrap_or_default()
    };
    assert_eq!(refusal(|_| ()), "");
    assert!(refusal(|own| own.base = "euro".into()).contains("three letters"));
    assert!(refusal(|own| own.base = "USD".into()).contains("USD has a rate already"));
    assert!(refusal(|own| own.rates[0].source.clear()).contains("Name the record"));
    assert!(refusal(|own| own.words[0].scale = 0.0).contains("above 0"));
    assert!(refusal(|own| own.words[0].unit = "BAG".into()).contains("The unit of"));
}

#[test]
fn an_event_series_with_other_units_than_its_source_converts_them() {
    let series = "currency: USD, units: MT, definitions: [{id: OUT, units: KG}]";
    let out = Records::default()
        .add("A", "2024-01 9000", series)
        .get("A:OUT");
    assert_is(&out, 9.0, "USD/KG");
}

#[test]
fn an_event_series_never_takes_its_own_currency_or_units_for_its_source_s() {
    let out = |source: &str, own: &str| {
        let series = format!("{source}, definitions: [{{id: OUT, {own}}}]");
        Records::default()
            .add("A", "2024-01 9000", &series)
            .get("A:OUT")
    };
    for own in ["currency: EUR", "currency: EUR, units: KG", "units: €/kg"] {
        assert_no_value(&out("units: $/mt", own), "no rates for USD");
    }
    assert_is(
        &out("units: $/mt", "currency: USD, units: KG"),
        9.0,
        "USD/KG",
    );
    assert_no_value(&out("units: MT", "currency: EUR"), "a source currency");
    assert_no_value(&out("currency: EUR", "units: KG"), "source units");
    assert_no_value(&out("units: 2010=100", "units: KG"), "an index");
    assert_is(
        &out("calendar: MONTHLY", "currency: EUR, units: KG"),
        9000.0,
        "EUR/KG",
    );
}
