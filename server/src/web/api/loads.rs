//! Sending files, previewing and loading them, and the loads that are saved.

use std::convert::Infallible;
use std::pin::pin;

use app::visit::Visit;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use bytes::Bytes;

use engine::catalog::{Basis, FileHash, LoadSummary, Progress, Watched};
use engine::paging::{ListQuery, Sort};
use engine::read::{MAX_FILE_SIZE, ReadError};
use engine::report::Report;
use engine::tables::MAX_STREAMED_SIZE;
use futures::StreamExt;
use serde::{Deserialize, Serialize};
use service::{Batch, Consent, Error, File, LoadRequest, Step};

use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::lists::{List, OfLoader, Paging};
use super::receiving::receive;
use super::streaming::{Binary, attachment};
use super::{Answer, Caller, Problem, code};

const LINES: &str = "application/x-ndjson";

pub fn routes() -> OpenApiRouter {
    OpenApiRouter::new()
        .routes(routes!(list_loads))
        .routes(routes!(get_load))
        .routes(routes!(get_kept_file))
        .routes(routes!(watch_load))
        .routes(routes!(stop_load))
}

/// The routes whose body is a file.
pub fn file_routes() -> OpenApiRouter {
    OpenApiRouter::new()
        .routes(routes!(send_file))
        .routes(routes!(preview))
        .routes(routes!(load))
}

#[derive(Serialize, ToSchema)]
struct Sent {
    draft: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Drafted {
    /// A file that you sent to `/files`, in place of a body.
    draft: Option<String>,
    /// The name to list the file under. For a source, it chooses the input.
    file_name: Option<String>,
    /// For a table loader, what its rows are marked with. Without one, a new one is made up.
    load_id: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Loading {
    /// Any name of your own, by which `/tickets` watches and stops the load.
    ticket: Option<String>,
    /// Confirms a load that a check would hold.
    confirm: Option<bool>,
}

/// A line of a load's answer: any number of `progress`, then a `report` or a `problem`.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Line {
    Progress(Progress),
    Report(Box<Report>),
    Problem(Problem),
}

impl From<Step> for Line {
    fn from(step: Step) -> Self {
        match step {
            Step::Progress(progress) => Self::Progress(progress),
            Step::Ended(ended) => match *ended {
                Ok(report) if report.load.is_some() => Self::Report(report.into()),
                Ok(report) => Self::Problem(Problem::of_report(report)),
                Err(error) => Self::Problem(error.into()),
            },
        }
    }
}

impl Drafted {
    /// A request to the latest version of the loader with this code.
    async fn request(self, visit: &Visit, name: &str, body: Body) -> Answer<LoadRequest> {
        let saved = visit.service.loader(&visit.actor, &code(name)?).await?;
        let limit = if saved.definition.makes_tables() {
            MAX_STREAMED_SIZE
        } else {
            MAX_FILE_SIZE as u64
        };
        let file = match (self.draft, receive(visit, body, limit).await?) {
            (None, file) => file.unwrap_or(File::Content(Bytes::new())),
            (Some(hash), None) => File::Draft(FileHash(hash)),
            _ => {
                return Err(
                    Error::WrongSetting("Give a draft or a body, not both.".to_owned()).into(),
                );
            }
        };
        let file_name = self.file_name.unwrap_or_else(|| "upload".to_owned());
        let batch = Batch {
            load_id: self.load_id,
            ..Batch::default()
        };
        Ok(LoadRequest {
            batch,
            ..LoadRequest::new(
                file,
                file_name,
                saved.definition,
                Basis::Version(saved.version),
            )
        })
    }
}

/// Send a file ahead
///
/// You can preview and load it for a day, through any server.
#[utoipa::path(post, path = "/files", tag = "Loads",
    request_body(content((Binary = "application/octet-stream"))),
    responses((status = OK, body = Sent)))]
async fn send_file(Extension(visit): Caller, body: Body) -> Answer<Json<Sent>> {
    let file = receive(&visit, body, MAX_STREAMED_SIZE).await?;
    let file = file.ok_or_else(|| Problem::of_report(Report::refusal(ReadError::Empty.into())))?;
    let hash = visit.service.keep_draft(&visit.actor, &file).await?;
    Ok(Json(Sent { draft: hash.0 }))
}

/// Preview a file
///
/// Says what it would make and change, with its problems too. Nothing is saved.
#[utoipa::path(post, path = "/loaders/{code}/preview", tag = "Loads", params(Drafted),
    request_body(content((Option<Binary> = "application/octet-stream"))),
    responses((status = OK, body = Report)))]
