//! One try of a run: fetch, load, and say how it ended.

use std::time::Duration;

use chrono::{DateTime, FixedOffset, NaiveTime};
use engine::access::Role;
use engine::catalog::{Basis, SavedLoader};
use engine::definition::{Definition, Fetch};
use engine::fetch::{Request, RunState};
use engine::report::Report;
use store::access::Sight;
use store::fetching::runs::{self, Baseline, Claimed, Ending, Fetched};
use store::loaders::LoaderId;
use store::{Transaction, loads};

use super::sampling::zone;
use super::{Failure, Outlook, source};
use crate::alerts::{Alert, Kind};
use crate::load::unwatched;
use crate::{Actor, Batch, Consent, File, LoadRequest, Result, Service};

/// Waits grow fourfold from this. Seven come to three hours, which suits a file that is published
/// late, and three to under a minute, which suits someone who is watching.
const FIRST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_hours(3);
const SCHEDULED_RETRIES: u32 = 7;
const WATCHED_RETRIES: u32 = 3;
/// A run that has lost its server this often beyond its retries may be what kills them.
const MOST_TAKEOVERS: u32 = 5;
/// A missing file of an earlier date is not waited for.
const DAYS_TO_PUBLISH: i64 = 3;

/// A run that is this server's for as long as this lives.
pub struct Turn {
    service: Service,
    transaction: Transaction,
    claimed: Claimed,
}

impl Service {
    /// The next run that is due, if there is any.
    pub async fn next_run(&self) -> Result<Option<Turn>> {
        self.claim(None).await
    }

    pub(super) async fn claim(&self, loader: Option<LoaderId>) -> Result<Option<Turn>> {
        let transaction = self.store.begin().await?;
        match runs::claim(&transaction, self.store.connection(), loader).await? {
            Some(claimed) => Ok(Some(Turn {
                service: self.clone(),
                transaction,
                claimed,
            })),
            None => Ok(transaction.commit().await.map(|()| None)?),
        }
    }
}

fn ending(state: RunState) -> Ending {
    Ending {
        state,
        address: String::new(),
        error: String::new(),
        wait: Duration::ZERO,
        load: None,
        report: None,
        fetched: None,
    }
}

fn of_report(report: Report, fetched: Option<Fetched>) -> Ending {
    let (state, error) = report.outcome(RunState::Loaded, RunState::Held, RunState::Failed);
    Ending {
        error,
        load: report.load,
        report: Some(report),
        fetched,
        ..ending(state)
    }
}

/// What a request is for: its date or, if that changes it too, its time. Later runs for the same
/// replace its rows. One with no date gets a new id each time.
fn load_id(source: &Fetch, time: DateTime<FixedOffset>) -> Option<String> {
    let request = |time| Request::new(source, time, &[], &|_| String::new());
    let at = |seconds| {
        NaiveTime::from_num_seconds_from_midnight_opt(seconds, 0)
            .and_then(|own| time.with_time(own).single())
            .map(request)
    };
    let format = if at(0) == at(86_399) {
        "%Y-%m-%d"
    } else {
        "%Y-%m-%d-%H%M"
    };
    source.is_dated().then(|| time.format(format).to_string())
}

impl Turn {
    /// # Errors
    /// When the database is away. The run is then taken again.
    pub async fn take(self) -> Result<()> {
        let Claimed {
            run,
            loader,
            moment,
            ..
        } = &self.claimed;
        let sight = Sight::of_loader(self.service.store.connection(), *loader).await?;
        let actor = Actor::of_run(&run.author, Role::Uploader, sight.clone());
        let saved = self
            .service
            .loader(&actor, &run.loader_code.parse().unwrap_or_default())
            .await?;
        let (definition, source) = (
            &saved.definition,
            &saved.definition.source.clone().unwrap_or_default(),
        );
        // A table's first run settles its columns, which is a change to its loader.
        let is_unsettled = definition
            .table
            .as_ref()
            .is_some_and(|own| own.columns.is_empty());
        let actor = if is_unsettled {
            Actor::of_run(&run.author, Role::Editor, sight)
        } else {
            actor
        };
        let address = source::addresses(source, zone(definition).local(*moment))
            .next()
            .unwrap_or_default();
        let ended = self
            .attempt(&actor, &saved, &address)
            .await
            .unwrap_or_else(|own| self.after_failure(own, source));
        let ended = Ending { address, ..ended };
        let failing_since = runs::failing_since(&self.transaction, *loader).await?;
        let had_failed = failing_since.is_some();
        // A row of failures has one key, so each recipient hears of it once, however late added.
        let first = failing_since.filter(|_| ended.state == RunState::Failed);
        runs::end(&self.transaction, run.number, &ended).await?;
        let alert = match ended.state {
            RunState::Failed => Some((
                Kind::Failure,
                format!("The run for {} failed. {}", run.date, ended.error),
            )),
            RunState::Loaded | RunState::Unchanged | RunState::Held if had_failed => Some((
                Kind::Recovery,
                format!("The run for {} got its file again.", run.date),
            )),
            _ => None,
        };
        if let Some((kind, message)) = alert {
            let path = format!(
                "/runs?loader={}",
                engine::fetch::encoded(&run.loader_code, engine::fetch::Stand::Url)
            );
            Alert::new(definition, kind, message, path)
                .raise(
                    &self.transaction,
                    definition,
                    &format!("run {}", first.unwrap_or(run.number)),
                )
                .await?;
        }
        tracing::info!(
            run = run.number,
            loader = run.loader_code,
            state = ended.state.name(),
            "Ran"
        );
        metrics::counter!("sheetloom_runs_total", "state" => ended.state.name()).increment(1);
        Ok(self.transaction.commit().await?)
    }

