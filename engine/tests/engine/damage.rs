//! Files and loaders that are damaged at random.

use fastrand::Rng;
use sheetloom_engine::address::Letters;
use sheetloom_engine::definition::{Definition, Region, Role};

use crate::files::{Entry, Grid, Kind, compound, sheet, unzip, xls_records, zip};
use crate::outcome::{Outcome, detected};
use crate::seeded::each_seed;

const ROUNDS: u64 = 300;

const TABLES: [&str; 5] = [
    "Prices \n Source: | Survey \n \n Date | Coal | < | Gas \n ^ | Hard | Soft | ^
    @2024-01-15 | 5 | 1.5 | 7 p \n @2024-01-16 | 6 | - | 8 \n @2024-01-17 | 7 | 2.5 | 9",
    "| 2022 | < | 2023 \n | Q3 | Q4 | Q1 \n Exports \n Goods | 1 | 2 | 3 \n '  Food | 4 | 5 | 6
    Imports \n Goods | 7 | 8 | 9",
    "Port | Year | Month | Tonnes | Flag \n Hull | 2024 | 1 | 5 \n Cork | 2024 | 1 | 7 | e
    Hull | 2024 | 2 | 6 \n Cork | 2024 | 2 | 8",
    "Year | Jan | Feb | Mar \n 2021/22 | 1,5 | 2,5 | 3,5 \n 2022/23 | 4,5 | 5,5",
    "Year | A | | Month | B \n 2021 | 1 | | 2021M01 | 3 \n 2022 | 2 | | 2021M02 | 4
    \n Later \n Year | C \n 2021 | 5 \n 2022 | 6",
];
const TEXTS: &str = "||||2024|1999|202401|1871.1|0|12|-1|45292|1e308|1,234|5%|(|-|*\
                     |p|Q1|Jan|Year|Date|Month|Total|FY22|2024-W53|令和元年|01/02/03|24:\
                     00|9999-12-31 23:59|0000|@1900-03|é|{|}|½";

/// Whatever a case makes must be a refusal or hold events.
fn assert_calm(case: impl Fn(&mut Rng) -> Outcome) {
    each_seed(ROUNDS, |random| {
        let outcome = case(random);
        let is_refused = !outcome.report.problems.is_empty();
        assert!(is_refused || outcome.report.events > 0, "{outcome}");
    });
}

fn pick<'a, T>(random: &mut Rng, items: &'a mut [T]) -> Option<&'a mut T> {
    random.choice(items)
}

fn any_text(random: &mut Rng) -> &'static str {
    random.choice(TEXTS.split('|').collect::<Vec<_>>()).unwrap()
}

fn any_table(random: &mut Rng) -> Grid {
    sheet("Data", random.choice(TABLES).unwrap())
}

fn valid_files() -> Vec<Vec<u8>> {
    let files = |table| Kind::all().map(move |kind| kind.write(&[sheet("Data", table)]));
    TABLES.into_iter().take(2).flat_map(files).collect()
}

