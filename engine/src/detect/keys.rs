//! Finds which columns of a table with a row for each value tell its records apart.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::columns::Profile;
use super::kinds::{Kind, mentions, mostly, number};
use crate::definition::Role;
use crate::names::fold;
use crate::sheet::{Cell, CellRef, Row};

/// Headings of texts that are about one value, and not about its record.
const REMARKS: [&str; 6] = ["status", "flag", "note", "comment", "remark", "footnote"];

/// A hash for each row. Hashes of several columns add up to that of their combination.
#[derive(Clone)]
pub(super) struct Hashes(Vec<u64>);

fn hash(cell: CellRef<'_>, column: u32) -> u64 {
    let mut hasher = FixedState::with_seed(column.into()).build_hasher();
    match cell {
        Cell::Number(number) => hasher.write_u64(number.to_bits()),
        Cell::Date(date) => hasher.write_i64(date.and_utc().timestamp_millis()),
        other => {
            let text = other.text();
            let text = if text.is_ascii() {
                text
            } else {
                fold(&text).into()
            };
            let letters = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
            let folded = letters.fold(0_u64, |all, byte| {
                all.wrapping_mul(1_000_003) ^ u64::from(byte.to_ascii_lowercase())
            });
            hasher.write_u64(folded);
        }
    }
    hasher.finish()
}

impl Hashes {
    pub fn zero(rows: usize) -> Self {
        Self(vec![0; rows])
    }

    /// With `fill`, an empty cell counts as the one above it.
    pub fn of<'a>(cells: impl Iterator<Item = CellRef<'a>>, column: u32, fill: bool) -> Self {
        let mut last = (Cell::Empty, hash(Cell::Empty, column));
        let each = cells.map(|cell| {
            if cell != last.0 && !(fill && cell.is_empty()) {
                last = (cell, hash(cell, column));
            }
            last.1
        });
        Self(each.collect())
    }

    pub fn add(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(own, other)| *own = own.wrapping_add(*other));
    }

    fn without(&self, other: &Self) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(own, other)| own.wrapping_sub(*other))
                .collect(),
        )
    }

    fn distinct(&self) -> usize {
        let mut seen = HashSet::with_capacity_and_hasher(self.0.len(), Default::default());
        seen.extend(self.0.iter().copied());
        seen.len()
    }

    /// How many rows have the hash of an earlier one.
    pub fn repeats(&self) -> usize {
        self.0.len() - self.distinct()
    }

    /// Whether rows that agree in `key` agree in this.
    fn follows_from(&self, key: &Self) -> bool {
        let mut seen = HashMap::default();
        let pairs = key.0.iter().zip(&self.0);
        let mut slips = pairs.filter(|(key, own)| *seen.entry(**key).or_insert(**own) != **own);
        slips.next().is_none()
    }
}

/// A column that is not part of the date.
pub(super) struct Candidate<'a, 'b> {
    pub profile: &'b Profile<'a>,
    pub heading: String,
    pub fill: bool,
    pub role: Role,
    /// Whether it tells records apart.
    pub is_key: bool,
}

impl<'a> Candidate<'a, '_> {
    fn hashes(&self, rows: &[Row<'a>]) -> Hashes {
        let at = self.profile.at;
        Hashes::of(rows.iter().map(|row| row.cell(at)), at, self.fill)
    }

    fn is_remark(&self) -> bool {
        mentions(&self.heading, &REMARKS)
    }
}

/// Gives each column its role. `dates` hashes each row's date.
pub(super) fn assign<'a>(columns: &mut [Candidate<'a, '_>], rows: &[Row<'a>], dates: &Hashes) {
    let is_word = |column: &Candidate<'_, '_>| column.profile.kind == Kind::Word;
    let mut hashes: Vec<_> = columns
        .iter()
        .map(|own| is_word(own).then(|| own.hashes(rows)))
        .collect();
    // A few repeated dates are a slip or the repeated autumn hour, and no reason to part records.
    let repeats = dates.repeats();
    let all_day = rows.len() > 20 && repeats * 20 < rows.len();
    if repeats > 0 && !all_day {
        choose_key(columns, &mut hashes, rows, dates);
    }
    let mut key = Hashes::zero(rows.len());
    for (_, own) in columns
        .iter()
        .zip(&hashes)
        .filter(|(column, _)| column.is_key)
    {
        own.iter().for_each(|own| key.add(own));
    }
    let has_records = columns.iter().any(|own| own.is_key) && key.repeats() * 2 >= rows.len();
    let is_amount = |own: &&Candidate<'_, '_>| own.profile.kind == Kind::Number && !own.is_key;
    let numbers = columns.iter().filter(is_amount).count();
    for (column, own) in columns.iter_mut().zip(&hashes) {
        column.role = match own {
            _ if column.is_key => Role::Property,
            Some(own) if !column.is_remark() && own.follows_from(&key) => Role::Property,
            Some(_) => Role::Field,
            None if column.profile.kind == Kind::Empty && has_records && numbers == 1 => {
                Role::Field
            }
            None if column.profile.kind == Kind::Empty => Role::Value,
            None if has_records && column.hashes(rows).follows_from(&key) => Role::Property,
            None => Role::Value,
        };
    }
    let is_number =
        |column: &&mut Candidate<'_, '_>| column.profile.kind == Kind::Number && !column.is_key;
    if !columns
        .iter_mut()
        .filter(is_number)
        .any(|column| column.role == Role::Value)
    {
        columns
            .iter_mut()
            .rfind(is_number)
            .into_iter()
            .for_each(|last| last.role = Role::Value);
    }
}

/// Marks the fewest columns that, with the date, tell as many rows apart as all of them do.
fn choose_key<'a>(
    columns: &mut [Candidate<'a, '_>],
    hashes: &mut [Option<Hashes>],
    rows: &[Row<'a>],
    dates: &Hashes,
) {
    let mut all = dates.clone();
    hashes.iter().flatten().for_each(|own| all.add(own));
    let mut repeats = all.repeats();
    let last_number = columns
        .iter()
        .rposition(|own| own.profile.kind == Kind::Number)
        .unwrap_or_default();
    // Where texts do not tell rows apart, whole numbers before the values may be codes.
    for (column, slot) in columns[..last_number].iter().zip(hashes.iter_mut()) {
        let is_whole = mostly(column.profile.filled(), 10, |cell| {
            number(cell).is_some_and(|own| own.fract() == 0.0)
        });
        if repeats * 4 >= rows.len() && slot.is_none() && is_whole {
            let own = column.hashes(rows);
            if own.repeats() * 2 >= rows.len() || mentions(&column.heading, &["id", "code"]) {
                all.add(&own);
                repeats = all.repeats();
                *slot = Some(own);
            }
        }
    }
    let length = |column: &Candidate<'_, '_>| {
        column
            .profile
            .filled()
            .map(|cell| cell.text().len())
            .sum::<usize>()
    };
    let mut order: Vec<_> = (0..columns.len())
        .filter(|at| hashes[*at].is_some())
        .collect();
    order.sort_by_key(|at| {
        std::cmp::Reverse((
            columns[*at].is_remark(),
            *at > last_number,
            length(&columns[*at]),
        ))
    });
    for at in order {
        let Some(own) = &hashes[at] else { continue };
        let rest = all.without(own);
        let is_constant = own.0.iter().all(|hash| *hash == own.0[0]);
        columns[at].is_key = !is_constant && rest.repeats() > repeats;
        if !columns[at].is_key {
            all = rest;
            hashes[at] = hashes[at]
                .take()
                .filter(|_| columns[at].profile.kind == Kind::Word);
        }
    }
}
