//! However rows and columns are inserted, removed and reordered, each value stays in its record
//! and at its date, or else the plan has a problem.

use std::collections::HashMap;

use chrono::NaiveDateTime;
use fastrand::Rng;

use crate::files::{Entry, Grid, Kind, sheet};
use crate::outcome::{Outcome, detected};

const ROUNDS: u64 = 500;

/// Tables in which no two values are equal, each with its count of heading rows.
const TABLES: [(usize, &str); 6] = [
    (
        3,
        "| Coal | Gas | Oil | Peat \n | ($/t) | ($/MWh) | ($/bbl) | ($/t) \n | C1 | G2 | O3 | P4
        2024M01 | 1.5 | 2.5 | 3.5 | 4.5 \n 2024M02 | 5.5 | 6.5 | 7.5 | 8.5
        2024M03 | 9.5 | 10.5 | 11.5 | 12.5",
    ),
    (
        2,
        "Month | Coal | Gas | Oil \n | $/t | $/MWh | $/bbl \n 2024M01 | 1.5 | 2.5 | 3.5
        2024M02 | 4.5 | 5.5 | 6.5 \n 2024M03 | 7.5 | 8.5 | 9.5",
    ),
    (
        1,
        "From | To | Date | Tonnes \n Hull | Cork | 2024-01-01 | 1.5
        Cork | Hull | 2024-01-01 | 2.5 \n Hull | Oslo | 2024-01-01 | 3.5
        Cork | Oslo | 2024-01-02 | 4.5 \n Hull | Cork | 2024-01-02 | 5.5
        Cork | Hull | 2024-01-02 | 6.5",
    ),
    (
        1,
        "Code | Country | 2021 | 2022 | 2023 \n CL | Chile | 1.5 | 2.5 | 3.5
        PE | Peru | 4.5 | 5.5 | 6.5 \n ZM | Zambia | 7.5 | 8.5 | 9.5",
    ),
    (
        1,
        "| | 2021 | 2022 | 2023 \n Chile | Copper | 1.5 | 2.5 | 3.5
        Chile | Tin | 4.5 | 5.5 | 6.5 \n Peru | Copper | 7.5 | 8.5 | 9.5",
    ),
    (
        2,
        "Year | Wheat | Wheat | Rye | Rye \n | Import | Export | Import | Export
        2021 | 1.5 | 2.5 | 3.5 | 4.5 \n 2022 | 5.5 | 6.5 | 7.5 | 8.5",
    ),
];

struct Table {
    titles: Vec<Vec<Entry>>,
    headings: Vec<Vec<Entry>>,
    body: Vec<Vec<Entry>>,
}

impl Table {
    fn drawn((headings, drawing): (usize, &str)) -> Self {
        let mut rows = sheet("", drawing).rows;
        Self {
            titles: Vec::new(),
            body: rows.split_off(headings),
            headings: rows,
        }
    }

    fn rows(&mut self) -> impl Iterator<Item = &mut Vec<Entry>> {
        self.headings.iter_mut().chain(&mut self.body)
    }

    /// Makes one change. Returns whether it took something away.
    fn change(&mut self, random: &mut Rng) -> bool {
        let (width, text) = (self.body[0].len(), |own: &str| Entry::Text(own.into()));
        let (column, other) = (random.usize(..width), random.usize(..width));
        let (heading, row) = (
            random.usize(..self.headings.len()),
            random.usize(..self.body.len()),
        );
        match random.u8(..11) {
            0 => self.titles.push(vec![text("Revised figures")]),
            1 => self.titles.push(Vec::new()),
            2 => self.rows().for_each(|own| own.insert(column, Entry::Empty)),
            3 => {
                self.rows().for_each(|own| own.insert(column, text("firm")));
                (self.headings.iter_mut()).for_each(|own| own[column] = text("Remark"));
            }
            4 => self.rows().for_each(|own| own.swap(column, other)),
            5 => random.shuffle(&mut self.headings),
            6 => random.shuffle(&mut self.body),
            7 => self.body.insert(row, vec![Entry::Empty; width]),
            removal => {
                match removal {
                    8 if width > 2 => self.rows().for_each(|own| _ = own.remove(column)),
                    9 if self.headings.len() > 1 => _ = self.headings.remove(heading),
                    _ if self.body.len() > 1 => _ = self.body.remove(row),
                    _ => {}
                }
                return true;
            }
        }
        false
    }

    fn grid(&self) -> Grid {
        Grid {
            name: "Data".into(),
            rows: [&self.titles[..], &self.headings, &self.body].concat(),
        }
    }
}

/// The record and time of each value.
fn homes(outcome: &Outcome) -> HashMap<String, (&str, NaiveDateTime)> {
    let mut homes = HashMap::new();
    for record in &outcome.plan.records {
        for events in record.lists.iter().map(|own| &own.events) {
            let numbers = &events.fields[0].values.numbers;
            for (instant, number) in events.timeline.instants().zip(numbers) {
                homes.insert(number.to_string(), (record.id.as_str(), instant.local()));
            }
        }
    }
    homes
}

#[test]
fn every_value_stays_in_its_record() {
    for drawn in TABLES {
        let first = detected(Kind::Delimited.write(&[Table::drawn(drawn).grid()]));
        let (before, mut loads) = (homes(&first), 0);
        for seed in 0..ROUNDS {
            let (mut random, mut table) = (Rng::with_seed(seed), Table::drawn(drawn));
            let changes = (0..random.u8(1..6)).map(|_| table.change(&mut random));
            let removals = changes.filter(|is_removal| *is_removal).count();
            let text = table.grid().delimited(',', "\n");
            let next = first.then_knowing(text.clone());
            if !next.report.problems.is_empty() {
                assert!(removals > 0, "seed {seed} is refused\n{text}{next}");
                continue;
            }
            let numbers = table.body.iter().flatten().map(Entry::text);
            let kept = numbers.filter_map(|own| Some((own.clone(), *before.get(&own)?)));
            assert_eq!(homes(&next), kept.collect(), "seed {seed}\n{text}{next}");
            loads += 1;
        }
        assert!(loads > ROUNDS / 2, "only {loads} load\n{first}");
    }
}
