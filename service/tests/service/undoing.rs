//! Undoing, renaming, and looking back.

use engine::changes::Subject;
use engine::definition::{Calculated, PropertyKind};
use engine::history::{AsOf, Chosen};

use crate::fixture::{Fixture, actor, chosen, coded, january, loader, loader_and, with_ids};

const RECORDS: &str =
    "SELECT record, name, properties, lists, series FROM current_records ORDER BY 1";

#[tokio::test]
async fn an_undo_gives_back_the_same_bytes_records_and_series() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), january(&["Apple 1 2"])).await;
    let before = (
        fixture.export(None).await.unwrap(),
        fixture.rows(RECORDS).await,
    );
    let mut more = loader_and("series: {definitions: [{id: RAW}]}");
    more.records.name = "Fresh {Fruit}".to_owned();
    fixture
        .load(&more, january(&["Pear 5", "Apple - 3 4"]))
        .await;
    let after = (
        fixture.export(None).await.unwrap(),
        fixture.rows(RECORDS).await,
    );
    let changes = fixture.undo(2).await.changes;
    assert_eq!((changes.revised, changes.removed), (1, 2));
    assert_eq!(
        (
            fixture.export(None).await.unwrap(),
            fixture.rows(RECORDS).await
        ),
        before
    );
    assert_eq!(fixture.values("load, sheet").await, ["1|Sheet1"; 2]);
    let again = fixture.service.undo(&actor(), 2, None).await.unwrap_err();
    assert_eq!(again.to_string(), "Load 3 has undone load 2 already.");
    fixture.undo(3).await;
    assert_eq!(
        (
            fixture.export(None).await.unwrap(),
            fixture.rows(RECORDS).await
        ),
        after
    );
}

#[tokio::test]
async fn what_a_later_load_changed_or_also_held_stays_and_is_counted() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), january(&["Apple 1 1 1"])).await;
    fixture.load(&loader(), january(&["Apple 2 2 2 2"])).await;
    fixture.load(&loader(), january(&["Apple - 2 3"])).await;
    assert_eq!(fixture.undo(2).await.changes.kept, 2);
    assert_eq!(
        fixture.prices(None).await,
        ["APPLE 01 1", "APPLE 02 2", "APPLE 03 3"]
    );
    fixture.undo(3).await;
    assert_eq!(fixture.prices(None).await, fixture.prices(Some(1)).await);
}

#[tokio::test]
async fn the_past_is_read_by_time_and_a_value_shows_its_history_inputs_and_cell() {
    let (fixture, mut definition) = (Fixture::new().await, loader());
    let doubled = Calculated {
        field: "twice".to_owned(),
        expression: "price * 2".to_owned(),
    };
    definition.events.calculated.push(doubled);
    fixture.load(&definition, january(&["Apple 1"])).await;
    let between = AsOf::Time(chrono::Utc::now());
    fixture
        .load(&definition, january(&["Pear 9", "Apple 3"]))
        .await;
    fixture.load(&definition, january(&["Apple 3"])).await;
    let colour = Some((PropertyKind::Text, "red"));
    fixture
        .service
        .set_property(&actor(), "APPLE", "Colour", colour)
        .await
        .unwrap();
    let (then, key) = (
        fixture.service.as_of(actor(), Some(between)).await.unwrap(),
        "APPLE:DAILY.price".parse().unwrap(),
    );
    let record = fixture.service.record(&then, "APPLE").await.unwrap();
    assert_eq!(
        (record.by_hand.len(), record.series[0].points[0].value),
        (0, Some(1.0))
    );
    assert!(
        fixture
            .service
            .record(&then, "PEAR")
            .await
            .unwrap_err()
            .is_missing()
    );
    let releases = fixture.service.releases(&actor(), &key).await.unwrap();
    let releases: Vec<_> = releases
        .iter()
        .map(|own| (own.key.series.as_str(), own.points[0].value))
        .collect();
    assert_eq!(releases, [("load 2", Some(3.0)), ("load 1", Some(1.0))]);

    fixture
        .service
        .remove(&actor(), &[chosen("APPLE", 1)])
        .await
        .unwrap();
    fixture.undo(4).await;
    let steps = fixture
        .service
        .event_history(&actor(), &chosen("APPLE", 1))
        .await
        .unwrap();
    let loads: Vec<_> = steps
        .iter()
        .map(|own| (own.load.number, own.origin))
        .collect();
    assert_eq!(loads, [(5, Some(2)), (4, None), (2, Some(2)), (1, Some(1))]);
    let [price, twice] = [0, 1].map(|at| &steps[0].fields[at]);
    assert_eq!(twice.inputs, [("price".to_owned(), price.value.clone())]);
    let (row, column) = (price.place.row(), price.place.column());
    let cell = [row..row + 1, column..column + 1];
    let (grid, _) = fixture
        .service
        .kept_sheet(&actor(), &Subject::Load(2), 0, cell)
        .await
        .unwrap();
    assert_eq!(grid.rows[0].2[0].text, "3");
}

