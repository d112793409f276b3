//! Tables as files, sent while they are written.

use std::io::{self, Write};
use std::time::Duration;

use axum::body::Body;
use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures::channel::mpsc;
use futures::{SinkExt, StreamExt, stream};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use service::export::{Format, Shape};
use utoipa::{IntoParams, ToSchema};

use super::{Answer, Problem};

const CHUNK: usize = 1 << 16;
/// A reader that takes nothing for this long loses its connection to the database.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct Binary(#[expect(dead_code, reason = "it only describes a body")] Vec<u8>);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Form {
    #[serde(default)]
    #[param(inline, required = false)]
    pub format: Format,
    /// `long` has a row for each value, and `wide` a column for each series.
    #[serde(default)]
    #[param(inline, required = false)]
    pub shape: Shape,
    /// A file name to save the answer under. CSV then begins with the mark that Excel needs.
    pub download: Option<String>,
}

pub fn attachment(name: &str) -> (HeaderName, String) {
    let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
    (
        header::CONTENT_DISPOSITION,
        format!("attachment; filename*=UTF-8''{name}"),
    )
}

/// Waits for the reader, so that memory does not grow with the table.
pub struct Pipe {
    sender: mpsc::Sender<Bytes>,
    buffer: Vec<u8>,
}

impl Pipe {
    fn send(&mut self) -> io::Result<()> {
        let chunk = std::mem::take(&mut self.buffer).into();
        let sent = tokio::time::timeout(PATIENCE, self.sender.send(chunk));
        match futures::executor::block_on(tokio::task::unconstrained(sent)) {
            Ok(Ok(())) => Ok(()),
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= CHUNK {
            self.send()?;
        }
        Ok(bytes.len())
    }

    /// A table that is dropped after a failure flushes its headings, which must not be sent.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A failure before the first bytes gets its status. A later one breaks the connection, so
/// that a part is never taken for the whole.
pub async fn stream(
    media_type: &'static str,
    download: Option<String>,
    write: impl AsyncFnOnce(&mut Pipe) -> service::Result<()> + Send + 'static,
) -> Answer<Response> {
    let (sender, chunks) = mpsc::channel(4);
    let has_mark = download.is_some() && media_type == Format::Csv.media_type();
    let writing = tokio::task::spawn_blocking(move || {
        let mut out = Pipe {
            sender,
            buffer: Vec::from(if has_mark { "\u{feff}" } else { "" }),
        };
        tokio::runtime::Handle::current().block_on(write(&mut out))?;
        Ok(out.send()?)
    });
    let end = stream::once(writing).filter_map(async |ended| {
        let ended: service::Result<()> = ended.unwrap_or_else(|error| Err(error.into()));
        Some(Err(Problem::from(ended.err()?)))
    });
    let mut chunks = chunks.map(Ok).chain(end).boxed().fuse();
    let first = chunks.next().await.transpose()?;
    let chunks = stream::iter(first.map(Ok)).chain(chunks);
    let body = Body::from_stream(chunks.map(|own| own.map_err(|_| "the table was not finished")));
    let download = download.map(|name| [attachment(&name)]);
    Ok(([(header::CONTENT_TYPE, media_type)], download, body).into_response())
}
