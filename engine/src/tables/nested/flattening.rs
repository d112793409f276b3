//! Turns the events of a file into rows, each as soon as all its values are known.

use foldhash::HashMap;

use super::paths::{Paths, Role, TOP};
use super::shape::Shape;
use super::{Events, MOST_DEPTH, Marked, Position};
use crate::names::quoted;
use crate::notes::NoteCode;
use crate::tables::Stop;

/// How many rows may wait for a value that an element around them has not shown yet. A long one
/// counts as several.
const MOST_WAITING: usize = 5000;
const USUAL_ROW_SIZE: usize = 4096;

#[derive(Clone)]
pub(super) struct Value {
    pub text: Box<str>,
    pub marked: Marked,
    pub at: Position,
}

#[derive(Clone, Default)]
pub(super) enum Slot {
    #[default]
    Absent,
    Empty,
    Filled(Value),
}

#[derive(Default)]
pub(super) struct Row {
    pub table: usize,
    pub at: Position,
    /// Its number in the file, and those of the rows that it stands in: of its table's parent, and
    /// of its own table.
    pub number: i64,
    pub parent: Option<i64>,
    pub above: Option<i64>,
    pub slots: Vec<Slot>,
    /// For each of its table's cascades.
    pub cascaded: Vec<Option<Value>>,
    /// The positions in `cascaded` that are still to be filled, each with the frame to ask.
    waits: Vec<(usize, usize)>,
    is_item: bool,
}

/// What an element has shown for a cascade.
#[derive(Clone, Default)]
struct Offer {
    value: Option<Value>,
    is_taken: bool,
    /// Where a second value stood.
    again: Option<Position>,
}

/// An object or element that is open.
#[derive(Default)]
struct Frame {
    name: String,
    node: usize,
    /// Its number among all that the file opens.
    number: u64,
    at: Position,
    /// The frame of the row that it is or stands in.
    in_row: Option<usize>,
    row: Option<Row>,
    offers: Vec<Offer>,
    /// Whether its offers are those of an earlier pass, and so all that will come.
    is_known: bool,
    waiting: Vec<Row>,
    weight: usize,
    /// Whether too many rows waited for it, so that its offers must be kept for the next pass.
    has_overflowed: bool,
}

/// The offers of elements that have too many rows before them, from one pass for the next.
#[derive(Default)]
pub(super) struct Late(HashMap<u64, Vec<Offer>>);

impl Late {
    pub fn has_values(&self) -> bool {
        self.0.values().flatten().any(|own| own.value.is_some())
    }
}

pub(super) struct Flattener<'a, Emit> {
    shape: &'a Shape,
    paths: &'a mut Paths,
    late: &'a mut Late,
    emit: Emit,
    /// Those past `depth` are kept for their memory.
    frames: Vec<Frame>,
    depth: usize,
    opened: u64,
    rows: i64,
    /// How many values stand in no table, and the path of the first.
    outside: Option<(usize, String)>,
}

impl<'a, Emit: FnMut(&Row) -> Result<(), Stop>> Flattener<'a, Emit> {
    pub fn new(shape: &'a Shape, paths: &'a mut Paths, late: &'a mut Late, emit: Emit) -> Self {
        // Nothing closes the top, so no row may wait for it.
        let top = Frame {
            is_known: true,
            node: TOP,
            ..Frame::default()
        };
        Self {
            shape,
            paths,
            late,
            emit,
            frames: vec![top],
            depth: 0,
            opened: 0,
            rows: 0,
            outside: None,
        }
    }

    pub fn outside(self) -> Option<(usize, String)> {
        self.outside
    }

    /// The frames of the rows around the present element, from the nearest.
    fn rows_around(&self) -> impl Iterator<Item = (usize, &Row)> {
        let frames = self.frames[..=self.depth].iter().enumerate().rev();
        frames.filter_map(|(at, own)| Some((at, own.row.as_ref()?)))
    }

    fn node(&mut self, name: &str, at: Position) -> Result<usize, Stop> {
        let frame = &self.frames[self.depth];
        let table = frame
            .in_row
            .and_then(|own| self.frames[own].row.as_ref())
            .map(|own| own.table);
        let recurs = |own: &usize| {
            let table = &self.shape.tables[*own];
            table.is_recursive && table.path.last().is_some_and(|last| last == name)
        };
        match table.filter(recurs) {
            Some(table) => {
                self.paths.nodes[frame.node].leads_on = true;
                Ok(self.paths.slots[table][0])
            }
            None => self.paths.child(self.shape, frame.node, name, at),
        }
    }

