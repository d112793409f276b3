//! Graphs: what files and undos change in them, their nodes, and their exports.

mod changing;
mod exporting;
mod rdf;

use engine::access::Role;
use engine::graph::{GraphSummary, NodeDetail, NodeSummary};
use engine::paging::{ListQuery, Page};
use store::Transaction;
use store::graphs::{self, GraphId};

pub(crate) use self::changing::write_plan;
pub use self::exporting::GraphFormat;
use crate::{Actor, Error, Result, Service};

/// One that is hidden is not there.
async fn find(transaction: &Transaction, actor: &Actor, name: &str) -> Result<GraphId> {
    actor.needs(Role::Viewer)?;
    match graphs::find(transaction, &actor.sight, name).await {
        Ok(None) | Err(store::Error::GraphHidden(_)) => {
            Err(Error::Missing(format!("graph {name}")))
        }
        found => Ok(found?.ok_or(Error::Outdated)?),
    }
}

impl Service {
    pub async fn graphs(&self, actor: &Actor, query: &ListQuery) -> Result<Page<GraphSummary>> {
        actor.needs(Role::Viewer)?;
        let transaction = self.store.begin_reading().await?;
        let page = graphs::list(&transaction, &actor.sight, query).await?;
        transaction.commit().await?;
        Ok(page)
    }

    pub async fn nodes(
        &self,
        actor: &Actor,
        graph: &str,
        query: &ListQuery,
    ) -> Result<Page<NodeSummary>> {
        let transaction = self.store.begin_reading().await?;
        let graph = find(&transaction, actor, graph).await?;
        let page = graphs::nodes(&transaction, &actor.sight, graph, query).await?;
        transaction.commit().await?;
        Ok(page)
    }

    /// `page` counts from 0, through its relations and its history.
    pub async fn node(
        &self,
        actor: &Actor,
        graph: &str,
        id: &str,
        page: u32,
    ) -> Result<NodeDetail> {
        let transaction = self.store.begin_reading().await?;
        let graph = find(&transaction, actor, graph).await?;
        let node = graphs::node(&transaction, &actor.sight, graph, id, page).await?;
        transaction.commit().await?;
        node.ok_or_else(|| Error::Missing(format!("node {}", engine::names::quoted(id))))
    }
}
