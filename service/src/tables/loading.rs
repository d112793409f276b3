//! A batch is one transaction, in which each file becomes a load. It locks its own loader's tables,
//! and waits for other loads only to take its numbers.

use engine::access::Role;
use engine::catalog::{Basis, FileHash, Progress};
use engine::history::HeldLoad;
use engine::notes::NoteCode;
use engine::report::Report;
use futures::future::try_join_all;
use store::Transaction;
use store::held::{self, HeldBatch, HeldFile};
use store::loaders::Version;
use store::loads::{self, Cause, NewLoad};
use store::tables::{self, Writer};

use super::batch::{Sent, Work};
use super::file::{Done, joined};
use crate::completed::Completed;
use crate::planned::Planned;
use crate::{Actor, Consent, Error, File, LoadRequest, Result, Service};

fn check_approver(actor: &Actor, held: Option<&HeldLoad>, work: &Work) -> Result<()> {
    if held.is_some_and(|own| own.needs_approval)
        && work
            .files
            .iter()
            .any(|own| own.author.as_deref() == Some(actor.name()))
    {
        return Err(Error::Forbidden(
            "Someone who sent none of its files must approve this batch.".to_owned(),
        ));
    }
    Ok(())
}

/// Checks that each file stayed as it was while it was read, and notes any that was loaded before.
async fn check_repeats(
    transaction: &Transaction,
    request: &LoadRequest,
    done: &mut [Done],
    hashes: &[FileHash],
) -> Result<()> {
    for (done, hash) in done.iter_mut().zip(hashes) {
        done.reading
            .iter()
            .try_for_each(|own| own.check_unchanged())?;
        done.check_repeat(transaction, hash).await?;
        if request.consent == Consent::Routine && done.report.rows > 0 {
            // A run adds the same file again only for another date.
            done.report.warnings.retain(|own| {
                own.code != NoteCode::RowsGo
                    && (own.code != NoteCode::LoadedBefore || request.batch.load_id.is_none())
            });
        }
    }
    Ok(())
}

impl Service {
    /// Everything but the commit.
    pub(crate) async fn write_tables(
        &self,
        (actor, request, held): (&Actor, &LoadRequest, Option<&HeldLoad>),
        mut completed: Completed,
        show: &(impl Fn(Progress) + Sync),
    ) -> Result<(Report, Option<Transaction>)> {
        let mut transaction = self.store.begin().await?;
        tables::lock(&transaction, &request.definition.code).await?;
        let mut work = Work::new(
            self,
            &transaction,
            actor,
            request,
            held.map(|own| own.number),
        )
        .await?;
        let needs_approval =
            crate::planned::needs_approval(&transaction, actor, request, held).await?;
        check_approver(actor, held, &work)?;
        transaction.mark().await?;
        let files = work.files.clone();
        let keep = try_join_all(files.iter().map(|own| self.keep(actor, &own.file)));
        let write = self.write_files(
            &mut transaction,
            (actor, request.basis),
            &mut work,
            &mut completed,
            show,
        );
        let (hashes, (mut done, version)) = tokio::try_join!(keep, write)?;
        let first = files
            .iter()
            .rposition(|own| own.name == request.file_name)
            .unwrap_or(work.waited);
        let planned = Planned {
            actor,
            request,
            completed,
            file: hashes[first].clone(),
            held,
        };
        if let Some(report) = planned.repeated(&transaction).await? {
            return Ok((report, None));
        }
        check_repeats(&transaction, request, &mut done, &hashes).await?;
        let mut report = joined(&files, &done);
        report.warnings.extend(work.clash());
        let Some(version) = version.filter(|_| report.problems.is_empty()) else {
            return Ok((report, None));
        };
        let is_checked = planned.is_held(&mut report, &work.digest)?;
        let waits = work
            .wait()
            .filter(|_| held.is_none() && request.consent != Consent::Given);
        if is_checked || needs_approval || waits.is_some() {
            transaction.go_back().await?;
            report.warnings.extend(waits.clone());
            let joins = waits.is_some() && !is_checked;
            return Ok((
                self.hold_batch(
                    transaction,
                    &planned,
                    (&work, &hashes),
                    report,
                    (joins, needs_approval),
                )
                .await?,
                None,
            ));
        }
        transaction.lock_loads().await?;
        release(&transaction, &work).await?;
        planned.end_wait(&transaction, &hashes).await?;
        for (at, done) in done.iter_mut().enumerate() {
            save(
                &transaction,
                &planned,
                version,
                (&files[at], &hashes[at], at == first),
                done,
            )
            .await?;
        }
        Ok((joined(&files, &done), Some(transaction)))
    }

