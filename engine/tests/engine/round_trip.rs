//! Known data, written in random ways, comes back as it was or raises a question.

use chrono::{Datelike, Months, NaiveDateTime, TimeDelta};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use crate::files::{Entry, Grid, Kind, moment};
use crate::outcome::{Outcome, detected};

const NAMES: [&str; 6] = [
    "Coal",
    "Crude oil",
    "Blé d'été",
    "Gas, piped",
    "Zinc",
    "Café moulu",
];

/// Each step with the ways to write it. `%q` is the quarter, and `@` a date cell.
const SPELLINGS: [(Step, &[&str]); 5] = [
    (Step::Months(12), &["%Y", "@"]),
    (
        Step::Months(3),
        &["%YQ%q", "%Y-Q%q", "Q%q %Y", "%qQ%y", "@"],
    ),
    (
        Step::Months(1),
        &[
            "%YM%m", "%Y-%m", "%m/%Y", "%b %Y", "%B %Y", "%b-%y", "%Y%m", "%Y.%m", "%d/%m/%Y", "@",
        ],
    ),
    (
        Step::Hours(24),
        &[
            "%F",
            "%d.%m.%Y",
            "%-m/%-d/%Y",
            "%d/%m/%y",
            "%Y%m%d",
            "%d-%b-%y",
            "%B %-d, %Y",
            "@",
        ],
    ),
    (
        Step::Hours(1),
        &["%FT%T", "%FT%TZ", "%d.%m.%Y %R", "%m/%d/%Y %I:%M %p", "@"],
    ),
];

#[derive(Clone, Copy, Debug)]
enum Step {
    Months(u32),
    Hours(u32),
}

#[derive(Clone, Debug)]
struct Data {
    names: Vec<&'static str>,
    dates: Vec<NaiveDateTime>,
    /// For each name, a value or a gap for each date.
    values: Vec<Vec<Option<f64>>>,
    spellings: &'static [&'static str],
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Down,
    Across,
    RowsByDate,
    RowsByName,
}

#[derive(Clone, Debug)]
struct Style {
    shape: Shape,
    kind: Kind,
    spelling: &'static str,
    /// The decimal mark and the thousands mark of numbers that are text.
    marks: (&'static str, &'static str),
    gap: &'static str,
    separator: char,
    line_end: &'static str,
    encoding: &'static str,
    newest_first: bool,
    has_title: bool,
    has_margin: bool,
    has_blank_row: bool,
    has_footnote: bool,
}

fn dates(step: Step, start: u32, count: u32) -> Vec<NaiveDateTime> {
    let date = |at: u32| match step {
        Step::Months(months) => {
            moment("1995") + Months::new((start % (300 / months) + at) * months)
        }
        Step::Hours(hours) => moment("2009") + TimeDelta::hours(((start + at) * hours).into()),
    };
    (0..count).map(date).collect()
}

/// Amounts of one size and precision, some of which look like years or counts of days.
fn column(count: usize) -> impl Strategy<Value = Vec<Option<f64>>> {
    let ranges = vec![0..13, -900..900, 1900..2100, 1000..60_000, 0..90_000_000];
    (select(ranges), select(vec![1.0, 10.0, 100.0, 1000.0])).prop_flat_map(move |(range, unit)| {
        let value = range.prop_map(move |whole: i32| f64::from(whole) / unit);
        let values = prop::collection::vec(prop::option::weighted(0.9, value), count);
        values.prop_filter("too few values", |own| own.iter().flatten().count() > 2)
    })
}

fn data() -> impl Strategy<Value = Data> {
    let frame = (
        subsequence(&NAMES, 1..=4),
        select(&SPELLINGS),
        0..5000_u32,
        4..16_u32,
    );
    frame.prop_flat_map(|(names, (step, spellings), start, count)| {
        let values = prop::collection::vec(column(count as usize), names.len());
        values.prop_map(move |values| Data {
            names: names.clone(),
            dates: dates(step, start, count),
            values,
            spellings,
        })
    })
}

