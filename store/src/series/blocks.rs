//! Events as rows of `event_blocks`, and back. The table's comments give the encoding.

use std::sync::Arc;

use bytes::Bytes;
use engine::address::Place;
use engine::event_ids::{EventIds, IdPattern};
use engine::events::{Events, Field, Timeline, Values};
use foldhash::HashMap;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, Select};

use super::rewrite::Rewrite;
use super::{digests, revising};
use crate::copy::{Binary, CopyIn};
use crate::entities::block::{Column, Entity, Model};
use crate::{Error, Result, Transaction};

pub(crate) const COLUMNS: &str = "record, list, first_time, last_time, count, zone, dsid, \
                                  id_pattern, ids, times, offsets, loads, restored, fields, \
                                  number_starts, text_starts, cell_starts, first_cells, \
                                  cell_steps, numbers, texts, cells, digest";
/// The start of a field that has no items in an array.
const NONE: i32 = -1;

pub(crate) struct StoredBlock {
    pub id: i64,
    pub events: Events,
}

#[derive(Default)]
pub(crate) struct StoredList {
    pub name: String,
    /// In the order of their first times.
    pub blocks: Vec<StoredBlock>,
}

impl StoredList {
    pub fn events(&self) -> Vec<(&Events, usize)> {
        let blocks = self.blocks.iter().map(|block| &block.events);
        blocks
            .flat_map(|events| (0..events.len()).map(move |at| (events, at)))
            .collect()
    }
}

/// The lists of each record that has any.
pub(crate) type ByRecord = HashMap<String, Vec<StoredList>>;

pub(crate) async fn of_records(
    transaction: &Transaction,
    records: Vec<String>,
) -> Result<ByRecord> {
    if records.is_empty() {
        return Ok(ByRecord::default());
    }
    by_record(query(records).all(transaction).await?)
}

/// The blocks of these records, in the order that [`by_record`] needs.
pub(super) fn query(records: Vec<String>) -> Select<Entity> {
    let rows = Entity::find().filter(Column::Record.eq_any(records));
    rows.order_by_asc(Column::List)
        .order_by_asc(Column::FirstTime)
}

pub(super) fn by_record(rows: Vec<Model>) -> Result<ByRecord> {
    let mut found = ByRecord::default();
    for mut row in rows {
        let lists = found.entry(std::mem::take(&mut row.record)).or_default();
        let name = row.list.clone();
        let block = StoredBlock {
            id: row.id,
            events: decode(row)?,
        };
        match lists.last_mut().filter(|last| last.name == name) {
            Some(list) => list.blocks.push(block),
            None => lists.push(StoredList {
                name,
                blocks: vec![block],
            }),
        }
    }
    Ok(found)
}

