//! Local times on the clock of the loader's zone.

use sheetloom_engine::notes::NoteCode;

use crate::files::{csv, xlsx};
use crate::outcome::{Outcome, detected};

/// A column of these dates, with the values 1.5, 2.5 and so on.
fn in_zone(zone: &str, dates: &[&str]) -> Outcome {
    let rows = (1..)
        .zip(dates)
        .map(|(number, date)| format!("\n{date} | {number}.5"));
    let file = xlsx(&format!("Time | Load{}", rows.collect::<String>()));
    detected(file).with(|definition| definition.time_zone = zone.into())
}

#[test]
fn a_date_cell_keeps_its_local_time_in_any_zone() {
    for (zone, offset) in [("Asia/Kolkata", "+05:30"), ("America/New_York", "-04:00")] {
        assert_eq!(
            in_zone(zone, &["@2024-07-01", "@2024-07-01T23:30"]).column("value", "time"),
            ["00:00", "23:30"].map(|time| format!("2024-07-01T{time}:00{offset}"))
        );
    }
}

#[test]
fn a_written_offset_fixes_the_instant() {
    let outcome = in_zone(
        "Asia/Tokyo",
        &["2024-01-15T10:00:00Z", "2024-01-15 10:00-05:00"],
    );
    assert_eq!(
        outcome.column("value", "time"),
        ["2024-01-15T19:00:00+09:00", "2024-01-16T00:00:00+09:00"]
    );
}

#[test]
fn a_time_in_the_spring_gap_is_left_out() {
    let dates = [
        "@2024-03-31T01:30",
        "@2024-03-31T02:30",
        "@2024-03-31T03:30",
    ];
    let outcome = in_zone("Europe/Berlin", &dates);
    assert_eq!(outcome.column("value", "value"), ["1.5", "3.5"]);
    outcome.assert_note(NoteCode::NoSuchTime, "A3", &["Europe/Berlin", "skip"]);
}

#[test]
fn a_day_starts_where_clocks_land_that_jump_at_midnight() {
    let outcome = in_zone("America/Sao_Paulo", &["@2018-11-03", "@2018-11-04"]);
    assert_eq!(
        outcome.column("value", "time")[1],
        "2018-11-04T01:00:00-02:00"
    );
}

#[test]
fn the_repeated_autumn_hour_makes_two_events() {
    let mut dates = ["01", "02", "02", "03"].map(|hour| format!("2024-10-27 {hour}:00"));
    for values in [["1.5", "2.5", "3.5", "4.5"], ["4.5", "3.5", "2.5", "1.5"]] {
        let outcome = in_zone("Europe/Berlin", &dates.each_ref().map(String::as_str));
        assert_eq!(outcome.column("value", "value"), values);
        assert_eq!(
            outcome.column("value", "event")[1..],
            [
                "ID_20241027020000_0200",
                "ID_20241027020000_0100",
                "ID_20241027030000"
            ]
        );
        dates.reverse();
    }
}

#[test]
fn the_repeated_hour_is_counted_for_each_record() {
    let outcome = detected(csv("Time | Area | Load
        2024-11-03 00:00 | East | 1.5
        2024-11-03 00:00 | West | 5.5
        2024-11-03 01:00 | East | 2.5
        2024-11-03 01:00 | West | 6.5
        2024-11-03 01:00 | East | 3.5
        2024-11-03 01:00 | West | 7.5"))
    .with(|definition| definition.time_zone = "America/New_York".into());
    assert_eq!(
        outcome.column("value", "value"),
        ["1.5", "2.5", "3.5", "5.5", "6.5", "7.5"]
    );
    assert_eq!(
        outcome.column("value", "event")[5],
        "ID_20241103010000-0500"
    );
}

#[test]
fn a_repeated_hour_that_is_written_once_is_the_first_with_a_warning() {
    let outcome = in_zone("Europe/Berlin", &["2024-10-27 01:00", "2024-10-27 02:00"]);
    assert_eq!(
        outcome.column("value", "time")[1],
        "2024-10-27T02:00:00+02:00"
    );
    outcome.assert_note(NoteCode::RepeatedHour, "A3", &["twice"]);
}

#[test]
fn an_unknown_zone_is_refused_with_the_likely_one() {
    in_zone("Tokyo", &["@2024", "@2025"]).assert_note(NoteCode::WrongSetting, "", &["Asia/Tokyo"]);
}
