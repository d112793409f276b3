//! What a file would make and change. Nothing is saved.

use engine::catalog::Comparison;
use engine::changes::Sink;
use engine::definition::Definition;
use engine::report::Report;
use engine::tables::TablePreview;
use store::loaders;
use store::series::{Comparer, batches};

use crate::{Actor, Error, File, LoadRequest, Result, Service};

impl Service {
    /// What any kind of loader would make of a request's files.
    pub async fn preview_request(&self, actor: &Actor, request: &LoadRequest) -> Result<Report> {
        Ok(self.preview_served(actor, request).await?.report)
    }

    /// The same with its digest and, for tables, their first rows.
    pub async fn preview_served(
        &self,
        actor: &Actor,
        request: &LoadRequest,
    ) -> Result<TablePreview> {
        if request.definition.makes_tables() {
            return self.preview_tables(actor, request).await;
        }
        request.check_is_one_file()?;
        let Comparison { report, digest, .. } = self
            .preview(actor, &request.file, &request.definition)
            .await?;
        let sheets = match request.definition.graph {
            Some(_) => self
                .workbook(&request.file)
                .await?
                .map(|own| own.names())
                .unwrap_or_default(),
            None => Vec::new(),
        };
        Ok(TablePreview {
            report,
            digest,
            sheets,
            ..TablePreview::default()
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
        if definition.graph.is_some() {
            return self.compare_graph(actor, file, definition, None).await;
        }
        let definition = &self.usable(actor, definition).await?.definition;
        if definition.makes_tables() {
            return Err(Error::WrongSetting(format!(
                "{} makes tables, and no records.",
                definition.code
            )));
        }
        let _turn = self.turns.previews.acquire().await;
        let plan = match self.plan(actor, file, definition).await? {
            Ok(plan) if plan.notes.has_problems() => return Ok(Comparison::of(Report::of(&plan))),
            Ok(plan) => plan,
            Err(problem) => return Ok(Comparison::of(Report::refusal(*problem))),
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
