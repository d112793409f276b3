//! A definition's tables and paths, checked and split into their steps.

use crate::definition::{Flaw, ensure};
use crate::definition::{Input, InputFormat, NamedPath, Part, or_default};
use crate::names::quoted;
use crate::tables::TableName;
use crate::tables::checking::{check_column, check_name};
use crate::tables::columns::fitted;
use crate::tables::plan::file_name_column;

pub(super) type Path = Vec<String>;

pub(super) struct Table {
    pub name: TableName,
    pub path: Path,
    /// The nearest table that it stands in.
    pub parent: Option<usize>,
    pub is_recursive: bool,
    pub skips_empty: bool,
    /// Whether its rows get generated keys.
    pub has_key: bool,
    /// The cascades that its rows get, its ancestors' first.
    pub cascades: Vec<usize>,
    /// Names for columns, by their paths from a row.
    pub renames: Vec<(Path, String)>,
}

/// A value that is found from a row of `table`, by going up and then down.
pub(super) struct Cascade {
    pub table: usize,
    pub ups: usize,
    pub down: Path,
    pub name: String,
    pub is_key: bool,
    /// Whether the tables in that one get it too.
    is_inherited: bool,
}

pub(in crate::tables) struct Shape {
    pub(super) format: InputFormat,
    pub(super) tables: Vec<Table>,
    pub(super) cascades: Vec<Cascade>,
    /// Paths from the top of the file.
    pub(super) ignored: Vec<Path>,
    /// The name of the column for a row's own text.
    pub(super) own_text: String,
}

/// The steps of a path, without namespaces, and without what only marks an array or a text.
fn steps(path: &str, format: InputFormat) -> Path {
    let is_dotted = format == InputFormat::Json && !path.contains('/') && path != "..";
    let step = |step: &str| match (format, step.rsplit_once(':')) {
        (InputFormat::Xml, Some((prefix, name))) => {
            format!("{}{name}", if prefix.starts_with('@') { "@" } else { "" })
        }
        _ => step
            .trim_end_matches("[*]")
            .trim_end_matches("[]")
            .to_owned(),
    };
    let steps = path
        .trim()
        .split(if is_dotted { '.' } else { '/' })
        .map(step);
    steps
        .filter(|own| !["", ".", "$", "text()"].contains(&own.as_str()))
        .collect()
}

impl Shape {
    pub fn new(input: &Input) -> Result<Self, Flaw> {
        let format = input.format();
        let own_text = or_default(&input.data_element_name, "value");
        check_name("dataElementName", own_text)?;
        let mut shape = Self {
            format,
            tables: Vec::new(),
            cascades: Vec::new(),
            ignored: Vec::new(),
            own_text: own_text.to_lowercase(),
        };
        for (part, name) in input.parts().zip(input.table_names()) {
            shape.add(input, part, name)?;
        }
        for at in 0..shape.tables.len() {
            let path = &shape.tables[at].path;
            let around = (0..shape.tables.len())
                .filter(|own| *own != at && path.starts_with(&shape.tables[*own].path));
            shape.tables[at].parent = around.max_by_key(|own| shape.tables[*own].path.len());
        }
        for at in 0..shape.tables.len() {
            let line = shape.line(at);
            let gets =
                |own: &Cascade| own.table == at || own.is_inherited && line.contains(&own.table);
            let mut cascades: Vec<_> = (0..shape.cascades.len())
                .filter(|own| gets(&shape.cascades[*own]))
                .collect();
            cascades.sort_by_key(|own| shape.tables[shape.cascades[*own].table].path.len());
            let mut taken =
                Vec::from_iter(Some(file_name_column(input)).filter(|own| !own.is_empty()));
            let cascaded = cascades.iter().map(|own| &shape.cascades[*own].name);
            for name in cascaded.chain(shape.tables[at].renames.iter().map(|own| &own.1)) {
                check_column("name", name, &mut taken)?;
            }
            let has_children = shape.tables.iter().any(|own| own.parent == Some(at));
            let table = &mut shape.tables[at];
            (table.has_key, table.cascades) = (table.has_key || has_children, cascades);
        }
        Ok(shape)
    }

