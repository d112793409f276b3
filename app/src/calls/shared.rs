use engine::catalog::{Basis, SavedShared};
use engine::definition::{Code, Shared, SharedKind};
use engine::paging::{ListQuery, Page};
use engine::series::{Conversions, Rate};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::Failure;
#[cfg(feature = "ssr")]
use super::door;

#[server(prefix = "/calls", endpoint = "shared/all", input = Json)]
pub async fn all() -> Result<Vec<SavedShared>, Failure> {
    let (service, actor) = door()?;
    Ok(service.all_shared(&actor).await?)
}

#[server(prefix = "/calls", endpoint = "shared/list", input = Json)]
pub async fn list(kinds: Vec<SharedKind>, query: ListQuery) -> Result<Page<SavedShared>, Failure> {
    let (service, actor) = door()?;
    Ok(service.list_shared(&actor, &kinds, &query).await?)
}

#[server(prefix = "/calls", endpoint = "shared/find", input = Json)]
pub async fn find(kind: SharedKind, key: String) -> Result<SavedShared, Failure> {
    let (service, actor) = door()?;
    Ok(service.shared(&actor, kind, &key).await?)
}

#[server(prefix = "/calls", endpoint = "shared/save", input = Json)]
pub async fn save(item: Shared, basis: Basis) -> Result<SavedShared, Failure> {
    let (service, actor) = door()?;
    let version = service.save_shared(&actor, &item, basis).await?;
    let saved = service.shared(&actor, item.kind(), item.key()).await?;
    Ok(SavedShared {
        item,
        version,
        ..saved
    })
}

#[server(prefix = "/calls", endpoint = "shared/delete", input = Json)]
pub async fn delete(kind: SharedKind, key: String) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.delete_shared(&actor, kind, &key).await?)
}

#[server(name = ReadConversions, prefix = "/calls", endpoint = "shared/conversions", input = Json)]
pub async fn conversions() -> Result<(Conversions, Basis), Failure> {
    let (service, actor) = door()?;
    Ok(service.conversions(&actor).await?)
}

#[server(prefix = "/calls", endpoint = "shared/rates-of", input = Json)]
pub async fn rates_of(loader: Code) -> Result<Vec<Rate>, Failure> {
    let (service, actor) = door()?;
    Ok(service.rates_of(&actor, &loader).await?)
}
