//! Date patterns as Java and .NET write them, such as `yyyy-MM-dd'T'HH:mm:ss.SSSXXX`.

use chrono::format::{Fixed, Item, Parsed, StrftimeItems};
use chrono::{DateTime, Datelike, FixedOffset, NaiveDateTime, NaiveTime};

#[derive(Clone, Debug)]
pub struct Pattern {
    items: Vec<Item<'static>>,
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
        ('M' | 'L', 1) => "%-m",
        ('M' | 'L', 2) => "%m",
        ('M' | 'L', 3) => "%b",
        ('M' | 'L', _) => "%B",
        ('d', 1) => "%-d",
        ('d', 2) => "%d",
        ('d', 3) | ('E', 1..=3) => "%a",
        ('d' | 'E', _) => "%A",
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

impl Pattern {
    /// # Errors
    /// With the letters that stand for no part of a date.
    pub fn new(pattern: &str) -> Result<Self, String> {
        let mut format = String::new();
        for (at, piece) in pattern.split('\'').enumerate() {
            let characters: Vec<_> = piece.chars().collect();
            for run in characters.chunk_by(|one, next| one == next) {
                let text: String = run.iter().collect();
                if at % 2 == 1 || !run[0].is_ascii_alphabetic() {
                    format += &text.replace('%', "%%");
                } else if "SfF".contains(run[0]) && format.ends_with('.') {
                    format.insert(format.len() - 1, '%');
                    format.push('f');
                } else {
                    format += specifier(run[0], run.len()).ok_or(text)?;
                }
            }
        }
        // Beside a week, the year is the one that the week belongs to.
        if format.contains("%V") || format.contains("%-V") {
            format = format.replace("%Y", "%G").replace("%y", "%g");
        }
        let items = StrftimeItems::new(&format)
            .parse_to_owned()
            .map_err(|_| pattern.to_owned())?;
        let is_one_run = items.iter().all(|own| matches!(own, Item::Numeric(..)));
        Ok(Self {
            items,
            length: (is_one_run && !format.contains('-')).then_some(pattern.len()),
        })
    }

    pub fn write(&self, time: DateTime<FixedOffset>) -> String {
        // The item that reads any offset can write none.
        let writable = |item: &Item<'static>| match item {
            Item::Fixed(Fixed::Internal(_))
                if StrftimeItems::new("%#z").any(|own| own == *item) =>
            {
                Item::Fixed(Fixed::TimezoneOffsetColonZ)
            }
            other => other.clone(),
        };
        time.format_with_items(self.items.iter().map(writable))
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