    fn start_row(&mut self, table: usize, at: Position, is_item: bool) -> Row {
        self.rows += 1;
        let own = &self.shape.tables[table];
        let nearest = |table| self.rows_around().find(|own| Some(own.1.table) == table);
        let anchor = |cascade: &usize| {
            let cascade = &self.shape.cascades[*cascade];
            let row = nearest(Some(cascade.table)).filter(|_| cascade.table != table);
            row.map_or(self.depth + 1, |own| own.0) - cascade.ups
        };
        Row {
            table,
            at,
            is_item,
            number: self.rows,
            parent: nearest(own.parent).map(|own| own.1.number),
            above: nearest(Some(table)).map(|own| own.1.number),
            slots: vec![Slot::Absent; self.paths.slots[table].len()],
            cascaded: vec![None; own.cascades.len()],
            waits: own.cascades.iter().map(anchor).enumerate().collect(),
        }
    }

    fn slot(&mut self, slot: usize) -> Option<&mut Slot> {
        let frame = self.frames[self.depth].in_row?;
        let slots = &mut self.frames[frame].row.as_mut()?.slots;
        slots.resize(slots.len().max(slot + 1), Slot::Absent);
        slots.get_mut(slot)
    }

    fn path(&self) -> String {
        let names: Vec<_> = self.frames[1..=self.depth]
            .iter()
            .map(|own| own.name.clone())
            .collect();
        self.shape.written(&names)
    }

    /// Shows a value to each element from which a cascade's path leads down to it.
    fn offer(&mut self, value: &Value) -> Result<bool, Stop> {
        let mut is_wanted = false;
        for (at, cascade) in self.shape.cascades.iter().enumerate() {
            let Some(anchor) = self.depth.checked_sub(cascade.down.len()) else {
                continue;
            };
            if !self.frames[anchor + 1..=self.depth]
                .iter()
                .map(|own| &own.name)
                .eq(&cascade.down)
            {
                continue;
            }
            is_wanted = true;
            let frame = &mut self.frames[anchor];
            frame
                .offers
                .resize(self.shape.cascades.len(), Offer::default());
            match &mut frame.offers[at] {
                _ if frame.is_known => {}
                Offer {
                    value: held @ None, ..
                } => *held = Some(value.clone()),
                Offer { is_taken: true, .. } => return Err(repeated(&cascade.name, value.at)),
                offer => offer.again = Some(value.at),
            }
        }
        Ok(is_wanted)
    }

    /// Hands a row on, or leaves it with the innermost open element that it waits for.
    fn route(&mut self, mut row: Row) -> Result<(), Stop> {
        for (place, anchor) in std::mem::take(&mut row.waits) {
            let (cascade, frame) = (
                self.shape.tables[row.table].cascades[place],
                &mut self.frames[anchor],
            );
            match frame.offers.get_mut(cascade) {
                Some(Offer {
                    again: Some(at), ..
                }) => return Err(repeated(&self.shape.cascades[cascade].name, *at)),
                Some(Offer {
                    value: Some(value),
                    is_taken,
                    ..
                }) => (row.cascaded[place], *is_taken) = (Some(value.clone()), true),
                _ if frame.is_known || anchor >= self.depth => {}
                _ => row.waits.push((place, anchor)),
            }
        }
        let Some(anchor) = row.waits.iter().map(|own| own.1).max() else {
            return (self.emit)(&row);
        };
        let size = |slot: &Slot| {
            size_of::<Slot>()
                + if let Slot::Filled(own) = slot {
                    own.text.len()
                } else {
                    0
                }
        };
        let frame = &mut self.frames[anchor];
        let before = if frame.waiting.is_empty() {
            0
        } else {
            frame.weight
        };
        frame.weight = before + 1 + row.slots.iter().map(size).sum::<usize>() / USUAL_ROW_SIZE;
        frame.waiting.push(row);
        if frame.weight >= MOST_WAITING {
            self.frames[..=anchor]
                .iter_mut()
                .for_each(|own| own.has_overflowed = true);
            self.frames[anchor]
                .waiting
                .drain(..)
                .try_for_each(|own| (self.emit)(&own))?;
        }
        Ok(())
    }

