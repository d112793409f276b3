//! Dates as workbooks store them: as date cells, or as Excel's count of days.

use chrono::{Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use super::clock::MILLISECONDS_IN_DAY;
use super::numerals::numbered;
use super::words::Mark;
use super::{Parts, YEARS, Year};

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "it is checked"
)]
pub(super) fn whole(number: f64) -> Option<u64> {
    let whole = number as u64;
    (whole as f64 == number).then_some(whole)
}

pub(super) fn milliseconds(time: NaiveTime) -> u32 {
    time.num_seconds_from_midnight() * 1000 + time.nanosecond() / 1_000_000
}

pub(super) fn parts_of(moment: NaiveDateTime) -> Option<Parts> {
    let year = u16::try_from(moment.year()).ok()?;
    Some(Parts {
        year: YEARS.contains(&year.into()).then_some(Year::Calendar(year)),
        period: numbered(Mark::Month, moment.month().into()),
        day: u8::try_from(moment.day()).ok(),
        clock: Some(milliseconds(moment.time())).filter(|clock| *clock > 0),
        offset: None,
    })
}

/// The date that Excel counts this many days to.
pub(super) fn serial_date(days: f64) -> Option<NaiveDateTime> {
    let seconds_in_day = u64::from(MILLISECONDS_IN_DAY / 1000);
    let seconds = whole((days * seconds_in_day as f64).round())?;
    let start = NaiveDate::from_ymd_opt(1899, 12, 30)?;
    let day = start.checked_add_days(Days::new(seconds / seconds_in_day))?;
    let clock = u32::try_from(seconds % seconds_in_day).ok()?;
    Some(day.and_time(NaiveTime::from_num_seconds_from_midnight_opt(clock, 0)?))
}
