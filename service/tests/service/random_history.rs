//! Random loads, removals, renamings, undos and purges, held against a replay in memory.

use std::collections::{BTreeMap, BTreeSet};

use engine::catalog::LoadSummary;
use engine::definition::Definition;
use engine::history::{AsOf, Chosen, LoadKind};
use engine::paging::ListQuery;
use fastrand::Rng;

use crate::fixture::{Fixture, actor, chosen, coded, loader, loader_with, with_ids};

const FRUIT: [&str; 3] = ["APPLE", "PEAR", "PLUM"];

/// An event's day, and the letter that its id starts with.
type Event = (u8, char);
/// Each record's colour, and its prices.
type Data = BTreeMap<String, (Option<u8>, BTreeMap<Event, u8>)>;

#[derive(Debug)]
enum Step {
    Load(Data),
    /// Events of a record, or with none the record.
    Remove(String, Vec<Event>),
    /// The old and new id of each record that it reached, and any new letter of their events.
    Rename(Vec<(String, String)>, Option<char>),
    /// The load that stops counting, or counts again.
    Toggle(i32),
}

#[derive(Default)]
struct Model {
    steps: Vec<Step>,
    purged: BTreeSet<i32>,
}

fn merge(data: &mut Data, more: Data) {
    for (record, (colour, prices)) in more {
        let stored = data.entry(record).or_default();
        stored.0 = colour.or(stored.0);
        stored.1.extend(prices);
    }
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
                Step::Load(file) => merge(&mut data, file.clone()),
                Step::Remove(record, events) if events.is_empty() => _ = data.remove(record),
                Step::Remove(record, events) => (data.get_mut(record).into_iter())
                    .for_each(|own| own.1.retain(|event, _| !events.contains(event))),
                Step::Rename(moves, letter) => {
                    let event = |((day, own), price)| ((day, letter.unwrap_or(own)), price);
                    let moved = moves.iter().filter_map(|(old, new)| {
                        let (colour, prices) = data.remove(old)?;
                        Some((
                            new.clone(),
                            (colour, prices.into_iter().map(event).collect()),
                        ))
                    });
                    let moved = moved.collect();
                    merge(&mut data, moved);
                }
                Step::Toggle(_) => {}
            }
        }
        data
    }
}

/// What the ids of a loader's records and events start with.
fn starts(ids: &Definition) -> (&str, char) {
    let prefix = ids.records.id.trim_end_matches("{Fruit}");
    (prefix, ids.events.id.chars().next().unwrap())
}

/// One loader that renames, or else two that share their records.
async fn next_loader(fixture: &Fixture, random: &mut Rng, renames: bool) -> Definition {
    if renames {
        let saved = fixture.service.loader(&actor(), &loader().code).await;
        return saved.map_or(loader(), |own| own.definition);
    }
    // The same ids from another pattern, which go to blocks of their own.
    let event = ["D{date}", "D{year}{month}{day}"][usize::from(random.usize(..4) == 0)];
    coded(
        ["ONE", "OTHER"][random.usize(..2)],
        with_ids("{Fruit}", event),
    )
}

async fn load(fixture: &Fixture, random: &mut Rng, ids: &Definition) -> Step {
    let (has_colour, mut data, mut file) = (
        random.bool(),
        Data::new(),
        "Fruit,Date,Price,Colour\n".to_owned(),
    );
    let (count, (prefix, letter)) = (random.usize(1..=3), starts(ids));
    for record in random.choose_multiple(FRUIT, count) {
        let (colour, count) = (random.u8(..2), random.usize(1..=6));
        for day in random.choose_multiple(1..=8, count) {
            let price = random.u8(1..=2);
            file += &format!("{record},2024-01-{day:02},{price},c{colour}\n");
            data.entry(format!("{prefix}{record}"))
                .or_insert((has_colour.then_some(colour), BTreeMap::new()))
                .1
                .insert((day, letter), price);
        }
    }
    let columns = if has_colour {
        loader_with(&[("Colour", "property")])
    } else {
        loader()
    };
    let definition = coded(ids.code.as_str(), columns).with_ids_of(ids);
    fixture.load(&definition, file).await;
    Step::Load(data)
}

async fn remove(fixture: &Fixture, random: &mut Rng, now: &Data) -> Option<Step> {
    let (record, (_, prices)) = random.choice(now)?;
    let count = if random.usize(..3) == 0 { 0 } else { 2 };
    let events = random.choose_multiple(prices.keys().copied(), count);
    let named = |(day, letter): &Event| Chosen {
        event: format!("{letter}202401{day:02}"),
        ..chosen(record, *day)
    };
    let mut all: Vec<_> = events.iter().map(named).collect();
    all.extend(events.is_empty().then(|| chosen(record, 0)));
    fixture.service.remove(&actor(), &all).await.unwrap();
    Some(Step::Remove(record.clone(), events))
}

