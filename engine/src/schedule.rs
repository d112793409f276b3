//! Times that come round again, in plain words or as cron, on the clock of a time zone.

use std::str::FromStr;

use chrono::{DateTime, NaiveTime, Timelike, Utc, Weekday};
use croner::Cron;

use crate::dates::Zone;
use crate::names::quoted;

pub struct Schedule(Cron);

#[derive(Debug, thiserror::Error)]
#[error(
    "{0} is not a schedule. Write “every weekday at 06:30”, “every Monday at 9:00”, “every month \
     on day 5 at 12:00”, “every 15 minutes”, or five fields of cron."
)]
pub struct NotASchedule(String);

/// The days of a schedule in words, as the last three fields of cron.
fn days(words: &[&str]) -> Option<String> {
    let weekday = |word: &&str| {
        word.trim_end_matches('s')
            .parse::<Weekday>()
            .ok()
            .or(word.parse().ok())
    };
    Some(match words {
        ["day"] => "* * *".to_owned(),
        ["weekday"] | ["business", "day"] => "* * 1-5".to_owned(),
        ["month"] => "1 * *".to_owned(),
        ["month", "on", "the", "last", "day"] => "L * *".to_owned(),
        ["month", "on", "day" | "the", day] => {
            format!("{} * *", day.trim_end_matches(char::is_alphabetic))
        }
        names => {
            let names = names.iter().filter(|own| **own != "and");
            let numbers = names.map(|own| Some(weekday(own)?.num_days_from_sunday().to_string()));
            format!("* * {}", numbers.collect::<Option<Vec<_>>>()?.join(","))
        }
    })
}

fn clock(text: &str) -> Option<NaiveTime> {
    let text = text.replace(' ', "");
    let (digits, half) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let minutes = if digits.contains(':') { "" } else { ":00" };
    let format = if half.is_empty() { "%H:%M" } else { "%I:%M%p" };
    NaiveTime::parse_from_str(&format!("{digits}{minutes}{half}"), format).ok()
}

fn cron(text: &str) -> Option<String> {
    let Some(words) = text.strip_prefix("every ") else {
        return (text.split(' ').count() == 5).then(|| text.to_owned());
    };
    let (words, time) = words.split_once(" at ").unwrap_or((words, "0"));
    let words: Vec<_> = words
        .split([' ', ','])
        .filter(|own| !own.is_empty())
        .collect();
    let (time, step) = (clock(time)?, |text: &str, whole: u8| {
        text.parse::<u8>()
            .ok()
            .filter(|own| whole.checked_rem(*own) == Some(0))
    });
    Some(match words[..] {
        ["minute"] => "* * * * *".to_owned(),
        [count, "minutes"] => format!("*/{} * * * *", step(count, 60)?),
        ["hour"] => "0 * * * *".to_owned(),
        [count, "hours"] => format!("0 */{} * * *", step(count, 24)?),
        _ => format!("{} {} {}", time.minute(), time.hour(), days(&words)?),
    })
}

impl FromStr for Schedule {
    type Err = NotASchedule;

    fn from_str(text: &str) -> Result<Self, NotASchedule> {
        let parsed = cron(&crate::names::fold(text))
            .and_then(|own| own.parse().ok())
            .map(Self);
        // The 30th of February is good cron, but never comes.
        let comes = |own: &Self| own.after(DateTime::UNIX_EPOCH, Zone::default()).is_some();
        parsed
            .filter(comes)
            .ok_or_else(|| NotASchedule(quoted(text)))
    }
}

impl Schedule {
    /// Its first time that is later than this.
    pub fn after(&self, time: DateTime<Utc>, zone: Zone) -> Option<DateTime<Utc>> {
        Some(
            self.0
                .find_next_occurrence(&zone.clock(time), false)
                .ok()?
                .to_utc(),
        )
    }

    /// Its last time that is earlier than this.
    pub fn before(&self, time: DateTime<Utc>, zone: Zone) -> Option<DateTime<Utc>> {
        Some(
            self.0
                .find_previous_occurrence(&zone.clock(time), false)
                .ok()?
                .to_utc(),
        )
    }

    /// The last time by which a file was due, if none has come since the time before that.
    pub fn missed(
        &self,
        last_file: Option<DateTime<Utc>>,
        now: DateTime<Utc>,
        zone: Zone,
    ) -> Option<DateTime<Utc>> {
        let due = self.before(now, zone)?;
        (last_file <= self.before(due, zone)).then_some(due)
    }
}
