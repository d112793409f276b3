//! What files would do to their tables, and which of their rows are rejected. Nothing is saved.

use std::io::Write;

use engine::access::Role;
use engine::catalog::FileHash;
use engine::definition::{Definition, Input};
use engine::tables::{FilePlan, Job, RejectedCsv, Source, Stop, TablePreview, draft_input};
use store::loads;

use super::batch::Work;
use super::file::{Done, joined, refusal_or_failure};
use crate::{Actor, Error, File, LoadRequest, Result, Service};

fn refused<T>(result: Result<T, Stop>) -> Result<T> {
    refusal_or_failure(result)?.map_err(|problem| Error::WrongSetting(problem.message))
}

impl Service {
    /// The request's consent and key do not count.
    pub async fn preview_tables(
        &self,
        actor: &Actor,
        request: &LoadRequest,
    ) -> Result<TablePreview> {
        self.check_batch(actor, request).await?;
        self.try_tables(actor, request, None).await
    }

    /// For files that the actor is known to have, or that are those of the held load.
    pub(crate) async fn try_tables(
        &self,
        actor: &Actor,
        request: &LoadRequest,
        held: Option<i32>,
    ) -> Result<TablePreview> {
        self.usable(actor, &request.definition).await?;
        let _turn = self.turns.previews.acquire().await;
        let mut transaction = self.store.begin().await?;
        let work = Work::new(self, &transaction, actor, request, held).await?;
        let mut done = Vec::new();
        for sent in &work.files {
            transaction.mark().await?;
            let mut own = match self.start_file(&transaction, &work, sent, None).await? {
                Ok(started) => started.finish(&mut transaction, &work, &|_| ()).await?,
                Err(problem) => Done::refused(*problem),
            };
            transaction.go_back().await?;
            own.check_repeat(&transaction, &self.hash(&sent.file).await?.0)
                .await?;
            done.push(own);
        }
        transaction.commit().await?;
        let mut preview = TablePreview {
            report: joined(&work.files, &done),
            ..TablePreview::default()
        };
        preview
            .report
            .warnings
            .extend(work.clash().into_iter().chain(work.wait()));
        preview.report.load_id.clone_from(&request.batch.load_id);
        for Done { plan, sampler, .. } in done {
            if let Some(plan) = plan {
                (
                    preview.settings,
                    preview.proposal,
                    preview.format,
                    preview.sheets,
                ) = (plan.settings, plan.proposal, plan.format, plan.sheets);
            }
            if let Some(sampler) = sampler {
                preview.samples.extend(sampler.tables);
                preview.rejected.extend(sampler.rejected);
            }
        }
        Ok(TablePreview {
            digest: work.digest,
            awaits: work.awaits,
            ..preview
        })
    }

    /// A file definition that reads a sample.
    pub async fn draft_input(
        &self,
        actor: &Actor,
        sample: FileHash,
        name: String,
    ) -> Result<Input> {
        actor.needs(Role::Editor)?;
        let file = File::Draft(sample);
        self.check_sent(actor, &file).await?;
        let (_turn, reading) = (
            self.turns.previews.acquire().await,
            self.reading(&file).await?,
        );
        refused(
            reading
                .start(move |source| draft_input(source, &name))
                .await?,
        )
    }

    /// Writes as CSV the rows of a draft that have a bad cell, each with its line and its reason.
    pub async fn rejected_of_draft(
        &self,
        actor: &Actor,
        (draft, name): (FileHash, String),
        definition: Definition,
        out: impl Write,
    ) -> Result<()> {
        let file = File::Draft(draft);
        self.check_sent(actor, &file).await?;
        self.usable(actor, &definition).await?;
        self.write_rejected((file, name), definition, out).await
    }

    /// The same for a saved load, from its kept file.
    pub async fn rejected_of_load(
        &self,
        actor: &Actor,
        number: i32,
        out: impl Write,
    ) -> Result<()> {
        let load = self.find_load(actor, number).await?;
        let found = loads::file(self.store.connection(), &actor.sight, number).await?;
        let (name, hash) =
            found.ok_or_else(|| Error::Missing(format!("kept file of load {number}")))?;
        self.write_rejected((File::Draft(hash), name), load.definition, out)
            .await
    }

    /// They go through a temporary file, since the thread that reads cannot borrow `out`.
    async fn write_rejected(
        &self,
        (file, name): (File, String),
        definition: Definition,
        mut out: impl Write,
    ) -> Result<()> {
        let (_turn, reading) = (
            self.turns.exports.acquire().await,
            self.reading(&file).await?,
        );
        let written = tempfile::NamedTempFile::new()?;
        let mut sink = RejectedCsv::new(written.reopen()?);
        let read = move |source: &dyn Source| {
            FilePlan::new(&Job::alone(source, &name, &definition))?.run(source, &mut sink)?;
            Ok(sink.finish()?)
        };
        refused(reading.start(|source| read(source)).await?)?;
        Ok(std::io::copy(&mut written.as_file(), &mut out).map(drop)?)
    }
}