/// Renames records, events or both, unless two would get one id.
async fn rename(
    fixture: &Fixture,
    random: &mut Rng,
    saved: &Definition,
    now: &Data,
) -> Option<Step> {
    let (old, new) = (
        starts(saved),
        (["", "X_", "Y_"][random.usize(..3)], random.char('D'..='E')),
    );
    if old == new || now.is_empty() {
        return None;
    }
    let ids = with_ids(
        &format!("{}{{Fruit}}", new.0),
        &format!("{}{{date}}", new.1),
    );
    if let Err(refusal) = fixture.rename(&saved.clone().with_ids_of(&ids)).await {
        let refusal = refusal.to_string().to_lowercase();
        assert!(refusal.contains("two "), "{refusal}");
        return None;
    }
    let letter = Some(new.1).filter(|own| *own != old.1);
    let moves = now.iter().filter_map(|(id, (_, prices))| {
        let fruit = id.strip_prefix(old.0).filter(|own| FRUIT.contains(own));
        let next = fruit.map_or(id.clone(), |own| format!("{}{own}", new.0));
        let has_other = letter.is_some_and(|letter| prices.keys().any(|own| own.1 != letter));
        (next != *id || has_other).then(|| (id.clone(), next))
    });
    Some(Step::Rename(moves.collect(), letter))
}

async fn loads(fixture: &Fixture) -> Vec<LoadSummary> {
    let (actor, all) = (actor(), ListQuery::default());
    fixture.service.loads(&actor, &all).await.unwrap().items
}

/// Undoes any load that can be, an undo too.
async fn undo(fixture: &Fixture, random: &mut Rng) -> Option<Step> {
    let loads = loads(fixture).await;
    let open: Vec<_> = loads.iter().filter(|own| own.state().is_none()).collect();
    let load = random.choice(open)?;
    let target = load.target.unwrap_or(load.number);
    if let Err(refusal) = fixture.service.preview_undo(&actor(), load.number).await {
        let is_renaming =
            |own: &LoadSummary| own.number == target && own.kind == LoadKind::Renaming;
        let clashes = refusal.to_string().contains("two of its events");
        assert!(clashes || loads.iter().any(is_renaming), "{refusal}");
        return None;
    }
    fixture.undo(load.number).await;
    Some(Step::Toggle(target))
}

async fn check(fixture: &Fixture, model: &Model, load: Option<usize>, case: &str) {
    let (data, number) = (
        model.as_of(load.unwrap_or(model.steps.len())),
        load.map(|own| own.try_into().unwrap()),
    );
    let prices = data.iter().flat_map(|(record, own)| {
        own.1
            .iter()
            .map(move |((day, _), price)| format!("{record} {day:02} {price}"))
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
        .map(|(record, own)| (record.clone(), own.0.map(|own| format!("c{own}"))));
    assert_eq!(
        stored.collect::<Vec<_>>(),
        expected.collect::<Vec<_>>(),
        "{case}, as of {load:?}"
    );
}

async fn run(seed: u64, renames: bool) {
    let (fixture, mut model) = (Fixture::new().await, Model::default());
    let (mut random, case) = (Rng::with_seed(seed), &format!("seed {seed}"));
    for rounds in [16, 4, 0] {
        for _ in 0..rounds {
            let ids = next_loader(&fixture, &mut random, renames).await;
            let now = model.as_of(model.steps.len());
            let step = match random.usize(..if renames { 13 } else { 10 }) {
                0..5 => Some(load(&fixture, &mut random, &ids).await),
                5..7 => remove(&fixture, &mut random, &now).await,
                7..10 => undo(&fixture, &mut random).await,
                _ => rename(&fixture, &mut random, &ids, &now).await,
            };
            println!("{case}, load {}: {step:?}", model.steps.len() + 1);
            model.steps.extend(step);
            check(&fixture, &model, None, case).await;
        }
        for load in 1..=model.steps.len() {
            check(&fixture, &model, Some(load), case).await;
        }
        let files = (1..)
            .zip(&model.steps)
            .filter(|own| matches!(own.1, Step::Load(_)) && !model.purged.contains(&own.0));
        let Some(purged) = random.choice(files.map(|own| own.0).collect::<Vec<_>>()) else {
            return;
        };
        println!("{case}: load {purged} is purged");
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

async fn run_all(renames: bool) {
    let seeds = std::env::var("SEEDS").map_or(8, |own| own.parse().unwrap());
    for seed in 0..seeds {
        run(seed, renames).await;
    }
}

#[tokio::test]
async fn every_read_of_the_past_agrees_with_a_replay_of_the_loads_that_count() {
    run_all(false).await;
}

#[tokio::test]
async fn a_replay_follows_the_renamings_that_count() {
    run_all(true).await;
}
