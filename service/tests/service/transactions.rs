//! A load is saved whole or not at all, whatever happens beside it.

use std::future::{pending, poll_fn};
use std::sync::Mutex;
use std::task::Poll;

use engine::catalog::Progress;
use engine::report::Report;
use futures::StreamExt;
use sheetloom_service::{Error, LoadRequest, Result, Step, Watch};
use tokio::sync::Notify;

use crate::fixture::{Fixture, actor, changes, coded, loader, prices, request};

/// One load is in, and the request is for the next: two batches, with a revision in the first.
async fn before_a_long_load() -> (Fixture, LoadRequest, Vec<String>) {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), prices(&["F0,2024-01-01,1"])).await;
    let rows: Vec<_> = (0..5010).map(|at| format!("F{at},2024-01-01,2")).collect();
    let mut renamed = loader();
    renamed.name = "Renamed".to_owned();
    let before = fixture.everything().await;
    (fixture, request(&renamed, prices(&rows)), before)
}

async fn assert_left_nothing(fixture: &Fixture, before: &[String]) {
    assert_eq!(fixture.everything().await, before);
    // The pool hands its connections out in turn, so these also meet the one that failed.
    for number in 2..6 {
        let report = fixture.load(&loader(), prices(&["F0,2024-01-01,1"])).await;
        assert_eq!(report.load, Some(number));
        assert_eq!(changes(&report), [0, 0, 1, 0]);
    }
}

/// Makes the copying of events wait for the advisory lock 1.
const GATE: &str = "
    CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
    CREATE TRIGGER gate BEFORE INSERT ON event_blocks FOR EACH ROW EXECUTE FUNCTION gate()";
const SHUT_GATE: &str = "SELECT pg_advisory_xact_lock(1)";

#[tokio::test]
async fn progress_counts_up_to_the_totals() {
    let (fixture, request, _) = before_a_long_load().await;
    let shown = Mutex::new(Vec::new());
    let show = |own: Progress| shown.lock().unwrap().push((own.events, own.all_events));
    let stop = pending();
    let loaded = fixture
        .service
        .load(&actor(), &request, Watch { show, stop })
        .await;
    assert_eq!(changes(&loaded.unwrap()), [5009, 1, 0, 0]);
    let shown = shown.into_inner().unwrap();
    assert_eq!(shown, [(0, 5010), (5000, 5010), (5010, 5010)]);
}

#[tokio::test]
async fn a_stop_between_batches_leaves_nothing() {
    let (fixture, request, before) = before_a_long_load().await;
    let halfway = Notify::new();
    let show = |progress: Progress| {
        if progress.events > 0 {
            halfway.notify_one();
        }
    };
    let stop = halfway.notified();
    let loaded = fixture
        .service
        .load(&actor(), &request, Watch { show, stop })
        .await;
    assert!(matches!(loaded, Err(Error::Stopped)), "{loaded:?}");
    assert_left_nothing(&fixture, &before).await;
}

#[tokio::test]
async fn a_stop_at_any_wait_leaves_nothing_and_spoils_no_later_load() {
    let fixture = Fixture::new().await;
    fixture.load(&loader(), prices(&["F0,2024-01-01,1"])).await;
    let before = fixture.everything().await;
    let request = request(&loader(), prices(&["F0,2024-01-01,2", "F1,2024-01-01,2"]));
    // Each load gets one wait further than the last, until one gets through.
    for mut waits in (0..).map(|count| 0..count) {
        let stop = poll_fn(|_| waits.next().map_or(Poll::Ready(()), |_| Poll::Pending));
        match fixture.send_until(&request, stop).await {
            Err(Error::Stopped) => assert_eq!(fixture.everything().await, before),
            loaded => return assert_eq!(changes(&loaded.unwrap()), [1, 1, 0, 0]),
        }
    }
}

async fn send_with_ticket(fixture: &Fixture, request: LoadRequest, ticket: &str) -> Result<Report> {
    let steps = fixture
        .service
        .clone()
        .load_in_steps(actor(), request, Some(ticket.to_owned()));
    match steps.collect::<Vec<_>>().await.pop() {
        Some(Step::Ended(ended)) => *ended,
        _ => panic!("the last step is not the end"),
    }
}

