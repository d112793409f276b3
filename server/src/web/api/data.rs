//! Records, their events and their series.

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::Response;
use engine::catalog::{RecordDetail, RecordSummary};
use engine::paging::{ListQuery, Sort};
use engine::series::{SeriesKey, SeriesValues};
use engine::value::Properties;
use serde::{Deserialize, Serialize};
use service::Error;
use service::export::{Selection, write_series};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Answer;
use super::history::{Past, Then};
use super::lists::{List, OfLoader, Paging};
use super::streaming::{Binary, Form, stream};

pub fn routes() -> OpenApiRouter {
    OpenApiRouter::new()
        .routes(routes!(list_records))
        .routes(routes!(get_record))
        .routes(routes!(get_events))
        .routes(routes!(get_series))
}

#[derive(Serialize, ToSchema)]
struct ListedRecord {
    id: String,
    name: Option<String>,
    r#type: String,
    #[schema(value_type = Object)]
    properties: Properties,
    /// How many events it has.
    events: i64,
}

#[derive(Serialize, ToSchema)]
struct Record {
    id: String,
    name: Option<String>,
    r#type: String,
    #[schema(value_type = Object)]
    properties: Properties,
    /// The codes of the loaders that feed it.
    loaders: Vec<String>,
    lists: Vec<String>,
    series: Vec<Series>,
}

#[derive(Serialize, ToSchema)]
struct Series {
    /// What `/series` calls it.
    key: String,
    name: String,
    units: String,
    /// Why some or all of its periods have no value.
    reasons: Vec<String>,
}

impl From<RecordSummary> for ListedRecord {
    fn from(own: RecordSummary) -> Self {
        Self {
            id: own.id,
            name: own.name,
            r#type: own.kind,
            properties: own.properties,
            events: own.events,
        }
    }
}

impl From<RecordDetail> for Record {
    fn from(own: RecordDetail) -> Self {
        let series = |own: SeriesValues| Series {
            key: own.key.to_string(),
            name: own.name,
            units: own.measure,
            reasons: own.reasons,
        };
        Self {
            id: own.id,
            name: own.name,
            r#type: own.kind,
            properties: own.loaded.into_iter().chain(own.by_hand).collect(),
            loaders: own.loaders,
            lists: own.lists.into_keys().collect(),
            series: own.series.into_iter().map(series).collect(),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OfRecord {
    /// A record's id, for its values alone.
    record: Option<String>,
}

/// List records, by id
///
/// A search of `Name=value` asks one property.
#[utoipa::path(get, path = "/records", tag = "Data", params(OfLoader, Paging, Past),
    responses((status = OK, body = List<ListedRecord>)))]
async fn list_records(
    Then(visit): Then,
    Query(of): Query<OfLoader>,
    Query(paging): Query<Paging>,
) -> Answer<Json<List<ListedRecord>>> {
    let query = ListQuery {
        loader: of.code()?,
        ..paging.query(Sort::Code)?
    };
    Ok(
        paging.answer(visit.service.records(&visit.actor, &query).await?, |own| {
            own.id.clone()
        }),
    )
}

/// Get a record, with the keys of its series
#[utoipa::path(get, path = "/records/{id}", tag = "Data", params(Past),
    responses((status = OK, body = Record)))]
async fn get_record(Then(visit): Then, Path(id): Path<String>) -> Answer<Json<Record>> {
    Ok(Json(visit.service.record(&visit.actor, &id).await?.into()))
}

#[derive(utoipa::ToResponse)]
#[response(description = "A table")]
#[expect(dead_code, reason = "it only describes an answer")]
pub enum Table {
    Json(#[content("application/json")] Rows),
    Csv(#[content("text/csv")] String),
    Parquet(#[content("application/vnd.apache.parquet")] Binary),
    Xlsx(#[content("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")] Binary),
}

/// An object for each row.
#[derive(ToSchema)]
#[schema(value_type = Vec<Object>)]
#[expect(dead_code, reason = "it only describes an answer")]
pub struct Rows(Vec<Properties>);

/// Get stored values
///
/// The columns are record, list, event, time, field, value, text and cell.
#[utoipa::path(get, path = "/events", tag = "Data", params(OfRecord, OfLoader, Form, Past),
    responses((status = OK, response = inline(Table))))]
async fn get_events(
    Then(visit): Then,
    Query(OfRecord { record }): Query<OfRecord>,
    Query(of): Query<OfLoader>,
    Query(form): Query<Form>,
) -> Answer<Response> {
    let (selection, table) = (
        Selection {
            record,
            loader: of.code()?,
        },
        (form.format, form.shape),
    );
    stream(form.format.media_type(), form.download, async move |out| {
        visit
            .service
            .export(&visit.actor, &selection, table, out)
            .await
    })
    .await
}

/// Get series
///
/// The columns are series, time, value, units and incomplete.
#[utoipa::path(get, path = "/series", tag = "Data",
    params(("key" = Vec<String>, Query, min_items = 1,
        description = "RECORD:SERIES, once for each series."),
        Form, Past),
    responses((status = OK, response = inline(Table))))]
async fn get_series(
    Then(visit): Then,
    Query(pairs): Query<Vec<(String, String)>>,
    Query(form): Query<Form>,
) -> Answer<Response> {
    let keys = pairs
        .iter()
        .filter(|own| own.0 == "key")
        .map(|own| own.1.parse().ok());
    let keys = keys
        .collect::<Option<Vec<SeriesKey>>>()
        .filter(|own| !own.is_empty());
    let keys = keys
        .ok_or_else(|| Error::WrongSetting("Name each series as key=RECORD:SERIES.".to_owned()))?;
    let series = visit.service.series(&visit.actor, &keys).await?;
    let table = (form.format, Some(form.shape));
    stream(form.format.media_type(), form.download, async move |out| {
        write_series(&series, table, out)
    })
    .await
}
