use engine::catalog::{Basis, Comparison, FileHash, LoadDetail, LoadSummary, Progress};
use engine::definition::Definition;
use engine::paging::{ListQuery, Page};
use engine::report::Report;
use futures::StreamExt;
use leptos::prelude::*;
use leptos::server_fn::codec::{ByteStream, Json, Streaming};
use serde::{Deserialize, Serialize};

use super::Failure;
#[cfg(feature = "ssr")]
use super::door;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Upload {
    pub draft: FileHash,
    pub file_name: String,
    pub definition: Definition,
    pub basis: Basis,
    /// That of the differences which the user has seen.
    pub digest: String,
    /// What [`stop`] calls this load by.
    pub ticket: String,
    /// The other files of a source's batch, each with its name.
    #[serde(default)]
    pub others: Vec<(FileHash, String)>,
    #[serde(default)]
    pub load_id: Option<String>,
}

#[cfg(feature = "ssr")]
impl Upload {
    pub(super) fn request(self) -> service::LoadRequest {
        use service::{Batch, Consent, File, LoadRequest, Sent};
        let others = self
            .others
            .into_iter()
            .map(|own| Sent::new(File::Draft(own.0), own.1));
        LoadRequest {
            consent: Consent::Seen(self.digest),
            batch: Batch {
                others: others.collect(),
                load_id: self.load_id,
                ..Batch::default()
            },
            ..LoadRequest::new(
                File::Draft(self.draft),
                self.file_name,
                self.definition,
                self.basis,
            )
        }
    }
}

/// A load's report, and the loader's version if it was saved.
pub type Loaded = (Report, Option<i32>);

/// A line of a load's answer.
#[derive(Serialize, Deserialize)]
enum Step {
    Progress(Progress),
    Ended(Box<Result<Loaded, Failure>>),
}

#[server(prefix = "/calls", endpoint = "loads/list", input = Json)]
pub async fn list(query: ListQuery) -> Result<Page<LoadSummary>, Failure> {
    let (service, actor) = door()?;
    Ok(service.loads(&actor, &query).await?)
}

#[server(prefix = "/calls", endpoint = "loads/find", input = Json)]
pub async fn find(number: i32) -> Result<LoadDetail, Failure> {
    let (service, actor) = door()?;
    Ok(service.find_load(&actor, number).await?)
}

#[server(prefix = "/calls", endpoint = "loads/compare", input = Json)]
pub async fn compare(draft: FileHash, definition: Definition) -> Result<Comparison, Failure> {
    let (service, actor) = door()?;
    let file = service::File::Draft(draft);
    Ok(service.preview(&actor, &file, &definition).await?)
}

#[server(prefix = "/calls", endpoint = "loads/open", input = Json)]
pub async fn open(draft: FileHash, view: String) -> Result<String, Failure> {
    let (service, actor) = door()?;
    Ok(service.open_draft(&actor, &draft, &view).await?)
}

#[server(prefix = "/calls", endpoint = "loads/ask", input = Json)]
pub async fn ask(
    draft: FileHash,
    view: String,
    request: String,
) -> Result<Option<String>, Failure> {
    let (service, actor) = door()?;
    Ok(service.ask_draft(&actor, (&draft, view), &request).await?)
}

#[server(prefix = "/calls", endpoint = "loads/stop", input = Json)]
pub async fn stop(ticket: String) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.request_stop(&actor, &ticket).await?)
}

/// The answer owns the load, so a connection that is lost rolls it back.
#[server(prefix = "/calls", endpoint = "loads/start", input = Json, output = Streaming)]
async fn start(upload: Upload) -> Result<ByteStream<Failure>, Failure> {
    let (service, actor) = door()?;
    // A refusal gets its status only before the stream begins.
    actor.needs(engine::access::Role::Uploader)?;
    let ticket = Some(upload.ticket.clone());
    let steps = service
        .clone()
        .load_in_steps(actor.clone(), upload.request(), ticket);
    let line = move |step| {
        let (service, actor) = (service.clone(), actor.clone());
        async move {
            let step = match step {
                service::Step::Progress(progress) => Step::Progress(progress),
                service::Step::Ended(ended) => {
                    Step::Ended(with_version(&service, &actor, *ended).await.into())
                }
            };
            serde_json::to_string(&step).unwrap_or_default() + "\n"
        }
    };
    Ok(steps.then(line).into())
}

#[cfg(feature = "ssr")]
async fn with_version(
    service: &service::Service,
    actor: &service::Actor,
    ended: service::Result<Report>,
) -> Result<Loaded, Failure> {
    let report = ended?;
    let Some(number) = report.load else {
        return Ok((report, None));
    };
    let lost = |_| Failure::Failed(format!("Load {number} was saved. Reload this page."));
    let saved = service.find_load(actor, number).await.map_err(lost)?;
    Ok((report, Some(saved.summary.version)))
}

/// Loads a draft, and shows each step as it arrives.
pub async fn load(upload: Upload, show: impl Fn(Progress)) -> Result<Loaded, Failure> {
    let mut chunks = start(upload).await?.into_inner().boxed();
    let mut received = Vec::new();
    while let Some(Ok(chunk)) = chunks.next().await {
        received.extend_from_slice(&chunk);
        while let Some(end) = received.iter().position(|byte| *byte == b'\n') {
            match serde_json::from_slice(received.drain(..=end).as_slice()) {
                Ok(Step::Progress(progress)) => show(progress),
                Ok(Step::Ended(ended)) => return *ended,
                Err(error) => return Err(Failure::Failed(error.to_string())),
            }
        }
    }
    let message = "The connection was lost during the load. A load is saved whole or not at all: \
                   see the list of loads, and load again if it is not there.";
    Err(Failure::Failed(message.to_owned()))
}
