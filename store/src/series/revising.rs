//! Updates the blocks in which a load only revises numbers.
//!
//! Postgres keeps long arrays apart from their row, and an update copies none that it leaves alone.
//! Scattered revisions reach nearly every block, whose times would else be on the disk twice.

use super::blocks::{StoredBlock, digest_of, encode};
use crate::copy::length;
use crate::entities::block::Model;
use crate::{Result, Transaction};

/// The arrays of all blocks are sent end to end, with where each block's part starts and ends.
const UPDATE: &str = "
    UPDATE event_blocks AS block
    SET numbers = ($1::float8[])[own.first_number:own.last_number],
        loads = ($2::integer[])[own.first_load:own.last_load],
        digest = nullif(own.digest, '')
    FROM unnest(
        $3::text[], $4::text[], $5::bigint[],
        $6::integer[], $7::integer[], $8::integer[], $9::integer[], $10::bytea[]
    ) AS own (record, list, id, first_number, last_number, first_load, last_load, digest)
    WHERE block.record = ANY ($3)
        AND (block.record, block.list, block.id) = (own.record, own.list, own.id)";

/// Whether other numbers and loads are enough to make this row of a stored block.
pub(super) fn is_enough(stored: &StoredBlock, row: &Model) -> bool {
    let rest = |row| Model {
        numbers: None,
        loads: Vec::new(),
        ..row
    };
    row.numbers.is_some()
        && stored.events.timeline.times == row.times
        && rest(encode((&row.record, &row.list), &stored.events, 0)) == rest(row.clone())
}

/// Gives the blocks with these ids the numbers and loads of these rows.
pub(super) async fn write(transaction: &Transaction, rows: Vec<(i64, Model)>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let (mut numbers, mut loads) = (Joined::default(), Joined::default());
    let (mut records, mut lists, mut ids) = (Vec::new(), Vec::new(), Vec::new());
    let mut digests = Vec::new();
    for (id, row) in rows {
        digests.push(digest_of(&row).unwrap_or_default());
        numbers.add(row.numbers.unwrap_or_default());
        loads.add(row.loads);
        records.push(row.record);
        lists.push(row.list);
        ids.push(id);
    }
    let mut values = vec![numbers.items.into(), loads.items.into()];
    values.extend([records.into(), lists.into(), ids.into()]);
    values.extend([numbers.firsts, numbers.lasts, loads.firsts, loads.lasts].map(Into::into));
    values.push(digests.into());
    transaction.rows(UPDATE, values).await.map(drop)
}

/// Arrays end to end, with the positions of each one's first and last item, from 1.
#[derive(Default)]
struct Joined<T> {
    items: Vec<T>,
    firsts: Vec<i32>,
    lasts: Vec<i32>,
}

impl<T> Joined<T> {
    fn add(&mut self, array: Vec<T>) {
        self.firsts.push(length(self.items.len() + 1));
        self.items.extend(array);
        self.lasts.push(length(self.items.len()));
    }
}
