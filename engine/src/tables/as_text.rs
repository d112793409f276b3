//! A file's rows as texts under its own headings, so that several answers can be joined into one.

use std::io;

use super::nested::records_ending;
use super::{Datum, FilePlan, Job, Sink, Source, Stop};
use crate::definition::{Definition, Input, InputFormat, Part};
use crate::fetch::{Rows, typed_number};

/// Only JSON says which of its values are numbers.
struct Texts(Rows, InputFormat);

impl Sink for Texts {
    fn row(&mut self, _: usize, _: u32, values: &[Datum<'_>]) -> io::Result<()> {
        let text = |own: &Datum<'_>| match own {
            Datum::Decimal(digits) if self.1 == InputFormat::Json => {
                typed_number(digits.to_string())
            }
            other => other.text().unwrap_or_default(),
        };
        self.0.rows.push(values.iter().map(text).collect());
        Ok(())
    }
}

/// The records of JSON or XML, with each nested value under its path, such as `reading.mw`.
pub(crate) fn records_as_text(
    source: &dyn Source,
    format: InputFormat,
    records: &str,
) -> Result<Rows, Stop> {
    let named = |part| {
        vec![Part {
            name: "records".to_owned(),
            ignore_when_null: true,
            ..part
        }]
    };
    let input = match format {
        InputFormat::Json => Input {
            objects: named(Part {
                path: records.to_owned(),
                ..Part::default()
            }),
            multi_json_object_file_format: true,
            ..Input::default()
        },
        _ => match records_ending(source, records)? {
            Some(part) => Input {
                tables: named(part),
                ..Input::default()
            },
            None => return Ok(Rows::default()),
        },
    };
    let (definition, mut rows) = (Definition::of_input(input), Rows::default());
    let mut plan = FilePlan::new(&Job::alone(source, "answer", &definition))?;
    for column in &plan.targets[0].columns {
        if column.path.is_empty() {
            rows.add_heading(&column.name);
            continue;
        }
        let mut steps: Vec<_> = column
            .path
            .split('/')
            .skip(1)
            .filter(|own| !own.is_empty())
            .collect();
        if format == InputFormat::Xml && !steps.last().is_some_and(|own| own.starts_with('@')) {
            steps.push("content");
        }
        rows.add_heading(crate::definition::or_default(
            &steps.join(".").replace('@', ""),
            "value",
        ));
    }
    let mut texts = Texts(rows, format);
    plan.run(source, &mut texts)?;
    Ok(texts.0)
}
