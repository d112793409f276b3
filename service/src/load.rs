//! A load: plan first, then take the lock, compare and write, all in one transaction.

use std::pin::pin;
use std::sync::Arc;

use engine::catalog::{Basis, Comparison, Progress};
use engine::changes::Sink;
use engine::definition::Definition;
use engine::graph::GraphPlan;
use engine::history::HeldLoad;
use engine::plan::{Plan, Record};
use engine::report::Report;
use store::Transaction;
use store::held::{HeldBatch, HeldFile};
use store::loaders::LoaderId;
use store::loads::{self, Cause, NewLoad};
use store::series::{Comparer, batches};

use crate::access::checked_name;
use crate::alerts::Alert;
use crate::planned::{Planned, needs_approval};
use crate::{Actor, Batch, Error, File, Result, Service};

pub struct LoadRequest {
    pub file: File,
    pub file_name: String,
    /// It becomes the loader's next version if it differs from the latest.
    pub definition: Definition,
    pub basis: Basis,
    pub consent: Consent,
    /// A request that is repeated with its key gets the first one's report, and loads nothing.
    pub idempotency_key: Option<String>,
    pub batch: Batch,
}

impl LoadRequest {
    pub(crate) fn check_is_one_file(&self) -> Result<()> {
        match self.batch.others.is_empty() && self.batch.load_id.is_none() {
            true => Ok(()),
            false => crate::error::refusal("This loader takes one file at a time, and no load id."),
        }
    }

    /// One that nobody watches.
    pub fn new(file: File, file_name: String, definition: Definition, basis: Basis) -> Self {
        Self {
            file,
            file_name,
            definition,
            basis,
            consent: Consent::Unattended,
            idempotency_key: None,
            batch: Batch::default(),
        }
    }
}

/// What a person has said to a load's checks.
#[derive(Clone, Debug, PartialEq)]
pub enum Consent {
    /// Nothing, so the graver checks hold it.
    Unattended,
    /// The same, but it is meant to replace the rows of an earlier run.
    Routine,
    /// Yes, whatever they find.
    Given,
    /// Yes to the differences that have this digest, and to no others.
    Seen(String),
}

/// How the caller follows a load and stops it.
pub struct Watch<Show, Stop> {
    pub show: Show,
    /// The load is rolled back if this ends before the commit begins.
    pub stop: Stop,
}

pub(crate) fn unwatched() -> Watch<impl Fn(Progress) + Sync, impl Future<Output = ()>> {
    Watch {
        show: |_| (),
        stop: std::future::pending(),
    }
}

enum AnyPlan {
    Series(Arc<Plan>),
    Graph(Arc<GraphPlan>),
}

impl Service {
    /// Loads a file. A report with problems has no load number: the file was refused, or is held.
    pub async fn load(
        &self,
        actor: &Actor,
        request: &LoadRequest,
        watch: Watch<impl Fn(Progress) + Sync, impl Future<Output = ()>>,
    ) -> Result<Report> {
        self.check_batch(actor, request).await?;
        self.load_own(actor, (request, None), watch).await
    }

    /// Loads a file that the actor is known to have, or that is held.
    pub(crate) async fn load_own(
        &self,
        actor: &Actor,
        (request, held): (&LoadRequest, Option<&HeldLoad>),
        watch: Watch<impl Fn(Progress) + Sync, impl Future<Output = ()>>,
    ) -> Result<Report> {
        let mut stop = pin!(watch.stop);
        let (report, transaction) = tokio::select! {
            biased;
            () = &mut stop => return Err(Error::Stopped),
            written = Box::pin(self.write(actor, request, held, &watch.show)) => written?,
        };
        // A quick database may never have made the load wait since the stop came.
        tokio::select! {
            biased;
            () = stop => return Err(Error::Stopped),
            () = std::future::ready(()) => {}
        }
        if let Some(transaction) = transaction {
            if matches!(request.consent, Consent::Unattended | Consent::Routine) {
                Alert::of_load(&transaction, request, &report).await?;
            }
            if let Some(held) = held {
                store::fetching::runs::confirm(&transaction, held.number, &report).await?;
            }
            transaction.commit().await?;
            metrics::counter!("sheetloom_loads_total").increment(1);
            metrics::counter!("sheetloom_loaded_events_total").increment(report.events as u64);
            let (loader, author) = (request.definition.code.as_str(), actor.name());
            tracing::info!(
                load = report.load,
                loader,
                author,
                events = report.events,
                rows = report.rows,
                "Loaded"
            );
        }
        Ok(report)
    }

    /// A plan that may be loadable, or else the report on why not. A graph's own problems wait to
    /// be listed with those of what it finds stored.
    async fn plan_load(
        &self,
        actor: &Actor,
        file: &File,
        definition: &Definition,
    ) -> Result<Result<AnyPlan, Box<Report>>> {
        let planned = match &definition.graph {
            Some(graph) => {
                crate::loaders::check(definition)?;
                self.plan_graph(file, &graph.name)
                    .await?
                    .map(AnyPlan::Graph)
            }
            None => self
                .plan(actor, file, definition)
                .await?
                .map(AnyPlan::Series),
        };
        Ok(match planned {
            Ok(AnyPlan::Series(plan)) if plan.notes.has_problems() => Err(Report::of(&plan).into()),
            planned => planned.map_err(|own| Report::refusal(*own).into()),
        })
    }

