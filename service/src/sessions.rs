//! Previews of drafts that are too large for a browser, by the requests that its worker takes.

use std::sync::Arc;

use engine::catalog::FileHash;
use engine::preview::{Request, Session};
use tokio::runtime::Handle;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use crate::{Actor, Error, File, Result, Service};

/// A draft that is held open, with the view whose requests it has answered.
pub(crate) type Viewed = Arc<Mutex<(String, Session)>>;

impl Service {
    /// Opens a draft for a view, which is any name that a page makes up. The answer is JSON, as
    /// from [`Session::answer`].
    pub async fn open_draft(&self, actor: &Actor, draft: &FileHash, view: &str) -> Result<String> {
        self.check_sent(actor, &File::Draft(draft.clone())).await?;
        let _turn = self.turns.previews.acquire().await;
        let workbook = self.open_kept(draft).await?;
        let opened = match spawn_blocking(|| workbook.map(Session::of)).await? {
            Ok((session, opened)) => {
                let key = (actor.name().to_owned(), draft.clone());
                self.drafts
                    .sessions
                    .insert(key, Arc::new(Mutex::new((view.to_owned(), session))))
                    .await;
                Ok(opened)
            }
            Err(error) => Err(engine::notes::Note::from(error)),
        };
        serde_json::to_string(&opened).map_err(|own| Error::Output(own.into()))
    }

    /// `None` if this server does not have the draft open for this view, or no longer.
    pub async fn ask_draft(
        &self,
        actor: &Actor,
        (draft, view): (&FileHash, String),
        request: &str,
    ) -> Result<Option<String>> {
        self.check_sent(actor, &File::Draft(draft.clone())).await?;
        let request: Request =
            serde_json::from_str(request).map_err(|own| Error::WrongSetting(own.to_string()))?;
        let Some(viewed) = self
            .drafts
            .sessions
            .get(&(actor.name().to_owned(), draft.clone()))
            .await
        else {
            return Ok(None);
        };
        let mut viewed = viewed.lock_owned().await;
        let (turns, runtime) = (self.turns.clone(), Handle::current());
        // The turn is the thread's, since that goes on when a page stops waiting.
        let answer = spawn_blocking(move || {
            let _turn = runtime.block_on(turns.previews.acquire());
            (viewed.0 == view).then(|| viewed.1.answer(request))
        })
        .await?;
        answer.transpose().map_err(|own| Error::Output(own.into()))
    }
}
