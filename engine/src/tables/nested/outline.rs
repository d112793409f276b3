//! Drafts a definition from a sample: whatever repeats in it is a table.

use indexmap::IndexMap;

use super::shape::Path;
use super::{Events, MOST_DEPTH, Marked, Position, Syntax};
use crate::definition::{ColumnPath, Input, InputFormat, NamedPath, Part};
use crate::notes::NoteCode;
use crate::tables::{Source, Stop, sql_name};

/// The most different paths that a sample may have.
const MOST_PATHS: usize = 10_000;

#[derive(Default)]
struct Seen {
    /// The number of the parent that it was last in.
    last_parent: u64,
    repeats: bool,
    has_children: bool,
}

#[derive(Default)]
struct Outline {
    path: Path,
    /// The numbers of the open elements.
    open: Vec<u64>,
    opened: u64,
    seen: IndexMap<Path, Seen>,
}

impl Events for Outline {
    fn open(&mut self, name: &str, at: Position, is_item: bool) -> Result<(), Stop> {
        if self.path.len() > MOST_DEPTH as usize {
            return Err(at.too_deep());
        }
        if self.seen.len() > MOST_PATHS {
            let message =
                format!("the sample has more than the limit of {MOST_PATHS} different paths.");
            return Err(at.refusal(NoteCode::UnreadableFile, message));
        }
        self.seen
            .get_mut(&self.path)
            .into_iter()
            .for_each(|own| own.has_children = true);
        let parent = self.open.last().copied().unwrap_or(u64::MAX);
        self.path.push(name.to_owned());
        if !self.seen.contains_key(&self.path) {
            self.seen.insert(self.path.clone(), Seen::default());
        }
        let seen = &mut self.seen[&self.path];
        (seen.repeats, seen.last_parent) = (
            seen.repeats || is_item || seen.last_parent == parent,
            parent,
        );
        self.opened += 1;
        self.open.push(self.opened);
        Ok(())
    }

    fn value(&mut self, _: &str, _: Marked) -> Result<(), Stop> {
        Ok(())
    }

    fn close(&mut self) -> Result<(), Stop> {
        self.path.pop();
        self.open.pop();
        Ok(())
    }

    fn takes_whole(&mut self, _: &str, _: Position) -> Result<bool, Stop> {
        Ok(false)
    }
}

impl Outline {
    /// The paths of the tables, each with whether it recurs.
    fn tables(&self, format: InputFormat) -> Vec<(Path, bool)> {
        // A list of plain values stays one column of JSON.
        let is_table = |own: &Seen| own.repeats && (own.has_children || format == InputFormat::Xml);
        // With one item where there are usually many, `employee` still stands in `employees`.
        let is_single = |path: &Path| match &path[..] {
            [.., outer, inner] => outer.strip_suffix('s') == Some(inner),
            _ => false,
        };
        let mut tables: Vec<(Path, bool)> = Vec::new();
        for (path, seen) in &self.seen {
            let recurs_in = |own: &Path| {
                own.len() < path.len()
                    && path.starts_with(own)
                    && path[own.len()..].contains(&own[own.len() - 1])
            };
            match tables.iter_mut().find(|own| recurs_in(&own.0)) {
                Some(table) => table.1 = true,
                None if is_table(seen) || is_single(path) => tables.push((path.clone(), false)),
                None => {}
            }
        }
        if tables.is_empty() {
            tables.extend(self.seen.keys().next().map(|own| (own.clone(), false)));
        }
        tables
    }
}

/// XML's first elements whose path ends in these steps, which have dots between them, or with no
/// steps the first that repeat. They take the attributes of the elements around them, but the
/// root's.
pub(in crate::tables) fn records_ending(
    source: &dyn Source,
    steps: &str,
) -> Result<Option<Part>, Stop> {
    let mut outline = Outline::default();
    Syntax::of(source, InputFormat::Xml, "", false)?.read(source, &mut outline)?;
    let local = |step: &str| {
        step.rsplit(':')
            .next()
            .map(str::to_owned)
            .filter(|own| !own.is_empty())
    };
    let steps: Path = steps.split(['.', '/']).filter_map(local).collect();
    let found = match steps.is_empty() {
        true => outline
            .tables(InputFormat::Xml)
            .into_iter()
            .next()
            .map(|own| own.0),
        false => outline
            .seen
            .keys()
            .find(|own| own.ends_with(&steps))
            .cloned(),
    };
    Ok(found.map(|found| {
        let mut part = Part {
            path: format!("//{}", found.join("/")),
            ..Part::default()
        };
        for (last, around) in outline.seen.keys().filter_map(|own| own.split_last()) {
            if last.starts_with('@')
                && (2..found.len()).contains(&around.len())
                && found.starts_with(around)
            {
                let heading = format!("{} {last}", around[around.len() - 1]);
                let name = sql_name(&heading, |name| {
                    part.cascade_paths.iter().any(|own| own.0.name == name)
                });
                let path = format!("{}{last}", "../".repeat(found.len() - around.len()));
                part.cascade_paths.push(ColumnPath(NamedPath {
                    path,
                    name,
                    is_key: false,
                }));
            }
        }
        part
    }))
}

pub(in crate::tables) fn draft(
    source: &dyn Source,
    format: InputFormat,
    name: &str,
    blank: Input,
) -> Result<Input, Stop> {
    let mut outline = Outline::default();
    Syntax::of(source, format, "", true)?.read(source, &mut outline)?;
    let is_list = crate::tables::source::head(source, encoding_rs::UTF_8)?
        .trim_start()
        .starts_with('[');
    let is_lines = [".ndjson", ".jsonl"]
        .iter()
        .any(|own| blank.file_name_pattern.ends_with(own));
    let has_many = is_lines || !is_list && outline.seen.first().is_some_and(|own| own.1.repeats);
    let mut parts: Vec<Part> = Vec::new();
    for (path, recursive) in outline.tables(format) {
        let last = path
            .last()
            .filter(|own| !own.is_empty())
            .map_or(name, String::as_str);
        let name = sql_name(last, |name| parts.iter().any(|own| own.name == name));
        let path = match format {
            InputFormat::Json if path.iter().any(|own| own.contains('.')) => {
                format!("/{}", path[1..].join("/"))
            }
            InputFormat::Json => path[1..].join("."),
            _ => format!("//{}", path.join("/")),
        };
        parts.push(Part {
            name,
            path,
            recursive,
            ..Part::default()
        });
    }
    if parts.is_empty() {
        parts.push(Part {
            name: name.to_owned(),
            ..Part::default()
        });
    }
    Ok(match format {
        InputFormat::Json => Input {
            objects: parts,
            multi_json_object_file_format: has_many,
            ..blank
        },
        _ => Input {
            tables: parts,
            ..blank
        },
    })
}
