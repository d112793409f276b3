//! Feeds a file to the engine as the commands do, and checks what comes out.

use std::fmt;

use chrono::{Months, NaiveDateTime, TimeDelta};
use sheetloom_engine::definition::{Code, Definition};
use sheetloom_engine::detect::detect;
use sheetloom_engine::notes::{Note, NoteCode};
use sheetloom_engine::plan::{KnownRecord, Plan, Record};
use sheetloom_engine::read::Workbook;
use sheetloom_engine::report::Report;
use sheetloom_engine::value::Value;

use crate::files::{Grid, Kind, moment, sheet};

pub struct Outcome {
    file: Vec<u8>,
    known: Vec<KnownRecord>,
    pub definition: Definition,
    pub plan: Plan,
    pub report: Report,
}

/// The numbers of one field of one list, with every text that says what they are.
#[derive(Debug)]
pub struct Series {
    pub labels: String,
    pub points: Vec<(NaiveDateTime, f64)>,
}

/// What a dropped file makes. The loader that is saved from it must make the same.
pub fn detected(file: impl Into<Vec<u8>>) -> Outcome {
    let (file, blank) = (file.into(), Definition::new(Code::default(), ""));
    let workbook = Workbook::open(file.clone()).map_err(|error| Box::new(error.into()));
    let found = match workbook.and_then(|workbook| detect(&workbook, &blank, None)) {
        Ok(found) => found,
        Err(problem) => return Outcome::refused(file, blank, *problem),
    };
    let plan = Plan::from_extract(&found.extract, &found.definition);
    let outcome = Outcome::new(file, found.definition, plan);
    let saved = loaded(outcome.file.clone(), &outcome.definition.to_yaml().unwrap());
    assert_eq!(saved.definition, outcome.definition);
    assert_eq!(saved.values(), outcome.values(), "{outcome}");
    outcome
}

/// What a file makes with a loader that is written as YAML.
pub fn loaded(file: impl Into<Vec<u8>>, yaml: &str) -> Outcome {
    planned(file.into(), Definition::from_yaml(yaml.as_bytes()).unwrap())
}

pub fn planned(file: Vec<u8>, definition: Definition) -> Outcome {
    planned_knowing(file, definition, Vec::new())
}

fn planned_knowing(file: Vec<u8>, definition: Definition, known: Vec<KnownRecord>) -> Outcome {
    match Workbook::open(file.clone()) {
        Ok(workbook) => {
            let plan = Plan::knowing(&workbook, &definition, &known);
            Outcome {
                known,
                ..Outcome::new(file, definition, plan)
            }
        }
        Err(error) => Outcome::refused(file, definition, error.into()),
    }
}

/// Checks that a drawn sheet gives these series in every format. Returns the outcome of xlsx.
#[track_caller]
pub fn assert_everywhere(drawing: &str, expected: &[&str]) -> Outcome {
    assert_in(Kind::all(), &[sheet("Data", drawing)], expected)
}

#[track_caller]
pub fn assert_in(
    kinds: impl IntoIterator<Item = Kind>,
    sheets: &[Grid],
    expected: &[&str],
) -> Outcome {
    let mut first = None;
    for kind in kinds {
        println!("As {kind:?}");
        let outcome = detected(kind.write(sheets));
        outcome.assert_series(expected);
        first.get_or_insert(outcome);
    }
    first.unwrap()
}

impl Outcome {
    fn new(file: Vec<u8>, definition: Definition, plan: Plan) -> Self {
        let report = Report::of(&plan);
        Self {
            file,
            known: Vec::new(),
            definition,
            plan,
            report,
        }
    }

    fn refused(file: Vec<u8>, definition: Definition, problem: Note) -> Self {
        Self {
            report: Report::refusal(problem),
            ..Self::new(file, definition, Plan::default())
        }
    }

    /// The same file with the loader changed.
    pub fn with(&self, change: impl FnOnce(&mut Definition)) -> Self {
        let mut definition = self.definition.clone();
        change(&mut definition);
        planned_knowing(self.file.clone(), definition, self.known.clone())
    }

    /// Another file with the same loader.
    pub fn then(&self, file: impl Into<Vec<u8>>) -> Self {
        planned(file.into(), self.definition.clone())
    }

    /// Another file with the same loader, after this one's records have been stored.
    pub fn then_knowing(&self, file: impl Into<Vec<u8>>) -> Self {
        planned_knowing(file.into(), self.definition.clone(), self.stored())
    }

    pub fn stored(&self) -> Vec<KnownRecord> {
        let known = |own: &Record| KnownRecord {
            id: own.id.clone(),
            properties: own.properties.clone(),
        };
        self.plan.records.iter().map(known).collect()
    }

    /// The same file, once its question has the answer that starts with `label`.
    #[track_caller]
    pub fn answered(&self, label: &str) -> Self {
        let mut answers = self.notes().flat_map(|note| &note.answers);
        let Some(answer) = answers.find(|answer| answer.label.starts_with(label)) else {
            panic!("no answer is {label}\n{self}");
        };
        self.with(|definition| answer.change.apply(definition).unwrap())
    }