    fn is_wanted(&self, row: &Row) -> bool {
        let table = &self.shape.tables[row.table];
        let is_null = matches!(&row.slots[0], Slot::Filled(own) if own.marked == Marked::Null);
        let has_value =
            |slot: &Slot| matches!(slot, Slot::Filled(own) if own.marked != Marked::Null);
        let is_empty = !row.slots.iter().any(has_value) && row.number == self.rows;
        // `"employees": null` is a file with no rows.
        !(table.skips_empty && is_empty
            || is_null && !row.is_item && (table.parent.is_none() || row.above.is_some()))
    }
}

fn repeated(name: &str, at: Position) -> Stop {
    at.refusal(
        NoteCode::BadCell,
        format!(
            "the path of the column {name} has a second value here. Define what repeats as a \
             table."
        ),
    )
}

impl<Emit: FnMut(&Row) -> Result<(), Stop>> Events for Flattener<'_, Emit> {
    fn open(&mut self, name: &str, at: Position, is_item: bool) -> Result<(), Stop> {
        if self.depth > MOST_DEPTH as usize {
            return Err(at.too_deep());
        }
        let (node, in_row) = (self.node(name, at)?, self.frames[self.depth].in_row);
        let role = self.paths.nodes[node].role;
        let row = if let Role::Row(table) = role {
            Some(self.start_row(table, at, is_item))
        } else {
            None
        };
        (self.depth, self.opened) = (self.depth + 1, self.opened + 1);
        self.frames
            .resize_with(self.frames.len().max(self.depth + 1), Frame::default);
        let frame = &mut self.frames[self.depth];
        name.clone_into(&mut frame.name);
        (frame.node, frame.number, frame.at) = (node, self.opened, at);
        (frame.in_row, frame.row) = (row.as_ref().map(|_| self.depth).or(in_row), row);
        let known = self.late.0.get(&frame.number);
        (frame.is_known, frame.has_overflowed) = (known.is_some(), false);
        known
            .map_or(&[][..], Vec::as_slice)
            .clone_into(&mut frame.offers);
        let is_recursive = |table: usize| self.shape.tables[table].is_recursive;
        if let Role::Part(table, slot) = role {
            // What only wraps other rows may repeat. Its own values may not.
            let may_repeat = self.paths.nodes[node].leads_on
                || is_recursive(table) && self.paths.has_children(node);
            match self.slot(slot) {
                Some(slot @ Slot::Absent) => *slot = Slot::Empty,
                _ if may_repeat => {}
                _ => return Err(self.twice(at)),
            }
        }
        Ok(())
    }

    fn value(&mut self, text: &str, marked: Marked) -> Result<(), Stop> {
        let frame = &self.frames[self.depth];
        let (value, role) = (
            Value {
                text: text.into(),
                marked,
                at: frame.at,
            },
            self.paths.nodes[frame.node].role,
        );
        let is_cascaded = marked != Marked::Null && self.offer(&value)?;
        let slot = match role {
            Role::Outside if !is_cascaded && marked != Marked::Null => {
                let (count, path) = self.outside.take().unwrap_or_else(|| (0, self.path()));
                self.outside = Some((count + 1, path));
                return Ok(());
            }
            Role::Outside | Role::Ignored => return Ok(()),
            Role::Row(_) => 0,
            Role::Part(_, slot) => slot,
        };
        match self.slot(slot) {
            Some(Slot::Filled(_)) => Err(self.twice(value.at)),
            Some(slot) => {
                *slot = Slot::Filled(value);
                Ok(())
            }
            None => Ok(()),
        }
    }

    fn close(&mut self) -> Result<(), Stop> {
        let frame = &mut self.frames[self.depth];
        let (row, waiting) = (frame.row.take(), std::mem::take(&mut frame.waiting));
        for row in row
            .filter(|own| self.is_wanted(own))
            .into_iter()
            .chain(waiting)
        {
            self.route(row)?;
        }
        let frame = &self.frames[self.depth];
        if frame.has_overflowed {
            self.late.0.insert(frame.number, frame.offers.clone());
        }
        self.depth -= 1;
        Ok(())
    }

    fn takes_whole(&mut self, name: &str, at: Position) -> Result<bool, Stop> {
        let node = self.node(name, at)?;
        let node = &self.paths.nodes[node];
        Ok(matches!(node.role, Role::Part(..)) && !node.leads_on)
    }
}

impl<Emit: FnMut(&Row) -> Result<(), Stop>> Flattener<'_, Emit> {
    fn twice(&self, at: Position) -> Stop {
        let message = format!(
            "{} is there twice in one row, so it cannot be a column. Define it as a table, or add \
             it to ignorePaths.",
            quoted(&self.path())
        );
        at.refusal(NoteCode::BadCell, message)
    }
}