fn style(spellings: &'static [&'static str], kinds: Vec<Kind>) -> impl Strategy<Value = Style> {
    let shapes = [
        Shape::Down,
        Shape::Across,
        Shape::RowsByDate,
        Shape::RowsByName,
    ];
    let marks = [
        (".", ""),
        (".", ","),
        (",", ""),
        (",", "."),
        (",", " "),
        (".", "'"),
    ];
    let cells = (
        select(spellings),
        select(marks.to_vec()),
        select(&["", "-", "..", "n/a"]),
    );
    let encodings = select(&["UTF-8", "UTF-8 with mark", "UTF-16", "Windows-1252"]);
    let text = (
        select(&[',', ';', '\t', '|']),
        select(&["\n", "\r\n", "\r"]),
        encodings,
    );
    let choices = (
        select(shapes.to_vec()),
        select(kinds),
        cells,
        text,
        any::<[bool; 5]>(),
    );
    choices.prop_map(|(shape, kind, cells, text, switches)| {
        let ((spelling, marks, gap), (separator, line_end, encoding)) = (cells, text);
        let [
            newest_first,
            has_title,
            has_margin,
            has_blank_row,
            has_footnote,
        ] = switches;
        // Between commas, 1.234 is taken at its word: to ask would stop every ordinary CSV file.
        let separator = if marks.1 == "." && separator == ',' {
            ';'
        } else {
            separator
        };
        Style {
            shape,
            kind,
            spelling,
            marks,
            gap,
            separator,
            line_end,
            encoding,
            newest_first,
            has_title,
            has_margin,
            has_blank_row,
            has_footnote,
        }
    })
}

fn text(text: &str) -> Entry {
    Entry::Text(text.to_owned())
}

impl Style {
    fn date(&self, date: NaiveDateTime) -> Entry {
        let format = self.spelling.replace("%q", &date.quarter().to_string());
        let written = date.format(&format).to_string();
        match written.parse() {
            _ if self.spelling == "@" => Entry::Date(date),
            Ok(number) if Kind::WORKBOOKS.contains(&self.kind) => Entry::Number(number),
            _ => Entry::Text(written),
        }
    }

    fn value(&self, value: Option<f64>) -> Entry {
        let number = match value {
            None if self.gap.is_empty() => return Entry::Empty,
            None => return text(self.gap),
            Some(number) if Kind::WORKBOOKS.contains(&self.kind) => return Entry::Number(number),
            Some(number) => number,
        };
        let mut written = number.to_string();
        let whole = written.find('.').unwrap_or(written.len());
        written = written.replace('.', self.marks.0);
        for at in (usize::from(number < 0.0) + 1..whole).rev() {
            if (whole - at) % 3 == 0 {
                written.insert_str(at, self.marks.1);
            }
        }
        Entry::Text(written)
    }

    fn table(&self, data: &Data) -> Vec<Vec<Entry>> {
        let mut times: Vec<_> = (0..data.dates.len()).collect();
        if self.newest_first {
            times.reverse();
        }
        let names: Vec<_> = (0..data.names.len()).collect();
        let name = |at: usize| text(data.names[at]);
        let date = |at: usize| self.date(data.dates[at]);
        let value = |name: usize, time: usize| self.value(data.values[name][time]);
        let mut pairs: Vec<_> = times
            .iter()
            .flat_map(|time| names.iter().map(|name| (*name, *time)))
            .collect();
        match self.shape {
            Shape::Down => crossed("Period", (&times, date), (&names, name), |at, own| {
                value(own, at)
            }),
            Shape::Across => crossed("Product", (&names, name), (&times, date), value),
            Shape::RowsByDate => {
                let row = |(own, time)| vec![date(time), name(own), value(own, time)];
                headed(["Period", "Product", "Value"], pairs.into_iter().map(row))
            }
            Shape::RowsByName => {
                pairs.sort_by_key(|pair| pair.0);
                let row = |(own, time)| vec![name(own), date(time), value(own, time)];
                headed(["Product", "Period", "Value"], pairs.into_iter().map(row))
            }
        }
    }

