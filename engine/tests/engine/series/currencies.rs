//! Conversion by rates that are themselves loaded records, in units for one euro.

use super::{Records, assert_no_value, made, written};

fn in_euros(rates: &str, dollars: &str) -> (String, String) {
    let mut records = Records::default();
    let series = records
        .rates("USD", rates)
        .out("currency: USD", dollars, "currency: EUR");
    assert_eq!(series.measure, "EUR");
    (written(&series), series.reasons.concat())
}

#[test]
fn currencies_are_crossed_through_the_base() {
    let mut records = Records::default();
    records
        .rates("USD", "2024-01-15 1.25")
        .rates("JPY", "2024-01-15 160");
    for (from, to, expected) in [
        ("USD", "EUR", "80"),
        ("EUR", "JPY", "16000"),
        ("USD", "JPY", "12800"),
        ("JPY", "usd", "0.78125"),
        ("CHF", "CHF", "100"),
    ] {
        let [from, to] = [from, to].map(|own| format!("currency: {own}"));
        let series = records.out(&from, "2024-01-15 100", &to);
        assert_eq!(written(&series), format!("2024-01-15 {expected}"));
    }
}

#[test]
fn scale_currency_and_units_convert_before_the_expression() {
    let series = Records::default().rates("USD", "2024-01-15 1.25").out(
        "units: cents/kg",
        "2024-01-15 50",
        "currency: EUR, units: MT, expression: BASE + 1",
    );
    assert_eq!(written(&series), "2024-01-15 401");
    assert_eq!(series.measure, "EUR/MT");
}

#[test]
fn the_currency_of_a_price_for_an_unknown_unit_still_converts() {
    let mut records = Records::default();
    records.rates("USD", "2024-01-15 2");
    let series = records.out("units: $/dmtu", "2024-01-15 50", "currency: EUR");
    assert_eq!(written(&series), "2024-01-15 25");
    assert_eq!(series.measure, "EUR/dmtu");
}

#[test]
fn a_month_takes_the_plain_average_of_its_published_rates() {
    // Carrying 1 through the month would give about 1.2, and averaging the results 70.
    let rates = "2023-12-29 50, 2024-01-02 1, 2024-01-30 2, 2024-01-31 6, 2024-02-01 50";
    assert_eq!(in_euros(rates, "2024-01 126").0, "2024-01 42");
}

#[test]
fn a_month_that_the_rates_cover_in_part_is_incomplete() {
    let rates = "2024-01-22 2, 2024-01-31 2, 2024-02-01 4, 2024-02-29 4, 2024-03-01 5";
    let values = in_euros(rates, "2024-01 20, 2024-02 20, 2024-03 20").0;
    assert_eq!(values, "2024-01 10*, 2024-02 5, 2024-03 4*");
}

#[test]
fn days_are_converted_one_by_one_before_they_make_a_longer_period() {
    let series = Records::default()
        .rates("USD", "2024-01-15 1, 2024-01-16 4")
        .out(
            "currency: USD",
            "2024-01-15 10, 2024-01-16 20",
            "currency: EUR, calendar: MONTHLY",
        );
    assert_eq!(written(&series), "2024-01 7.5*");
}

#[test]
fn a_day_takes_the_last_rate_within_the_stated_days() {
    let mut records = Records::default();
    records.rates("USD", "2024-01-12 2, 2024-01-19 4");
    let days = "2024-01-17 8, 2024-01-18 8, 2024-01-19 8, 2024-01-20 8";
    let series = records.out("currency: USD", days, "currency: EUR");
    let expected = "2024-01-17 4, 2024-01-18 -, 2024-01-19 2, 2024-01-20 2";
    assert_eq!(written(&series), expected);
    let reason = "No USD rate for the value of 2024-01-18: none was published on its day or in \
                  the 5 days before. USD rates run from 2024-01-12 to 2024-01-19.";
    assert_eq!(series.reasons, [reason]);

    records.conversions.rate_days = 0;
    let expected = "2024-01-17 -, 2024-01-18 -, 2024-01-19 2, 2024-01-20 -";
    assert_eq!(written(&records.get("A:OUT")), expected);
}

#[test]
fn a_month_with_no_rate_has_no_value_and_the_reason_names_the_published_range() {
    let months = "2023-12 8, 2024-01 8, 2024-02 8";
    let (values, reason) = in_euros("2024-01-02 2, 2024-01-31 2", months);
    assert_eq!(values, "2023-12 -, 2024-01 4, 2024-02 -");
    assert_eq!(
        reason,
        "No USD rate for 2 values between 2023-12-01 and 2024-02-01: none was published in its \
         period. USD rates run from 2024-01-02 to 2024-01-31."
    );
}

#[test]
fn a_rate_for_a_longer_period_holds_for_all_of_it() {
    let days = "2024-01-30 8, 2024-01-31 8, 2024-02-01 8";
    let values = in_euros("2023-12 1, 2024-01 2", days).0;
    assert_eq!(values, "2024-01-30 4, 2024-01-31 4, 2024-02-01 -");
    let values = in_euros("2023 2, 2024 4", "2023-11 8, 2023-12 8, 2024-01 8").0;
    assert_eq!(values, "2023-11 4, 2023-12 4, 2024-01 2");
}

#[test]
fn a_rate_is_matched_by_the_local_date() {
    let series = "currency: USD, definitions: [{id: RAW}, {id: OUT, base: RAW, currency: EUR}]";
    let mut records = Records::default();
    records.rates("USD", "2024-01-15 2, 2024-01-16 4, 2024-01-17 8");
    for (zone, time) in [("Asia/Tokyo", "00:30"), ("America/Los_Angeles", "23:30")] {
        let outcome = made(zone, &format!("2024-01-16 {time} 100"), series);
        let points = records.keep("A", &outcome).get("A:OUT").points;
        assert_eq!(points[0].value, Some(25.0), "{zone}");
    }
}

#[test]
fn a_rate_can_be_a_series_such_as_the_inverse_of_a_quote() {
    let inverse = "definitions: [{id: QUOTE}, {id: RATE, expression: 1 / QUOTE}]";
    let mut records = Records::default();
    records
        .rates("USD", "2024-01-15 1")
        .add("QUOTES", "2024-01-15 0.8", inverse);
    records.conversions.rates[0].source = "QUOTES:RATE".into();
    let series = records.out("currency: USD", "2024-01-15 100", "currency: EUR");
    assert_eq!(written(&series), "2024-01-15 80");
}

#[test]
fn rates_that_are_not_chosen_not_there_or_not_above_zero_are_the_reason() {
    let mut records = Records::default();
    let series = records.out("currency: USD", "2024-01-15 100", "currency: EUR");
    assert_no_value(&series, "There are no rates for USD");
    assert_no_value(
        &records.rates("USD", "2024-01-15 0").get("A:OUT"),
        "no rate above 0",
    );
    records.conversions.rates[0].source = "GONE".into();
    assert_no_value(&records.get("A:OUT"), "There is no record GONE");
}
