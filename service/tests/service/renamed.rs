//! Undoing and purging a load whose records a later load has renamed.

use engine::definition::Definition;

use crate::fixture::{
    Fixture, actor, changes, chosen, coded, january, loader, loader_with, with_ids,
};
use crate::forgetting::dump;

const STORED: &str = "record, list, event, value, load, cell";

fn spanish() -> Definition {
    with_ids("ES_{Fruit}", "E{date}")
}

async fn loaded(files: &[&[&str]]) -> Fixture {
    let fixture = Fixture::new().await;
    for file in files {
        fixture.load(&loader(), january(file)).await;
    }
    fixture
}

#[tokio::test]
async fn an_undo_restores_under_the_new_ids_and_keeps_what_later_loads_held() {
    let files: [&[&str]; 3] = [
        &["Apple 1 1 1"],
        &["Apple 2 2 2 2", "Pear 2"],
        &["Apple - 3"],
    ];
    let fixture = loaded(&files).await;
    fixture.rename(&spanish()).await.unwrap();
    fixture.load(&spanish(), january(&["Apple - - 2"])).await;
    let before = fixture.export(None).await.unwrap();
    let undone = fixture.undo(2).await.changes;
    assert_eq!((undone.revised, undone.removed, undone.kept), (1, 2, 2));
    assert_eq!(
        fixture.values(STORED).await,
        [
            "ES_APPLE|DAILY|E20240101|1|1|C2",
            "ES_APPLE|DAILY|E20240102|3|3|C2",
            "ES_APPLE|DAILY|E20240103|2|2|C4"
        ]
    );
    assert_eq!(
        fixture.rows("SELECT record FROM data.records").await,
        ["ES_APPLE"]
    );
    fixture.undo(5).await;
    assert_eq!(fixture.prices(None).await[2], "ES_APPLE 03 1");
    fixture.undo(7).await;
    fixture.undo(6).await;
    assert_eq!(fixture.export(None).await.unwrap(), before);
}

#[tokio::test]
async fn a_removed_event_comes_back_through_renamings_of_its_record_and_of_its_list() {
    let fixture = loaded(&[&["Apple 1 2"]]).await;
    let first = [chosen("APPLE", 1)];
    fixture.service.remove(&actor(), &first).await.unwrap();
    let mut listed = spanish();
    listed.events.list = "SPOT".to_owned();
    fixture.rename(&spanish()).await.unwrap();
    fixture.rename(&listed).await.unwrap();
    fixture.undo(2).await;
    assert_eq!(
        fixture.values(STORED).await,
        [
            "ES_APPLE|SPOT|E20240101|1|1|C2",
            "ES_APPLE|SPOT|E20240102|2|1|C3"
        ]
    );
    let lists = "SELECT jsonb_object_keys(lists) FROM current_records";
    assert_eq!(fixture.rows(lists).await, ["SPOT"]);
    assert_eq!(
        fixture.refusal(3).await,
        "Load 4 has renamed again what load 3 renamed. Undo it first."
    );
    fixture.undo(4).await;
    fixture.undo(3).await;
    assert_eq!(fixture.prices(None).await, ["APPLE 01 1", "APPLE 02 2"]);
    let again = fixture.load(&loader(), january(&["Apple 1 2"])).await;
    assert_eq!(changes(&again), [0, 0, 2, 0]);
}

#[tokio::test]
async fn a_purge_leaves_no_trace_under_the_old_ids_or_the_new() {
    let secret: &[&str] = &["Secret 4242.25", "Apple 4242.25 4242.25 7"];
    let fixture = loaded(&[&["Apple 1 1 1"], secret, &["Apple - - 7"]]).await;
    fixture.rename(&spanish()).await.unwrap();
    fixture.load(&spanish(), january(&["Apple - 5"])).await;
    fixture.service.purge(&actor(), 2).await.unwrap();
    let rest = dump(&fixture).await.to_lowercase();
    assert!(
        !rest.contains("4242.25") && !rest.contains("secret"),
        "{rest}"
    );
    assert_eq!(
        fixture.values("record, value, load, cell").await,
        ["ES_APPLE|1|1|C2", "ES_APPLE|5|5|C2", "ES_APPLE|7|3|"]
    );
    assert_eq!(
        fixture.prices(Some(4)).await,
        ["ES_APPLE 01 1", "ES_APPLE 02 1", "ES_APPLE 03 7"]
    );
    fixture.undo(5).await;
    fixture.undo(4).await;
    assert_eq!(fixture.prices(None).await, fixture.prices(Some(3)).await);
}

#[tokio::test]
async fn a_load_that_gave_the_property_behind_the_new_ids_waits_for_the_renaming_to_be_undone() {
    for (record, event) in [("{Code}", "D{date}"), ("{Fruit}", "{Code}{date}")] {
        let (fixture, mut definition) =
            (Fixture::new().await, loader_with(&[("Code", "property")]));
        for code in ["plain", "secret"] {
            let file = format!("Fruit,Date,Price,Code\nApple,2024-01-01,1,{code}\n");
            fixture.load(&definition, file).await;
        }
        definition = definition.with_ids_of(&with_ids(record, event));
        fixture.rename(&definition).await.unwrap();
        let refusal = fixture.refusal(2).await;
        assert!(
            refusal.ends_with("properties that would change. Undo load 3 first."),
            "{refusal}"
        );
        assert!(fixture.service.purge(&actor(), 2).await.is_err());
        fixture.undo(3).await;
        fixture.service.purge(&actor(), 2).await.unwrap();
        assert!(!dump(&fixture).await.to_lowercase().contains("secret"));
        assert_eq!(fixture.prices(None).await, ["APPLE 01 1"]);
    }
}

#[tokio::test]
async fn another_loader_feeds_the_renamed_record_once_its_load_is_brought_back() {
    let fixture = loaded(&[&["Apple 1"]]).await;
    let other = coded("OTHER", loader());
    fixture.load(&other, january(&["Apple - 2"])).await;
    fixture.undo(2).await;
    fixture.rename(&spanish()).await.unwrap();
    fixture.undo(3).await;
    assert_eq!(
        fixture.prices(None).await,
        ["ES_APPLE 01 1", "ES_APPLE 02 2"]
    );
    let record = fixture.service.record(&actor(), "ES_APPLE").await.unwrap();
    assert_eq!(record.loaders.len(), 2);
}

#[tokio::test]
async fn a_purge_follows_a_renaming_only_while_retention_keeps_what_was_renamed() {
    let fixture = loaded(&[&["Apple 1 1"], &["Apple - - 2"], &["Apple - - - 3"]]).await;
    fixture.rename(&spanish()).await.unwrap();
    fixture.keep_history_from(3).await;
    fixture.service.purge(&actor(), 2).await.unwrap();
    let rest = ["ES_APPLE 01 1", "ES_APPLE 02 1", "ES_APPLE 04 3"];
    assert_eq!(fixture.prices(None).await, rest);
    fixture.keep_history_from(4).await;
    let refusal = fixture.service.purge(&actor(), 3).await.unwrap_err();
    assert!(refusal.to_string().contains("retention"), "{refusal}");
    fixture.load(&spanish(), january(&["Apple 1.1"])).await;
    fixture.undo(5).await;
    assert_eq!(fixture.prices(None).await, rest);
}
