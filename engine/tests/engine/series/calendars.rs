//! Calendars, methods, incomplete periods and gaps. 1 January 2024 is a Monday.

use chrono::{Datelike, NaiveDate};
use sheetloom_engine::series::Calendar;

use super::{Records, made, worked_out, written};

#[track_caller]
fn on(values: &str, settings: &str) -> String {
    written(&worked_out(values, settings))
}

/// The value 1 on each day that passes the test, from one day of 2024 to another.
fn days(first: (u32, u32), last: (u32, u32), is_kept: fn(&NaiveDate) -> bool) -> String {
    let [first, last] =
        [first, last].map(|own| NaiveDate::from_ymd_opt(2024, own.0, own.1).unwrap());
    let days = first.iter_days().take_while(|day| *day <= last);
    let values: Vec<_> = days.filter(is_kept).map(|day| format!("{day} 1")).collect();
    values.join(",")
}

fn is_weekday(day: &NaiveDate) -> bool {
    day.weekday().number_from_monday() <= 5
}

#[test]
fn each_method_makes_one_value_of_a_period() {
    for (method, value) in [
        ("average", 5),
        ("sum", 30),
        ("first", 4),
        ("last", 3),
        ("minimum", -2),
        ("maximum", 12),
    ] {
        let months = "2024-01 4, 2024-02 12, 2024-03 6, 2024-04 -2, 2024-05 7, 2024-06 3";
        let half = on(months, &format!("calendar: HALF_YEARLY, method: {method}"));
        assert_eq!(half, format!("2024-H1 {value}"), "{method}");
    }
}

#[test]
fn days_add_up_to_each_longer_calendar() {
    let sums = |first, last, calendar: &str| {
        on(
            &days(first, last, |_| true),
            &format!("calendar: {calendar}, method: sum"),
        )
    };
    let weeks = "2024-01-01 2*, 2024-01-08 7, 2024-01-15 1*";
    assert_eq!(sums((1, 6), (1, 15), "WEEKLY"), weeks);
    let months = "2024-01 30*, 2024-02 29, 2024-03 30*";
    assert_eq!(sums((1, 2), (3, 30), "MONTHLY"), months);
    let quarters = "2024-Q1 91, 2024-Q2 91, 2024-Q3 1*";
    assert_eq!(sums((1, 1), (7, 1), "QUARTERLY"), quarters);
    assert_eq!(sums((1, 1), (12, 31), "YEARLY"), "2024 366");
}

#[test]
fn with_no_calendar_a_series_takes_that_of_its_dates() {
    for (values, calendar) in [
        ("2024-01-05 09:00 1, 2024-01-05 10:00 2", Calendar::Intraday),
        ("2024-01-05 1, 2024-01-06 2", Calendar::Daily),
        ("2024-01-05 1, 2024-01-08 2", Calendar::Business),
        ("2024-W01 1, 2024-W02 2", Calendar::Weekly),
        ("2024-01 1, 2024-02 2", Calendar::Monthly),
        ("2024-Q1 1, 2024-Q2 2", Calendar::Quarterly),
        ("2023 1, 2024 2", Calendar::Yearly),
    ] {
        let series = worked_out(values, "");
        assert_eq!(
            (series.calendar, series.known().count()),
            (Some(calendar), 2)
        );
    }
}

#[test]
fn hours_make_local_days_even_where_the_clocks_change() {
    let hours = (0..24).map(|hour| format!("2024-03-30 {hour:02}:00 1"));
    let short = (0..24).filter(|hour| *hour != 2);
    let hours = hours.chain(short.map(|hour| format!("2024-03-31 {hour:02}:00 1")));
    let values = hours.collect::<Vec<_>>().join(",") + ", 2024-04-01 00:00 1";
    let series = "definitions: [{id: DAY, calendar: DAILY, method: sum}]";
    let outcome = made("Europe/Berlin", &values, series);
    let series = Records::default().keep("A", &outcome).get("A:DAY");
    assert_eq!(
        written(&series),
        "2024-03-30 24, 2024-03-31 23, 2024-04-01 1*"
    );
    assert_eq!(series.points[2].at.rfc3339(), "2024-04-01T00:00:00+02:00");
}

#[test]
fn business_days_leave_out_a_weekend_and_say_so() {
    let series = worked_out(
        "2024-01-05 1, 2024-01-06 2, 2024-01-08 3",
        "calendar: BUSINESS",
    );
    assert_eq!(written(&series), "2024-01-05 1, 2024-01-08 3");
    assert!(series.reasons[0].contains("Saturday or Sunday"));
}

