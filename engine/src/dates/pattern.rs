//! Date patterns as Java and .NET write them, such as `yyyy-MM-dd'T'HH:mm:ss.SSSXXX`.

use chrono::format::{Item, Parsed, StrftimeItems};
use chrono::{DateTime, Datelike, FixedOffset, NaiveDateTime, NaiveTime};

#[derive(Clone, Debug)]
pub struct Pattern {
    items: Vec<Item<'static>>,
    /// For a time with an offset, and for one in UTC.
    written: [Vec<Item<'static>>; 2],
    /// That of any text, where nothing parts its numbers.
    length: Option<usize>,
}

/// What chrono calls a run of one letter.
fn specifier(letter: char, count: usize) -> Option<&'static str> {
    Some(match (letter, count) {
        ('y' | 'u' | 'Y', 2) => "%y",
        ('y' | 'u' | 'Y', _) => "%Y",
        ('w', 1) => "%-V",
        ('w', 2) => "%V",
        ('Q', 1) => "%q",
        ('Q', 2) => "0%q",
        ('M' | 'L', 1) => "%-m",
        ('M' | 'L', 2) => "%m",
        ('M' | 'L', 3) => "%b",
        ('M' | 'L', _) => "%B",
        ('d', 1) => "%-d",
        ('d', 2) => "%d",
        ('d', 3) | ('E', 1..=3) => "%a",
        ('d' | 'E', _) => "%A",
        ('D', 1) => "%-j",
        ('D', 3) => "%j",
        ('H', 1) => "%-H",
        ('H', 2) => "%H",
        ('h', 1) => "%-I",
        ('h', 2) => "%I",
        ('m', 1..=2) => "%M",
        ('s', 1..=2) => "%S",
        ('S' | 'f' | 'F', 3) => "%3f",
        ('S' | 'f' | 'F', 6) => "%6f",
        ('a' | 't', _) => "%p",
        ('X' | 'x' | 'Z' | 'z' | 'K', _) => "%#z",
        ('T', 1) => "T",
        _ => return None,
    })
}

/// Stands for an offset that is written `Z` in UTC. Literals double their `%`, so none has it.
const ZULU: &str = "%\0";

/// A pattern as chrono's formats: one to read with, which takes any fraction and any spelling of an
/// offset, and one to write with.
fn formats(pattern: &str) -> Result<[String; 2], String> {
    let [mut read, mut written] = [String::new(), String::new()];
    for (at, piece) in pattern.replace('\0', "").split('\'').enumerate() {
        let characters: Vec<_> = piece.chars().collect();
        for run in characters.chunk_by(|one, next| one == next) {
            let text: String = run.iter().collect();
            if at % 2 == 1 || !run[0].is_ascii_alphabetic() {
                read += &text.replace('%', "%%");
                written += &text.replace('%', "%%");
            } else if "SfF".contains(run[0]) && read.ends_with('.') {
                read.insert(read.len() - 1, '%');
                read.push('f');
                written += ["%3f", "%6f", "%9f"][(run.len() - 1).min(8) / 3];
            } else {
                let own = specifier(run[0], run.len()).ok_or(text)?;
                read += own;
                written += match (run[0], run.len()) {
                    ('Z', 1..=3) | ('x', 1 | 2) => "%z",
                    ('x', _) => "%:z",
                    _ if own == "%#z" => ZULU,
                    _ => own,
                };
            }
        }
    }
    // Beside a week, the year is the one that the week belongs to.
    let has_week = read.contains("%V") || read.contains("%-V");
    Ok([read, written].map(|own| {
        if has_week {
            own.replace("%Y", "%G").replace("%y", "%g")
        } else {
            own
        }
    }))
}

impl Pattern {
    /// # Errors
    /// With the letters that stand for no part of a date.
    pub fn new(pattern: &str) -> Result<Self, String> {
        let [format, written] = formats(pattern)?;
        let parsed = |format: &str| {
            StrftimeItems::new(format)
                .parse_to_owned()
                .map_err(|_| pattern.to_owned())
        };
        let items = parsed(&format)?;
        let is_one_run = items.iter().all(|own| matches!(own, Item::Numeric(..)));
        Ok(Self {
            items,
            written: [
                parsed(&written.replace(ZULU, "%:z"))?,
                parsed(&written.replace(ZULU, "Z"))?,
            ],
            length: (is_one_run && !format.contains('-')).then_some(pattern.len()),
        })
    }

    pub fn write(&self, time: DateTime<FixedOffset>) -> String {
        let is_utc = time.offset().local_minus_utc() == 0;
        time.format_with_items(self.written[usize::from(is_utc)].iter())
            .to_string()
    }

    /// The local time in a text, and its offset in seconds. A missing day is the first.
    pub fn read(&self, text: &str) -> Option<(NaiveDateTime, Option<i32>)> {
        if self.length.is_some_and(|own| own != text.len()) {
            return None;
        }
        let mut parsed = Parsed::new();
        chrono::format::parse(&mut parsed, text, self.items.iter()).ok()?;
        if parsed.ordinal().is_none() {
            // Each fails, and changes nothing, where the text has that part.
            let _ = (parsed.set_month(1), parsed.set_day(1));
        }
        let date = parsed.to_naive_date().ok()?;
        let time = match parsed.hour_mod_12() {
            Some(_) => {
                let _ = parsed.set_minute(0);
                parsed.to_naive_time().ok()?
            }
            None => NaiveTime::MIN,
        };
        // `21` is no year of four digits.
        let has_whole_year = date.year() >= 1000 || text.contains(&format!("{:04}", date.year()));
        (has_whole_year && date.year() <= 9999).then(|| (date.and_time(time), parsed.offset()))
    }
}
