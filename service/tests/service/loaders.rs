//! Saving and deleting loaders.

use engine::catalog::Basis;
use engine::definition::{Calculated, Definition};
use engine::paging::ListQuery;
use sheetloom_service::Error;
use store::Error::{CodeTaken, Conflict};

use crate::fixture::{Fixture, actor, changes, loader, prices, request};

fn named(name: &str) -> Definition {
    Definition {
        name: name.to_owned(),
        ..loader()
    }
}

#[tokio::test]
async fn only_a_change_makes_a_version() {
    let fixture = Fixture::new().await;
    for (name, basis, version) in [
        ("First", Basis::New, 1),
        ("First", Basis::Version(1), 1),
        ("Second", Basis::Version(1), 2),
        ("Second", Basis::Version(1), 2),
        ("Third", Basis::Any, 3),
    ] {
        assert_eq!(fixture.save(&named(name), basis).await.unwrap(), version);
    }
    let saved = fixture
        .service
        .loader(&actor(), &loader().code)
        .await
        .unwrap();
    assert_eq!((saved.version, saved.definition), (3, named("Third")));
    let latest = fixture.service.definitions(&actor()).await.unwrap();
    assert_eq!(latest, [named("Third")]);
}

#[tokio::test]
async fn a_save_or_a_load_from_an_old_version_is_refused() {
    let fixture = Fixture::new().await;
    fixture.save(&named("First"), Basis::New).await.unwrap();
    fixture
        .save(&named("Theirs"), Basis::Version(1))
        .await
        .unwrap();
    let before = fixture.everything().await;
    let mut load = request(&named("Mine"), prices(&["Apple,2024-01-01,1"]));
    load.basis = Basis::Version(1);
    for error in [
        fixture
            .save(&load.definition, load.basis)
            .await
            .unwrap_err(),
        fixture.send(&load).await.unwrap_err(),
    ] {
        assert!(matches!(error, Error::Store(Conflict(_))), "{error}");
        assert!(error.is_refusal());
    }
    assert_eq!(fixture.everything().await, before);
}

#[tokio::test]
async fn of_two_new_loaders_with_one_code_only_one_is_saved() {
    let fixture = Fixture::new().await;
    let gate = fixture
        .database
        .hold("LOCK sheetloom.loader_versions")
        .await;
    let (one, other) = (named("One"), named("Other"));
    let open_gate = async {
        fixture.database.until_waiting(2).await;
        drop(gate);
    };
    let new = |definition| fixture.save(definition, Basis::New);
    let (first, second, ()) = tokio::join!(new(&one), new(&other), open_gate);
    assert_ne!(first.is_ok(), second.is_ok());
    for refused in [first.and(second), new(&one).await] {
        assert!(
            matches!(refused, Err(Error::Store(CodeTaken(_)))),
            "{refused:?}"
        );
    }
    assert_eq!(fixture.rows("SELECT version FROM loaders").await, ["1"]);
}

#[tokio::test]
async fn a_setting_that_no_file_could_satisfy_is_not_saved() {
    let fixture = Fixture::new().await;
    let [mut zone, mut template, mut expression] = [(); 3].map(|()| loader());
    zone.time_zone = "Tokyo".to_owned();
    template.records.id = "{Fruit".to_owned();
    expression.events.calculated.push(Calculated {
        field: "twice".to_owned(),
        expression: "price *".to_owned(),
    });
    for (definition, cause) in [
        (zone, "Asia/Tokyo"),
        (template, "Record _id"),
        (expression, "twice"),
        (named("Null\0"), "NUL"),
    ] {
        let error = fixture.save(&definition, Basis::New).await.unwrap_err();
        assert!(error.is_refusal(), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(fixture.everything().await.is_empty());
}

#[tokio::test]
async fn deleting_a_loader_keeps_its_data_and_loads_and_frees_its_code() {
    let fixture = Fixture::new().await;
    let (service, actor, code) = (&fixture.service, actor(), loader().code);
    fixture
        .load(&loader(), prices(&["Apple,2024-01-01,1"]))
        .await;
    let values = fixture.export(None).await.unwrap();
    service.delete_loader(&actor, &code).await.unwrap();

    assert_eq!(fixture.export(None).await.unwrap(), values);
    let everything = ListQuery::default();
    assert_eq!(service.loaders(&actor, &everything).await.unwrap().total, 0);
    assert_eq!(service.definitions(&actor).await.unwrap(), []);
    let loads = service.loads(&actor, &everything).await.unwrap().items;
    assert!(loads[0].loader_deleted);
    let again = service.delete_loader(&actor, &code).await;
    assert!(matches!(again, Err(Error::NoLoader(_))));
    let stale = fixture.save(&loader(), Basis::Version(1)).await;
    assert!(matches!(stale, Err(Error::Store(Conflict(_)))));

    assert_eq!(fixture.save(&loader(), Basis::New).await.unwrap(), 1);
    let report = fixture
        .load(&loader(), prices(&["Apple,2024-01-02,1"]))
        .await;
    assert_eq!((changes(&report), report.warnings), ([1, 0, 0, 0], vec![]));
}