#[tokio::test]
async fn edited_ids_say_what_they_leave_behind_and_rename_it_as_a_load() {
    let (fixture, file) = (Fixture::new().await, january(&["Apple 1 2", "Pear 3"]));
    fixture.load(&loader(), &file).await;
    let colour = Some((PropertyKind::Text, "red"));
    fixture
        .service
        .set_property(&actor(), "APPLE", "Colour", colour)
        .await
        .unwrap();
    let before = fixture.export(None).await.unwrap();
    for (edited, hindrance) in [
        (
            with_ids("SAME", "D{date}"),
            "Two records would have the _id SAME.",
        ),
        (
            with_ids("{Fruit}", "M{month}"),
            "APPLE cannot be renamed: two of its events would get the _id M01.",
        ),
    ] {
        assert_eq!(
            fixture
                .service
                .rename(&actor(), &edited, 1)
                .await
                .unwrap_err()
                .to_string(),
            hindrance
        );
    }
    assert_eq!(fixture.export(None).await.unwrap(), before);

    let events_only = fixture
        .service
        .left_behind(&actor(), &with_ids("{Fruit}", "E{date}"))
        .await
        .unwrap();
    assert_eq!((events_only.records, events_only.events), (0, 3));
    let edited = with_ids("ES_{Fruit}", "E{date}");
    let left = fixture
        .service
        .left_behind(&actor(), &edited)
        .await
        .unwrap();
    assert_eq!((left.records, left.events, left.hindrance), (2, 3, None));
    assert_eq!(
        left.examples[0],
        ["APPLE:DAILY:D20240101", "ES_APPLE:DAILY:E20240101"]
    );
    assert_eq!(
        fixture
            .service
            .rename(&actor(), &edited, 1)
            .await
            .unwrap()
            .1,
        2
    );
    let renamed = before
        .replace("\nAPPLE", "\nES_APPLE")
        .replace("\nPEAR", "\nES_PEAR")
        .replace(",D2", ",E2");
    assert_eq!(fixture.export(None).await.unwrap(), renamed);
    assert_eq!(
        fixture
            .service
            .record(&actor(), "ES_APPLE")
            .await
            .unwrap()
            .by_hand
            .len(),
        1
    );
    assert_eq!(
        crate::fixture::changes(&fixture.load(&edited, &file).await),
        [0, 0, 3, 0]
    );

    fixture.undo(3).await;
    fixture.undo(2).await;
    assert_eq!(fixture.export(None).await.unwrap(), before);
    let saved = async || {
        fixture
            .service
            .loader(&actor(), &edited.code)
            .await
            .unwrap()
            .definition
    };
    assert_eq!(saved().await, loader());
    let again = fixture.service.undo(&actor(), 5, None).await.unwrap();
    assert_eq!(saved().await, edited);
    fixture.undo(again.load.unwrap()).await;
    fixture.undo(1).await;
    let stale = fixture.service.undo(&actor(), 7, None).await.unwrap_err();
    assert!(
        stale.to_string().contains("cannot be brought back"),
        "{stale}"
    );
    fixture.service.purge(&actor(), 1).await.unwrap();
    assert_eq!(fixture.prices(Some(2)).await, [""; 0]);
}

#[tokio::test]
async fn a_loader_whose_load_of_a_record_is_undone_no_longer_feeds_it() {
    let (fixture, other) = (Fixture::new().await, coded("OTHER", loader()));
    fixture.load(&loader(), january(&["Apple 1"])).await;
    fixture.load(&other, january(&["Apple 1.1"])).await;
    fixture.undo(2).await;
    let feeders = async || {
        fixture
            .service
            .record(&actor(), "APPLE")
            .await
            .unwrap()
            .loaders
    };
    assert_eq!(feeders().await, ["PRICES"]);
    fixture.load(&other, january(&["Apple 1.1"])).await;
    assert_eq!(feeders().await.len(), 2);
    for load in [4, 2] {
        fixture.service.purge(&actor(), load).await.unwrap();
    }
    assert_eq!(fixture.rows("SELECT count(*) FROM feeds").await, ["1"]);
}

#[tokio::test]
async fn an_undo_mixes_no_scales_and_a_removal_takes_no_record_for_a_half_named_event() {
    let fixture = Fixture::new().await;
    for file in ["Apple 10 11", "Apple 10000 11000", "Apple - - 12000"] {
        fixture.load(&loader(), january(&[file])).await;
    }
    assert_eq!(fixture.refusal(2).await, mixing(2, 3));
    let purge = fixture.service.purge(&actor(), 2).await;
    assert_eq!(purge.unwrap_err().to_string(), mixing(2, 3));
    let half = Chosen {
        event: String::new(),
        ..chosen("APPLE", 1)
    };
    assert!(fixture.service.remove(&actor(), &[half]).await.is_err());
    fixture.undo(3).await;
    fixture.undo(2).await;
    assert_eq!(fixture.prices(None).await, ["APPLE 01 10", "APPLE 02 11"]);
}

fn mixing(changed: i32, first: i32) -> String {
    format!(
        "Load {changed} changed a unit or a scale, so this would mix two in one series. Undo load \
         {first} first."
    )
}

#[tokio::test]
async fn a_load_that_followed_an_undone_change_of_scale_mixes_none_either_way() {
    let fixture = Fixture::new().await;
    let rescaled = "Apple 10000 11000";
    for file in ["Apple 10 11", rescaled, rescaled, "Apple - - 12000"] {
        fixture.load(&loader(), january(&[file])).await;
    }
    assert_eq!(fixture.undo(2).await.changes.kept, 2);
    assert_eq!(fixture.refusal(3).await, mixing(2, 4));
    fixture.undo(4).await;
    fixture.undo(3).await;
    assert_eq!(fixture.refusal(6).await, mixing(2, 5));
    fixture.undo(5).await;
    fixture.undo(6).await;
    assert_eq!(fixture.prices(None).await, fixture.prices(Some(4)).await);
}

#[tokio::test]
async fn nothing_comes_back_in_the_scale_from_before_a_change() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), january(&["Apple 10 11 12"])).await;
    let last = [chosen("APPLE", 3)];
    fixture.service.remove(&actor(), &last).await.unwrap();
    fixture
        .load(&loader(), january(&["Apple 10000 11000"]))
        .await;
    assert_eq!(fixture.refusal(2).await, mixing(3, 3));
}
