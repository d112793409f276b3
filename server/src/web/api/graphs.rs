//! Graphs, their nodes, and their exports.

use axum::extract::{Path, Query};
use axum::response::Response;
use axum::{Extension, Json};
use engine::graph::{GraphSummary, NodeDetail, NodeSummary};
use engine::paging::Sort;
use serde::Deserialize;
use service::GraphFormat;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::history::{Past, Then};
use super::lists::{List, Paging};
use super::streaming::{Binary, stream};
use super::{Answer, Caller};

pub fn routes() -> OpenApiRouter {
    OpenApiRouter::new()
        .routes(routes!(list_graphs))
        .routes(routes!(export_graph))
        .routes(routes!(list_nodes))
        .routes(routes!(get_node))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Form {
    #[serde(default)]
    #[param(inline, required = false)]
    format: GraphFormat,
    /// A file name to save the answer under.
    download: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Wanted {
    id: String,
    /// From 0. A page has 100 of its relations each way, and of its history.
    #[param(maximum = 65_535)]
    page: Option<u16>,
}

/// List graphs, by name
#[utoipa::path(get, path = "/graphs", tag = "Graphs", params(Paging),
    responses((status = OK, body = List<GraphSummary>)))]
async fn list_graphs(
    Extension(visit): Caller,
    Query(paging): Query<Paging>,
) -> Answer<Json<List<GraphSummary>>> {
    let page = visit
        .service
        .graphs(&visit.actor, &paging.query(Sort::Name)?)
        .await?;
    Ok(paging.answer(page, |own| own.name.clone()))
}

/// Get a whole graph
#[utoipa::path(get, path = "/graphs/{name}", tag = "Graphs", params(Form, Past),
    responses((status = OK, content(
        (Binary = "text/turtle"),
        (Object = "application/ld+json"),
        (Binary = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    ))))]
async fn export_graph(
    Then(visit): Then,
    Path(name): Path<String>,
    Query(form): Query<Form>,
) -> Answer<Response> {
    let media_type = GraphFormat::ALL[form.format as usize].2;
    stream(media_type, form.download, async move |out| {
        visit
            .service
            .export_graph(&visit.actor, &name, form.format, out)
            .await
    })
    .await
}

/// List a graph's nodes, by id
#[utoipa::path(get, path = "/graphs/{name}/nodes", tag = "Graphs", params(Paging, Past),
    responses((status = OK, body = List<NodeSummary>)))]
async fn list_nodes(
    Then(visit): Then,
    Path(name): Path<String>,
    Query(paging): Query<Paging>,
) -> Answer<Json<List<NodeSummary>>> {
    let query = paging.query(Sort::Code)?;
    Ok(paging.answer(
        visit.service.nodes(&visit.actor, &name, &query).await?,
        |own| own.id.clone(),
    ))
}

/// Get a node, with its attributes, relations and history
#[utoipa::path(get, path = "/graphs/{name}/node", tag = "Graphs", params(Wanted, Past),
    responses((status = OK, body = NodeDetail)))]
async fn get_node(
    Then(visit): Then,
    Path(name): Path<String>,
    Query(wanted): Query<Wanted>,
) -> Answer<Json<NodeDetail>> {
    let page = wanted.page.unwrap_or_default();
    Ok(Json(
        visit
            .service
            .node(&visit.actor, &name, &wanted.id, page.into())
            .await?,
    ))
}
