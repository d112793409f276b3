use chrono::NaiveDate;
use engine::definition::{Code, Definition, Variables};
use engine::fetch::{Forecast, PageCopy, Run, SecretSummary};
use engine::paging::{ListQuery, Page};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::Failure;
#[cfg(feature = "ssr")]
use super::door;

/// With how many of all that are found have not ended.
#[server(prefix = "/calls", endpoint = "runs/list", input = Json)]
pub async fn list(query: ListQuery) -> Result<(Page<Run>, u64), Failure> {
    let (service, actor) = door()?;
    Ok(service.runs(&actor, &query).await?)
}

#[server(prefix = "/calls", endpoint = "runs/queue", input = Json)]
pub async fn queue(
    code: Code,
    date: Option<NaiveDate>,
    until: Option<NaiveDate>,
) -> Result<Vec<i32>, Failure> {
    let (service, actor) = door()?;
    Ok(service.queue_runs(&actor, &code, date, until).await?)
}

#[server(prefix = "/calls", endpoint = "runs/cancel", input = Json)]
pub async fn cancel(code: Code) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.cancel_runs(&actor, &code, None).await?)
}

#[server(prefix = "/calls", endpoint = "runs/forecast", name = AskForecast, input = Json)]
pub async fn forecast(
    definition: Definition,
    date: Option<NaiveDate>,
) -> Result<Forecast, Failure> {
    let (service, actor) = door()?;
    Ok(service.forecast(&actor, &definition, date)?)
}

#[server(prefix = "/calls", endpoint = "runs/copy-page", input = Json)]
pub async fn copy_page(
    definition: Definition,
    date: Option<NaiveDate>,
) -> Result<PageCopy, Failure> {
    let (service, actor) = door()?;
    Ok(service.copy_page(&actor, &definition, date).await?)
}

/// The readers that this needs are not in the page's program.
#[server(prefix = "/calls", endpoint = "runs/pasted-sets", input = Json)]
pub async fn pasted_sets(text: String) -> Result<Variables, Failure> {
    door()?;
    engine::fetch::pasted_sets(&text).map_err(|own| Failure::Refused(own).answered())
}

#[server(prefix = "/calls", endpoint = "secrets/list", input = Json)]
pub async fn secrets() -> Result<Vec<SecretSummary>, Failure> {
    let (service, actor) = door()?;
    Ok(service.secrets(&actor).await?)
}

#[server(prefix = "/calls", endpoint = "secrets/set", input = Json)]
pub async fn set_secret(record: String, value: String, hosts: Vec<String>) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.set_secret(&actor, &record, &value, &hosts).await?)
}
