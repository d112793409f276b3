//! Runs of the loaders that fetch their own files, and samples of what they would fetch.

use axum::extract::{Path, Query};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use bytes::Bytes;
use chrono::NaiveDate;
use engine::access::Role;
use engine::definition::Definition;
use engine::fetch::Run;
use engine::paging::{ListQuery, Sort};
use serde::{Deserialize, Serialize};
use service::Error;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::lists::{List, OfLoader, Paging};
use super::streaming::{Binary, attachment};
use super::{Answer, Caller, code};

pub fn routes() -> OpenApiRouter {
    OpenApiRouter::new()
        .routes(routes!(list_runs))
        .routes(routes!(get_run))
        .routes(routes!(queue_runs, cancel_runs))
        .routes(routes!(sample))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Dated {
    /// The date to load. Without it, today in the loader's zone.
    date: Option<NaiveDate>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Until {
    /// Also load each date after that, up to this one.
    until: Option<NaiveDate>,
}

#[derive(Serialize, ToSchema)]
struct Queued {
    runs: Vec<i32>,
}

/// List runs, the latest first
#[utoipa::path(get, path = "/runs", tag = "Runs", params(OfLoader, Paging),
    responses((status = OK, body = List<Run>)))]
async fn list_runs(
    Extension(visit): Caller,
    Query(of): Query<OfLoader>,
    Query(paging): Query<Paging>,
) -> Answer<Json<List<Run>>> {
    let query = ListQuery {
        loader: of.code()?,
        ..paging.query(Sort::Newest)?
    };
    Ok(
        paging.answer(visit.service.runs(&visit.actor, &query).await?.0, |own| {
            own.number.to_string()
        }),
    )
}

/// Get a run
#[utoipa::path(get, path = "/runs/{number}", tag = "Runs", responses((status = OK, body = Run)))]
async fn get_run(Extension(visit): Caller, Path(number): Path<i32>) -> Answer<Json<Run>> {
    Ok(Json(visit.service.find_run(&visit.actor, number).await?))
}

/// Queue a run, or one for each of some dates
#[utoipa::path(post, path = "/loaders/{code}/runs", tag = "Runs", params(Dated, Until),
    responses((status = ACCEPTED, body = Queued)))]
async fn queue_runs(
    Extension(visit): Caller,
    Path(name): Path<String>,
    Query(Dated { date }): Query<Dated>,
    Query(Until { until }): Query<Until>,
) -> Answer<(StatusCode, Json<Queued>)> {
    let runs = visit
        .service
        .queue_runs(&visit.actor, &code(&name)?, date, until)
        .await?;
    Ok((StatusCode::ACCEPTED, Json(Queued { runs })))
}

/// Cancel a loader's queued runs
#[utoipa::path(delete, path = "/loaders/{code}/runs", tag = "Runs",
    responses((status = NO_CONTENT)))]
async fn cancel_runs(Extension(visit): Caller, Path(name): Path<String>) -> Answer<StatusCode> {
    visit
        .service
        .cancel_runs(&visit.actor, &code(&name)?, None)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Get the file that a loader would fetch
///
/// The body is the loader, which need not be saved. It reads the first three sets and pages.
#[utoipa::path(post, path = "/samples", tag = "Runs", params(Dated),
    request_body(content((Object = "application/json"), (Object = "application/yaml"))),
    responses((status = OK, content((Binary = "application/octet-stream")))))]
async fn sample(
    Extension(visit): Caller,
    Query(Dated { date }): Query<Dated>,
    body: Bytes,
) -> Answer<Response> {
    // Whoever may not sample learns nothing of what is wrong with their YAML.
    visit.actor.needs(Role::Uploader)?;
    let definition =
        Definition::from_yaml(&body).map_err(|own| Error::WrongSetting(own.to_string()))?;
    let (name, content) = visit
        .service
        .sample(&visit.actor, &definition, date)
        .await?;
    let headers = [
        attachment(&name),
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
    ];
    Ok((headers, content).into_response())
}
