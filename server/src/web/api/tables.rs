//! Loaded tables, their rows, and the rows that a load rejected.

use axum::extract::{Path, Query};
use axum::response::Response;
use axum::{Extension, Json};
use engine::paging::{ListQuery, Sort};
use engine::tables::{RowQuery, TableSummary};
use serde::Deserialize;
use service::export::Format;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::data::Table;
use super::lists::{List, OfLoader, Paging};
use super::streaming::{Binary, stream};
use super::{Answer, Caller};

pub fn routes() -> OpenApiRouter {
    OpenApiRouter::new()
        .routes(routes!(list_tables))
        .routes(routes!(get_table))
        .routes(routes!(get_rows))
        .routes(routes!(get_rejected))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Wanted {
    /// A text to look for in every column.
    search: Option<String>,
    /// A column, after a `-` for the largest first. Without it, rows come as they were loaded.
    sort: Option<String>,
    /// Only the rows that this load wrote.
    load: Option<i32>,
    #[param(maximum = 4_294_967_295_u32)]
    offset: Option<u32>,
    /// Without it, all rows are streamed.
    #[param(maximum = 4_294_967_295_u32)]
    limit: Option<u32>,
    #[serde(default)]
    #[param(inline, required = false)]
    format: Format,
    /// A file name to save the answer under.
    download: Option<String>,
}

/// List tables, by name
#[utoipa::path(get, path = "/tables", tag = "Tables", params(OfLoader, Paging),
    responses((status = OK, body = List<TableSummary>)))]
async fn list_tables(
    Extension(visit): Caller,
    Query(of): Query<OfLoader>,
    Query(paging): Query<Paging>,
) -> Answer<Json<List<TableSummary>>> {
    let query = ListQuery {
        loader: of.code()?,
        ..paging.query(Sort::Name)?
    };
    Ok(
        paging.answer(visit.service.tables(&visit.actor, &query).await?, |own| {
            own.name.clone()
        }),
    )
}

/// Get a table's columns
///
/// Its name is written `schema.table`.
#[utoipa::path(get, path = "/tables/{name}", tag = "Tables",
    responses((status = OK, body = TableSummary)))]
async fn get_table(
    Extension(visit): Caller,
    Path(name): Path<String>,
) -> Answer<Json<TableSummary>> {
    Ok(Json(visit.service.table(&visit.actor, &name).await?))
}

/// Get a table's rows
#[utoipa::path(get, path = "/tables/{name}/rows", tag = "Tables",
    params(("filter" = Option<Vec<String>>, Query, nullable = false,
        description = "Such as amount>=5, region=West or name~smith, once for each."), Wanted),
    responses((status = OK, response = inline(Table))))]
async fn get_rows(
    Extension(visit): Caller,
    Path(table): Path<String>,
    Query(pairs): Query<Vec<(String, String)>>,
    Query(wanted): Query<Wanted>,
) -> Answer<Response> {
    let query = RowQuery {
        table,
        search: wanted.search.unwrap_or_default(),
        filters: pairs
            .into_iter()
            .filter(|own| own.0 == "filter")
            .map(|own| own.1)
            .collect(),
        sort: wanted.sort.unwrap_or_default(),
        load: wanted.load,
        offset: wanted.offset.unwrap_or_default().into(),
        limit: wanted.limit.map(Into::into),
    };
    stream(
        wanted.format.media_type(),
        wanted.download,
        async move |out| {
            visit
                .service
                .export_rows(&visit.actor, &query, wanted.format, out)
                .await
        },
    )
    .await
}

/// Get the rows of a load's file that had a bad cell
///
/// The columns are line and reason, and then the file's own.
#[utoipa::path(get, path = "/loads/{number}/rejected", tag = "Tables",
    responses((status = OK, content((Binary = "text/csv")))))]
async fn get_rejected(Extension(visit): Caller, Path(number): Path<i32>) -> Answer<Response> {
    stream(
        Format::Csv.media_type(),
        Some(format!("rejected-{number}.csv")),
        async move |out| {
            visit
                .service
                .rejected_of_load(&visit.actor, number, out)
                .await
        },
    )
    .await
}