    fn write(&self, data: &Data) -> Vec<u8> {
        let mut rows = self.table(data);
        if self.has_blank_row {
            rows.insert(rows.len() / 2 + 1, Vec::new());
        }
        if self.has_title {
            rows.splice(
                ..0,
                [vec![text("Table 2: Prices, 1995 to 2024")], Vec::new()],
            );
        }
        if self.has_footnote {
            rows.extend([
                Vec::new(),
                vec![text("Source: survey of 1,200 firms; rounded.")],
            ]);
        }
        if self.has_margin {
            rows.iter_mut().for_each(|row| row.insert(0, Entry::Empty));
        }
        let grid = Grid {
            name: "Data".to_owned(),
            rows,
        };
        if self.kind != Kind::Delimited {
            return self.kind.write(&[grid]);
        }
        let plain = grid.delimited(self.separator, self.line_end);
        let marked = format!("\u{FEFF}{plain}");
        match self.encoding {
            "UTF-8" => plain.into(),
            "UTF-16" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "Windows-1252" => encoding_rs::WINDOWS_1252.encode(&plain).0.into(),
            _ => marked.into(),
        }
    }
}

fn headed(headings: [&str; 3], rows: impl Iterator<Item = Vec<Entry>>) -> Vec<Vec<Entry>> {
    std::iter::once(headings.map(text).into())
        .chain(rows)
        .collect()
}

fn crossed(
    corner: &str,
    (rows, side): (&[usize], impl Fn(usize) -> Entry),
    (columns, top): (&[usize], impl Fn(usize) -> Entry),
    cell: impl Fn(usize, usize) -> Entry,
) -> Vec<Vec<Entry>> {
    let line = |first, rest: &dyn Fn(usize) -> Entry| {
        std::iter::once(first)
            .chain(columns.iter().map(|at| rest(*at)))
            .collect()
    };
    let lines = rows
        .iter()
        .map(|row| line(side(*row), &|at| cell(*row, at)));
    std::iter::once(line(text(corner), &top))
        .chain(lines)
        .collect()
}

/// Whether an outcome is the data, or asks questions whose right answers lead to it.
fn gives(outcome: &Outcome, data: &Data, questions_left: usize) -> bool {
    if let Some(question) = outcome.report.problems.first() {
        let mut answered = question
            .answers
            .iter()
            .map(|own| outcome.answered(&own.label));
        return questions_left > 0 && answered.any(|own| gives(&own, data, questions_left - 1));
    }
    let series = outcome.series();
    let is_there = |(name, values): (&&str, &Vec<Option<f64>>)| {
        let points = data.dates.iter().zip(values);
        let points: Vec<_> = points
            .filter_map(|(date, own)| Some((*date, (*own)?)))
            .collect();
        series
            .iter()
            .any(|own| own.labels.contains(name) && own.points == points)
    };
    series.len() == data.names.len() && data.names.iter().zip(&data.values).all(is_there)
}

fn cases(kinds: Vec<Kind>) -> impl Strategy<Value = (Data, Style, Style)> {
    data().prop_flat_map(move |data| {
        let style = || style(data.spellings, kinds.clone());
        (Just(data.clone()), style(), style())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
 rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,

        ..ProptestConfig::default()
    })]

    #[test]
    fn detection_gives_the_data_back_or_asks((data, style, _) in cases(Kind::all().collect())) {
        let outcome = detected(style.write(&data));
        prop_assert!(gives(&outcome, &data, 2), "{outcome}");
    }

    #[test]
    fn text_that_is_saved_in_another_way_gives_the_same_values(
        (data, one, other) in cases(vec![Kind::Delimited]),
    ) {
        let other = Style { shape: one.shape, ..other };
        let outcomes = [one, other].map(|style| detected(style.write(&data)));
        for outcome in &outcomes {
            prop_assert!(gives(outcome, &data, 2), "{outcome}");
        }
        if outcomes.iter().all(|outcome| outcome.report.problems.is_empty()) {
            let [one, other] = outcomes.map(|own| own.column("value", "record"));
            prop_assert_eq!(one, other);
        }
    }
}
