//! When files are due.

use chrono::{DateTime, Utc};
use sheetloom_engine::dates::Zone;
use sheetloom_engine::schedule::Schedule;

fn time(text: &str) -> DateTime<Utc> {
    format!("{text}:00Z").parse().unwrap()
}

#[test]
fn a_schedule_is_in_words_or_cron_and_keeps_to_its_zone_s_clock() {
    // A Friday, two days before London's clocks go forward.
    let (now, zone) = (
        time("2026-03-27T12:00"),
        Zone::named("Europe/London").unwrap(),
    );
    for (text, next) in [
        ("every day at 06:30", "2026-03-28T06:30"),
        ("Every weekday at 6:30", "2026-03-30T05:30"),
        ("every Tuesday and Thursday at 5pm", "2026-03-31T16:00"),
        ("every month on day 5 at 9", "2026-04-05T08:00"),
        ("every month on the last day", "2026-03-30T23:00"),
        ("every 15 minutes", "2026-03-27T12:15"),
        ("0 9 * * MON", "2026-03-30T08:00"),
    ] {
        assert_eq!(
            text.parse::<Schedule>().unwrap().after(now, zone),
            Some(time(next)),
            "{text}"
        );
    }
    for wrong in [
        "",
        "daily",
        "every 7 minutes",
        "every day at 25:00",
        "0 0 30 2 *",
        "* * * * * *",
    ] {
        assert!(wrong.parse::<Schedule>().is_err(), "{wrong}");
    }
}

#[test]
fn a_file_is_late_until_one_comes_after_the_time_before() {
    let (schedule, now) = (
        "every day at 6".parse::<Schedule>().unwrap(),
        time("2026-01-10T08:00"),
    );
    let missed = |last: Option<&str>| schedule.missed(last.map(time), now, Zone::default());
    assert_eq!(missed(None), Some(time("2026-01-10T06:00")));
    assert_eq!(
        missed(Some("2026-01-09T05:00")),
        Some(time("2026-01-10T06:00"))
    );
    assert_eq!(missed(Some("2026-01-10T05:00")), None);
    assert_eq!(missed(Some("2026-01-10T07:00")), None);
}
