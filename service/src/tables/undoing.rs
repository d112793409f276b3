//! Undoing a load into tables.

use engine::access::Role;
use engine::catalog::LoadSummary;
use engine::history::LoadKind;
use engine::report::Report;
use store::loads;
use store::{Transaction, tables};

use crate::error::refusal;
use crate::undoing::{commit, reversal, undo_cause, version_to_undo};
use crate::{Actor, Result, Service};

async fn reverse(
    transaction: &Transaction,
    actor: &Actor,
    load: &LoadSummary,
    saves: bool,
) -> Result<(Report, String)> {
    if reversal(transaction, actor, load.number).await?.0 == LoadKind::Redo {
        return refusal(
            "An undo in a table is not undone. Load the file again, from its load's page.",
        );
    }
    let tables = tables::reverse(transaction, load.number, saves).await?;
    if tables.is_empty() {
        return refusal(format!(
            "The tables of load {} have been dropped or renamed since.",
            load.number
        ));
    }
    let digest = format!("{tables:?}");
    Ok((
        Report {
            rows: tables.iter().map(|own| own.added).sum(),
            tables,
            ..Report::default()
        },
        digest,
    ))
}

impl Service {
    /// A load, if it is one into tables.
    pub(crate) async fn table_load(
        &self,
        actor: &Actor,
        number: i32,
    ) -> Result<Option<LoadSummary>> {
        actor.needs(Role::Uploader)?;
        Ok(Some(self.find_load(actor, number).await?.summary)
            .filter(|own| !own.report.tables.is_empty()))
    }

    /// Has waited for all other loads and, before them, for whatever changes this one's tables.
    pub(crate) async fn begin_changing(&self, load: Option<&LoadSummary>) -> Result<Transaction> {
        let transaction = self.store.begin().await?;
        if let Some(load) = load {
            tables::lock(&transaction, &load.loader_code.parse().unwrap_or_default()).await?;
        }
        transaction.lock_loads().await?;
        tables::limit_waits(&transaction).await?;
        Ok(transaction)
    }

    pub(crate) async fn try_table_undo(
        &self,
        actor: &Actor,
        load: &LoadSummary,
    ) -> Result<(Report, String)> {
        let _turn = self.turns.previews.acquire().await;
        let transaction = self.store.begin_reading().await?;
        let tried = reverse(&transaction, actor, load, false).await?;
        transaction.commit().await?;
        Ok(tried)
    }

    pub(crate) async fn undo_tables(
        &self,
        actor: &Actor,
        load: &LoadSummary,
        seen: Option<&str>,
    ) -> Result<Report> {
        let _turn = self.turns.loads.acquire().await;
        let transaction = self.begin_changing(Some(load)).await?;
        let (report, digest) = reverse(&transaction, actor, load, true).await?;
        let version = version_to_undo(&transaction, load.number, seen, &digest).await?;
        let number = loads::next_number(&transaction).await?;
        let cause = undo_cause(LoadKind::Undo, load.number, load.number);
        commit(transaction, actor, (number, version), report, cause).await
    }
}