pub(super) async fn write(
    transaction: &mut Transaction,
    rewrites: &[Rewrite<'_>],
    load: i32,
) -> Result<()> {
    let (mut rows, mut revised, mut removed) = (Vec::new(), Vec::new(), Vec::new());
    let (adding, replacing): (Vec<_>, Vec<_>) =
        rewrites.iter().partition(|own| own.removed.is_empty());
    for rewrite in replacing {
        let mut going = rewrite.removed.clone();
        for row in rows_of(rewrite, load) {
            match going.iter().position(|own| revising::is_enough(own, &row)) {
                Some(at) => revised.push((going.swap_remove(at).id, row)),
                None => rows.push(row),
            }
        }
        removed.extend(going.iter().map(|own| (rewrite.record.to_owned(), own.id)));
    }
    revising::write(transaction, revised).await?;
    if !removed.is_empty() {
        let (records, ids): (Vec<_>, Vec<_>) = removed.into_iter().unzip();
        let removed = Entity::delete_many()
            .filter(Column::Record.eq_any(records))
            .filter(Column::Id.eq_any(ids));
        removed.exec(transaction).await?;
    }
    let mut copy = transaction
        .copy_in(&format!("event_blocks ({COLUMNS})"))
        .await?;
    for row in rows {
        copy_row(&mut copy, &row);
        copy.flush().await?;
    }
    // These are encoded one by one, while Postgres takes in those before.
    for rewrite in adding {
        for row in rows_of(rewrite, load) {
            copy_row(&mut copy, &row);
            copy.flush().await?;
        }
    }
    copy.finish().await
}

fn rows_of(rewrite: &Rewrite<'_>, load: i32) -> impl Iterator<Item = Model> {
    let list = (rewrite.record, rewrite.list);
    (0..rewrite.block_count()).map(move |block| encode(list, &rewrite.block(block), load))
}

pub(super) fn digest_of(row: &Model) -> Option<Vec<u8>> {
    digests::of(&row.times, row.numbers.as_deref().unwrap_or_default())
}

pub(crate) fn copy_row(copy: &mut CopyIn<'_>, row: &Model) {
    #[rustfmt::skip]
    let columns: [&dyn Binary; 23] = [
        &row.record, &row.list, &row.first_time, &row.last_time, &row.count, &row.zone, &row.dsid,
        &row.id_pattern, &row.ids, &row.times, &row.offsets, &row.loads, &row.restored, &row.fields,
        &row.number_starts, &row.text_starts, &row.cell_starts, &row.first_cells, &row.cell_steps,
        &row.numbers, &row.texts, &row.cells, &digest_of(row).map(Bytes::from),
    ];
    copy.row(&columns);
}

/// Events that no load has written yet are written by `load`.
pub(crate) fn encode((record, list): (&str, &str), events: &Events, load: i32) -> Model {
    let times = &events.timeline.times;
    let loads: Vec<_> = events
        .loads
        .iter()
        .map(|own| if *own == 0 { load } else { *own })
        .collect();
    let mut row = Model {
        record: record.to_owned(),
        list: list.to_owned(),
        first_time: times.first().copied().unwrap_or_default(),
        last_time: times.last().copied().unwrap_or_default(),
        count: i32::try_from(times.len()).unwrap_or(i32::MAX),
        zone: events.zone.to_string(),
        dsid: events.dsid.clone(),
        times: times.clone(),
        offsets: shortened(&events.timeline.offsets, 0),
        loads: shortened(&loads, load),
        restored: Some(shortened(&events.restored, 0)).filter(|own| *own != [0]),
        ..Model::default()
    };
    (row.id_pattern, row.ids) = encode_ids(&events.ids);
    events
        .fields
        .iter()
        .for_each(|field| encode_field(&mut row, field));
    row
}

/// The pattern of ids, or else their list.
pub(super) fn encode_ids(ids: &EventIds) -> (Option<String>, Option<Vec<String>>) {
    match ids {
        EventIds::Derived(pattern) => (Some(pattern.0.clone()), None),
        EventIds::Listed(ids) => (None, Some(ids.clone())),
    }
}

pub(super) fn decode_ids(pattern: Option<String>, ids: Option<Vec<String>>) -> EventIds {
    match pattern {
        Some(pattern) => EventIds::Derived(IdPattern(pattern)),
        None => EventIds::Listed(ids.unwrap_or_default()),
    }
}

pub(super) fn encode_text(text: &Option<Arc<str>>) -> String {
    text.as_deref().unwrap_or_default().to_owned()
}

pub(super) fn decode_text(text: &str) -> Option<Arc<str>> {
    (!text.is_empty()).then(|| text.into())
}

fn encode_field(row: &mut Model, field: &Field) {
    let Values {
        numbers,
        texts,
        places,
    } = &*field.values;
    let numbers = numbers.iter().any(|own| !own.is_nan()).then_some(numbers);
    let texts = texts.iter().any(Option::is_some).then_some(texts);
    let first = places.first().map_or(0, |place| place.0);
    let step = places.get(1).map_or(0, |second| second.0 - first);
    let is_even = places
        .array_windows()
        .all(|[one, next]| next.0 - one.0 == step);
    row.fields.push(field.name.clone());
    row.number_starts.push(append(
        &mut row.numbers,
        numbers.map(|own| own.iter().copied()),
    ));
    row.text_starts.push(append(
        &mut row.texts,
        texts.map(|own| own.iter().map(encode_text)),
    ));
    row.cell_starts.push(append(
        &mut row.cells,
        (!is_even).then(|| places.iter().map(|own| own.0)),
    ));
    row.first_cells.push(first);
    row.cell_steps.push(step);
}

/// Adds a field's items to an array, and says where they start.
fn append<T>(array: &mut Option<Vec<T>>, items: Option<impl Iterator<Item = T>>) -> i32 {
    let Some(items) = items else {
        return NONE;
    };
    let array = array.get_or_insert_default();
    let start = i32::try_from(array.len()).unwrap_or(i32::MAX);
    array.extend(items);
    start
}

fn shortened(items: &[i32], otherwise: i32) -> Vec<i32> {
    let first = items.first().copied().unwrap_or(otherwise);
    if items.iter().all(|item| *item == first) {
        vec![first]
    } else {
        items.to_vec()
    }
}

fn lengthened(items: Vec<i32>, count: usize) -> Vec<i32> {
    if let [only] = items[..] {
        vec![only; count]
    } else {
        items
    }
}

pub(crate) fn decode(row: Model) -> Result<Events> {
    let count = row.times.len();
    let fields: Option<Vec<_>> = (0..row.fields.len())
        .map(|at| decode_field(&row, at))
        .collect();
    let broken = || Error::Unreadable(format!("block {} of {} is damaged", row.id, row.list));
    Ok(Events {
        fields: fields.ok_or_else(broken)?,
        zone: row.zone.into(),
        dsid: row.dsid,
        ids: decode_ids(row.id_pattern, row.ids),
        timeline: Arc::new(Timeline {
            times: row.times,
            offsets: lengthened(row.offsets, count),
        }),
        loads: lengthened(row.loads, count),
        restored: lengthened(row.restored.unwrap_or_default(), count),
    })
}

fn decode_field(row: &Model, at: usize) -> Option<Field> {
    fn part<T>(array: Option<&Vec<T>>, start: i32, count: usize) -> Option<&[T]> {
        usize::try_from(start).map_or(Some(&[]), |start| array?.get(start..start + count))
    }
    let count = row.times.len();
    let (first, step) = (*row.first_cells.get(at)?, *row.cell_steps.get(at)?);
    let places = match part(row.cells.as_ref(), *row.cell_starts.get(at)?, count)? {
        [] if first == 0 && step == 0 => Vec::new(),
        [] => (0..)
            .take(count)
            .map(|position| Place(first + step * position))
            .collect(),
        cells => cells.iter().copied().map(Place).collect(),
    };
    let texts = part(row.texts.as_ref(), *row.text_starts.get(at)?, count)?;
    let values = Values {
        numbers: part(row.numbers.as_ref(), *row.number_starts.get(at)?, count)?.to_vec(),
        texts: texts.iter().map(|text| decode_text(text)).collect(),
        places,
    };
    Some(Field {
        name: row.fields[at].clone(),
        values: Arc::new(values),
    })
}
