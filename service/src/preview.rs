//! What a file would make and change. Nothing is saved.

use engine::catalog::Comparison;
use engine::changes::Sink;
use engine::definition::Definition;
use engine::report::Report;
use store::loaders;
use store::series::{Comparer, batches};

use crate::{Actor, Error, File, LoadRequest, Result, Service};

impl Service {
    /// What any kind of loader would make of a request's files.
    pub async fn preview_request(&self, actor: &Actor, request: &LoadRequest) -> Result<Report> {
        Ok(match request.definition.makes_tables() {
            true => self.preview_tables(actor, request).await?.report,
            false => {
                self.preview(actor, &request.file, &request.definition)
                    .await?
                    .report
            }
        })
    }

    pub async fn preview(
        &self,
        actor: &Actor,
        file: &File,
        definition: &Definition,
    ) -> Result<Comparison> {
        self.check_sent(actor, file).await?;
        self.compare(actor, (file, definition), &mut |_| {}).await
    }

    /// Tells each change of a file that the actor is known to have.
    pub(crate) async fn compare(
        &self,
        actor: &Actor,
        (file, definition): (&File, &Definition),
        sink: &mut Sink<'_>,
    ) -> Result<Comparison> {
        let definition = &self.usable(actor, definition).await?.definition;
        if definition.makes_tables() {
            return Err(Error::WrongSetting(format!(
                "{} makes tables, and no records.",
                definition.code
            )));
        }
        let _turn = self.turns.previews.acquire().await;
        let plan = match self.plan(actor, file, definition).await? {
            Ok(plan) if plan.notes.has_problems() => return Ok(uncompared(Report::of(&plan))),
            Ok(plan) => plan,
            Err(problem) => return Ok(uncompared(Report::refusal(*problem))),
        };
        let transaction = self.store.begin_reading().await?;
        let loader = (
            loaders::id(&transaction, &definition.code).await?,
            definition,
        );
        let sink: &mut Sink<'_> = &mut |change| sink(change);
        let mut comparer = Comparer::new(&transaction, &actor.sight, loader, &plan, sink).await?;
        for records in batches(&plan) {
            comparer.compare(&transaction, records).await?;
        }
        let comparison = comparer.finish(&transaction).await?;
        transaction.commit().await?;
        Ok(comparison)
    }
}

fn uncompared(report: Report) -> Comparison {
    Comparison {
        report,
        records: Vec::new(),
        digest: String::new(),
    }
}
