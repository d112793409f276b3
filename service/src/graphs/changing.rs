//! What a file, a load or an undo changes in a graph.

use std::sync::Arc;

use engine::access::Role;
use engine::catalog::Comparison;
use engine::changes::Subject;
use engine::definition::Definition;
use engine::graph::{Edit, FactFilter, FactListing, FactRow, FactsPage, GraphPlan};
use engine::notes::Note;
use engine::report::Report;
use store::Transaction;
use store::graphs::{self, GraphId, Kept};
use store::loads;
use tokio::task::spawn_blocking;

use crate::error::refusal;
use crate::undoing::{commit, reversal, undo_cause, version_to_undo};
use crate::{Actor, Error, File, Result, Service};

/// Takes each change, where anyone wants them.
type Sink<'a> = Option<&'a mut (dyn FnMut(FactRow) + Send)>;

fn tell(edit: &Edit, plan: Option<&GraphPlan>, sink: Sink<'_>) {
    let stated = plan.map(|own| &own.statements);
    if let Some(sink) = sink {
        edit.changes(stated)
            .for_each(|own| sink(edit.row(own, stated)));
    }
}

async fn digest(transaction: &Transaction, name: &str, graph: Option<GraphId>) -> Result<String> {
    Ok(format!(
        "{name} {}",
        graphs::stamp(transaction, graph).await?
    ))
}

async fn compare(
    transaction: &mut Transaction,
    actor: &Actor,
    plan: &GraphPlan,
    load: i32,
) -> Result<(Option<GraphId>, Edit, Comparison)> {
    // A loader's token reaches its graph before it has loaded into that.
    let graph = graphs::find(transaction, &actor.sight.within(None), &plan.graph).await?;
    let edit = graphs::edit_of(transaction, graph, &plan.statements, load).await?;
    let (mut report, digest) = (
        edit.report(&plan.graph, Some(plan)),
        digest(transaction, &plan.graph, graph).await?,
    );
    if let Some(graph) = graph {
        report.note(
            graphs::names(transaction, graph, graphs::NOW)
                .await?
                .changes(&plan.names),
        );
    }
    Ok((
        graph,
        edit,
        Comparison {
            report,
            digest,
            records: Vec::new(),
        },
    ))
}

/// Writes nothing where there is a problem.
pub(crate) async fn write_plan(
    transaction: &mut Transaction,
    actor: &Actor,
    plan: &Arc<GraphPlan>,
    load: i32,
) -> Result<Comparison> {
    let own = plan.clone();
    let kept = spawn_blocking(move || Kept::of(&own));
    let (graph, edit, comparison) = compare(transaction, actor, plan, load).await?;
    if comparison.report.problems.is_empty() {
        let graph = match graph {
            Some(graph) => graph,
            None => graphs::create(transaction, &plan.graph).await?,
        };
        graphs::write(transaction, graph, &edit, load).await?;
        graphs::note_load(transaction, graph, load, Some(kept.await??)).await?;
    }
    Ok(comparison)
}

impl Service {
    pub(crate) async fn plan_graph(
        &self,
        file: &File,
        graph: &str,
    ) -> Result<Result<Arc<GraphPlan>, Box<Note>>> {
        let (workbook, graph) = (self.workbook(file).await?, graph.to_owned());
        Ok(spawn_blocking(move || {
            GraphPlan::new(&*workbook.map_err(Note::from)?, &graph).map(Arc::new)
        })
        .await?)
    }

    /// A file's report, with each fact that it changes or repeats.
    pub async fn preview_facts(
        &self,
        actor: &Actor,
        file: &File,
        definition: &Definition,
    ) -> Result<(Report, Vec<FactRow>)> {
        self.check_sent(actor, file).await?;
        let mut rows = Vec::new();
        let comparison = self
            .compare_graph(actor, file, definition, Some(&mut |own| rows.push(own)))
            .await?;
        Ok((comparison.report, rows))
    }

    /// For a file that the actor is known to have.
    pub(crate) async fn compare_graph(
        &self,
        actor: &Actor,
        file: &File,
        definition: &Definition,
        sink: Sink<'_>,
    ) -> Result<Comparison> {
        crate::loaders::check(&self.usable(actor, definition).await?.definition)?;
        let Some(graph) = &definition.graph else {
            return refusal(format!("{} makes no graph.", definition.code));
        };
        let _turn = self.turns.previews.acquire().await;
        let plan = match self.plan_graph(file, &graph.name).await? {
            Ok(plan) => plan,
            Err(problem) => return Ok(Comparison::of(Report::refusal(*problem))),
        };
        let mut transaction = self.store.begin_reading().await?;
        let (_, edit, comparison) = compare(&mut transaction, actor, &plan, 0).await?;
        transaction.commit().await?;
        tell(&edit, Some(&plan), sink);
        Ok(comparison)
    }

