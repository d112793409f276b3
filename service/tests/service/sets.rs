//! Series sets, and how they go with a loader's YAML.

use engine::catalog::Basis;
use engine::definition::{Definition, Shared, SharedKind};

use crate::fixture::{Fixture, actor, coded, loader_and, prices};

fn using_the_set() -> Definition {
    loader_and("series: {set: TAXED}")
}

/// The loader with its set, whose series GROSS has this expression.
fn carrying(expression: &str) -> Definition {
    loader_and(&format!(
        "
series: {{set: TAXED}}
needs:
  set:
    code: TAXED
    definitions: [{{id: NET}}, {{id: GROSS, base: NET, expression: {expression}}}]"
    ))
}

fn set(expression: &str) -> Shared {
    Shared::Set(carrying(expression).needs.set.unwrap())
}

fn apples() -> String {
    prices(&["Apple,2024-01-02,10"])
}

#[tokio::test]
async fn an_updated_set_reaches_a_record_when_it_is_loaded_again() {
    let fixture = Fixture::new().await;
    let (service, actor) = (&fixture.service, actor());
    let (other, pears) = (
        coded("OTHER", using_the_set()),
        prices(&["Pear,2024-01-02,20"]),
    );
    assert_eq!(
        fixture.load(&carrying("BASE * 2"), apples()).await.series,
        2
    );
    fixture.load(&other, &pears).await;
    let updated = service
        .save_shared(&actor, &set("BASE * 3"), Basis::Version(1))
        .await;
    assert_eq!(updated.unwrap(), 2);
    assert_eq!(fixture.numbers("PEAR:GROSS").await, [40.0]);

    fixture.load(&other, &pears).await;
    assert_eq!(fixture.numbers("PEAR:GROSS").await, [60.0]);
    assert_eq!(fixture.numbers("APPLE:GROSS").await, [20.0]);
    assert_eq!(
        service.loader(&actor, &other.code).await.unwrap().version,
        1
    );
    for (load, expression) in [(2, "BASE * 2"), (3, "BASE * 3")] {
        let used = service.find_load(&actor, load).await.unwrap().definition;
        assert_eq!(used.needs, carrying(expression).needs);
    }
}

#[tokio::test]
async fn a_loaders_own_copy_leaves_the_set_and_the_series_that_it_lacks() {
    let fixture = Fixture::new().await;
    fixture.load(&carrying("BASE * 2"), apples()).await;
    let copy = "series: {set: TAXED, definitions: [{id: NET}, {id: HALF, expression: NET / 2}]}";
    fixture.load(&loader_and(copy), apples()).await;
    assert_eq!(fixture.numbers("APPLE:HALF").await, [5.0]);
    assert_eq!(fixture.numbers("APPLE:GROSS").await, [20.0]);
    let saved = fixture
        .service
        .shared(&actor(), SharedKind::Set, "TAXED")
        .await
        .unwrap();
    assert_eq!(
        (saved.item, saved.loaders[0].has_copy),
        (set("BASE * 2"), true)
    );
}

#[tokio::test]
async fn a_set_is_saved_only_if_it_is_sound_and_based_on_the_latest() {
    let fixture = Fixture::new().await;
    for (expression, basis, outcome) in [
        ("BASE", Basis::New, "version 1"),
        ("BASE", Basis::Version(1), "version 1"),
        ("BASE * 2", Basis::New, "a series set TAXED already"),
        ("BASE * 2", Basis::Version(1), "version 2"),
        ("BASE * 3", Basis::Version(1), "Someone changed"),
        ("GROSS", Basis::Version(2), "GROSS → GROSS"),
    ] {
        let saved = fixture
            .service
            .save_shared(&actor(), &set(expression), basis)
            .await;
        let said = saved.map_or_else(|error| error.to_string(), |own| format!("version {own}"));
        assert!(said.contains(outcome), "{said}");
    }
}

#[tokio::test]
async fn a_set_is_deleted_only_once_no_loader_names_it() {
    let fixture = Fixture::new().await;
    let (service, actor) = (&fixture.service, actor());
    fixture.load(&carrying("BASE * 2"), apples()).await;
    let delete = || service.delete_shared(&actor, SharedKind::Set, "TAXED");
    let refusal = delete().await.unwrap_err().to_string();
    assert!(refusal.contains("used by Fruit prices"), "{refusal}");

    service
        .delete_loader(&actor, &using_the_set().code)
        .await
        .unwrap();
    delete().await.unwrap();
    assert!(delete().await.unwrap_err().is_missing());
    assert_eq!(fixture.numbers("APPLE:GROSS").await, [20.0]);
    let refusal = fixture
        .save(&using_the_set(), Basis::New)
        .await
        .unwrap_err();
    assert!(refusal.to_string().contains("no series set"), "{refusal}");
}

#[tokio::test]
async fn exported_yaml_brings_its_set_and_types_to_another_database() {
    let (here, there) = (Fixture::new().await, Fixture::new().await);
    let mut whole = carrying("BASE * 2");
    let kind = |name| serde_json::from_value(serde_json::json!({"name": name, "properties": []}));
    (whole.records.kind, whole.needs.record_type) = ("Fruit".into(), kind("Fruit").ok());
    (whole.events.kind, whole.needs.event_type) = ("Sale".into(), kind("Sale").ok());
    here.save(&whole, Basis::New).await.unwrap();
    let saved = here
        .service
        .loader(&actor(), &whole.code)
        .await
        .unwrap()
        .definition;
    assert_eq!(saved.needs.clone().into_items(), []);

    let exported = here.service.with_needs(&actor(), &saved).await.unwrap();
    let imported = Definition::from_yaml(exported.to_yaml().unwrap().as_bytes()).unwrap();
    assert_eq!(imported, whole);
    there.save(&imported, Basis::New).await.unwrap();
    assert_eq!(there.service.all_shared(&actor()).await.unwrap().len(), 3);
    there.load(&saved, apples()).await;
    assert_eq!(there.numbers("APPLE:GROSS").await, [20.0]);
}

#[tokio::test]
async fn an_import_never_changes_a_saved_set_and_leaves_nothing_if_refused() {
    let fixture = Fixture::new().await;
    fixture.save(&loader_and(""), Basis::New).await.unwrap();
    let first = carrying("BASE * 2");
    let taken = fixture.save(&first, Basis::New).await.unwrap_err();
    assert!(
        taken.to_string().contains("belongs to another loader"),
        "{taken}"
    );
    assert_eq!(fixture.service.all_shared(&actor()).await.unwrap(), []);

    for code in ["ONE", "TWO"] {
        fixture
            .save(&coded(code, first.clone()), Basis::New)
            .await
            .unwrap();
    }
    let differing = coded("THREE", carrying("BASE * 3"));
    let refusal = fixture.save(&differing, Basis::New).await.unwrap_err();
    assert!(
        refusal.to_string().contains("differs from the saved one"),
        "{refusal}"
    );
    let saved = fixture
        .service
        .shared(&actor(), SharedKind::Set, "TAXED")
        .await
        .unwrap();
    assert_eq!(
        (saved.item, saved.version, saved.loaders.len()),
        (set("BASE * 2"), 1, 2)
    );
}
