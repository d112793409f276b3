//! Taking a load back by an undo, which is a new load.

use engine::access::Role;
use engine::catalog::{Basis, LoadDetail};
use engine::changes::Sink;
use engine::history::LoadKind;
use engine::report::Report;
use store::history::{self, Editing};
use store::loaders::Version;
use store::loads::{self, Cause, NewLoad};
use store::{Transaction, loaders, versions};

use crate::error::refusal;
use crate::mixed_units::check_units;
use crate::{Actor, Error, Result, Service};

pub(crate) async fn find(
    transaction: &Transaction,
    actor: &Actor,
    number: i32,
) -> Result<LoadDetail> {
    let found = loads::find(transaction, &actor.sight, number).await?;
    found.ok_or_else(|| Error::Missing(format!("load {number}")))
}

/// Renamings are undone from the last one back, since each made its ids of those before it.
async fn check_last_renaming(transaction: &Transaction, number: i32) -> Result<()> {
    match history::later_renamings(transaction, number).await?.last() {
        Some(renaming) => refusal(format!(
            "Load {renaming} has renamed again what load {number} renamed. Undo it first."
        )),
        None => Ok(()),
    }
}

/// The version that an undo is listed with, unless its preview no longer holds.
pub(crate) async fn version_to_undo(
    transaction: &Transaction,
    target: i32,
    seen: Option<&str>,
    digest: &str,
) -> Result<Version> {
    if seen.is_some_and(|own| own != digest) {
        return Err(Error::Outdated);
    }
    let version = loads::version(transaction, target).await?;
    version.ok_or_else(|| Error::Missing(format!("load {target}")))
}

pub(crate) fn undo_cause(kind: LoadKind, target: i32, undone: i32) -> (Cause<'static>, String) {
    (
        Cause::Edit(kind, Some(target)),
        format!("Undid load {undone}"),
    )
}

/// What undoing a load comes to: the undo or the redo of the load that it stands for.
pub(crate) async fn reversal(
    transaction: &Transaction,
    actor: &Actor,
    number: i32,
) -> Result<(LoadKind, i32)> {
    let load = find(transaction, actor, number).await?.summary;
    let target = load.target.unwrap_or(number);
    let saved = loaders::find(
        transaction,
        &actor.sight,
        &load.loader_code.parse().unwrap_or_default(),
    )
    .await?;
    if load.author != actor.name() || saved.is_some_and(|own| own.definition.checks.approval) {
        actor.needs(Role::Editor)?;
    }
    if load.is_purged {
        return refusal(format!("Load {number} is purged."));
    }
    if let Some(by) = load.undone_by {
        return refusal(format!("Load {by} has undone load {number} already."));
    }
    crate::history::check_kept(transaction, target - 1).await?;
    let is_renaming = find(transaction, actor, target).await?.summary.kind == LoadKind::Renaming;
    if is_renaming {
        check_last_renaming(transaction, target).await?;
    }
    if is_renaming
        && load.kind == LoadKind::Undo
        && !loads::is_last_of_loader(transaction, number).await?
    {
        return refusal(format!(
            "The data has changed since load {target} renamed it, so that cannot be brought back. \
             Restore the loader's earlier ids, and rename again."
        ));
    }
    Ok((
        if load.kind == LoadKind::Undo {
            LoadKind::Redo
        } else {
            LoadKind::Undo
        },
        target,
    ))
}

/// A loader's ids go back and forth with its renaming, unless they have been edited again.
async fn restore_ids(
    transaction: &Transaction,
    actor: &Actor,
    (kind, target): (LoadKind, i32),
    used: Version,
) -> Result<()> {
    let renaming = find(transaction, actor, target).await?;
    if renaming.summary.kind != LoadKind::Renaming || renaming.summary.loader_deleted {
        return Ok(());
    }
    let all = versions::list(transaction, used.loader).await?;
    let Some((latest, before)) = all
        .first()
        .zip(all.iter().find(|own| own.number < used.number))
    else {
        return Ok(());
    };
    let mut ids = [&renaming.definition, &before.definition];
    if kind == LoadKind::Redo {
        ids.reverse();
    }
    if !latest.definition.has_other_ids_than(ids[0]) {
        let (next, basis) = (
            latest.definition.clone().with_ids_of(ids[1]),
            Basis::Version(latest.number),
        );
        let signature = (actor.name(), "The ids follow an undo of their renaming");
        loaders::save(transaction, &actor.sight, &next, basis, None, signature).await?;
    }
    Ok(())
}

/// Lists an edit as a load, and commits it.
pub(crate) async fn commit(
    transaction: Transaction,
    actor: &Actor,
    (number, version): (i32, Version),
    report: Report,
    (cause, action): (Cause<'_>, String),
) -> Result<Report> {
    let report = Report {
        load: Some(number),
        ..report
    };
    loads::insert(
        &transaction,
        NewLoad {
            number,
            version,
            author: actor.name(),
            report: &report,
            cause,
        },
    )
    .await?;
    actor
        .commit(transaction, &format!("{action}, as load {number}"))
        .await?;
    Ok(report)
}

impl Service {
    /// What an undo would do, with the digest of that.
    pub async fn preview_undo(&self, actor: &Actor, number: i32) -> Result<(Report, String)> {
        actor.needs(Role::Uploader)?;
        if let Some(graph) = self.graph_of_load(actor, number).await? {
            return self.try_graph_undo(actor, (number, &graph), None).await;
        }
        match self.table_load(actor, number).await? {
            Some(load) => self.try_table_undo(actor, &load).await,
            None => self.try_undo(actor, number, None, &mut |_| {}).await,
        }
    }

    pub(crate) async fn try_undo(
        &self,
        actor: &Actor,
        number: i32,
        only: Option<&str>,
        sink: &mut Sink<'_>,
    ) -> Result<(Report, String)> {
        actor.needs(Role::Uploader)?;
        let _turn = self.turns.previews.acquire().await;
        let mut transaction = self.store.begin_reading().await?;
        let (kind, target) = reversal(&transaction, actor, number).await?;
        let sink: &mut Sink<'_> = &mut |change| sink(change);
        let mut editing = Editing::start(&mut transaction, &actor.sight, false, sink).await?;
        editing.replay(kind, target, only).await?;
        let (_, report, digest) = editing.finish();
        check_units(&transaction, (kind, target), report.changes).await?;
        transaction.commit().await?;
        Ok((report, digest))
    }

    /// Undoes a load, as a new one. With the digest of a preview, only if that still holds.
    pub async fn undo(&self, actor: &Actor, undone: i32, seen: Option<&str>) -> Result<Report> {
        if let Some(load) = self.table_load(actor, undone).await? {
            return self.undo_tables(actor, &load, seen).await;
        }
        if let Some(graph) = self.graph_of_load(actor, undone).await? {
            return self.undo_graph(actor, (undone, &graph), seen).await;
        }
        let _turn = self.turns.loads.acquire().await;
        let (mut transaction, sink): (_, &mut Sink<'_>) =
            (self.store.begin_load().await?, &mut |_| {});
        let (kind, target) = reversal(&transaction, actor, undone).await?;
        let mut editing = Editing::start(&mut transaction, &actor.sight, true, sink).await?;
        editing.replay(kind, target, None).await?;
        let (number, report, digest) = editing.finish();
        check_units(&transaction, (kind, target), report.changes).await?;
        let version = version_to_undo(&transaction, target, seen, &digest).await?;
        restore_ids(&transaction, actor, (kind, target), version).await?;
        let cause = undo_cause(kind, target, undone);
        commit(transaction, actor, (number, version), report, cause).await
    }
}