    /// The name of the graph that a load is into, if it is into any.
    pub(crate) async fn graph_of_load(&self, actor: &Actor, number: i32) -> Result<Option<String>> {
        Ok(self
            .find_load(actor, number)
            .await?
            .summary
            .report
            .graph
            .map(|own| own.name))
    }

    pub(crate) async fn try_graph_undo(
        &self,
        actor: &Actor,
        (number, name): (i32, &str),
        sink: Sink<'_>,
    ) -> Result<(Report, String)> {
        actor.needs(Role::Uploader)?;
        let _turn = self.turns.previews.acquire().await;
        let mut transaction = self.store.begin_reading().await?;
        let (graph, (kind, target)) = (
            super::find(&transaction, actor, name).await?,
            reversal(&transaction, actor, number).await?,
        );
        let (edit, digest) = (
            graphs::undone(&mut transaction, graph, kind, target).await?,
            digest(&transaction, name, Some(graph)).await?,
        );
        transaction.commit().await?;
        tell(&edit, None, sink);
        Ok((edit.report(name, None), digest))
    }

    pub(crate) async fn undo_graph(
        &self,
        actor: &Actor,
        (undone, name): (i32, &str),
        seen: Option<&str>,
    ) -> Result<Report> {
        actor.needs(Role::Uploader)?;
        let _turn = self.turns.loads.acquire().await;
        let mut transaction = self.store.begin_load().await?;
        let (graph, (kind, target)) = (
            super::find(&transaction, actor, name).await?,
            reversal(&transaction, actor, undone).await?,
        );
        let digest = digest(&transaction, name, Some(graph)).await?;
        let version = version_to_undo(&transaction, target, seen, &digest).await?;
        let number = loads::next_number(&transaction).await?;
        let edit = graphs::undone(&mut transaction, graph, kind, target).await?;
        graphs::write(&mut transaction, graph, &edit, number).await?;
        graphs::note_load(&transaction, graph, number, None).await?;
        let cause = undo_cause(kind, target, undone);
        commit(
            transaction,
            actor,
            (number, version),
            edit.report(name, None),
            cause,
        )
        .await
    }

    /// Whether a subject's changes are those of a graph.
    pub(crate) async fn is_of_graph(&self, actor: &Actor, subject: &Subject) -> Result<bool> {
        Ok(match *subject {
            Subject::File(_, ref definition) => definition.graph.is_some(),
            Subject::Held(number) => self.find_held(actor, number).await?.1.graph.is_some(),
            Subject::Load(number) | Subject::Undo(number) | Subject::Between(_, number) => {
                self.graph_of_load(actor, number).await?.is_some()
            }
        })
    }

    pub(crate) async fn tell_facts(
        &self,
        actor: &Actor,
        subject: &Subject,
        sink: &mut (dyn FnMut(FactRow) + Send),
    ) -> Result<()> {
        let name = async |number| {
            self.graph_of_load(actor, number)
                .await?
                .ok_or_else(|| Error::Missing(format!("graph of load {number}")))
        };
        let loads = match *subject {
            Subject::File(ref hash, ref definition) => {
                let file = File::Draft(hash.clone());
                self.check_sent(actor, &file).await?;
                return self
                    .compare_graph(actor, &file, definition, Some(sink))
                    .await
                    .map(drop);
            }
            Subject::Held(number) => {
                let (held, definition, _) = self.find_held(actor, number).await?;
                return self
                    .compare_graph(actor, &File::Draft(held.file), &definition, Some(sink))
                    .await
                    .map(drop);
            }
            Subject::Undo(number) => {
                return self
                    .try_graph_undo(actor, (number, &name(number).await?), Some(sink))
                    .await
                    .map(drop);
            }
            Subject::Load(number) => [number.saturating_sub(1), number],
            Subject::Between(one, other) => [one, other],
        };
        let (name, _turn) = (name(loads[1]).await?, self.turns.exports.acquire().await);
        let mut transaction = self.store.begin_reading().await?;
        crate::history::check_kept(&transaction, loads[0].min(loads[1])).await?;
        let graph = super::find(&transaction, actor, &name).await?;
        let edit = graphs::between(&mut transaction, graph, loads).await?;
        transaction.commit().await?;
        tell(&edit, None, Some(sink));
        Ok(())
    }

    pub async fn fact_changes(
        &self,
        actor: &Actor,
        subject: &Subject,
        filter: FactFilter,
    ) -> Result<FactsPage> {
        actor.needs(Role::Viewer)?;
        let mut listing = FactListing::new(filter);
        self.tell_facts(actor, subject, &mut |own| listing.take(own))
            .await?;
        Ok(listing.page)
    }
}