    /// The lines of `preview --values`, without the headings.
    pub fn values(&self) -> Vec<String> {
        let mut text = Vec::new();
        sheetloom_engine::export::write_plan(&self.plan, &mut text).unwrap();
        let lines = str::from_utf8(&text).unwrap().lines();
        lines.skip(1).map(str::to_owned).collect()
    }

    /// One column of those values, for one field.
    pub fn column(&self, field: &str, heading: &str) -> Vec<String> {
        let headings = [
            "record", "list", "event", "time", "field", "value", "text", "cell",
        ];
        let at = headings.iter().position(|own| *own == heading).unwrap();
        let values = self.values();
        let rows = values
            .iter()
            .map(|line| line.split(',').collect::<Vec<_>>());
        let rows = rows.filter(|row| row[4] == field);
        rows.map(|row| row[at].to_owned()).collect()
    }

    pub fn ids(&self) -> Vec<&str> {
        self.plan
            .records
            .iter()
            .map(|own| own.id.as_str())
            .collect()
    }

    #[track_caller]
    pub fn record(&self, id: &str) -> &Record {
        let record = self.plan.records.iter().find(|record| record.id == id);
        record.unwrap_or_else(|| panic!("there is no record {id}\n{self}"))
    }

    /// A property of each record that has it, as text.
    pub fn property(&self, name: &str) -> Vec<String> {
        let values = self
            .plan
            .records
            .iter()
            .filter_map(|own| own.properties.get(name));
        values.map(|value| value.text().into_owned()).collect()
    }

    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        let report = &self.report;
        report
            .problems
            .iter()
            .chain(&report.warnings)
            .chain(&report.left_out)
    }

    /// Checks that a note has this code, points at this cell, if any, and says all of `words`.
    #[track_caller]
    pub fn assert_note(&self, code: NoteCode, cell: &str, words: &[&str]) -> &Note {
        let fits = |note: &&Note| {
            note.code == code
                && note.cell.as_deref().unwrap_or_default() == cell
                && words.iter().all(|word| note.message.contains(word))
        };
        let Some(note) = self.notes().find(fits) else {
            panic!("no {code:?} at “{cell}” says {words:?}\n{self}");
        };
        note
    }

    pub fn series(&self) -> Vec<Series> {
        let mut series = Vec::new();
        for record in &self.plan.records {
            let texts: Vec<_> = record.properties.values().map(Value::text).collect();
            for list in &record.lists {
                for field in &list.events.fields {
                    let times = list.events.timeline.instants().map(|own| own.local());
                    let points = times.zip(field.values.numbers.iter().copied());
                    series.push(Series {
                        labels: format!("{} {} {}", texts.join(" "), list.name, field.name),
                        points: points.filter(|point| !point.1.is_nan()).collect(),
                    });
                }
            }
        }
        series.retain(|own| !own.points.is_empty());
        series
    }

    /// Checks that the file loads, and gives these series and no other. Each is written as words
    /// of its labels, then runs of values: `Coal | 2024-01 month 1.5 _ 2 | 2024-09 month 3`.
    #[track_caller]
    pub fn assert_series(&self, expected: &[&str]) {
        assert!(self.report.problems.is_empty(), "refused\n{self}");
        let mut series = self.series();
        for line in expected {
            let (words, runs) = line.split_once('|').unwrap();
            let points: Vec<_> = runs.split('|').flat_map(points_of).collect();
            let fits = |own: &Series| {
                own.points == points && words.split(' ').all(|word| own.labels.contains(word))
            };
            let Some(at) = series.iter().position(fits) else {
                panic!("no series is {line}\n{self}");
            };
            series.remove(at);
        }
        assert!(series.is_empty(), "there are more series\n{self}");
    }
}

fn points_of(run: &str) -> Vec<(NaiveDateTime, f64)> {
    let mut words = run.split_whitespace();
    let (start, step) = (moment(words.next().unwrap()), words.next().unwrap());
    let time = |count: u32| match step {
        "year" => start + Months::new(12 * count),
        "half" => start + Months::new(6 * count),
        "quarter" => start + Months::new(3 * count),
        "month" => start + Months::new(count),
        "week" => start + TimeDelta::weeks(count.into()),
        "day" => start + TimeDelta::days(count.into()),
        "hour" => start + TimeDelta::hours(count.into()),
        other => panic!("{other} is no step"),
    };
    let values = (0..).zip(words).filter(|(_, word)| *word != "_");
    values
        .map(|(count, word)| (time(count), word.parse().unwrap()))
        .collect()
}

/// What a failed check shows: the layout, the notes and the series.
impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = serde_json::to_string(&self.definition.layout).unwrap();
        writeln!(formatter, "{} from {layout}", self.definition.records.id)?;
        for note in self.notes() {
            let cell = note.cell.as_deref().unwrap_or_default();
            writeln!(formatter, "{:?} {cell}: {}", note.code, note.message)?;
        }
        for Series { labels, points } in self.series().iter().take(12) {
            writeln!(formatter, "{labels}: {:?}", &points[..points.len().min(8)])?;
        }
        Ok(())
    }
}
