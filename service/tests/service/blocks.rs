//! How events lie in blocks, which decides what a load costs and how fast the disk fills.

use std::ops::Range;

use engine::definition::{Calculated, Definition};

use crate::fixture::{Fixture, changes, day, loader, loader_with, prices};

fn days(range: Range<u64>) -> String {
    let row = |number| format!("Apple,{},{number}.5", day(number));
    prices(&range.map(row).collect::<Vec<_>>())
}

/// The same loader, with two fields of which the second is a multiple of the first.
fn converting(mut definition: Definition) -> Definition {
    let fields = [
        ("per_pound", "price * 0.45359237"),
        ("in_yen", "per_pound * 157.3"),
    ];
    definition.events.calculated = Vec::from(fields.map(|(field, expression)| Calculated {
        field: field.to_owned(),
        expression: expression.to_owned(),
    }));
    definition
}

async fn blocks(fixture: &Fixture, columns: &str) -> Vec<String> {
    let query = format!("SELECT {columns} FROM event_blocks ORDER BY first_time");
    fixture.rows(&query).await
}

#[tokio::test]
async fn blocks_hold_512_events_and_nothing_that_can_be_derived() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), days(0..1100)).await;
    assert_eq!(
        blocks(&fixture, "count, loads, offsets, ids, cells, texts").await,
        ["512|{1}|{0}|||", "512|{1}|{0}|||", "76|{1}|{0}|||"]
    );
}

#[tokio::test]
async fn a_revision_updates_one_block_and_keeps_one_value() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), days(0..1100)).await;
    let before = blocks(&fixture, "id, xmin").await;
    let ids = blocks(&fixture, "id").await;
    let revised = days(0..1100).replace(",600.5", ",0.25");
    let report = fixture.load(&loader(), revised).await;
    assert_eq!(changes(&report), [0, 1, 1099, 0]);
    let after = blocks(&fixture, "id, xmin").await;
    let kept: Vec<_> = after.iter().map(|id| before.contains(id)).collect();
    assert_eq!(kept, [true, false, true]);
    assert_eq!(blocks(&fixture, "id").await, ids);
    assert_eq!(
        fixture.values("value, load").await[599..602],
        ["599.5|1", "0.25|2", "601.5|1"]
    );
    let replaced = fixture.replaced_prices().await;
    assert_eq!(replaced, ["APPLE|D20210823|600.5|C602|1|2"]);
}

#[tokio::test]
async fn daily_loads_write_a_short_tail_that_joins_the_block_before_it_when_full() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), days(0..100)).await;
    let first = blocks(&fixture, "id").await;
    for last in 100..132 {
        fixture.load(&loader(), days(last..last + 1)).await;
    }
    assert_eq!(blocks(&fixture, "count").await, ["100", "32"]);
    assert_eq!(blocks(&fixture, "id").await[0], first[0]);
    fixture.load(&loader(), days(132..133)).await;
    assert_eq!(blocks(&fixture, "count").await, ["133"]);
    assert!(fixture.replaced_prices().await.is_empty());
}

#[tokio::test]
async fn short_blocks_of_history_are_packed_and_lose_nothing() {
    let fixture = Fixture::new().await;
    for load in 1..=7 {
        let file = prices(&[format!("Apple,2024-01-01,{load}0")]);
        fixture.load(&loader(), file).await;
    }
    let counts = fixture.rows("SELECT count FROM replaced_blocks ORDER BY id");
    assert_eq!(counts.await, ["5", "1"]);
    let line = |load| format!("APPLE|D20240101|{load}0|C2|{load}|{}", load + 1);
    let expected: Vec<_> = (1..=6).map(line).collect();
    assert_eq!(fixture.replaced_prices().await, expected);
}

#[tokio::test]
async fn history_takes_a_few_bytes_for_a_price_and_its_multiples() {
    let (fixture, mut random) = (Fixture::new().await, fastrand::Rng::with_seed(1));
    for _ in 0..2 {
        let row = |number| {
            format!(
                "Apple,{},1{}.{:02}",
                day(number),
                random.u8(..10),
                random.u8(..100)
            )
        };
        let file = prices(&(0..1000).map(row).collect::<Vec<_>>());
        fixture.load(&converting(loader()), file).await;
    }
    let size = "SELECT sum(octet_length(packed))::float8 / sum(count) FROM replaced_blocks";
    let size: f64 = fixture.rows(size).await[0].parse().unwrap();
    assert!(size < 3.5, "{size} bytes for each");
}

#[tokio::test]
async fn history_gives_back_every_digit_text_and_gap() {
    let (fixture, mut random) = (Fixture::new().await, fastrand::Rng::with_seed(1));
    let definition = converting(loader_with(&[("Note", "field"), ("Crates", "field")]));
    let mut file = || {
        let row = |number| {
            let price = match number % 100 {
                0 => 5e-300,
                1 => -1.7e300,
                2 => random.f64(),
                3 => 0.0,
                _ => f64::from(random.u16(..)) / 100.0,
            };
            let note = ["", "late", "7.5"][random.usize(..3)];
            let crates = ["", "12", "few"][random.usize(..3)];
            format!("Apple,{},{price:e},{note},{crates}\n", day(number))
        };
        "Fruit,Date,Price,Note,Crates\n".to_owned() + (0..700).map(row).collect::<String>().as_str()
    };
    fixture.load(&definition, file()).await;
    let before = fixture.export(None).await.unwrap();
    assert!(fixture.load(&definition, file()).await.changes.revised > 600);
    fixture.undo(2).await;
    assert_eq!(fixture.export(None).await.unwrap(), before);
}

#[tokio::test]
async fn an_export_goes_on_through_many_pages_of_blocks() {
    let fixture = Fixture::new().await;
    // The second block of the long record is the first of the second page.
    let short = |number| format!("A{number:03},2024-01-01,1\nB{number:03},2024-01-01,1\n");
    let file = days(0..1100) + (0..199).map(short).collect::<String>().as_str();
    fixture.load(&loader(), file).await;
    let csv = fixture.export(None).await.unwrap();
    let rows: Vec<_> = csv.lines().skip(1).collect();
    assert_eq!(rows.len(), 1100 + 2 * 199);
    assert!(rows.is_sorted_by(|earlier, later| earlier < later));
}

#[tokio::test]
async fn a_file_is_compared_with_a_block_as_it_is_now_and_not_as_it_was() {
    let fixture = Fixture::new().await;
    let (first, revised) = (days(0..600), days(0..600).replace(",300.5", ",300.25"));
    fixture.load(&loader(), first.clone()).await;
    for (file, count) in [
        (&first, 0),
        (&revised, 1),
        (&revised, 0),
        (&first, 1),
        (&revised, 1),
    ] {
        let report = fixture.load(&loader(), file.clone()).await;
        assert_eq!(changes(&report), [0, count, 600 - count, 0]);
    }
    let report = fixture.load(&loader(), days(1..601)).await;
    assert_eq!(changes(&report), [1, 1, 598, 1]);
}
