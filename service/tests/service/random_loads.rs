//! Random releases from two loaders, held against a map of events.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::fixture::{Fixture, changes, coded, day, loader, loader_with};

const FRUIT: [&str; 2] = ["APPLE", "PEAR"];
/// Enough for a list to fill more than two blocks.
const DAYS: u64 = 1200;

/// A record and a day.
type Key = (&'static str, u64);
/// A price and a note.
type Content = (u8, &'static str);

#[derive(Clone, Copy)]
struct Event {
    content: Content,
    row: usize,
    load: usize,
}

#[derive(Default)]
struct Model {
    events: BTreeMap<Key, Event>,
    /// With the load that replaced each.
    replaced: Vec<(Key, Event, usize)>,
    /// What the files of each loader have held.
    held: [BTreeSet<Key>; 2],
}

impl Model {
    fn load(&mut self, load: usize, loader: usize, rows: &[(Key, Content)]) -> [usize; 4] {
        let [mut new, mut revised, mut unchanged] = [0; 3];
        for (row, &(key, content)) in (2..).zip(rows) {
            match self.events.get(&key) {
                Some(old) if old.content == content => {
                    unchanged += 1;
                    continue;
                }
                Some(old) => {
                    revised += 1;
                    self.replaced.push((key, *old, load));
                }
                None => new += 1,
            }
            self.events.insert(key, Event { content, row, load });
        }
        self.held[loader].extend(rows.iter().map(|(key, _)| *key));
        [
            new,
            revised,
            unchanged,
            self.held[loader].len() - rows.len(),
        ]
    }

    fn values(&self) -> Vec<String> {
        let mut values = Vec::new();
        for (key, Event { content, row, load }) in &self.events {
            if !content.1.is_empty() {
                values.push(format!("{}|{}|D{row}|{load}", id(*key), content.1));
            }
            values.push(format!("{}|{}|C{row}|{load}", id(*key), content.0));
        }
        values
    }

    fn replaced_prices(&mut self) -> Vec<String> {
        self.replaced.sort_by_key(|(key, _, by)| (*key, *by));
        let line = |(key, Event { content, row, load }, by): &(Key, Event, usize)| {
            format!("{}|{}|C{row}|{load}|{by}", id(*key), content.0)
        };
        self.replaced.iter().map(line).collect()
    }
}

fn id((record, number): Key) -> String {
    format!("{record}|D{}", day(number).format("%Y%m%d"))
}

/// Runs of days, short or long and with or without gaps, that mostly repeat what is stored.
fn release(random: &mut Rng, model: &Model, has_notes: bool) -> Vec<(Key, Content)> {
    let mut rows = Vec::new();
    let (skipped, restated) = (random.usize(..4), [0.0, 0.01, 0.5][random.usize(..3)]);
    for (_, record) in (0..).zip(FRUIT).filter(|(at, _)| *at != skipped) {
        let next = model
            .events
            .range((record, 0)..(record, u64::MAX))
            .next_back();
        let next = next.map_or(0, |((_, last), _)| last + 1);
        let first = if random.bool() {
            next
        } else {
            random.u64(..DAYS)
        };
        let length = [1, 20, 40, 700][random.usize(..4)];
        for number in (first..first + length).step_by(random.usize(1..3)) {
            let stored = model.events.get(&(record, number));
            let (price, note) = match stored.filter(|_| random.f64() >= restated) {
                Some(event) => event.content,
                None => (random.u8(..), ["", "draft", "final"][random.usize(..3)]),
            };
            rows.push(((record, number), (price, if has_notes { note } else { "" })));
        }
    }
    if random.bool() {
        random.shuffle(&mut rows);
    }
    rows
}

async fn run(seed: u64) {
    let (fixture, mut model) = (Fixture::new().await, Model::default());
    let mut random = Rng::with_seed(seed);
    for load in 1..=20 {
        let (which, has_notes) = (random.usize(..2), random.usize(..4) == 0);
        let columns = if has_notes {
            loader_with(&[("Note", "field")])
        } else {
            loader()
        };
        let mut definition = coded(["ONE", "OTHER"][which], columns);
        // The same ids from another pattern, which go to blocks of their own.
        if random.usize(..5) == 0 {
            definition.events.id = "D{year}{month}{day}".to_owned();
        }
        let rows = release(&mut random, &model, has_notes);
        let line = |((record, number), (price, note)): &(Key, Content)| {
            format!("{record},{},{price},{note}\n", day(*number))
        };
        let file: String = rows.iter().map(line).collect();
        let report = fixture
            .load(&definition, format!("Fruit,Date,Price,Note\n{file}"))
            .await;
        let case = format!("load {load} of seed {seed}");
        assert_eq!(changes(&report), model.load(load, which, &rows), "{case}");
        let stored = fixture.values("record, event, coalesce(text, value::text), cell, load");
        assert!(stored.await == model.values(), "{case}");
    }
    assert!(
        fixture.replaced_prices().await == model.replaced_prices(),
        "seed {seed}"
    );
    let misshapen = "SELECT id FROM event_blocks WHERE count NOT BETWEEN 1 AND 512
        OR times <> ARRAY(SELECT unnest(times) ORDER BY 1)
        OR (first_time, last_time) <> (times[1], times[count])";
    assert!(fixture.rows(misshapen).await.is_empty(), "seed {seed}");
}

#[tokio::test]
async fn any_sequence_of_loads_agrees_with_the_model() {
    for seed in 0..6 {
        run(seed).await;
    }
}
