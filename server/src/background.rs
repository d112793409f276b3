//! What a server does by itself: schedules, runs, alerts and retention.

use std::sync::Arc;
use std::time::Duration;

use service::Service;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::sleep;

const RUNS_AT_ONCE: usize = 4;
const SECOND: Duration = Duration::from_secs(1);

/// Never ends. `step` says whether it found work, and so should be taken again at once.
pub async fn repeat<Step: Future<Output = service::Result<bool>>>(
    what: &str,
    pause: Duration,
    mut step: impl FnMut() -> Step,
) {
    loop {
        match step().await {
            Ok(true) => {}
            Ok(false) => sleep(pause).await,
            Err(error) => {
                tracing::warn!(cause = %error, "{what} must wait");
                sleep(pause.max(5 * SECOND)).await;
            }
        }
    }
}

/// Never ends. `site` is the address that people use.
pub async fn work(service: &Service, site: &str) {
    let idle = |done: service::Result<()>| done.map(|()| false);
    tokio::join!(
        repeat("Retention", 3600 * SECOND, async || idle(
            service.apply_retention().await
        )),
        repeat("Schedules", SECOND, async || idle(
            service.schedule_runs().await
        )),
        repeat(
            "The watch for late and stale data",
            60 * SECOND,
            async || idle(service.watch_loaders().await)
        ),
        repeat("Alerts", SECOND, || service.send_alert(site)),
        take_runs(service),
    );
}

/// Runs that are under way when this is dropped end with it, and another server takes them over.
async fn take_runs(service: &Service) {
    let (room, running) = (
        Arc::new(Semaphore::new(RUNS_AT_ONCE)),
        tokio::sync::Mutex::new(JoinSet::new()),
    );
    let step = async || {
        let (place, mut running) = (room.clone().acquire_owned().await, running.lock().await);
        while running.try_join_next().is_some() {}
        let Some(turn) = service.next_run().await? else {
            // The next run of a backfill is due as soon as one ends.
            return Ok(matches!(
                tokio::time::timeout(SECOND / 4, running.join_next()).await,
                Ok(Some(_))
            ));
        };
        running.spawn(async move {
            if let Err(error) = turn.take().await {
                tracing::warn!(cause = %error, "A run was broken off");
                sleep(SECOND).await;
            }
            drop(place);
        });
        Ok(true)
    };
    repeat("Runs", SECOND / 4, step).await;
}