#[test]
fn weekends_and_three_holidays_leave_a_month_whole_but_four_do_not() {
    let is_kept = |day: &NaiveDate| {
        is_weekday(day) && !matches!((day.month(), day.day()), (6, 10..=12) | (7, 8..=11))
    };
    let values = days((6, 1), (8, 31), is_kept);
    for source in ["", "calendar: BUSINESS", "calendar: DAILY"] {
        let series = Records::default().out(source, &values, "calendar: MONTHLY, method: sum");
        assert_eq!(
            written(&series),
            "2024-06 17, 2024-07 19*, 2024-08 22",
            "{source}"
        );
    }
}

#[test]
fn weekdays_on_a_daily_calendar_have_no_gap_at_a_weekend() {
    let values = "2024-01-04 1, 2024-01-05 2, 2024-01-08 4, 2024-01-10 8, 2024-01-11 16";
    assert_eq!(on(values, "calendar: DAILY"), values);
    assert_eq!(
        on(values, "calendar: DAILY, expression: change(BASE)"),
        "2024-01-04 -, 2024-01-05 1, 2024-01-08 2, 2024-01-10 -, 2024-01-11 8"
    );
}

#[test]
fn a_gap_stays_a_gap_and_makes_its_period_incomplete() {
    let values = "2024-01 3, 2024-02 3, 2024-03 6, 2024-04 6, 2024-06 9";
    let expected = "2024-01 3, 2024-02 3, 2024-03 6, 2024-04 6, gap, 2024-06 9";
    assert_eq!(on(values, ""), expected);
    assert_eq!(on(values, "calendar: QUARTERLY"), "2024-Q1 4, 2024-Q2 7.5*");
}

#[test]
fn a_period_with_no_values_has_no_sum() {
    let values = "2024-01 1, 2024-02 1, 2024-03 1, 2024-04 1, 2024-10 1, 2024-11 1, 2024-12 1";
    let sums = on(values, "calendar: QUARTERLY, method: sum");
    assert_eq!(sums, "2024-Q1 3, 2024-Q2 1*, gap, 2024-Q4 3");
}

#[test]
fn missing_as_zero_fills_between_the_first_value_and_the_last() {
    let values = "2024-02 3, 2024-04 6, 2024-06 9";
    let filled = "2024-02 3, 2024-03 0, 2024-04 6, 2024-05 0, 2024-06 9";
    assert_eq!(on(values, "missing_as_zero: true"), filled);
    let quarters = on(values, "missing_as_zero: true, calendar: QUARTERLY");
    assert_eq!(quarters, "2024-Q1 1.5*, 2024-Q2 5");
}

#[test]
fn missing_as_zero_fills_a_weekend_on_the_daily_calendar_alone() {
    let filled = |calendar: &str| {
        let settings = format!("missing_as_zero: true, calendar: {calendar}");
        on("2024-01-05 1, 2024-01-09 2", &settings)
    };
    assert_eq!(
        filled("BUSINESS"),
        "2024-01-05 1, 2024-01-08 0, 2024-01-09 2"
    );
    let every_day = "2024-01-05 1, 2024-01-06 0, 2024-01-07 0, 2024-01-08 0, 2024-01-09 2";
    assert_eq!(filled("DAILY"), every_day);
}

#[test]
fn on_a_shorter_calendar_a_value_keeps_to_its_first_day() {
    assert_eq!(
        on("2024-Q1 3, 2024-Q2 6", "calendar: MONTHLY"),
        "2024-01 3, 2024-04 6"
    );
}

#[test]
fn the_last_day_of_each_month_stands_for_the_month() {
    let series = "calendar: QUARTERLY, definitions: [{id: RAW}]";
    let values = "2024-01-31 1, 2024-02-29 2, 2024-03-31 6, 2024-04-30 4";
    let series = Records::default().add("A", values, series).get("A:RAW");
    assert_eq!(written(&series), "2024-Q1 3, 2024-Q2 4*");
}

#[test]
fn dates_that_all_begin_a_month_or_a_quarter_stand_for_it() {
    let months = "2024-01-01 1, 2024-02-01 2, 2024-03-01 6";
    assert_eq!(
        on(months, "expression: change(BASE)"),
        "2024-01 -, 2024-02 1, 2024-03 4"
    );
    let quarters = "2024-01-01 1, 2024-04-01 2, 2024-07-01 3, 2024-10-01 4";
    assert_eq!(on(quarters, "calendar: YEARLY, method: sum"), "2024 10");
}