#[tokio::test]
async fn a_stop_by_ticket_in_the_middle_of_a_copy_leaves_nothing() {
    let (fixture, request, before) = before_a_long_load().await;
    let (service, actor) = (&fixture.service, actor());
    fixture.rows(GATE).await;
    let gate = fixture.database.hold(SHUT_GATE).await;
    let ask = async {
        fixture.database.until_waiting(1).await;
        service.request_stop(&actor, "ticket").await.unwrap();
        service.request_stop(&actor, "ticket").await.unwrap();
    };
    let load = send_with_ticket(&fixture, request, "ticket");
    let (loaded, ()) = tokio::join!(load, ask);
    assert!(matches!(loaded, Err(Error::Stopped)), "{loaded:?}");
    drop(gate);
    assert_left_nothing(&fixture, &before).await;
}

#[tokio::test]
async fn a_stop_for_another_ticket_stops_nothing() {
    let fixture = Fixture::new().await;
    fixture
        .service
        .request_stop(&actor(), "other")
        .await
        .unwrap();
    let request = request(&loader(), prices(&["Apple,2024-01-01,1"]));
    let load = send_with_ticket(&fixture, request, "own");
    assert_eq!(load.await.unwrap().load, Some(1));
}

#[tokio::test]
async fn a_database_error_in_either_batch_leaves_nothing() {
    for record in ["F1", "F5009"] {
        let (fixture, request, before) = before_a_long_load().await;
        let fault =
            format!("ALTER TABLE event_blocks ADD CONSTRAINT fault CHECK (record <> '{record}')");
        fixture.rows(&fault).await;
        let error = fixture.send(&request).await.unwrap_err();
        assert!(!error.is_refusal());
        assert!(error.to_string().contains("\"fault\""), "{error}");
        assert_left_nothing(&fixture, &before).await;
    }
}

#[tokio::test]
async fn a_lost_connection_leaves_nothing() {
    let (fixture, request, before) = before_a_long_load().await;
    fixture.rows(GATE).await;
    let gate = fixture.database.hold(SHUT_GATE).await;
    let cut = async {
        fixture.database.until_waiting(1).await;
        let terminate = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE datname = current_database() AND wait_event_type = 'Lock'";
        fixture.rows(terminate).await;
    };
    let (loaded, ()) = tokio::join!(fixture.send(&request), cut);
    assert!(matches!(loaded, Err(Error::Store(_))), "{loaded:?}");
    drop(gate);
    assert_left_nothing(&fixture, &before).await;
}

#[tokio::test]
async fn two_loads_at_once_take_turns_and_readers_see_neither_until_it_is_saved() {
    let fixture = Fixture::new().await;
    let one = request(&loader(), prices(&["Apple,2024-01-01,1"]));
    let other = request(&coded("OTHER", loader()), prices(&["Apple,2024-01-01,2"]));
    fixture.rows(GATE).await;
    let gate = fixture.database.hold(SHUT_GATE).await;
    let second = async {
        fixture.database.until_waiting(1).await;
        fixture.send(&other).await
    };
    let read = async {
        fixture.database.until_waiting(2).await;
        assert!(fixture.rows("TABLE data.records").await.is_empty());
        drop(gate);
    };
    let (first, second, ()) = tokio::join!(fixture.send(&one), second, read);
    let (first, second) = (first.unwrap(), second.unwrap());
    assert_eq!((first.load, changes(&first)), (Some(1), [1, 0, 0, 0]));
    assert_eq!((second.load, changes(&second)), (Some(2), [0, 1, 0, 0]));
    assert_eq!(fixture.values("value, load").await, ["2|2"]);
}

#[tokio::test]
async fn more_loads_of_one_file_than_there_are_connections_save_it_once() {
    let fixture = std::sync::Arc::new(Fixture::new().await);
    let mut loads = tokio::task::JoinSet::new();
    for _ in 0..20 {
        let (fixture, file) = (fixture.clone(), prices(&["Apple,2024-01-01,1"]));
        loads.spawn(async move { fixture.send(&request(&loader(), file)).await.unwrap() });
    }
    let mut reports = loads.join_all().await;
    reports.sort_by_key(|report| report.load);
    for (number, report) in (1..).zip(&reports) {
        assert_eq!(report.load, Some(number));
        assert_eq!(report.changes.new, usize::from(number == 1));
    }
    assert_eq!(fixture.values("load").await, ["1"]);
}
