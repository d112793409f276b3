//! Series sets and types, which have the same four routes.

use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::{Extension, Json};
use chrono::{DateTime, Utc};
use engine::catalog::SavedShared;
use engine::definition::{Shared, SharedKind};
use engine::paging::Sort;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use service::Error;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::lists::{List, Paging};
use super::loaders::{Based, Saved};
use super::{Answer, Caller};

pub fn routes() -> OpenApiRouter {
    OpenApiRouter::new()
        .routes(routes!(list_shared))
        .routes(routes!(get_shared, save_shared, delete_shared))
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Sets,
    RecordTypes,
    EventTypes,
}

impl Kind {
    fn shared(self) -> SharedKind {
        [
            SharedKind::Set,
            SharedKind::RecordType,
            SharedKind::EventType,
        ][self as usize]
    }
}

#[derive(Serialize, ToSchema)]
struct SharedItem {
    /// A set's code, or a type's name.
    key: String,
    version: i32,
    author: String,
    saved_at: DateTime<Utc>,
    /// The codes of the loaders that use it.
    loaders: Vec<String>,
    /// The set or type, as under `needs` in a loader's YAML.
    #[schema(value_type = Object)]
    content: Value,
}

impl From<SavedShared> for SharedItem {
    fn from(saved: SavedShared) -> Self {
        Self {
            key: saved.item.key().to_owned(),
            version: saved.version,
            author: saved.author,
            saved_at: saved.saved_at,
            loaders: saved
                .loaders
                .iter()
                .map(|own| own.code.to_string())
                .collect(),
            content: match saved.item {
                Shared::Set(own) => json!(own),
                Shared::RecordType(own) | Shared::EventType(own) => json!(own),
                Shared::Conversions(own) => json!(own),
            },
        }
    }
}

/// List sets or types, by key
#[utoipa::path(get, path = "/shared/{kind}", tag = "Sets and types",
    params(("kind" = inline(Kind), Path), Paging),
    responses((status = OK, body = List<SharedItem>)))]
async fn list_shared(
    Extension(visit): Caller,
    Path(kind): Path<Kind>,
    Query(paging): Query<Paging>,
) -> Answer<Json<List<SharedItem>>> {
    let (kinds, query) = ([kind.shared()], paging.query(Sort::Code)?);
    let page = visit
        .service
        .list_shared(&visit.actor, &kinds, &query)
        .await?;
    Ok(paging.answer(page, |own| own.item.key().to_owned()))
}

/// Get a set or a type
#[utoipa::path(get, path = "/shared/{kind}/{key}", tag = "Sets and types",
    params(("kind" = inline(Kind), Path), ("key" = String, Path)),
    responses((status = OK, body = SharedItem)))]
async fn get_shared(
    Extension(visit): Caller,
    Path((kind, key)): Path<(Kind, String)>,
) -> Answer<Json<SharedItem>> {
    Ok(Json(
        visit
            .service
            .shared(&visit.actor, kind.shared(), &key)
            .await?
            .into(),
    ))
}

/// Save a set or a type
///
/// Series and records that are made already stay as they are until they are loaded again.
#[utoipa::path(put, path = "/shared/{kind}/{key}", tag = "Sets and types",
    params(("kind" = inline(Kind), Path), ("key" = String, Path), Based),
    request_body(content((Object = "application/json"))), responses((status = OK, body = Saved)))]
async fn save_shared(
    Extension(visit): Caller,
    Path((kind, key)): Path<(Kind, String)>,
    Query(based): Query<Based>,
    Json(content): Json<Value>,
) -> Answer<Json<Saved>> {
    let item = match kind {
        Kind::Sets => serde_json::from_value(content).map(Shared::Set),
        Kind::RecordTypes => serde_json::from_value(content).map(Shared::RecordType),
        Kind::EventTypes => serde_json::from_value(content).map(Shared::EventType),
    };
    let item =
        item.map_err(|error| Error::WrongSetting(format!("The content is wrong: {error}.")))?;
    if item.key() != key {
        let message = format!(
            "The content is of {}, and its address of another.",
            item.key()
        );
        return Err(Error::WrongSetting(message).into());
    }
    Ok(Json(Saved {
        version: visit
            .service
            .save_shared(&visit.actor, &item, based.basis())
            .await?,
    }))
}

/// Delete a set or a type that no loader uses
#[utoipa::path(delete, path = "/shared/{kind}/{key}", tag = "Sets and types",
    params(("kind" = inline(Kind), Path), ("key" = String, Path)),
    responses((status = NO_CONTENT)))]
async fn delete_shared(
    Extension(visit): Caller,
    Path((kind, key)): Path<(Kind, String)>,
) -> Answer<StatusCode> {
    visit
        .service
        .delete_shared(&visit.actor, kind.shared(), &key)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
