//! Asking for runs, and looking at them.

use std::time::Duration;

use chrono::NaiveDate;
use engine::access::Role;
use engine::definition::Code;
use engine::fetch::Run;
use engine::paging::{ListQuery, Page};
use engine::wording::count;
use store::fetching::runs;

use super::sampling::{moment, zone};
use crate::error::refusal;
use crate::{Actor, Error, Result, Service};

/// Ten years of days.
const MOST_DATES: i64 = 3660;
const POLL: Duration = Duration::from_millis(200);

impl Service {
    /// The latest first, and how many of all that are found have not ended.
    pub async fn runs(&self, actor: &Actor, query: &ListQuery) -> Result<(Page<Run>, u64)> {
        actor.needs(Role::Viewer)?;
        Ok(runs::list(self.store.connection(), &actor.sight, query).await?)
    }

    pub async fn find_run(&self, actor: &Actor, number: i32) -> Result<Run> {
        actor.needs(Role::Viewer)?;
        runs::find(self.store.connection(), &actor.sight, number)
            .await?
            .ok_or_else(|| Error::Missing(format!("run {number}")))
    }

    /// Queues a run for now, for a date, or for each date up to another. Gives their numbers.
    pub async fn queue_runs(
        &self,
        actor: &Actor,
        code: &Code,
        date: Option<NaiveDate>,
        until: Option<NaiveDate>,
    ) -> Result<Vec<i32>> {
        actor.needs(Role::Uploader)?;
        let (loader, definition) = (
            self.loader_id(actor, code).await?,
            self.loader(actor, code).await?.definition,
        );
        let Some(source) = definition
            .source
            .as_ref()
            .filter(|own| own.has_script() || !own.url.trim().is_empty())
        else {
            return refusal(format!("{code} has no URL or script to run."));
        };
        let dates = match (date, until) {
            (date, None) => vec![date],
            (Some(first), Some(last))
                if first <= last && (last - first).num_days() < MOST_DATES =>
            {
                if !source.is_dated() && first < last {
                    return refusal(
                        "The request has no date in it, so each run would fetch the same.",
                    );
                }
                first
                    .iter_days()
                    .take_while(|own| *own <= last)
                    .filter(|own| source.runs_on(*own))
                    .map(Some)
                    .collect()
            }
            _ => {
                return refusal(format!(
                    "Give a first date, and a last one up to {MOST_DATES} days after it."
                ));
            }
        };
        let (transaction, zone, mut numbers) =
            (self.store.begin().await?, zone(&definition), Vec::new());
        for date in dates {
            let moment = moment(zone, date)?;
            numbers.extend(
                runs::insert(
                    &transaction,
                    loader,
                    (moment, zone.local(moment).date_naive()),
                    Some(actor.name()),
                )
                .await?,
            );
        }
        if numbers.is_empty() {
            return refusal("None of those dates is a business day.");
        }
        actor
            .commit(
                transaction,
                &format!("Asked for {} of {code}", count(numbers.len(), "run")),
            )
            .await?;
        Ok(numbers)
    }

    /// Cancels all of a loader's runs that are queued, or one whose try has been given up.
    pub async fn cancel_runs(&self, actor: &Actor, code: &Code, only: Option<i32>) -> Result<()> {
        actor.needs(Role::Uploader)?;
        only.map_or(Ok(()), |_| actor.needs_command())?;
        let (loader, transaction) = (
            self.loader_id(actor, code).await?,
            self.store.begin().await?,
        );
        let cancelled = runs::cancel(&transaction, loader, only).await?;
        actor
            .commit(
                transaction,
                &format!(
                    "Cancelled {} of {code}",
                    count(cancelled.try_into().unwrap_or_default(), "run")
                ),
            )
            .await
    }

    /// Works on a loader's queue, beside any server, until one run has ended. `waits` is told of
    /// each try that will be made again.
    pub async fn see_through(
        &self,
        actor: &Actor,
        number: i32,
        waits: impl Fn(&Run),
    ) -> Result<Run> {
        actor.needs_command()?;
        let mut told = 0;
        loop {
            let run = self.find_run(actor, number).await?;
            if run.state.is_over() {
                return Ok(run);
            }
            if run.ended_at.is_some() && std::mem::replace(&mut told, run.attempts) != run.attempts
            {
                waits(&run);
            }
            match self
                .claim(Some(
                    self.loader_id(actor, &run.loader_code.parse().unwrap_or_default())
                        .await?,
                ))
                .await?
            {
                Some(turn) => turn.take().await?,
                None => tokio::time::sleep(POLL).await,
            }
        }
    }
}
