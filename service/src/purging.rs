//! Taking a load back for good.

use engine::access::Role;
use engine::catalog::LoadSummary;
use engine::changes::Sink;
use engine::history::LoadKind;
use store::Transaction;
use store::history::{self, Editing};

use crate::error::refusal;
use crate::mixed_units::check_units;
use crate::undoing::find;
use crate::{Actor, Result, Service};

/// A purge must be able to follow each renaming, and leaves the current data as an undo would.
async fn check_purge(
    transaction: &mut Transaction,
    actor: &Actor,
    load: &LoadSummary,
) -> Result<()> {
    let (number, horizon) = (load.number, history::horizon(transaction).await?);
    let renamings = history::later_renamings(transaction, number).await?;
    if let Some(renaming) = renamings.first().filter(|own| **own <= horizon) {
        return refusal(format!(
            "Load {renaming} has renamed what load {number} held, and the retention setting has \
             let go of the history that says which values those are."
        ));
    }
    if load.undone_by.is_some() || number <= horizon {
        return Ok(());
    }
    let sink: &mut Sink<'_> = &mut |_| {};
    let mut editing = Editing::start(transaction, &actor.sight, false, sink).await?;
    editing.replay(LoadKind::Undo, number, None).await?;
    let changes = editing.finish().1.changes;
    check_units(transaction, (LoadKind::Undo, number), changes).await
}

impl Service {
    /// Removes a load's file and values for good, from the past too.
    pub async fn purge(&self, actor: &Actor, number: i32) -> Result<()> {
        actor.needs(Role::Administrator)?;
        let _turn = self.turns.loads.acquire().await;
        let mut transaction = self
            .begin_changing(self.table_load(actor, number).await?.as_ref())
            .await?;
        let load = find(&transaction, actor, number).await?.summary;
        if load.kind != LoadKind::File || load.is_purged {
            return refusal(format!(
                "Load {number} has no file or values of its own to purge."
            ));
        }
        check_purge(&mut transaction, actor, &load).await?;
        store::graphs::purge(&mut transaction, number).await?;
        history::purge(&mut transaction, number).await?;
        store::tables::purge(&transaction, number).await?;
        store::fetching::runs::purge(&transaction, number).await?;
        actor
            .commit(transaction, &format!("Purged load {number}"))
            .await?;
        self.drafts.forget_all();
        Ok(())
    }
}
