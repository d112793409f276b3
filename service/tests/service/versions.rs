//! Listing, restoring and deleting a loader's versions.

use engine::catalog::Basis;
use engine::definition::Definition;
use engine::paging::ListQuery;
use sheetloom_service::SaveRequest;

use crate::fixture::{Fixture, actor, loader, prices};

fn named(name: &str) -> Definition {
    Definition {
        name: name.to_owned(),
        ..loader()
    }
}

/// A fixture whose loader has a version for each name.
async fn with_versions(names: &[&str]) -> Fixture {
    let fixture = Fixture::new().await;
    for name in names {
        fixture.save(&named(name), Basis::Any).await.unwrap();
    }
    fixture
}

/// The number and name of each version.
async fn listed(fixture: &Fixture) -> Vec<String> {
    let versions = fixture.service.versions(&actor(), &loader().code).await;
    let versions = versions.unwrap().into_iter();
    versions
        .map(|own| format!("{} {}", own.number, own.definition.name))
        .collect()
}

#[tokio::test]
async fn a_version_has_its_author_time_and_comment_and_an_unchanged_save_adds_none() {
    let fixture = with_versions(&["First"]).await;
    for comment in [" A clearer name ", "Nothing changed"] {
        let mut request = SaveRequest::new(named("Second"), Basis::Any);
        request.comment = comment.to_owned();
        assert_eq!(
            fixture
                .service
                .save_loader(&actor(), &request)
                .await
                .unwrap(),
            2
        );
    }
    let versions = fixture
        .service
        .versions(&actor(), &loader().code)
        .await
        .unwrap();
    let comments: Vec<_> = versions.iter().map(|own| &own.comment).collect();
    assert_eq!(comments, ["A clearer name", ""]);
    assert_eq!(versions[0].author, "mina");
    assert!(versions[0].saved_at > versions[1].saved_at);
}

#[tokio::test]
async fn restoring_makes_a_new_version() {
    let fixture = with_versions(&["First", "Second"]).await;
    let versions = fixture
        .service
        .versions(&actor(), &loader().code)
        .await
        .unwrap();
    fixture
        .save(&versions[1].definition, Basis::Version(2))
        .await
        .unwrap();
    assert_eq!(listed(&fixture).await, ["3 First", "2 Second", "1 First"]);
}

#[tokio::test]
async fn a_deleted_version_stays_on_its_load_and_keeps_its_number() {
    let fixture = with_versions(&["First"]).await;
    let (service, actor) = (&fixture.service, actor());
    fixture
        .load(&named("Second"), prices(&["Apple,2024-01-01,1"]))
        .await;
    service
        .delete_version(&actor, &loader().code, 2)
        .await
        .unwrap();

    assert_eq!(listed(&fixture).await, ["1 First"]);
    let loaders = service
        .loaders(&actor, &ListQuery::default())
        .await
        .unwrap()
        .items;
    assert_eq!((loaders[0].name.as_str(), loaders[0].version), ("First", 1));
    let load = service.find_load(&actor, 1).await.unwrap();
    assert_eq!(
        (load.definition, load.is_version_deleted),
        (named("Second"), true)
    );
    assert_eq!(fixture.values("value").await, ["1"]);

    let stale = fixture.save(&named("Third"), Basis::Version(2)).await;
    assert!(stale.unwrap_err().is_conflict());
    fixture
        .save(&named("Third"), Basis::Version(1))
        .await
        .unwrap();
    assert_eq!(listed(&fixture).await, ["3 Third", "1 First"]);
}

#[tokio::test]
async fn only_the_latest_version_is_deleted_and_never_the_only_one() {
    let fixture = with_versions(&["First", "Second"]).await;
    let (actor, code) = (actor(), loader().code);
    let delete = |number| fixture.service.delete_version(&actor, &code, number);
    assert!(delete(1).await.unwrap_err().is_conflict());
    delete(2).await.unwrap();
    let refusal = delete(1).await.unwrap_err().to_string();
    assert!(refusal.contains("the only version"), "{refusal}");
    assert_eq!(listed(&fixture).await, ["1 First"]);
}

#[tokio::test]
async fn a_save_that_conflicts_goes_through_once_it_is_merged() {
    let fixture = with_versions(&["First", "Theirs"]).await;
    let mut mine = named("First");
    mine.time_zone = "Asia/Tokyo".to_owned();
    assert!(
        fixture
            .save(&mine, Basis::Version(1))
            .await
            .unwrap_err()
            .is_conflict()
    );

    let theirs = fixture.service.loader(&actor(), &mine.code).await.unwrap();
    let both = mine.merged(&theirs.definition, &named("First"));
    fixture
        .save(&both, Basis::Version(theirs.version))
        .await
        .unwrap();
    let saved = fixture.service.loader(&actor(), &mine.code).await.unwrap();
    assert_eq!(saved.definition.time_zone, "Asia/Tokyo");
    assert_eq!(listed(&fixture).await, ["3 Theirs", "2 Theirs", "1 First"]);
}