async fn preview(
    Extension(visit): Caller,
    Path(name): Path<String>,
    Query(drafted): Query<Drafted>,
    body: Body,
) -> Answer<Json<Report>> {
    let request = drafted.request(&visit, &name, body).await?;
    Ok(Json(
        visit
            .service
            .preview_request(&visit.actor, &request)
            .await?,
    ))
}

/// Load a file
///
/// It is saved whole or not at all, and not at all if the connection is lost first. With
/// `Accept: application/x-ndjson`, progress is streamed, and the last line says how it ended.
#[utoipa::path(post, path = "/loaders/{code}/loads", tag = "Loads",
    params(Drafted, Loading, ("Idempotency-Key" = Option<String>, Header, nullable = false,
        description = "Repeated with its key, a request gets the first report and loads nothing.")),
    request_body(content((Option<Binary> = "application/octet-stream"))),
    responses((status = OK, content((Report = "application/json"),
        (Line = "application/x-ndjson")))))]
async fn load(
    Extension(visit): Caller,
    Path(name): Path<String>,
    Query(drafted): Query<Drafted>,
    Query(loading): Query<Loading>,
    headers: HeaderMap,
    body: Body,
) -> Answer<Response> {
    let text = |name| Some(String::from_utf8_lossy(headers.get(name)?.as_bytes()).into_owned());
    let request = LoadRequest {
        consent: if loading.confirm == Some(true) {
            Consent::Given
        } else {
            Consent::Unattended
        },
        idempotency_key: text("idempotency-key"),
        ..drafted.request(&visit, &name, body).await?
    };
    let lines = visit
        .service
        .load_in_steps(visit.actor, request, loading.ticket)
        .map(Line::from);
    if text("accept").is_some_and(|own| own.contains(LINES)) {
        let write =
            |line| Ok::<_, Infallible>(serde_json::to_string(&line).unwrap_or_default() + "\n");
        return Ok((
            [(header::CONTENT_TYPE, LINES)],
            Body::from_stream(lines.map(write)),
        )
            .into_response());
    }
    let mut lines = pin!(lines);
    loop {
        match lines.next().await.ok_or(Error::Stopped)? {
            Line::Progress(_) => {}
            Line::Report(report) => return Ok(Json(report).into_response()),
            Line::Problem(problem) => return Err(problem),
        }
    }
}

/// Watch a load of your own, on whichever server it runs
#[utoipa::path(get, path = "/tickets/{ticket}", tag = "Loads",
    responses((status = OK, body = Watched)))]
async fn watch_load(Extension(visit): Caller, Path(ticket): Path<String>) -> Answer<Json<Watched>> {
    Ok(Json(visit.service.watch(&visit.actor, &ticket).await?))
}

/// Stop a load of your own
///
/// It is rolled back, unless it has begun to commit. Its ticket says which.
#[utoipa::path(post, path = "/tickets/{ticket}/stop", tag = "Loads",
    responses((status = ACCEPTED)))]
async fn stop_load(Extension(visit): Caller, Path(ticket): Path<String>) -> Answer<StatusCode> {
    visit.service.request_stop(&visit.actor, &ticket).await?;
    Ok(StatusCode::ACCEPTED)
}

/// List loads, the latest first and without their notes
#[utoipa::path(get, path = "/loads", tag = "Loads", params(OfLoader, Paging),
    responses((status = OK, body = List<LoadSummary>)))]
async fn list_loads(
    Extension(visit): Caller,
    Query(of): Query<OfLoader>,
    Query(paging): Query<Paging>,
) -> Answer<Json<List<LoadSummary>>> {
    let query = ListQuery {
        loader: of.code()?,
        ..paging.query(Sort::Newest)?
    };
    Ok(
        paging.answer(visit.service.loads(&visit.actor, &query).await?, |own| {
            own.number.to_string()
        }),
    )
}

/// Get a load
#[utoipa::path(get, path = "/loads/{number}", tag = "Loads",
    responses((status = OK, body = LoadSummary)))]
async fn get_load(Extension(visit): Caller, Path(number): Path<i32>) -> Answer<Json<LoadSummary>> {
    Ok(Json(
        visit.service.find_load(&visit.actor, number).await?.summary,
    ))
}

/// Get the file that a load was made from
#[utoipa::path(get, path = "/loads/{number}/file", tag = "Loads",
    responses((status = OK, content((Binary = "application/octet-stream")))))]
async fn get_kept_file(Extension(visit): Caller, Path(number): Path<i32>) -> Answer<Response> {
    let (name, parts) = visit.service.kept_file(&visit.actor, number).await?;
    let headers = [
        attachment(&name),
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
    ];
    Ok((headers, Body::from_stream(parts)).into_response())
}
