//! Replaced events as rows of `replaced_blocks`, and back.
//!
//! Postgres compresses bytes, and finds little to save in a column of floats. Pco compresses
//! numbers: it finds the step of times and cells, and the few digits that most values have.
//! A field that is a multiple of the one before it, as a converted unit is, is stored as the
//! factor and the last bits in which each product differs.

use std::sync::Arc;

use bytes::{Buf, BufMut, Bytes};
use engine::address::{Place, narrow};
use engine::events::{Events, Field, Timeline, Values};
use engine::history::Past;
use pco::ChunkConfig;
use pco::data_types::Number;
use pco::standalone::{simple_compress, simple_decompress};
use sea_orm::{FromQueryResult, QueryResult};

use super::blocks::{decode_ids, decode_text, encode_ids, encode_text};
use crate::copy::{CopyIn, length};
use crate::{Error, Result};

pub(super) const COLUMNS: &str = "record, list, count, first_replaced, last_replaced, zone, dsid, \
    id_pattern, ids, fields, texts, packed";

/// By how many of the smallest steps a float may miss a product, since both are rounded.
const ROUNDING: u64 = 8;

#[derive(FromQueryResult)]
struct Row {
    record: String,
    list: String,
    zone: String,
    dsid: Option<String>,
    id_pattern: Option<String>,
    ids: Option<Vec<String>>,
    fields: Vec<String>,
    texts: Option<Vec<String>>,
    packed: Vec<u8>,
}

pub(super) fn copy_row(
    copy: &mut CopyIn<'_>,
    (record, list): (&str, &str),
    block: &Past,
) -> Result<()> {
    let Past { events, until } = block;
    let (id_pattern, ids) = encode_ids(&events.ids);
    let fields: Vec<_> = events.fields.iter().map(|own| own.name.clone()).collect();
    let texts = events.fields.iter().flat_map(|own| texts_of(&own.values));
    let texts: Vec<_> = texts.map(encode_text).collect();
    copy.row(&[
        &record.to_owned(),
        &list.to_owned(),
        &length(events.len()),
        &until.iter().min().copied(),
        &until.iter().max().copied(),
        &events.zone.to_string(),
        &events.dsid,
        &id_pattern,
        &ids,
        &fields,
        &Some(texts).filter(|own| !own.is_empty()),
        &pack(block)?,
    ]);
    Ok(())
}

fn texts_of(values: &Values) -> &[Option<Arc<str>>] {
    unless_blank(&values.texts, Option::is_none)
}

fn unless_blank<T>(items: &[T], is_blank: impl Fn(&T) -> bool) -> &[T] {
    if items.iter().all(is_blank) {
        &[]
    } else {
        items
    }
}

fn pack(Past { events, until }: &Past) -> Result<Bytes> {
    let mut packed = Vec::new();
    put(&mut packed, &events.timeline.times)?;
    for column in [
        &events.timeline.offsets,
        &events.loads,
        &events.restored,
        until,
    ] {
        put(&mut packed, column)?;
    }
    let mut before: &[f64] = &[];
    for Field { values, .. } in &events.fields {
        let cells: Vec<_> = values.places.iter().map(|own| own.0).collect();
        let numbers = unless_blank(&values.numbers, |own| own.is_nan());
        put_numbers(
            &mut packed,
            numbers,
            std::mem::replace(&mut before, numbers),
        )?;
        put(&mut packed, unless_blank(&cells, |own| *own == 0))?;
        packed.put_u32(narrow(texts_of(values).len()));
    }
    Ok(packed.into())
}

/// The bits of a product. Those of a NaN differ between processors, so one stands for all.
fn product(number: f64, factor: f64) -> i64 {
    let product = Some(number * factor).filter(|own| !own.is_nan());
    product.unwrap_or(f64::NAN).to_bits().cast_signed()
}

/// The factor that makes these numbers of those `before`, and by what each misses its product.
fn as_multiple(numbers: &[f64], before: &[f64]) -> Option<(f64, Vec<i64>)> {
    let pairs = || numbers.iter().zip(before);
    let mut factors = pairs().map(|(own, before)| own / before);
    let factor = factors.find(|own| own.is_normal())?;
    let miss = |(own, before): (&f64, &f64)| {
        let miss = (own.to_bits().cast_signed()).wrapping_sub(product(*before, factor));
        (miss.unsigned_abs() <= ROUNDING).then_some(miss)
    };
    Some((factor, pairs().map(miss).collect::<Option<_>>()?))
}

/// Adds a factor and the misses, or else 0 and the numbers.
fn put_numbers(packed: &mut Vec<u8>, numbers: &[f64], before: &[f64]) -> Result<()> {
    let multiple = as_multiple(numbers, before);
    packed.put_f64(multiple.as_ref().map_or(0.0, |own| own.0));
    match multiple {
        Some((_, misses)) => put(packed, &misses),
        None => put(packed, numbers),
    }
}

fn take_numbers(packed: &mut &[u8], before: &[f64]) -> Option<Vec<f64>> {
    let factor = packed.try_get_f64().ok()?;
    if factor == 0.0 {
        return take(packed);
    }
    let number = |(miss, before): (i64, &f64)| {
        f64::from_bits(product(*before, factor).wrapping_add(miss).cast_unsigned())
    };
    Some(take(packed)?.into_iter().zip(before).map(number).collect())
}

/// Adds a column, after its length in bytes.
fn put<T: Number>(packed: &mut Vec<u8>, column: &[T]) -> Result<()> {
    let bytes = match column {
        [] => Vec::new(),
        _ => simple_compress(column, &ChunkConfig::default())
            .map_err(|error| Error::Unreadable(error.to_string()))?,
    };
    packed.put_u32(narrow(bytes.len()));
    packed.put_slice(&bytes);
    Ok(())
}

fn take<T: Number>(packed: &mut &[u8]) -> Option<Vec<T>> {
    let length = packed.try_get_u32().ok()? as usize;
    match packed.split_off(..length)? {
        [] => Some(Vec::new()),
        bytes => simple_decompress(bytes).ok(),
    }
}

/// A whole row of the table, with its record and list.
pub(super) fn decode(row: &QueryResult) -> Result<((String, String), Past)> {
    let row = Row::from_query_result(row, "")?;
    let list = (row.record.clone(), row.list.clone());
    let broken = || Error::Unreadable(format!("the history of {} is damaged", list.0));
    let block = unpack(row).ok_or_else(broken)?;
    Ok((list, block))
}

fn unpack(row: Row) -> Option<Past> {
    let packed = &mut row.packed.as_slice();
    let (times, offsets) = (take(packed)?, take(packed)?);
    let (loads, restored, until) = (take(packed)?, take(packed)?, take(packed)?);
    let (mut texts, mut before) = (row.texts.iter().flatten(), Vec::new());
    let field = |name| {
        let numbers = take_numbers(packed, &before)?;
        before.clone_from(&numbers);
        let places = take(packed)?.into_iter().map(Place).collect();
        let own = texts.by_ref().take(packed.try_get_u32().ok()? as usize);
        let values = Arc::new(Values {
            numbers,
            places,
            texts: own.map(|own| decode_text(own)).collect(),
        });
        Some(Field { name, values })
    };
    let events = Events {
        fields: row.fields.into_iter().map(field).collect::<Option<_>>()?,
        zone: row.zone.into(),
        dsid: row.dsid,
        ids: decode_ids(row.id_pattern, row.ids),
        timeline: Arc::new(Timeline { times, offsets }),
        loads,
        restored,
    };
    Some(Past { events, until })
}
