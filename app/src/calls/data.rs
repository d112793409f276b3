use engine::catalog::{FileHash, RecordDetail, RecordSummary};
use engine::definition::{Definition, PropertyKind};
use engine::paging::{ListQuery, Page};
use engine::preview::EventTable;
use engine::series::{SeriesKey, SeriesValues};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::Failure;
#[cfg(feature = "ssr")]
use super::{door, door_as_of};

#[server(prefix = "/calls", endpoint = "data/records", input = Json)]
pub async fn records(
    query: ListQuery,
    #[server(default)] as_of: String,
) -> Result<Page<RecordSummary>, Failure> {
    let (service, actor) = door_as_of(&as_of).await?;
    Ok(service.records(&actor, &query).await?)
}

#[server(prefix = "/calls", endpoint = "data/record", input = Json)]
pub async fn record(id: String, #[server(default)] as_of: String) -> Result<RecordDetail, Failure> {
    let (service, actor) = door_as_of(&as_of).await?;
    Ok(service.record(&actor, &id).await?)
}

#[server(prefix = "/calls", endpoint = "data/events", input = Json)]
pub async fn events(
    id: String,
    page: usize,
    #[server(default)] as_of: String,
) -> Result<(EventTable, usize), Failure> {
    let (service, actor) = door_as_of(&as_of).await?;
    Ok(service.events(&actor, &id, page).await?)
}

#[server(prefix = "/calls", endpoint = "data/series", input = Json)]
pub async fn series(
    keys: Vec<SeriesKey>,
    #[server(default)] as_of: String,
) -> Result<Vec<SeriesValues>, Failure> {
    let (service, actor) = door_as_of(&as_of).await?;
    Ok(service.series(&actor, &keys).await?)
}

#[server(prefix = "/calls", endpoint = "data/preview-series", input = Json)]
pub async fn preview_series(
    draft: FileHash,
    definition: Definition,
    record: String,
) -> Result<Vec<SeriesValues>, Failure> {
    let (service, actor) = door()?;
    let file = service::File::Draft(draft);
    Ok(service
        .preview_series(&actor, &file, &definition, Some(&record))
        .await?)
}

#[server(prefix = "/calls", endpoint = "data/set-property", input = Json)]
pub async fn set_property(
    id: String,
    name: String,
    value: Option<(PropertyKind, String)>,
) -> Result<(), Failure> {
    let (service, actor) = door()?;
    let value = value.as_ref().map(|(kind, text)| (*kind, text.as_str()));
    Ok(service.set_property(&actor, &id, &name, value).await?)
}