    /// Stops at the first file that has a problem. The loader is saved once a file is planned,
    /// since that may settle its columns.
    async fn write_files(
        &self,
        transaction: &mut Transaction,
        (actor, basis): (&Actor, Basis),
        work: &mut Work,
        completed: &mut Completed,
        show: &(impl Fn(Progress) + Sync),
    ) -> Result<(Vec<Done>, Option<Version>)> {
        let (mut done, mut version) = (Vec::<Done>::new(), None);
        for sent in &work.files.clone() {
            let write = Writer::next_write(transaction).await?;
            let started = match self
                .start_file(transaction, work, sent, Some(write))
                .await?
            {
                Ok(started) => started,
                Err(problem) => {
                    done.push(Done::refused(*problem));
                    break;
                }
            };
            if version.is_none() {
                let asked = completed.definition.table.clone();
                if actor.role() >= Some(Role::Editor) {
                    completed
                        .definition
                        .table
                        .clone_from(&started.plan.settings);
                }
                let saved = completed
                    .save(
                        transaction,
                        actor,
                        completed.saved_as.map_or(basis, Basis::Version),
                        None,
                        "",
                    )
                    .await?;
                (completed.definition.table, work.loader, version) =
                    (asked, Some(saved.loader), Some(saved));
            }
            done.push(started.finish(transaction, work, show).await?);
            if done.iter().any(|own| !own.report.problems.is_empty()) {
                break;
            }
        }
        Ok((done, version))
    }

    /// A batch that only lacks a file `joins` those that wait already. Any other is held apart from
    /// them, so that they still wait if it is discarded.
    async fn hold_batch(
        &self,
        transaction: Transaction,
        planned: &Planned<'_>,
        (work, hashes): (&Work, &[FileHash]),
        report: Report,
        (joins, needs_approval): (bool, bool),
    ) -> Result<Report> {
        if joins {
            release(&transaction, work).await?;
        }
        let file = |(sent, hash): (&Sent, &FileHash)| HeldFile {
            file: hash.clone(),
            name: sent.name.clone(),
            author: sent
                .author
                .clone()
                .unwrap_or_else(|| planned.actor.name().to_owned()),
        };
        let mut others: Vec<_> = work
            .files
            .iter()
            .zip(hashes)
            .skip(if joins { 0 } else { work.waited })
            .map(file)
            .collect();
        let first = others.remove(0);
        let batch = HeldBatch {
            others,
            awaits: if joins {
                work.awaits.clone()
            } else {
                Vec::new()
            },
            load_id: planned.request.batch.load_id.clone(),
        };
        self.hold(transaction, planned, (first, batch), report, needs_approval)
            .await
    }

    /// Keeps a file while it is loaded, on a task of its own so that neither holds up the other.
    async fn keep(&self, actor: &Actor, file: &File) -> Result<FileHash> {
        let (service, actor, file) = (self.clone(), actor.clone(), file.clone());
        let mut task = tokio::task::JoinSet::new();
        task.spawn(async move { service.keep_file(&actor, &file).await });
        task.join_next().await.ok_or(Error::Stopped)??
    }
}

/// Ends the wait of the files that have joined the batch.
async fn release(transaction: &Transaction, work: &Work) -> Result<()> {
    for own in &work.waiting {
        held::delete(transaction, own.shown.number).await?;
    }
    Ok(())
}

async fn save(
    transaction: &Transaction,
    planned: &Planned<'_>,
    version: Version,
    (sent, hash, is_first): (&Sent, &FileHash, bool),
    done: &mut Done,
) -> Result<()> {
    let (number, report) = (loads::next_number(transaction).await?, &mut done.report);
    report.load = Some(number);
    report
        .tables
        .iter_mut()
        .for_each(|own| own.load = Some(number));

    let cause = Cause::File {
        hash,
        name: &sent.name,
        sheets: done.plan.as_ref().map_or(&[], |own| &own.sheets),
        shared: &[],
        confirmed_by: planned.held.map(|_| planned.actor.name()),
        idempotency_key: planned
            .request
            .idempotency_key
            .as_deref()
            .filter(|_| is_first),
    };
    let author = sent.author.as_deref().unwrap_or(planned.author());
    loads::insert(
        transaction,
        NewLoad {
            number,
            version,
            author,
            report,
            cause,
        },
    )
    .await?;
    tables::number(transaction, done.write, number).await?;
    planned.audit(transaction, &sent.name, number).await
}