    fn retries(&self, source: &Fetch) -> u32 {
        source.retries.unwrap_or(if self.claimed.is_scheduled {
            SCHEDULED_RETRIES
        } else {
            WATCHED_RETRIES
        })
    }

    fn after_failure(&self, Failure { message, outlook }: Failure, source: &Fetch) -> Ending {
        let tries = self.claimed.run.attempts.unsigned_abs();
        let is_awaited =
            source.is_dated() && (crate::now() - self.claimed.moment).num_days() < DAYS_TO_PUBLISH;
        let usual = FIRST_WAIT
            .saturating_mul(4_u32.saturating_pow(tries - 1))
            .min(LONGEST_WAIT);
        let wait = match outlook {
            Outlook::MayPass(asked) => Some(asked.unwrap_or(usual)),
            Outlook::NotFound => is_awaited.then_some(usual),
            Outlook::Lasting => None,
        };
        match wait.filter(|_| tries <= self.retries(source)) {
            Some(wait) => Ending {
                error: message,
                wait,
                ..ending(RunState::Queued)
            },
            None => Ending {
                error: message,
                ..ending(RunState::Failed)
            },
        }
    }

    /// A server may have died between the load and the note that it is done.
    async fn loaded_already(
        &self,
        actor: &Actor,
        definition: &Definition,
        key: &str,
    ) -> Result<Option<Report>, Failure> {
        let loaded = loads::with_key(&self.transaction, actor.name(), key).await?;
        let retries = definition
            .source
            .as_ref()
            .map_or(0, |own| self.retries(own));
        if loaded.is_none() && self.claimed.run.attempts.unsigned_abs() > retries + MOST_TAKEOVERS {
            return Err("The run has lost its server again and again."
                .to_owned()
                .into());
        }
        Ok(loaded.map(|own| own.2))
    }

    async fn attempt(
        &self,
        actor: &Actor,
        saved: &SavedLoader,
        address: &str,
    ) -> Result<Ending, Failure> {
        let (
            Claimed {
                run,
                loader,
                moment,
                is_scheduled,
            },
            definition,
        ) = (&self.claimed, &saved.definition);
        let (service, key) = (&self.service, format!("\u{2060}run {}", run.number));
        if let Some(report) = self.loaded_already(actor, definition, &key).await? {
            return Ok(of_report(report, None));
        }
        // A schedule does not load again what someone has undone.
        let last = runs::baseline(&self.transaction, *loader, saved.version).await?;
        let last = last.filter(|own| *is_scheduled || !own.is_undone);
        let source = &definition.source.clone().unwrap_or_default();
        let is_of_date = |own: &&Baseline| !source.is_dated() || own.date == run.date;
        // What has no date in its request is today's, whenever it was due.
        let time = zone(definition).local(if source.is_dated() {
            *moment
        } else {
            crate::now()
        });
        let unchanged = |load, fetched| {
            Ok(Ending {
                load: Some(load),
                fetched: Some(fetched),
                ..ending(RunState::Unchanged)
            })
        };
        let conditions = last
            .iter()
            .filter(is_of_date)
            .filter(|own| own.address == address)
            .flat_map(|own| own.fetched.conditions.clone())
            .collect();
        let fetching = service.fetching(definition, time).await?;
        let Some(got) = fetching.get(conditions).await? else {
            return last.map_or(Ok(ending(RunState::Unchanged)), |own| {
                unchanged(own.load, own.fetched)
            });
        };
        let file = File::Content(got.bytes.into());
        let fetched = Fetched {
            file: service.hash(&file).await?.0,
            conditions: got.conditions,
        };
        // A table keeps each date's rows apart, though they be the same.
        let is_same = |own: &Baseline| {
            own.fetched.file == fetched.file && (definition.table.is_none() || is_of_date(&own))
        };
        if let Some(last) = last.filter(is_same) {
            return unchanged(last.load, fetched);
        }
        let load_id = definition
            .table
            .as_ref()
            .and_then(|_| load_id(source, time));
        let basis = Basis::Version(saved.version);
        let request = LoadRequest {
            consent: Consent::Routine,
            idempotency_key: Some(key),
            batch: Batch {
                load_id,
                ..Batch::default()
            },
            ..LoadRequest::new(file, got.name, definition.clone(), basis)
        };
        let report = service
            .load_own(actor, (&request, None), unwatched())
            .await?;
        Ok(of_report(report, Some(fetched)))
    }
}
