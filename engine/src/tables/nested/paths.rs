//! The paths that a file turns out to have, each with what it is to the definition's tables.

use foldhash::HashMap;

use super::Position;
use super::shape::{Path, Shape};
use crate::notes::NoteCode;
use crate::tables::Stop;
use crate::tables::columns::MOST_COLUMNS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Outside,
    Ignored,
    Row(usize),
    /// Something in a row of a table, with its place among that row's values.
    Part(usize, usize),
}

pub(super) struct Node {
    pub path: Path,
    pub role: Role,
    /// Whether a table stands in it.
    pub leads_on: bool,
    children: HashMap<String, usize>,
}

/// The top of the file. The two after it stand for all that is outside or ignored and leads on to
/// nothing, so that such parts cost no memory.
pub(super) const TOP: usize = 0;
const OUTSIDE: usize = 1;
const IGNORED: usize = 2;

pub(super) struct Paths {
    pub nodes: Vec<Node>,
    /// For each table, the node of each of a row's values. The first is the row itself.
    pub slots: Vec<Vec<usize>>,
}

impl Paths {
    pub fn new(shape: &Shape) -> Self {
        let node = |(role, leads_on)| Node {
            path: Vec::new(),
            role,
            leads_on,
            children: HashMap::default(),
        };
        let nodes = [
            (Role::Outside, true),
            (Role::Outside, false),
            (Role::Ignored, false),
        ]
        .map(node);
        Self {
            nodes: nodes.into(),
            slots: vec![Vec::new(); shape.tables.len()],
        }
    }

    pub fn has_children(&self, node: usize) -> bool {
        self.nodes[node].leads_on || !self.nodes[node].children.is_empty()
    }

    pub fn child(
        &mut self,
        shape: &Shape,
        parent: usize,
        name: &str,
        at: Position,
    ) -> Result<usize, Stop> {
        if [OUTSIDE, IGNORED].contains(&parent) {
            return Ok(parent);
        }
        if let Some(known) = self.nodes[parent].children.get(name) {
            return Ok(*known);
        }
        let path = [&self.nodes[parent].path[..], &[name.to_owned()]].concat();
        let leads_on = shape
            .tables
            .iter()
            .any(|own| own.path.len() > path.len() && own.path.starts_with(&path));
        let role = match (
            shape.tables.iter().position(|own| own.path == path),
            self.nodes[parent].role,
        ) {
            (Some(table), _) => Role::Row(table),
            _ if shape.ignored.contains(&path) => Role::Ignored,
            (_, Role::Row(table) | Role::Part(table, _)) => {
                Role::Part(table, self.slots[table].len())
            }
            (_, around) => around,
        };
        let node = match role {
            Role::Outside if !leads_on => return Ok(OUTSIDE),
            Role::Ignored if !leads_on => IGNORED,
            _ => self.nodes.len(),
        };
        if let Role::Row(table) | Role::Part(table, _) = role {
            if self.slots[table].len() >= MOST_COLUMNS {
                let message = format!(
                    "{} would have more than the limit of {MOST_COLUMNS} columns.",
                    shape.tables[table].name
                );
                return Err(at.refusal(NoteCode::UnreadableFile, message));
            }
            self.slots[table].push(node);
        }
        if node != IGNORED {
            self.nodes.push(Node {
                path,
                role,
                leads_on,
                children: HashMap::default(),
            });
        }
        if node != IGNORED || self.nodes[parent].children.len() < MOST_COLUMNS {
            self.nodes[parent].children.insert(name.to_owned(), node);
        }
        Ok(node)
    }
}
