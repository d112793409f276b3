//! Retries, unchanged files, schedules and alerts.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use engine::catalog::Basis;
use engine::fetch::RunState;

use super::{PRICES, Site};
use crate::fixture::{Fixture, actor, prices};

const LOCAL: &str = "127.0.0.1";

fn file(price: usize) -> String {
    prices(&[format!("Apple,2024-01-01,{price}")])
}

#[tokio::test]
async fn what_may_pass_is_tried_again_and_what_has_not_changed_makes_no_load() {
    let site = Site::new(
        |asked, before| match (before, asked.header("if-none-match")) {
            (0, _) => (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "0")]).into_response(),
            (1, _) => (StatusCode::BAD_GATEWAY, [("retry-after", "0")]).into_response(),
            (3, "\"a\"") => StatusCode::NOT_MODIFIED.into_response(),
            _ => ([("etag", "\"a\"")], file(1)).into_response(),
        },
    )
    .await;
    let ((fixture, _key), loader) = (Fixture::reaching(LOCAL).await, site.loader("{url: SITE}"));
    let run = fixture.run(&loader).await;
    assert_eq!((run.state, run.attempts), (RunState::Loaded, 3));
    for _ in 0..2 {
        let run = fixture.run(&loader).await;
        assert_eq!((run.state, run.load), (RunState::Unchanged, Some(1)));
    }
    assert_eq!(site.asked()[3].header("if-none-match"), "\"a\"");
}

#[tokio::test]
async fn a_failure_leaves_the_data_and_each_alert_is_sent_once() {
    let answers = [
        file(1),
        "<html><input type=password>".to_owned(),
        String::new(),
        file(1),
        prices(&["Apple,2024-01-01,1", "Apple,2024-01-02,1000"]),
    ];
    let (site, hook) = (
        Site::new(move |_, before| answers[before].clone()).await,
        Site::new(|_, _| ()).await,
    );
    let ((fixture, _key), mut loader) =
        (Fixture::reaching(LOCAL).await, site.loader("{url: SITE}"));
    (loader.alerts.webhook, loader.alerts.stale_days) = (hook.url.clone(), Some(3));
    fixture.run(&loader).await;
    assert!(fixture.error_of(&loader).await.contains("asks to sign in"));
    assert!(fixture.error_of(&loader).await.contains("empty"));
    assert_eq!(fixture.rows(PRICES).await, ["APPLE|1"]);
    fixture.run(&loader).await;
    (loader.checks.approval, loader.expected) = (true, "every 1 minutes".to_owned());
    assert_eq!(fixture.run(&loader).await.state, RunState::Held);
    fixture
        .rows(
            "UPDATE loads SET loaded_at = '2024-01-01'; UPDATE loader_versions SET saved_at = \
             '2024-01-01'",
        )
        .await;
    for _ in 0..2 {
        fixture.service.watch_loaders().await.unwrap();
        while fixture.service.send_alert("http://own").await.unwrap() {}
    }
    let kind = |own: &super::Asked| {
        serde_json::from_str::<serde_json::Value>(&own.body).unwrap()["kind"].clone()
    };
    assert_eq!(
        hook.asked().iter().map(kind).collect::<Vec<_>>(),
        ["failure", "recovery", "held", "stale", "late"]
    );
}

#[tokio::test]
async fn missed_times_are_caught_up_once_for_each_address() {
    let (site, (fixture, _key)) = (
        Site::new(|_, before| file(before)).await,
        Fixture::reaching(LOCAL).await,
    );
    fixture
        .save(
            &site.loader("{url: 'SITE/{date}', schedule: every hour}"),
            Basis::New,
        )
        .await
        .unwrap();
    fixture
        .rows(
            "UPDATE loader_versions SET saved_at = date_trunc('day', now(), 'UTC') - interval '60 \
             hours'",
        )
        .await;
    for _ in 0..2 {
        fixture.service.schedule_runs().await.unwrap();
        while let Some(turn) = fixture.service.next_run().await.unwrap() {
            turn.take().await.unwrap();
        }
    }
    let paths: Vec<_> = site.asked().into_iter().map(|own| own.path).collect();
    assert!(
        paths.len() == 4 && paths.is_sorted_by(|one, next| one < next),
        "{paths:?}"
    );
}

#[tokio::test]
async fn a_backfill_skips_weekends_and_holidays() {
    let (site, (fixture, _key)) = (Site::new(|_, _| ()).await, Fixture::reaching(LOCAL).await);
    let loader = site.loader("{url: 'SITE/{date}', business_days: true, holidays: [2024-01-01]}");
    fixture.save(&loader, Basis::New).await.unwrap();
    fixture
        .service
        .queue_runs(
            &actor(),
            &loader.code,
            "2023-12-29".parse().ok(),
            "2024-01-03".parse().ok(),
        )
        .await
        .unwrap();
    assert_eq!(
        fixture.rows("SELECT date::text FROM runs ORDER BY 1").await,
        ["2023-12-29", "2024-01-02", "2024-01-03"]
    );
}

#[tokio::test]
async fn a_table_s_run_replaces_the_rows_of_its_date_but_never_with_none() {
    let answers = ["Item,Count\nnut,1\n", "Item,Count\nnut,2\n", "Item,Count\n"];
    let (site, (fixture, _key)) = (
        Site::new(move |_, before| answers[before]).await,
        Fixture::reaching(LOCAL).await,
    );
    let loader = engine::definition::Definition {
        source: site.loader("{url: 'SITE/{date}'}").source,
        ..crate::tables::stock("")
    };
    fixture.run(&loader).await;
    assert_eq!(fixture.run_saved(&loader).await.state, RunState::Loaded);
    assert_eq!(fixture.run(&loader).await.state, RunState::Held);
    assert_eq!(
        fixture
            .rows("SELECT count, load_id FROM uploads.stock")
            .await,
        ["2|2024-01-02"]
    );
}

#[tokio::test]
async fn a_table_keeps_the_rows_of_each_run_that_has_no_date() {
    let (site, (fixture, _key)) = (
        Site::new(|_, before| format!("Item,Count\nnut,{before}\n")).await,
        Fixture::reaching(LOCAL).await,
    );
    let loader = engine::definition::Definition {
        source: site.loader("{url: SITE}").source,
        ..crate::tables::stock("")
    };
    fixture.run(&loader).await;
    fixture.run_saved(&loader).await;
    assert_eq!(
        fixture
            .rows("SELECT count FROM uploads.stock ORDER BY 1")
            .await,
        ["0", "1"]
    );
}

#[tokio::test]
async fn a_file_that_someone_has_approved_is_not_held_again() {
    let (site, (fixture, _key)) = (
        Site::new(|_, _| file(1)).await,
        Fixture::reaching(LOCAL).await,
    );
    let mut loader = site.loader("{url: SITE}");
    loader.checks.approval = true;
    let held = fixture.run(&loader).await.report.unwrap().held.unwrap();
    fixture
        .service
        .confirm(&sheetloom_service::Actor::of_command("other"), held, None)
        .await
        .unwrap();
    assert_eq!(fixture.run_saved(&loader).await.state, RunState::Unchanged);
}
