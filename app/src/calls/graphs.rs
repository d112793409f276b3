use engine::changes::Subject;
use engine::graph::{FactFilter, FactsPage, GraphSummary, NodeDetail, NodeSummary};
use engine::paging::{ListQuery, Page};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::Failure;
#[cfg(feature = "ssr")]
use super::{door, door_as_of};

#[server(prefix = "/calls", endpoint = "graphs/list", input = Json)]
pub async fn list(query: ListQuery) -> Result<Page<GraphSummary>, Failure> {
    let (service, actor) = door()?;
    Ok(service.graphs(&actor, &query).await?)
}

#[server(prefix = "/calls", endpoint = "graphs/nodes", input = Json)]
pub async fn nodes(
    graph: String,
    query: ListQuery,
    #[server(default)] as_of: String,
) -> Result<Page<NodeSummary>, Failure> {
    let (service, actor) = door_as_of(&as_of).await?;
    Ok(service.nodes(&actor, &graph, &query).await?)
}

#[server(prefix = "/calls", endpoint = "graphs/node", input = Json)]
pub async fn node(
    graph: String,
    id: String,
    page: u32,
    #[server(default)] as_of: String,
) -> Result<NodeDetail, Failure> {
    let (service, actor) = door_as_of(&as_of).await?;
    Ok(service.node(&actor, &graph, &id, page).await?)
}

#[server(prefix = "/calls", endpoint = "graphs/changes", input = Json)]
pub async fn changes(subject: Subject, filter: FactFilter) -> Result<FactsPage, Failure> {
    let (service, actor) = door()?;
    Ok(service.fact_changes(&actor, &subject, filter).await?)
}
