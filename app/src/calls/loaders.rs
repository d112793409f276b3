use engine::catalog::{Basis, FileHash, LoaderSummary, LoaderVersion, SavedLoader};
use engine::definition::{Code, Definition};
use engine::paging::{ListQuery, Page};
use engine::plan::KnownRecord;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::Failure;
#[cfg(feature = "ssr")]
use super::door;

#[server(prefix = "/calls", endpoint = "loaders/list", input = Json)]
pub async fn list(query: ListQuery) -> Result<Page<LoaderSummary>, Failure> {
    let (service, actor) = door()?;
    Ok(service.loaders(&actor, &query).await?)
}

#[server(prefix = "/calls", endpoint = "loaders/find", input = Json)]
pub async fn find(code: Code) -> Result<SavedLoader, Failure> {
    let (service, actor) = door()?;
    Ok(service.loader(&actor, &code).await?)
}

#[server(prefix = "/calls", endpoint = "loaders/definitions", input = Json)]
pub async fn definitions() -> Result<Vec<Definition>, Failure> {
    let (service, actor) = door()?;
    Ok(service.definitions(&actor).await?)
}

#[server(prefix = "/calls", endpoint = "loaders/save", input = Json)]
pub async fn save(
    definition: Definition,
    basis: Basis,
    draft: Option<FileHash>,
    comment: String,
) -> Result<i32, Failure> {
    let (service, actor) = door()?;
    let request = service::SaveRequest {
        definition,
        basis,
        draft,
        comment,
    };
    Ok(service.save_loader(&actor, &request).await?)
}

#[server(prefix = "/calls", endpoint = "loaders/versions", input = Json)]
pub async fn versions(code: Code) -> Result<Vec<LoaderVersion>, Failure> {
    let (service, actor) = door()?;
    Ok(service.versions(&actor, &code).await?)
}

#[server(prefix = "/calls", endpoint = "loaders/known-records", input = Json)]
pub async fn known_records(code: Code) -> Result<Vec<KnownRecord>, Failure> {
    let (service, actor) = door()?;
    Ok(service.known_records(&actor, &code).await?)
}

/// Deletes a loader or, where that is given, only its latest version.
#[server(prefix = "/calls", endpoint = "loaders/delete", input = Json)]
pub async fn delete(code: Code, only: Option<i32>) -> Result<(), Failure> {
    let (service, actor) = door()?;
    match only {
        Some(version) => Ok(service.delete_version(&actor, &code, version).await?),
        None => Ok(service.delete_loader(&actor, &code).await?),
    }
}

// Those below are on the server so that the page needs no YAML library or table of zones.

/// The lines of both, each with `-`, `+` or a space.
#[server(prefix = "/calls", endpoint = "loaders/compare-yaml", input = Json)]
pub async fn compare_yaml(
    before: Definition,
    after: Definition,
) -> Result<Vec<(char, String)>, Failure> {
    let (before, after) = (to_yaml(before).await?, to_yaml(after).await?);
    let line = |own: similar::Change<&str>| match (own.tag(), own.value().trim_end().to_owned()) {
        (similar::ChangeTag::Delete, text) => ('-', text),
        (similar::ChangeTag::Insert, text) => ('+', text),
        (similar::ChangeTag::Equal, text) => (' ', text),
    };
    Ok(similar::TextDiff::from_lines(&before, &after)
        .iter_all_changes()
        .map(line)
        .collect())
}

#[server(prefix = "/calls", endpoint = "loaders/to-yaml", input = Json)]
pub async fn to_yaml(definition: Definition) -> Result<String, Failure> {
    door()?;
    let written = definition.to_yaml();
    written.map_err(|error| Failure::Failed(error.to_string()).answered())
}

#[server(prefix = "/calls", endpoint = "loaders/from-yaml", input = Json)]
pub async fn from_yaml(yaml: String) -> Result<Definition, Failure> {
    door()?;
    let read = Definition::from_yaml(yaml.as_bytes());
    read.map_err(|error| Failure::Refused(error.to_string()).answered())
}

#[server(prefix = "/calls", endpoint = "loaders/zones", input = Json)]
pub async fn zones() -> Result<Vec<String>, Failure> {
    door()?;
    Ok(engine::dates::zone_names().map(str::to_owned).collect())
}