    fn add(&mut self, input: &Input, part: &Part, name: TableName) -> Result<(), Flaw> {
        check_name("name", &part.name)?;
        let path = match self.format {
            // Each value at the top of a JSON file is a child with no name.
            InputFormat::Json => [
                vec![String::new()],
                steps(&input.start_at, self.format),
                steps(&part.path, self.format),
            ]
            .concat(),
            _ => steps(&part.path, self.format),
        };
        let is_from_root = self.format == InputFormat::Json || part.path.starts_with('/');
        let is_plain = !path.is_empty()
            && path.iter().all(|own| {
                own != ".." && !(own.starts_with('@') && self.format == InputFormat::Xml)
            });
        let message = format!(
            "The path of {} must lead from the root to an element, as //employees/employee does.",
            part.name
        );
        ensure(is_from_root && is_plain, "path", &part.path, message)?;
        ensure(
            self.tables.iter().all(|own| own.name != name),
            "name",
            &part.name,
            format!("Two tables are named {}.", part.name),
        )?;
        ensure(
            self.tables.iter().all(|own| own.path != path),
            "path",
            &part.path,
            format!("Two tables have the path {}.", quoted(&part.path)),
        )?;
        let (mut renames, table) = (Vec::new(), self.tables.len());
        for (paths, is_inherited) in [(&part.cascade_paths, true), (&part.rename_paths, false)] {
            for own in paths.iter().map(|own| &own.0) {
                let (ups, down) = self.relative(own, &path)?;
                let last = down
                    .last()
                    .map_or(self.own_text.as_str(), |own| own.trim_start_matches('@'));
                let usual = if ups == 0 {
                    format!("{}_{last}", part.name)
                } else {
                    last.to_owned()
                };
                let name = or_default(&own.name, if is_inherited { &usual } else { "" });
                check_name("name", name)?;
                let name = fitted(&name.to_lowercase());
                match ups {
                    0 if !is_inherited && !own.is_key => renames.push((down, name)),
                    _ => self.cascades.push(Cascade {
                        table,
                        ups,
                        down,
                        name,
                        is_key: own.is_key,
                        is_inherited: is_inherited || own.is_key,
                    }),
                }
            }
        }
        for own in &part.ignore_paths {
            let (ups, down) = self.relative(&own.0, &path)?;
            self.ignored
                .push([&path[..path.len() - ups], &down].concat());
        }
        let has_key = part.recursive || input.cascade_row_id_or_null.is_key;
        self.tables.push(Table {
            name,
            path,
            parent: None,
            is_recursive: part.recursive,
            skips_empty: part.ignore_when_null,
            has_key,
            cascades: Vec::new(),
            renames,
        });
        Ok(())
    }

    /// How far up from a row a column's path goes, and then where down.
    fn relative(&self, own: &NamedPath, row: &Path) -> Result<(usize, Path), Flaw> {
        let mut down = steps(&own.path, self.format);
        let ups = down.iter().take_while(|own| *own == "..").count();
        down.drain(..ups);
        let is_relative =
            own.path.starts_with('.') || self.format == InputFormat::Json && !own.path.is_empty();
        let message = format!(
            "The path {} must begin at its table's element, with ./ or ../, and stay in the file.",
            quoted(&own.path)
        );
        ensure(
            is_relative && ups <= row.len() && !down.iter().any(|own| own == ".."),
            "path",
            &own.path,
            message,
        )?;
        Ok((ups, down))
    }

    /// A table and those that it stands in, from the outermost.
    fn line(&self, table: usize) -> Vec<usize> {
        let mut line: Vec<_> =
            std::iter::successors(Some(table), |own| self.tables[*own].parent).collect();
        line.reverse();
        line
    }

    /// The outermost table with a key that this one is or stands in, and that key's columns.
    /// A row that is sent again takes the place of all that stood in the old one.
    pub(super) fn key(&self, table: usize) -> (usize, Vec<String>) {
        let key = |of: usize| {
            let own = self
                .cascades
                .iter()
                .filter(|own| own.table == of && own.is_key);
            (of, own.map(|own| own.name.clone()).collect::<Vec<_>>())
        };
        self.line(table)
            .into_iter()
            .map(key)
            .find(|own| !own.1.is_empty())
            .unwrap_or((table, Vec::new()))
    }

    /// A path as a definition writes it.
    pub(super) fn written(&self, path: &[String]) -> String {
        match self.format {
            InputFormat::Json => path.get(1..).unwrap_or_default().join("."),
            _ => format!("//{}", path.join("/")),
        }
    }
}
