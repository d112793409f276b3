use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::{Extension, Json};
use bytes::Bytes;
use engine::access::Role;
use engine::catalog::{Basis, LoaderSummary, LoaderVersion};
use engine::definition::Definition;
use engine::paging::{Page, Sort};
use serde::{Deserialize, Serialize};
use service::{Error, SaveRequest};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::lists::{List, Paging};
use super::{Answer, Caller, code};

pub fn routes() -> OpenApiRouter {
    OpenApiRouter::new()
        .routes(routes!(list_loaders))
        .routes(routes!(get_loader, save_loader, delete_loader))
        .routes(routes!(list_versions))
        .routes(routes!(get_version, delete_version))
}

#[derive(Serialize, ToSchema)]
struct Loader {
    version: i32,
    is_restricted: bool,
    /// The loader with the keys of its YAML, and under `needs` its set and types.
    #[schema(value_type = Object)]
    definition: Definition,
}

#[derive(Serialize, ToSchema)]
pub struct Saved {
    pub version: i32,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Based {
    /// The version that was edited, or 0 for none. If another is saved, the answer is 409.
    #[param(minimum = 0, maximum = 2147483647)]
    based_on: Option<u32>,
}

impl Based {
    pub fn basis(&self) -> Basis {
        match self.based_on {
            None => Basis::Any,
            Some(0) => Basis::New,
            Some(version) => Basis::Version(version.try_into().unwrap_or(i32::MAX)),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Commented {
    /// Why it changed.
    comment: Option<String>,
}

/// List loaders, by code
#[utoipa::path(get, path = "/loaders", tag = "Loaders", params(Paging),
    responses((status = OK, body = List<LoaderSummary>)))]
async fn list_loaders(
    Extension(visit): Caller,
    Query(paging): Query<Paging>,
) -> Answer<Json<List<LoaderSummary>>> {
    let page = visit
        .service
        .loaders(&visit.actor, &paging.query(Sort::Code)?)
        .await?;
    Ok(paging.answer(page, |own| own.code.clone()))
}

/// Get a loader's latest version
#[utoipa::path(get, path = "/loaders/{code}", tag = "Loaders",
    responses((status = OK, body = Loader)))]
async fn get_loader(Extension(visit): Caller, Path(name): Path<String>) -> Answer<Json<Loader>> {
    let saved = visit.service.loader(&visit.actor, &code(&name)?).await?;
    Ok(Json(Loader {
        version: saved.version,
        is_restricted: saved.is_restricted,
        definition: visit
            .service
            .with_needs(&visit.actor, &saved.definition)
            .await?,
    }))
}

/// Save a loader
///
/// It becomes the next version, unless it is the latest already.
#[utoipa::path(put, path = "/loaders/{code}", tag = "Loaders", params(Based, Commented),
    request_body(content((Object = "application/json"), (Object = "application/yaml"))),
    responses((status = OK, body = Saved)))]
async fn save_loader(
    Extension(visit): Caller,
    Path(name): Path<String>,
    Query(based): Query<Based>,
    Query(commented): Query<Commented>,
    body: Bytes,
) -> Answer<Json<Saved>> {
    visit.actor.needs(Role::Editor)?;
    let definition =
        Definition::from_yaml(&body).map_err(|own| Error::WrongSetting(own.to_string()))?;
    if definition.code != code(&name)? {
        let message = format!(
            "The loader has the code {}, and its address another.",
            definition.code
        );
        return Err(Error::WrongSetting(message).into());
    }
    let request = SaveRequest {
        comment: commented.comment.unwrap_or_default(),
        ..SaveRequest::new(definition, based.basis())
    };
    Ok(Json(Saved {
        version: visit.service.save_loader(&visit.actor, &request).await?,
    }))
}

/// Delete a loader
///
/// Its records, events and loads stay.
#[utoipa::path(delete, path = "/loaders/{code}", tag = "Loaders", responses((status = NO_CONTENT)))]
async fn delete_loader(Extension(visit): Caller, Path(name): Path<String>) -> Answer<StatusCode> {
    visit
        .service
        .delete_loader(&visit.actor, &code(&name)?)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List a loader's versions, the latest first
#[utoipa::path(get, path = "/loaders/{code}/versions", tag = "Loaders", params(Paging),
    responses((status = OK, body = List<LoaderVersion>)))]
async fn list_versions(
    Extension(visit): Caller,
    Path(name): Path<String>,
    Query(paging): Query<Paging>,
) -> Answer<Json<List<LoaderVersion>>> {
    let all = visit.service.versions(&visit.actor, &code(&name)?).await?;
    let page = Page::of_numbered(all, &paging.query(Sort::Newest)?, |own| {
        (own.number, format!("{} {}", own.author, own.comment))
    });
    Ok(paging.answer(page, |own| own.number.to_string()))
}

/// Get a version
#[utoipa::path(get, path = "/loaders/{code}/versions/{number}", tag = "Loaders",
    responses((status = OK, body = LoaderVersion)))]
async fn get_version(
    Extension(visit): Caller,
    Path((name, number)): Path<(String, i32)>,
) -> Answer<Json<LoaderVersion>> {
    let versions = visit.service.versions(&visit.actor, &code(&name)?).await?;
    let version = versions.into_iter().find(|own| own.number == number);
    Ok(Json(version.ok_or_else(|| {
        Error::Missing(format!("version {number}"))
    })?))
}

/// Delete the latest version
#[utoipa::path(delete, path = "/loaders/{code}/versions/{number}", tag = "Loaders",
    responses((status = NO_CONTENT)))]
async fn delete_version(
    Extension(visit): Caller,
    Path((name, number)): Path<(String, i32)>,
) -> Answer<StatusCode> {
    visit
        .service
        .delete_version(&visit.actor, &code(&name)?, number)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
