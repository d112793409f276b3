//! Random loads, removals, undos and purges, held against a replay in memory.

use std::collections::{BTreeMap, BTreeSet};

use engine::catalog::ListQuery;
use engine::history::{AsOf, Chosen};
use fastrand::Rng;

use crate::fixture::{Fixture, actor, chosen, coded, loader, loader_with};

const FRUIT: [&str; 3] = ["APPLE", "PEAR", "PLUM"];

/// Each record's colour, and its price on each day.
type Data = BTreeMap<&'static str, (Option<u8>, BTreeMap<u8, u8>)>;

enum Step {
    Load(Data),
    Remove(Vec<(&'static str, u8)>),
    /// The load that stops counting, or counts again.
    Toggle(i32),
}

#[derive(Default)]
struct Model {
    steps: Vec<Step>,
    purged: BTreeSet<i32>,
}

impl Model {
    fn as_of(&self, load: usize) -> Data {
        let (steps, mut data) = (&self.steps[..load], Data::new());
        let toggles = |number| {
            steps
                .iter()
                .filter(move |own| matches!(own, Step::Toggle(own) if *own == number))
        };
        let counts =
            |number| toggles(number).count().is_multiple_of(2) && !self.purged.contains(&number);
        for (_, step) in (1..).zip(steps).filter(|own| counts(own.0)) {
            match step {
                Step::Load(file) => file.iter().for_each(|(record, (colour, prices))| {
                    let stored = data.entry(record).or_default();
                    stored.0 = colour.or(stored.0);
                    stored.1.extend(prices);
                }),
                Step::Remove(chosen) => chosen.iter().for_each(|(record, day)| match day {
                    0 => _ = data.remove(record),
                    _ => _ = data.get_mut(record).map(|own| own.1.remove(day)),
                }),
                Step::Toggle(_) => {}
            }
        }
        data
    }
}

async fn load(fixture: &Fixture, random: &mut Rng) -> Step {
    let (has_colour, mut data, mut file) = (
        random.bool(),
        Data::new(),
        "Fruit,Date,Price,Colour\n".to_owned(),
    );
    let count = random.usize(1..=3);
    for record in random.choose_multiple(FRUIT, count) {
        let (colour, count) = (random.u8(..2), random.usize(1..=6));
        for day in random.choose_multiple(1..=8, count) {
            let price = random.u8(1..=2);
            file += &format!("{record},2024-01-{day:02},{price},c{colour}\n");
            data.entry(record)
                .or_insert((has_colour.then_some(colour), BTreeMap::new()))
                .1
                .insert(day, price);
        }
    }
    let columns = if has_colour {
        loader_with(&[("Colour", "property")])
    } else {
        loader()
    };
    let mut definition = coded(["ONE", "OTHER"][random.usize(..2)], columns);
    // The same ids from another pattern, which go to blocks of their own.
    if random.usize(..4) == 0 {
        definition.events.id = "D{year}{month}{day}".to_owned();
    }
    fixture.load(&definition, file).await;
    Step::Load(data)
}

async fn remove(fixture: &Fixture, random: &mut Rng, now: &Data) -> Option<Step> {
    let (record, (_, prices)) = random.choice(now)?;
    let days = if random.usize(..3) == 0 {
        vec![0]
    } else {
        random.choose_multiple(prices.keys().copied(), 2)
    };
    let all: Vec<Chosen> = days.iter().map(|day| chosen(record, *day)).collect();
    random.choice(&days)?;
    fixture.service.remove(&actor(), &all).await.unwrap();
    Some(Step::Remove(
        days.into_iter().map(|day| (*record, day)).collect(),
    ))
}

/// Undoes any load that can be, an undo too.
async fn undo(fixture: &Fixture, random: &mut Rng) -> Option<Step> {
    let loads = fixture
        .service
        .loads(&actor(), &ListQuery::default())
        .await
        .unwrap()
        .items;
    let open: Vec<_> = loads
        .into_iter()
        .filter(|own| own.state().is_none())
        .collect();
    let load = random.choice(open)?;
    fixture.undo(load.number).await;
    Some(Step::Toggle(load.target.unwrap_or(load.number)))
}

async fn check(fixture: &Fixture, model: &Model, load: Option<usize>, case: &str) {
    let (data, number) = (
        model.as_of(load.unwrap_or(model.steps.len())),
        load.map(|own| own.try_into().unwrap()),
    );
    let prices = data.iter().flat_map(|(record, own)| {
        own.1
            .iter()
            .map(move |(day, price)| format!("{record} {day:02} {price}"))
    });
    assert_eq!(
        fixture.prices(number).await,
        prices.collect::<Vec<_>>(),
        "{case}, as of {load:?}"
    );
    let then = fixture
        .service
        .as_of(actor(), number.map(AsOf::Load))
        .await
        .unwrap();
    let records = fixture
        .service
        .records(&then, &ListQuery::default())
        .await
        .unwrap()
        .items;
    let stored = records.into_iter().map(|own| {
        (
            own.id,
            own.properties
                .get("Colour")
                .map(|own| own.text().into_owned()),
        )
    });
    let expected = data
        .iter()
        .map(|(record, own)| ((*record).to_owned(), own.0.map(|own| format!("c{own}"))));
    assert_eq!(
        stored.collect::<Vec<_>>(),
        expected.collect::<Vec<_>>(),
        "{case}, as of {load:?}"
    );
}

async fn run(seed: u64) {
    let (fixture, mut model) = (Fixture::new().await, Model::default());
    let (mut random, case) = (Rng::with_seed(seed), &format!("seed {seed}"));
    for rounds in [16, 4, 0] {
        for _ in 0..rounds {
            let step = match random.usize(..10) {
                0..5 => Some(load(&fixture, &mut random).await),
                5..7 => remove(&fixture, &mut random, &model.as_of(model.steps.len())).await,
                _ => undo(&fixture, &mut random).await,
            };
            model.steps.extend(step);
            check(&fixture, &model, None, case).await;
        }
        for load in 1..=model.steps.len() {
            check(&fixture, &model, Some(load), case).await;
        }
        let files = (1..)
            .zip(&model.steps)
            .filter(|own| matches!(own.1, Step::Load(_)) && !model.purged.contains(&own.0));
        let purged = random
            .choice(files.map(|own| own.0).collect::<Vec<_>>())
            .unwrap();
        fixture.service.purge(&actor(), purged).await.unwrap();
        model.purged.insert(purged);
        check(
            &fixture,
            &model,
            None,
            &format!("{case}, with {purged} purged"),
        )
        .await;
    }
}

#[tokio::test]
async fn every_read_of_the_past_agrees_with_a_replay_of_the_loads_that_count() {
    let seeds = std::env::var("SEEDS").map_or(8, |own| own.parse().unwrap());
    for seed in 0..seeds {
        run(seed).await;
    }
}
