//! What loads changed, undoing them, and those that are held.

use app::visit::Visit;
use axum::extract::{FromRequestParts, Path, Query};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;
use axum::{Extension, Json};
use engine::changes::{Filter, Subject};
use engine::history::{AsOf, Chosen, HeldLoad};
use engine::paging::{Page, Sort};
use engine::report::Report;
use serde::Deserialize;
use service::Error;
use service::export::Format;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::data::Table;
use super::lists::{List, Paging};
use super::streaming::stream;
use super::{Answer, Caller, Problem};

pub fn routes() -> OpenApiRouter {
    OpenApiRouter::new()
        .routes(routes!(get_changes))
        .routes(routes!(preview_undo, undo))
        .routes(routes!(purge))
        .routes(routes!(remove))
        .routes(routes!(list_held))
        .routes(routes!(preview_held, confirm_held, discard_held))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Past {
    /// A load's number, a date or a time, for the data as it then was.
    as_of: Option<String>,
}

/// The caller, who sees the data as of the moment that they ask for.
pub struct Then(pub Visit);

impl<State: Sync> FromRequestParts<State> for Then {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &State) -> Answer<Self> {
        let wrong = |error: String| Problem::new(StatusCode::BAD_REQUEST, error);
        let Query(Past { as_of }) =
            Query::try_from_uri(&parts.uri).map_err(|own| wrong(own.body_text()))?;
        let moment = as_of.map(|own| own.parse::<AsOf>()).transpose();
        let moment = moment.map_err(|own| Error::WrongSetting(own.to_string()))?;
        let visit: Visit = parts.extensions.remove().ok_or(Error::NotSignedIn)?;
        Ok(Self(Visit {
            actor: visit.service.as_of(visit.actor, moment).await?,
            ..visit
        }))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Compared {
    /// Another load to compare with, in place of the data just before this one.
    since: Option<i32>,
    #[serde(default)]
    #[param(inline, required = false)]
    format: Format,
}

/// Get what a load changed
///
/// The columns are change, record, list, event, time, field, old, new, difference, percent,
/// old_text, new_text and cell. For a graph they are change, fact, node, key, old, new and cell.
#[utoipa::path(get, path = "/loads/{number}/changes", tag = "History", params(Compared),
    responses((status = OK, response = inline(Table))))]
async fn get_changes(
    Extension(visit): Caller,
    Path(number): Path<i32>,
    Query(Compared { since, format }): Query<Compared>,
) -> Answer<Response> {
    let subject = since.map_or(Subject::Load(number), |own| Subject::Between(own, number));
    let (service, actor, filter) = (visit.service, visit.actor, Filter::default());
    stream(format.media_type(), None, async move |out| {
        service
            .export_changes(&actor, (&subject, &filter), format, out)
            .await
    })
    .await
}

/// Preview the undo of a load
#[utoipa::path(get, path = "/loads/{number}/undo", tag = "History",
    responses((status = OK, body = Report)))]
async fn preview_undo(Extension(visit): Caller, Path(number): Path<i32>) -> Answer<Json<Report>> {
    Ok(Json(
        visit.service.preview_undo(&visit.actor, number).await?.0,
    ))
}

/// Undo a load, as a new load
#[utoipa::path(post, path = "/loads/{number}/undo", tag = "History",
    responses((status = OK, body = Report)))]
async fn undo(Extension(visit): Caller, Path(number): Path<i32>) -> Answer<Json<Report>> {
    Ok(Json(visit.service.undo(&visit.actor, number, None).await?))
}

/// Purge a load's file and values, for good
#[utoipa::path(post, path = "/loads/{number}/purge", tag = "History",
    responses((status = NO_CONTENT)))]
async fn purge(Extension(visit): Caller, Path(number): Path<i32>) -> Answer<StatusCode> {
    visit.service.purge(&visit.actor, number).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Remove events or records of one loader, as a load that can be undone
#[utoipa::path(post, path = "/removals", tag = "History", request_body = Vec<Chosen>,
    responses((status = OK, body = Report)))]
async fn remove(Extension(visit): Caller, Json(chosen): Json<Vec<Chosen>>) -> Answer<Json<Report>> {
    Ok(Json(visit.service.remove(&visit.actor, &chosen).await?))
}

/// List the loads that are held, the latest first
#[utoipa::path(get, path = "/held", tag = "Held loads", params(Paging),
    responses((status = OK, body = List<HeldLoad>)))]
async fn list_held(
    Extension(visit): Caller,
    Query(paging): Query<Paging>,
) -> Answer<Json<List<HeldLoad>>> {
    let (query, all) = (
        paging.query(Sort::Newest)?,
        visit.service.held_loads(&visit.actor).await?,
    );
    let page = Page::of_numbered(all, &query, |own| {
        (own.number, format!("{} {}", own.loader_code, own.file_name))
    });
    Ok(paging.answer(page, |own| own.number.to_string()))
}

/// Preview a held load, with what its checks find now
#[utoipa::path(get, path = "/held/{number}", tag = "Held loads",
    responses((status = OK, body = Report)))]
async fn preview_held(Extension(visit): Caller, Path(number): Path<i32>) -> Answer<Json<Report>> {
    Ok(Json(
        visit
            .service
            .preview_held(&visit.actor, number)
            .await?
            .1
            .report,
    ))
}

/// Confirm a held load
#[utoipa::path(post, path = "/held/{number}", tag = "Held loads",
    responses((status = OK, body = Report)))]
async fn confirm_held(Extension(visit): Caller, Path(number): Path<i32>) -> Answer<Json<Report>> {
    match visit.service.confirm(&visit.actor, number, None).await? {
        report if report.load.is_some() => Ok(Json(report)),
        report => Err(Problem::of_report(report)),
    }
}

/// Discard a held load
#[utoipa::path(delete, path = "/held/{number}", tag = "Held loads",
    responses((status = NO_CONTENT)))]
async fn discard_held(Extension(visit): Caller, Path(number): Path<i32>) -> Answer<StatusCode> {
    visit.service.discard(&visit.actor, number).await?;
    Ok(StatusCode::NO_CONTENT)
}
