use std::ops::Range;

use engine::catalog::Comparison;
use engine::changes::{ChangeRow, ChangesPage, Filter, Subject};
use engine::definition::{Definition, Difference};
use engine::history::{Chosen, EventStep, HeldLoad, Retention};
use engine::plan::LeftBehind;
use engine::preview::Grid;
use engine::report::Report;
use engine::series::{SeriesKey, SeriesValues};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::Failure;
#[cfg(feature = "ssr")]
use super::door;

#[server(prefix = "/calls", endpoint = "history/changes", input = Json)]
pub async fn changes(
    subject: Subject,
    filter: Filter,
    page: usize,
) -> Result<ChangesPage, Failure> {
    let (service, actor) = door()?;
    Ok(service.changes(&actor, &subject, filter, page).await?)
}

#[server(prefix = "/calls", endpoint = "history/change-lines", input = Json)]
pub async fn change_lines(subject: Subject, row: ChangeRow) -> Result<Vec<SeriesValues>, Failure> {
    let (service, actor) = door()?;
    Ok(service.change_lines(&actor, &subject, &row).await?)
}

/// A link cannot ask for this, since an edited loader does not fit in an address.
#[server(prefix = "/calls", endpoint = "history/changes-csv", input = Json)]
pub async fn changes_csv(subject: Subject, filter: Filter) -> Result<String, Failure> {
    let (service, actor) = door()?;
    let (mut csv, format) = (Vec::new(), service::export::Format::Csv);
    service
        .export_changes(&actor, (&subject, &filter), format, &mut csv)
        .await?;
    Ok(String::from_utf8_lossy(&csv).into_owned())
}

#[server(prefix = "/calls", endpoint = "history/remove", input = Json)]
pub async fn remove(chosen: Vec<Chosen>) -> Result<Report, Failure> {
    let (service, actor) = door()?;
    Ok(service.remove(&actor, &chosen).await?)
}

#[server(prefix = "/calls", endpoint = "history/remove-absent", input = Json)]
pub async fn remove_absent(
    subject: Subject,
    filter: Filter,
    expected: usize,
) -> Result<Report, Failure> {
    let (service, actor) = door()?;
    Ok(service
        .remove_absent(&actor, (&subject, &filter), expected)
        .await?)
}

#[server(prefix = "/calls", endpoint = "history/preview-undo", input = Json)]
pub async fn preview_undo(number: i32) -> Result<(Report, String), Failure> {
    let (service, actor) = door()?;
    Ok(service.preview_undo(&actor, number).await?)
}

#[server(prefix = "/calls", endpoint = "history/undo", input = Json)]
pub async fn undo(number: i32, digest: String) -> Result<Report, Failure> {
    let (service, actor) = door()?;
    Ok(service.undo(&actor, number, Some(&digest)).await?)
}

#[server(prefix = "/calls", endpoint = "history/purge", input = Json)]
pub async fn purge(number: i32) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.purge(&actor, number).await?)
}

#[server(prefix = "/calls", endpoint = "history/held-loads", input = Json)]
pub async fn held_loads() -> Result<Vec<HeldLoad>, Failure> {
    let (service, actor) = door()?;
    Ok(service.held_loads(&actor).await?)
}

#[server(prefix = "/calls", endpoint = "history/preview-held", input = Json)]
pub async fn preview_held(number: i32) -> Result<(HeldLoad, Comparison, Vec<Difference>), Failure> {
    let (service, actor) = door()?;
    let (held, comparison) = service.preview_held(&actor, number).await?;
    Ok((
        held,
        comparison,
        service.held_settings(&actor, number).await?,
    ))
}

#[server(prefix = "/calls", endpoint = "history/confirm", input = Json)]
pub async fn confirm(number: i32, digest: String) -> Result<Report, Failure> {
    let (service, actor) = door()?;
    Ok(service.confirm(&actor, number, Some(digest)).await?)
}

#[server(prefix = "/calls", endpoint = "history/discard", input = Json)]
pub async fn discard(number: i32) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.discard(&actor, number).await?)
}

#[server(prefix = "/calls", endpoint = "history/event-history", input = Json)]
pub async fn event_history(event: Chosen) -> Result<Vec<EventStep>, Failure> {
    let (service, actor) = door()?;
    Ok(service.event_history(&actor, &event).await?)
}

#[server(prefix = "/calls", endpoint = "history/releases", input = Json)]
pub async fn releases(key: SeriesKey) -> Result<Vec<SeriesValues>, Failure> {
    let (service, actor) = door()?;
    Ok(service.releases(&actor, &key).await?)
}

#[server(prefix = "/calls", endpoint = "history/kept-sheet", input = Json)]
pub async fn kept_sheet(
    of: Subject,
    sheet: usize,
    cells: [Range<u32>; 2],
) -> Result<(Grid, Vec<String>), Failure> {
    let (service, actor) = door()?;
    Ok(service.kept_sheet(&actor, &of, sheet, cells).await?)
}

#[server(prefix = "/calls", endpoint = "history/find-left-behind", input = Json)]
pub async fn find_left_behind(definition: Definition) -> Result<LeftBehind, Failure> {
    let (service, actor) = door()?;
    Ok(service.left_behind(&actor, &definition).await?)
}

#[server(prefix = "/calls", endpoint = "history/rename", input = Json)]
pub async fn rename(definition: Definition, based_on: i32) -> Result<(Report, i32), Failure> {
    let (service, actor) = door()?;
    Ok(service.rename(&actor, &definition, based_on).await?)
}

#[server(prefix = "/calls", endpoint = "history/find-retention", input = Json)]
pub async fn find_retention() -> Result<Retention, Failure> {
    let (service, actor) = door()?;
    Ok(service.retention(&actor).await?)
}

#[server(prefix = "/calls", endpoint = "history/set-retention", input = Json)]
pub async fn set_retention(retention: Retention) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.set_retention(&actor, retention).await?)
}
