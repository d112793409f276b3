//! The types of stored records, and properties that are set by hand.

use engine::definition::{Definition, PropertyKind};
use engine::paging::ListQuery;
use sheetloom_service::Result;

use crate::fixture::{Fixture, actor, loader, loader_and, loader_with, prices};

fn typed() -> Definition {
    let mut typed = loader_and(
        "
needs:
  record_type: {name: Fruit, properties: [{name: Kilos, type: number}]}
  event_type: {name: Sale, properties: [{name: price, type: number}]}",
    );
    (typed.records.kind, typed.events.kind) = ("Fruit".into(), "Sale".into());
    typed
}

async fn set(fixture: &Fixture, name: &str, text: Option<&str>) -> Result<()> {
    let value = text.map(|text| (PropertyKind::Text, text));
    fixture
        .service
        .set_property(&actor(), "APPLE", name, value)
        .await
}

#[tokio::test]
async fn with_no_type_new_records_are_objects_and_the_others_keep_theirs() {
    let fixture = Fixture::new().await;
    let types = "SELECT record, type FROM data.records ORDER BY record";
    let both = prices(&["Apple,2024-01-01,1", "Pear,2024-01-01,2"]);
    fixture
        .load(&typed(), prices(&["Apple,2024-01-01,1"]))
        .await;
    fixture.load(&loader(), &both).await;
    assert_eq!(fixture.rows(types).await, ["APPLE|Fruit", "PEAR|#Object"]);
    let apple = fixture.service.record(&actor(), "APPLE").await.unwrap();
    assert_eq!(apple.lists["DAILY"].kind, "Sale");

    fixture.load(&typed(), &both).await;
    assert_eq!(fixture.rows(types).await, ["APPLE|Fruit", "PEAR|Fruit"]);
}

#[tokio::test]
async fn a_property_set_by_hand_survives_loads_until_it_is_taken_back() {
    let fixture = Fixture::new().await;
    let loader = loader_with(&[("Origin", "property")]);
    let file = |origin| format!("Fruit,Date,Price,Origin\nApple,2024-01-01,1,{origin}\n");
    let stored = "SELECT properties ->> 'Origin', properties ->> 'Sold_as' FROM data.records";
    fixture.load(&loader, file("Kent")).await;
    set(&fixture, "Origin", Some("Devon")).await.unwrap();
    set(&fixture, "Sold as", Some("Cox")).await.unwrap();
    fixture.load(&loader, file("Essex")).await;
    assert_eq!(fixture.rows(stored).await, ["Devon|Cox"]);

    set(&fixture, "Origin", None).await.unwrap();
    assert_eq!(fixture.rows(stored).await, ["Essex|Cox"]);
}

#[tokio::test]
async fn a_property_set_by_hand_must_be_of_its_type() {
    let fixture = Fixture::new().await;
    assert!(
        set(&fixture, "Kilos", Some("20"))
            .await
            .unwrap_err()
            .is_missing()
    );
    fixture
        .load(&typed(), prices(&["Apple,2024-01-01,1"]))
        .await;
    for (text, cause) in [("heavy", "must be a number"), (" ", "a name and a value")] {
        let refusal = set(&fixture, "Kilos", Some(text)).await.unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
    set(&fixture, "Kilos", Some("20")).await.unwrap();
    let stored = fixture
        .rows("SELECT properties -> 'Kilos' FROM data.records")
        .await;
    assert_eq!(stored, ["20"]);
}

#[tokio::test]
async fn records_are_found_by_id_name_type_and_property() {
    let fixture = Fixture::new().await;
    fixture
        .load(&typed(), prices(&["Apple,2024-01-01,1"]))
        .await;
    fixture
        .load(&loader(), prices(&["Crab apple,2024-01-01,1"]))
        .await;
    set(&fixture, "Origin", Some("East Kent")).await.unwrap();
    for (search, expected) in [
        ("apple", &["APPLE", "CRAB_APPLE"][..]),
        ("b_a", &["CRAB_APPLE"]),
        ("#object", &["CRAB_APPLE"]),
        ("kent apple", &["APPLE"]),
        ("origin=east kent", &["APPLE"]),
        ("Origin=Kent", &[]),
        ("%", &[]),
    ] {
        let query = ListQuery {
            search: search.to_owned(),
            ..ListQuery::default()
        };
        let found = fixture
            .service
            .records(&actor(), &query)
            .await
            .unwrap()
            .items;
        let ids: Vec<_> = found.iter().map(|own| &own.id).collect();
        assert_eq!(ids, expected, "{search}");
    }
}
