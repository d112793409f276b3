//! A request's body as a file, in memory that does not grow with it.

use std::sync::Arc;

use app::visit::Visit;
use axum::body::{Body, HttpBody};
use engine::access::Role;
use futures::TryStreamExt;
use service::{Error, File};
use tokio::io::{AsyncWriteExt, BufWriter};

use super::{Answer, Problem};

/// A larger body goes to a temporary file.
const IN_MEMORY: usize = 4 << 20;

/// `None` for no body. None is read for someone whom the service would refuse anyway.
pub async fn receive(visit: &Visit, body: Body, limit: u64) -> Answer<Option<File>> {
    visit.actor.needs(Role::Uploader)?;
    let hint = body.size_hint();
    if hint.lower() > limit {
        return Err(Problem::too_large());
    }
    if hint.upper().is_some_and(|own| own <= IN_MEMORY as u64) {
        let content = axum::body::to_bytes(body, IN_MEMORY)
            .await
            .map_err(|_| Error::Stopped)?;
        return Ok((!content.is_empty()).then_some(File::Content(content)));
    }
    let (file, path) = tempfile::NamedTempFile::new()
        .map_err(Error::Output)?
        .into_parts();
    let mut out = BufWriter::with_capacity(1 << 20, tokio::fs::File::from_std(file));
    let (mut chunks, mut size) = (body.into_data_stream(), 0);
    while let Some(chunk) = chunks.try_next().await.map_err(|_| Error::Stopped)? {
        size += chunk.len() as u64;
        if size > limit {
            return Err(Problem::too_large());
        }
        out.write_all(&chunk).await.map_err(Error::Output)?;
    }
    out.flush().await.map_err(Error::Output)?;
    Ok((size > 0).then(|| File::Disk(Arc::new(path))))
}
