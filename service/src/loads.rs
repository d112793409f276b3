//! Loads that are saved, and following or stopping one that runs on any server.

use std::time::Duration;

use bytes::Bytes;
use engine::access::Role;
use engine::catalog::{LoadDetail, LoadState, LoadSummary, Progress, Watched};
use engine::paging::{ListQuery, Page};
use engine::report::Report;
use futures::{Stream, StreamExt, stream};
use store::tickets::Ticket;
use store::{files, loads};
use tokio::sync::watch;

use crate::access::checked_name;
use crate::{Actor, Error, LoadRequest, Result, Service, Watch};

const POLL: Duration = Duration::from_millis(200);

/// A load gives any number of the first, and then the second.
pub enum Step {
    Progress(Progress),
    Ended(Box<Result<Report>>),
}

fn ticket<'a>(actor: &'a Actor, name: &'a str) -> Result<Ticket<'a>> {
    actor.needs(Role::Uploader)?;
    Ok(Ticket {
        owner: actor.name(),
        name: checked_name(name, "a ticket")?,
    })
}

impl Service {
    pub async fn loads(&self, actor: &Actor, query: &ListQuery) -> Result<Page<LoadSummary>> {
        actor.needs(Role::Viewer)?;
        Ok(loads::list(self.store.connection(), &actor.sight, query).await?)
    }

    pub async fn find_load(&self, actor: &Actor, number: i32) -> Result<LoadDetail> {
        actor.needs(Role::Viewer)?;
        let found = loads::find(self.store.connection(), &actor.sight, number).await?;
        found.ok_or_else(|| Error::Missing(format!("load {number}")))
    }

    /// The name and the content of the file that a load was made from.
    pub async fn kept_file(
        &self,
        actor: &Actor,
        number: i32,
    ) -> Result<(String, impl Stream<Item = Result<Bytes>> + use<>)> {
        actor.needs(Role::Viewer)?;
        let no_file = || Error::Missing(format!("kept file of load {number}"));
        let found = loads::file(self.store.connection(), &actor.sight, number).await?;
        let (name, hash) = found.ok_or_else(no_file)?;
        let size = files::size(self.store.connection(), &hash)
            .await?
            .ok_or_else(no_file)?;
        let parts = stream::try_unfold(
            (self.store.clone(), hash, 0),
            move |(store, hash, offset)| async move {
                if offset >= size {
                    return Ok(None);
                }
                let part = files::part(store.connection(), &hash, offset).await?;
                let next = offset + part.len() as u64;
                Ok(Some((part, (store, hash, next))))
            },
        );
        Ok((name, parts))
    }

    /// Loads a file for as long as the steps are read. Dropping them rolls it back. By a ticket of
    /// their own choosing, the actor can watch and stop it.
    pub fn load_in_steps(
        self,
        actor: Actor,
        request: LoadRequest,
        ticket: Option<String>,
    ) -> impl Stream<Item = Step> + Send {
        let (sender, progress) = futures::channel::mpsc::unbounded();
        let load = async move {
            let show = |progress| _ = sender.unbounded_send(Step::Progress(progress));
            let stop = std::future::pending();
            let loaded = match &ticket {
                Some(name) => self.load_with_ticket(&actor, &request, name, show).await,
                None => self.load(&actor, &request, Watch { show, stop }).await,
            };
            let _ = sender.unbounded_send(Step::Ended(Box::new(loaded)));
        };
        stream::select(progress, stream::once(load).filter_map(|()| async { None }))
    }

    async fn load_with_ticket(
        &self,
        actor: &Actor,
        request: &LoadRequest,
        name: &str,
        show: impl Fn(Progress) + Sync,
    ) -> Result<Report> {
        let (ticket, connection) = (ticket(actor, name)?, self.store.connection());
        let watched = watch::Sender::new(Watched::default());
        let show = |progress| {
            watched.send_modify(|own| own.progress = progress);
            show(progress);
        };
        let now = || watched.borrow().clone();
        // A report is never cut off halfway, or it could land after the last one.
        let (is_over, must_stop) = (watch::Sender::new(false), tokio::sync::Notify::new());
        let mut ending = is_over.subscribe();
        let reports = async {
            loop {
                // If the database fails, so does the load, with the better message.
                if ticket.report(connection, &now()).await.unwrap_or(false) {
                    must_stop.notify_one();
                }
                if tokio::time::timeout(POLL, ending.changed()).await.is_ok() {
                    break;
                }
            }
        };
        let load = async {
            let stop = must_stop.notified();
            let loaded = self.load(actor, request, Watch { show, stop }).await;
            is_over.send_replace(true);
            loaded
        };
        let ((), loaded) = tokio::join!(reports, load);
        let load = loaded.as_ref().ok().and_then(|own| own.load);
        let state = load.map_or(LoadState::NotSaved, |_| LoadState::Saved);
        let _ = ticket
            .end(
                connection,
                &Watched {
                    state,
                    load,
                    ..now()
                },
            )
            .await;
        loaded
    }

    pub async fn watch(&self, actor: &Actor, name: &str) -> Result<Watched> {
        let watched = ticket(actor, name)?.watch(self.store.connection()).await?;
        watched.ok_or_else(|| Error::Missing(format!("load with the ticket {name}")))
    }

    pub async fn request_stop(&self, actor: &Actor, name: &str) -> Result<()> {
        Ok(ticket(actor, name)?
            .request_stop(self.store.connection())
            .await?)
    }
}