fn damage(random: &mut Rng, bytes: &mut Vec<u8>) {
    for _ in 0..random.usize(1..4) {
        let Some(at) = random.choice(0..bytes.len()) else {
            return;
        };
        let digit = (at..bytes.len()).find(|at| bytes[*at].is_ascii_digit());
        match (random.u8(..6), digit) {
            (0, _) => bytes.truncate(at),
            (1, _) => _ = bytes.drain(at..bytes.len().min(at + random.usize(..40))),
            (2, Some(at)) => bytes[at] = random.u8(b'0'..=b'9'),
            (3, Some(at)) => _ = bytes.splice(at..at, vec![b'9'; random.usize(1..12)]),
            (4, _) => bytes[at] = 0xFF,
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
    }
}

#[test]
fn damaged_bytes() {
    let files = valid_files();
    assert_calm(|random| {
        let mut file = random.choice(&files).unwrap().clone();
        damage(random, &mut file);
        detected(file)
    });
}

#[test]
fn damaged_parts_inside_a_sound_archive() {
    let mut archives: Vec<_> = valid_files()
        .iter()
        .filter_map(|file| unzip(file))
        .collect();
    for parts in &mut archives {
        parts.retain(|(name, _)| !name.contains("theme") && !name.starts_with("docProps"));
    }
    assert_calm(|random| {
        let mut parts = random.choice(&archives).unwrap().clone();
        let (_, part) = pick(random, &mut parts).unwrap();
        damage(random, part);
        detected(zip(parts))
    });
}

fn scramble(random: &mut Rng, rows: &mut Vec<Vec<Entry>>) {
    let (at, other) = (random.usize(..rows.len()), random.usize(..rows.len()));
    let column = random.usize(..=rows[at].len());
    let entry = sheet("", &format!("{}|", any_text(random))).rows[0][0].clone();
    match random.u8(..7) {
        0 => rows.swap(at, other),
        1 => rows.insert(other, rows[at].clone()),
        2 => rows[at].truncate(column),
        3 => rows[at].insert(column, entry),
        4 => rows
            .iter_mut()
            .for_each(|row| row.insert(column.min(row.len()), entry.clone())),
        _ => pick(random, &mut rows[at])
            .into_iter()
            .for_each(|own| *own = entry.clone()),
    }
}

fn scrambled(random: &mut Rng, mut grid: Grid) -> Vec<u8> {
    (0..random.usize(..12)).for_each(|_| scramble(random, &mut grid.rows));
    let kinds = [Kind::Xlsb, Kind::Html, Kind::Delimited];
    random.choice(kinds).unwrap().write(&[grid])
}

#[test]
fn scrambled_cells() {
    assert_calm(|random| {
        let grid = any_table(random);
        detected(scrambled(random, grid))
    });
}

fn mutate_region(random: &mut Rng, region: &mut Region) -> Option<()> {
    use Role::*;
    let roles = [
        Date, Year, Quarter, Month, Week, Day, Time, Property, FieldName, Field, Value, Unused,
    ];
    let (role, text) = (random.choice(roles)?, any_text(random).to_owned());
    let position = random.choice([0, 1, 2, 3, 5, 9, 16_383])?;
    let column = pick(random, &mut region.columns);
    let heading = pick(random, &mut region.headings);
    match random.u8(..18) {
        0 => column?.role = role,
        1 => heading?.role = role,
        2 => column?.column = random.bool().then_some(Letters(position)),
        3 => heading?.row = random.choice([position, u32::MAX])?,
        4 => column?.heading = text,
        5 => heading?.holds = vec![text],
        6 => {
            column?.format = random
                .choice(["serial", "yyyy/ww", "yy/MM/dd", &text])?
                .into()
        }
        7 => column?.fill ^= true,
        8 => heading?.fill ^= true,
        9 => column?.split = text,
        10 => column?.parent_property = text,
        11 => column?.name = text,
        12 => _ = region.columns.pop(),
        13 => _ = region.headings.pop(),
        14 => region.ends_above = text,
        15 => region.ends_before = text,
        16 => region.section_property = text,
        _ => region.flag_columns ^= true,
    }
    Some(())
}

fn mutate(random: &mut Rng, definition: &mut Definition) -> Option<()> {
    let layout = &mut definition.layout;
    let text = [any_text(random), any_text(random), any_text(random)].concat();
    match random.u8(..14) {
        0 => layout.year_starts = random.choice([0, 4, 13, u32::MAX]),
        1 => layout.regions.push(layout.regions.first()?.clone()),
        2 => layout.empty.push(text),
        3 => definition.records.id = text,
        4 => definition.events.id = text,
        _ => {
            let region = pick(random, &mut layout.regions)?;
            mutate_region(random, region)?;
        }
    }
    Some(())
}

#[test]
fn mutated_loaders() {
    assert_calm(|random| {
        let grid = any_table(random);
        let first = detected(Kind::Xlsb.write(std::slice::from_ref(&grid)));
        let mutated = first.with(|definition| {
            (0..random.usize(..6)).for_each(|_| _ = mutate(random, definition));
        });
        mutated.then(scrambled(random, grid))
    });
}

#[test]
fn damaged_records_inside_a_sound_xls_container() {
    assert_calm(|random| {
        let mut records = xls_records(&[any_table(random)]);
        damage(random, &mut records);
        detected(compound(&[("Workbook", &records)]))
    });
}
