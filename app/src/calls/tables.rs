use engine::catalog::FileHash;
use engine::definition::{Code, Definition, Input};
use engine::paging::{ListQuery, Page};
use engine::tables::{
    Delivery, Expectation, RowQuery, RowsPage, SftpUser, TablePreview, TableSummary,
};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use super::Failure;
#[cfg(feature = "ssr")]
use super::door;
use super::loads::Upload;

/// Where the SFTP server listens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SftpSite {
    pub port: u16,
    pub fingerprint: String,
}

#[server(prefix = "/calls", endpoint = "tables/list", input = Json)]
pub async fn list(query: ListQuery) -> Result<Page<TableSummary>, Failure> {
    let (service, actor) = door()?;
    Ok(service.tables(&actor, &query).await?)
}

#[server(prefix = "/calls", endpoint = "tables/find", input = Json)]
pub async fn find(name: String) -> Result<TableSummary, Failure> {
    let (service, actor) = door()?;
    Ok(service.table(&actor, &name).await?)
}

#[server(prefix = "/calls", endpoint = "tables/rows", input = Json)]
pub async fn rows(query: RowQuery) -> Result<RowsPage, Failure> {
    let (service, actor) = door()?;
    Ok(service.rows(&actor, &query).await?)
}

#[server(prefix = "/calls", endpoint = "tables/load-ids", input = Json)]
pub async fn load_ids(code: Code) -> Result<Vec<String>, Failure> {
    let (service, actor) = door()?;
    Ok(service.load_ids(&actor, &code).await?)
}

#[server(prefix = "/calls", endpoint = "tables/preview", input = Json)]
pub async fn preview(upload: Upload) -> Result<TablePreview, Failure> {
    let (service, actor) = door()?;
    Ok(service.preview_served(&actor, &upload.request()).await?)
}

/// A link cannot ask for this, since an edited loader does not fit in an address.
#[server(prefix = "/calls", endpoint = "tables/rejected-csv", input = Json)]
pub async fn rejected_csv(
    draft: FileHash,
    name: String,
    definition: Definition,
) -> Result<String, Failure> {
    let ((service, actor), mut csv) = (door()?, Vec::new());
    service
        .rejected_of_draft(&actor, (draft, name), definition, &mut csv)
        .await?;
    Ok(String::from_utf8_lossy(&csv).into_owned())
}

#[server(prefix = "/calls", endpoint = "tables/draft-input", input = Json)]
pub async fn draft_input(sample: FileHash, name: String) -> Result<Input, Failure> {
    let (service, actor) = door()?;
    Ok(service.draft_input(&actor, sample, name).await?)
}

#[server(prefix = "/calls", endpoint = "tables/input-to-yaml", input = Json)]
pub async fn input_to_yaml(input: Input) -> Result<String, Failure> {
    door()?;
    input
        .to_yaml()
        .map_err(|error| Failure::Failed(error.to_string()).answered())
}

/// The definition, or its mistake and the line of that.
#[server(prefix = "/calls", endpoint = "tables/input-from-yaml", input = Json)]
pub async fn input_from_yaml(
    yaml: String,
) -> Result<Result<Input, (String, Option<usize>)>, Failure> {
    door()?;
    Ok(Input::from_yaml(yaml.as_bytes()).map_err(|error| (error.to_string(), error.line())))
}

/// When a loader's files are due, and those that came by SFTP.
#[server(prefix = "/calls", endpoint = "tables/arrivals", input = Json)]
pub async fn arrivals(code: Code) -> Result<(Expectation, Vec<Delivery>), Failure> {
    let (service, actor) = door()?;
    Ok((
        service.expectation(&actor, &code).await?,
        service.deliveries(&actor, &code).await?,
    ))
}

#[server(prefix = "/calls", endpoint = "tables/sftp-users", input = Json)]
pub async fn sftp_users(code: Code) -> Result<(Option<SftpSite>, Vec<SftpUser>), Failure> {
    let (service, actor) = door()?;
    let users = service.sftp_users(&actor, &code).await?;
    Ok((super::visit()?.site.sftp, users))
}

/// With no keys, it gives a new password.
#[server(prefix = "/calls", endpoint = "tables/save-sftp-user", input = Json)]
pub async fn save_sftp_user(
    code: Code,
    name: String,
    keys: String,
) -> Result<Option<String>, Failure> {
    let (service, actor) = door()?;
    Ok(service.save_sftp_user(&actor, &code, &name, &keys).await?)
}

#[server(prefix = "/calls", endpoint = "tables/delete-sftp-user", input = Json)]
pub async fn delete_sftp_user(code: Code, name: String) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.delete_sftp_user(&actor, &code, &name).await?)
}
