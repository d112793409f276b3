//! A file's rows in the binary format of COPY, made on the thread that reads the file.

use std::io;

use bytes::BufMut;
use chrono::{NaiveDate, NaiveDateTime};
use engine::tables::{Datum, Sink};

use crate::copy::{Binary, END, SIGNATURE, length};

/// Each chunk is a COPY of its own, so that one file can fill several tables by turns.
const CHUNK: usize = 1 << 20;
/// Postgres counts days and microseconds from here.
const EPOCH: NaiveDate = match NaiveDate::from_ymd_opt(2000, 1, 1) {
    Some(day) => day,
    None => NaiveDate::MIN,
};

/// Rows for the target at this position of a plan.
pub struct Chunk {
    pub(super) table: usize,
    pub(super) bytes: Vec<u8>,
}

pub struct Encoder {
    write: i32,
    /// None for a table whose rows are not wanted.
    buffers: Vec<Option<Vec<u8>>>,
    chunks: tokio::sync::mpsc::Sender<Chunk>,
}

impl Encoder {
    pub(super) fn new(
        write: i32,
        wanted: impl Iterator<Item = bool>,
        chunks: tokio::sync::mpsc::Sender<Chunk>,
    ) -> Self {
        Self {
            write,
            buffers: wanted.map(|own| own.then(Vec::new)).collect(),
            chunks,
        }
    }

    /// Waits while Postgres is behind, and fails once nobody takes the chunks.
    fn send(&mut self, table: usize) -> io::Result<()> {
        let Some(mut bytes) = self.buffers[table]
            .as_mut()
            .map(std::mem::take)
            .filter(|own| !own.is_empty())
        else {
            return Ok(());
        };
        bytes.put_slice(END);
        self.chunks
            .blocking_send(Chunk { table, bytes })
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    pub fn finish(mut self) -> io::Result<()> {
        (0..self.buffers.len()).try_for_each(|table| self.send(table))
    }
}

impl Sink for Encoder {
    fn row(&mut self, table: usize, line: u32, values: &[Datum<'_>]) -> io::Result<()> {
        let Some(buffer) = &mut self.buffers[table] else {
            return Ok(());
        };
        if buffer.is_empty() {
            buffer.put_slice(SIGNATURE);
        }
        buffer.put_i16(i16::try_from(values.len() + 2).unwrap_or(i16::MAX));
        values.iter().for_each(|own| own.write(buffer));
        self.write.write(buffer);
        i32::try_from(line).unwrap_or(i32::MAX).write(buffer);
        if buffer.len() >= CHUNK {
            self.send(table)
        } else {
            Ok(())
        }
    }
}

impl Binary for Datum<'_> {
    fn write(&self, buffer: &mut Vec<u8>) {
        match self {
            Self::Empty => None::<i32>.write(buffer),
            Self::Text(text) => str::write(text, buffer),
            Self::Integer(number) => number.write(buffer),
            Self::Decimal(text) => write_numeric(text, buffer),
            Self::Boolean(boolean) => buffer.extend_from_slice(&[0, 0, 0, 1, u8::from(*boolean)]),
            Self::Date(day) => (day.to_epoch_days() - EPOCH.to_epoch_days()).write(buffer),
            Self::Timestamp(time) | Self::Instant(time) => {
                (*time - NaiveDateTime::from(EPOCH))
                    .num_microseconds()
                    .write(buffer);
            }
        }
    }
}

/// A `numeric` is groups of four digits, counted from the point, after their number, the power of
/// the first, the sign, and the digits shown after the point.
fn write_numeric(text: &str, buffer: &mut Vec<u8>) {
    let digits = text.trim_start_matches('-').as_bytes();
    let point = digits
        .iter()
        .position(|own| *own == b'.')
        .unwrap_or(digits.len());
    let (whole, fraction) = (
        &digits[..point],
        digits.get(point + 1..).unwrap_or_default(),
    );
    let short = |count: usize| i16::try_from(count).unwrap_or(i16::MAX);
    let [before, after] = [whole, fraction].map(|own| own.len().div_ceil(4));
    buffer.put_i32(length(8 + 2 * (before + after)));
    let sign = if text.starts_with('-') { 0x4000 } else { 0 };
    for word in [
        short(before + after),
        short(before) - 1,
        sign,
        short(fraction.len()),
    ] {
        buffer.extend_from_slice(&word.to_be_bytes());
    }
    let value = |group: &[u8]| {
        group
            .iter()
            .fold(0, |value, digit| value * 10 + i16::from(digit - b'0'))
    };
    let last = fraction
        .chunks(4)
        .map(|group| value(group) * [1000, 100, 10, 1][group.len() - 1]);
    for group in whole.rchunks(4).rev().map(value).chain(last) {
        buffer.extend_from_slice(&group.to_be_bytes());
    }
}
