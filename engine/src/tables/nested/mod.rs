//! JSON and XML. Both are read as the same events, which one flattener turns into rows.

mod flattening;
mod json;
mod meter;
mod outline;
mod paths;
mod shape;
mod typing;
mod xml;

use encoding_rs::Encoding;

use self::flattening::{Flattener, Late};
pub(super) use self::outline::{draft, records_ending};
use self::paths::Paths;
pub(super) use self::shape::Shape;
use self::typing::{Column, Survey};
use super::plan::Pass;
use super::{FilePlan, Job, Outcome, Sink, Source, Stop, Target, source};
use crate::definition::{Input, InputFormat};
use crate::names::quoted;
use crate::notes::{Note, NoteCode};
use crate::wording::count;

/// How deep objects, arrays and elements may stand in one another.
const MOST_DEPTH: u32 = 100;

/// A line and a column, from 1.
#[derive(Clone, Copy, Debug, Default)]
struct Position(u32, u32);

impl Position {
    fn refusal(self, code: NoteCode, message: impl std::fmt::Display) -> Stop {
        Stop::refused(
            code,
            format!("Line {}, column {}: {message}", self.0, self.1),
        )
    }

    fn too_deep(self) -> Stop {
        self.refusal(
            NoteCode::UnreadableFile,
            format!("the file nests deeper than the limit of {MOST_DEPTH} levels."),
        )
    }
}

/// What the file itself says of a value's type.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Marked {
    Nothing,
    String,
    Number,
    Boolean,
    Null,
}

/// What a reader tells. An attribute is a child whose name starts with `@`. The items of an array
/// are children that share the array's name.
trait Events {
    fn open(&mut self, name: &str, at: Position, is_item: bool) -> Result<(), Stop>;
    fn value(&mut self, text: &str, marked: Marked) -> Result<(), Stop>;
    fn close(&mut self) -> Result<(), Stop>;
    /// Whether an array of this name is one value, and not items.
    fn takes_whole(&mut self, name: &str, at: Position) -> Result<bool, Stop>;
}

/// How a file is to be read.
#[derive(Clone, Copy)]
struct Syntax {
    format: InputFormat,
    encoding: &'static Encoding,
    /// Whether JSON may be many values, one after another.
    has_many: bool,
}

impl Syntax {
    fn of(
        source: &dyn Source,
        format: InputFormat,
        declared: &str,
        has_many: bool,
    ) -> Result<Self, Stop> {
        let own = if format == InputFormat::Xml {
            xml::declared(source)?
        } else {
            None
        };
        let encoding = source::encoding(source, own.as_deref().unwrap_or(declared))?;
        Ok(Self {
            format,
            encoding,
            has_many,
        })
    }

    fn read(self, source: &dyn Source, events: &mut impl Events) -> Result<(), Stop> {
        let head = source::head(source, self.encoding)?;
        let text = source::text(source, self.encoding)?;
        match self.format {
            _ if head.len() < 1000 && head.trim().is_empty() => Ok(()),
            InputFormat::Json => json::read(text, self.has_many, events),
            _ => xml::read(text, events),
        }
    }
}

pub(super) struct Nested {
    syntax: Syntax,
    shape: Shape,
    paths: Paths,
    late: Late,
    /// For each table.
    columns: Vec<Vec<Column>>,
    first_key: i64,
}

pub(super) fn plan(job: &Job<'_>, (input, is_full): (&Input, bool)) -> Result<FilePlan, Stop> {
    let syntax = Syntax::of(
        job.source,
        input.format(),
        &input.encoding,
        input.multi_json_object_file_format,
    )?;
    let shape =
        Shape::new(input).map_err(|own| Stop::refused(NoteCode::WrongSetting, own.message))?;
    let (mut paths, mut late, mut survey) =
        (Paths::new(&shape), Late::default(), Survey::new(&shape));
    let mut look = |late: &mut Late| {
        let mut flattener = Flattener::new(&shape, &mut paths, late, |row| {
            survey.take(row);
            Ok(())
        });
        syntax.read(job.source, &mut flattener)?;
        Ok::<_, Stop>(flattener.outside())
    };
    let outside = look(&mut late)?;
    // Those values came after their rows had gone by, so their types are still to be seen.
    if late.has_values() {
        look(&mut late)?;
    }
    let (mut targets, mut columns) = (Vec::new(), Vec::new());
    for (at, table) in shape.tables.iter().enumerate() {
        let own = survey.columns(job, (input, &shape, &paths), at)?;
        let (of, key) = shape.key(at);
        let stored = own.iter().map(|own| own.stored.clone()).collect();
        let target = Target::new(
            table.name.clone(),
            stored,
            job.replaces((input, is_full), key.clone(), of),
        );
        targets.push(Target {
            key: if of == at { key } else { Vec::new() },
            ..target
        });
        columns.push(own);
    }
    let notes = outside.map(|(number, path)| {
        let message = format!(
            "No table takes {}, the first at {}.",
            count(number, "value"),
            quoted(&path)
        );
        Note {
            count: number,
            ..Note::new(NoteCode::OutsideTables, message)
        }
    });
    let format = format!("{} {}", syntax.encoding.name(), syntax.format.title());
    let nested = Nested {
        syntax,
        shape,
        paths,
        late,
        columns,
        first_key: job.first_key,
    };
    Ok(FilePlan {
        notes: Vec::from_iter(notes),
        ..FilePlan::of(targets, format, Pass::Nested(nested.into()))
    })
}

impl Nested {
    pub fn run(&mut self, source: &dyn Source, sink: &mut dyn Sink) -> Result<Outcome, Stop> {
        let mut rows = vec![0; self.columns.len()];
        let mut flattener = Flattener::new(&self.shape, &mut self.paths, &mut self.late, |row| {
            let columns = self.columns[row.table].iter_mut();
            let values = columns
                .map(|own| own.read(row, self.first_key))
                .collect::<Result<Vec<_>, _>>()?;
            rows[row.table] += 1;
            Ok(sink.row(row.table, row.at.0, &values)?)
        });
        self.syntax.read(source, &mut flattener)?;

        Ok(Outcome {
            rows,
            ..Outcome::default()
        })
    }
}