    /// Everything but the commit.
    async fn write(
        &self,
        actor: &Actor,
        request: &LoadRequest,
        held: Option<&HeldLoad>,
        show: &(impl Fn(Progress) + Sync),
    ) -> Result<(Report, Option<Transaction>)> {
        if let Some(key) = &request.idempotency_key {
            checked_name(key, "an idempotency key")?;
        }
        let _turn = self.turns.loads.acquire().await;
        let actor = &self.as_now(actor).await?;
        let completed = self.usable(actor, &request.definition).await?;
        if completed.definition.makes_tables() {
            return Box::pin(self.write_tables((actor, request, held), completed, show)).await;
        }
        request.check_is_one_file()?;
        // The file is written while it is read, and kept only if it turns out to be loadable.
        let stage = self.stage(actor, &request.file);
        let (planned, (file, staged)) = tokio::try_join!(
            self.plan_load(actor, &request.file, &completed.definition),
            stage
        )?;
        let plan = match planned {
            Ok(plan) => plan,
            Err(refusal) => return Ok((*refusal, None)),
        };
        self.commit_staged(staged).await?;
        let planned = Planned {
            actor,
            request,
            completed,
            file,
            held,
        };
        let mut transaction = self.store.begin_load().await?;
        if let Some(report) = planned.repeated(&transaction).await? {
            return Ok((report, None));
        }
        let needs_approval = needs_approval(&transaction, actor, request, held).await?;
        let Comparison {
            mut report, digest, ..
        } = planned.write(&mut transaction, &plan, show).await?;
        if !report.problems.is_empty() {
            return Ok((report, None));
        }
        if planned.is_held(&mut report, &digest)? || needs_approval {
            drop(transaction);
            let file = HeldFile {
                file: planned.file.clone(),
                name: request.file_name.clone(),
                author: actor.name().to_owned(),
            };
            let (transaction, files) =
                (self.store.begin_load().await?, (file, HeldBatch::default()));
            return Ok((
                self.hold(transaction, &planned, files, report, needs_approval)
                    .await?,
                None,
            ));
        }
        Ok((report, Some(transaction)))
    }
}

impl Planned<'_> {
    async fn write(
        &self,
        transaction: &mut Transaction,
        plan: &AnyPlan,
        show: &(impl Fn(Progress) + Sync),
    ) -> Result<Comparison> {
        let Self {
            actor,
            request,
            completed,
            file,
            held,
        } = self;
        let name = &request.file_name;
        self.end_wait(transaction, std::slice::from_ref(file))
            .await?;
        let number = loads::next_number(transaction).await?;
        let shared = completed.save_needs(transaction, actor).await?;
        // Whoever may change no setting must not undo an editor's, saved while the load waited.
        let basis = completed.saved_as.map_or(request.basis, Basis::Version);
        let (sample, sheets) = match plan {
            AnyPlan::Series(plan) => (plan.sample.as_ref(), &plan.sheets),
            AnyPlan::Graph(plan) => (None, &plan.sheets),
        };
        let version = completed
            .save(transaction, actor, basis, sample, "")
            .await?;
        let mut comparison = match plan {
            AnyPlan::Series(plan) => {
                self.write_series(transaction, plan, (version.loader, number), show)
                    .await?
            }
            AnyPlan::Graph(plan) => {
                crate::graphs::write_plan(transaction, actor, plan, number).await?
            }
        };
        if !comparison.report.problems.is_empty() {
            return Ok(comparison);
        }
        comparison.report.load = Some(number);
        let cause = Cause::File {
            hash: file,
            name,
            sheets,
            shared: &shared,
            confirmed_by: held.map(|_| actor.name()),
            idempotency_key: request.idempotency_key.as_deref(),
        };
        let author = self.author();
        loads::insert(
            transaction,
            NewLoad {
                number,
                version,
                author,
                report: &comparison.report,
                cause,
            },
        )
        .await?;
        self.audit(transaction, name, number).await?;
        Ok(comparison)
    }

    async fn write_series(
        &self,
        transaction: &mut Transaction,
        plan: &Plan,
        (id, number): (LoaderId, i32),
        show: &(impl Fn(Progress) + Sync),
    ) -> Result<Comparison> {
        let (loader, sink): (_, &mut Sink<'_>) =
            ((Some(id), &self.completed.definition), &mut |_| {});
        let mut comparer =
            Comparer::new(transaction, &self.actor.sight, loader, plan, sink).await?;
        let mut progress = Progress {
            all_records: plan.records.len(),
            all_events: plan.event_count(),
            ..Progress::default()
        };
        show(progress);
        for (part, records) in batches(plan).into_iter().enumerate() {
            let batch = comparer.compare(transaction, records).await?;
            batch.write(transaction, id, number, part).await?;
            progress.records += records.len();
            progress.events += records.iter().map(Record::event_count).sum::<usize>();
            show(progress);
        }
        Ok(comparer.finish(transaction).await?)
    }
}
