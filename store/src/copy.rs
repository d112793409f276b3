//! Writes rows in the binary format of COPY.

use bytes::BufMut;
use sea_orm::sqlx::PgConnection;
use sea_orm::sqlx::postgres::PgCopyIn;

use crate::Result;

/// About what a socket buffers, so that Postgres works on one piece while the next is written.
pub(crate) const PIECE: usize = 96 << 10;

pub(crate) const SIGNATURE: &[u8] = b"PGCOPY\n\xFF\r\n\0\0\0\0\0\0\0\0\0";
pub(crate) const END: &[u8] = &[0xFF; 2];

pub(crate) struct CopyIn<'a> {
    copy: PgCopyIn<&'a mut PgConnection>,
    buffer: Vec<u8>,
}

impl<'a> CopyIn<'a> {
    pub fn new(copy: PgCopyIn<&'a mut PgConnection>) -> Self {
        let mut buffer = Vec::with_capacity(2 * PIECE);
        buffer.put_slice(SIGNATURE);
        Self { copy, buffer }
    }

    pub fn row(&mut self, columns: &[&dyn Binary]) {
        self.buffer
            .put_i16(i16::try_from(columns.len()).unwrap_or(i16::MAX));
        columns
            .iter()
            .for_each(|column| column.write(&mut self.buffer));
    }

    /// Sends the rows so far, if they are enough.
    pub async fn flush(&mut self) -> Result<()> {
        if self.buffer.len() >= PIECE {
            self.copy.send(self.buffer.as_slice()).await?;
            self.buffer.clear();
        }
        Ok(())
    }

    pub async fn finish(mut self) -> Result<()> {
        self.buffer.put_slice(END);
        self.copy.send(self.buffer.as_slice()).await?;
        self.copy.finish().await?;
        Ok(())
    }
}

/// A value that writes itself, after its length.
pub(crate) trait Binary {
    fn write(&self, buffer: &mut Vec<u8>);
}

/// A value that an array can hold.
pub(crate) trait Element: Binary {
    const TYPE_OID: u32;
}

pub(crate) fn length(count: usize) -> i32 {
    i32::try_from(count).unwrap_or(i32::MAX)
}

macro_rules! numbers {
    ($($number:ty: $oid:literal),*) => {$(
        impl Binary for $number {
            #[inline]
            fn write(&self, buffer: &mut Vec<u8>) {
                buffer.extend_from_slice(&length(size_of::<Self>()).to_be_bytes());
                buffer.extend_from_slice(&self.to_be_bytes());
            }
        }

        impl Element for $number {
            const TYPE_OID: u32 = $oid;
        }
    )*};
}

numbers!(i16: 21, i32: 23, i64: 20, f64: 701);

impl Binary for str {
    fn write(&self, buffer: &mut Vec<u8>) {
        buffer.extend_from_slice(&length(self.len()).to_be_bytes());
        buffer.extend_from_slice(self.as_bytes());
    }
}

impl Binary for &str {
    fn write(&self, buffer: &mut Vec<u8>) {
        str::write(self, buffer);
    }
}

impl Binary for String {
    fn write(&self, buffer: &mut Vec<u8>) {
        self.as_str().write(buffer);
    }
}

impl Binary for bytes::Bytes {
    fn write(&self, buffer: &mut Vec<u8>) {
        buffer.put_i32(length(self.len()));
        buffer.put_slice(self);
    }
}

impl Element for String {
    const TYPE_OID: u32 = 25;
}

/// As `jsonb`, which is a version and then the text.
impl Binary for serde_json::Value {
    fn write(&self, buffer: &mut Vec<u8>) {
        format!("\u{1}{self}").write(buffer);
    }
}

impl<T: Binary> Binary for Option<T> {
    fn write(&self, buffer: &mut Vec<u8>) {
        match self {
            Some(value) => value.write(buffer),
            None => buffer.put_i32(-1),
        }
    }
}

impl<T: Element> Binary for Vec<T> {
    fn write(&self, buffer: &mut Vec<u8>) {
        let start = buffer.len();
        let (dimensions, has_nulls, first_index) = (1, 0, 1);
        for word in [
            0,
            dimensions,
            has_nulls,
            T::TYPE_OID.cast_signed(),
            length(self.len()),
            first_index,
        ] {
            buffer.put_i32(word);
        }
        self.iter().for_each(|item| item.write(buffer));
        let written = length(buffer.len() - start - 4);
        buffer[start..start + 4].copy_from_slice(&written.to_be_bytes());
    }
}
