//! Fetches all that a source names for one date, and makes one file of it.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, FixedOffset};
use engine::definition::{Code, Definition, Fetch, InputFormat, PagedBy, Reading, or_default};
use engine::fetch::{Answer, HIDDEN, Request, Rows, unpacked};
use engine::tables::input_for;
use reqwest::Url;
use tokio::task::spawn_blocking;

use super::asking::{Asker, Reply};
use super::{Failure, script};

const LONGEST_FETCH: Duration = Duration::from_mins(30);

pub(super) struct Got {
    pub name: String,
    pub bytes: Vec<u8>,
    /// The headers with which to ask whether it has changed.
    pub conditions: Vec<(String, String)>,
}

/// One fetch of a source.
#[derive(Clone)]
pub(super) struct Fetching {
    pub asker: Arc<Asker>,
    pub source: Arc<Fetch>,
    /// On the loader's clock.
    pub time: DateTime<FixedOffset>,
    /// How many sets, and pages of each, a sample reads.
    pub sample: Option<usize>,
    definition: Arc<Definition>,
}

/// The address of each set of variables, with its secrets hidden. A script has none.
pub(super) fn addresses(
    source: &Fetch,
    time: DateTime<FixedOffset>,
) -> impl Iterator<Item = String> {
    let sets = source.variables.each_set().into_iter();
    sets.filter(|_| !source.has_script())
        .filter_map(move |set| Request::new(source, time, set, &|_| HIDDEN.to_owned()).ok())
        .map(|own| own.url)
}

impl Asker {
    /// A reply as a named file: unpacked, and with secrets hidden.
    pub(super) fn file(
        &self,
        url: &Url,
        bytes: Vec<u8>,
        member: &str,
    ) -> Result<(String, Vec<u8>), Failure> {
        let last = url
            .path_segments()
            .and_then(|mut own| own.next_back())
            .unwrap_or_default();
        let (name, size) = (
            percent_encoding::percent_decode_str(last)
                .decode_utf8_lossy()
                .into_owned(),
            bytes.len(),
        );
        let (name, bytes) = unpacked((name, bytes), member.trim())?;
        self.count(bytes.len().saturating_sub(size))?;
        Ok((self.secrets.hide(&name), self.secrets.hide_in_data(bytes)))
    }
}

pub(super) fn no_rows(reading: &Reading) -> Failure {
    match reading.records.as_str() {
        "" => "The answer has no rows.".to_owned().into(),
        path => format!("The answer has no records at {path}.").into(),
    }
}

impl Fetching {
    pub fn new(asker: Asker, definition: &Definition, time: DateTime<FixedOffset>) -> Self {
        let source = Arc::new(definition.source.clone().unwrap_or_default());
        Self {
            asker: asker.into(),
            source,
            time,
            sample: None,
            definition: definition.clone().into(),
        }
    }

    /// `None` where the server says that nothing has changed since it gave these conditions.
    pub async fn get(&self, conditions: Vec<(String, String)>) -> Result<Option<Got>, Failure> {
        let too_long = |_| {
            Failure::from(format!(
                "The fetch took longer than the limit of {} minutes.",
                LONGEST_FETCH.as_secs() / 60
            ))
        };
        let got = tokio::time::timeout(LONGEST_FETCH, self.try_to_get(conditions))
            .await
            .map_err(too_long)
            .flatten();
        got.map_err(|own| Failure {
            message: self.asker.secrets.hide(&own.message),
            ..own
        })
    }

    pub fn request(&self, set: &[String]) -> Result<Request, Failure> {
        if self.source.url.trim().is_empty() {
            return Err("The loader has no URL or script yet.".to_owned().into());
        }
        Ok(Request::new(&self.source, self.time, set, &|name| {
            self.asker.secrets.value(name)
        })?)
    }

    async fn try_to_get(&self, conditions: Vec<(String, String)>) -> Result<Option<Got>, Failure> {
        let source = &*self.source;
        let (name, rows) = match () {
            () if source.has_script() => (String::new(), script::run(self.clone()).await?),
            () if source.variables.names.is_empty() && source.paging.by == PagedBy::None => {
                return self.lone(conditions).await;
            }
            () => self.all_sets().await?,
        };
        self.joined(&name, rows, Vec::new()).await.map(Some)
    }

    /// The name of an answer's file, and the answer.
    pub(super) async fn answer(&self, reply: &mut Reply) -> Result<(String, Answer), Failure> {
        let (own, url, bytes) = (
            self.clone(),
            reply.url.clone(),
            std::mem::take(&mut reply.bytes),
        );
        let read = move || {
            let (name, bytes) = own.asker.file(&url, bytes, &own.source.read.member)?;
            let mut answer = Answer::new(bytes, &own.source.read)?;
            answer.bytes = own.asker.secrets.hide_in_data(answer.bytes);
            Ok((name, answer))
        };
        spawn_blocking(read).await?
    }

    pub(super) async fn rows(&self, answer: Answer) -> Result<Rows, Failure> {
        let (source, drops_total) = (
            self.source.clone(),
            self.definition
                .table
                .as_ref()
                .is_some_and(|own| own.footer_rows.is_none()),
        );
        Ok(spawn_blocking(move || answer.rows(&source.read, drops_total)).await??)
    }

    async fn lone(&self, conditions: Vec<(String, String)>) -> Result<Option<Got>, Failure> {
        let (mut request, read) = (self.request(&[])?, &self.source.read);
        // The same answer makes another file where the date is added to it.
        let may_ask =
            request.body.is_none() && read.date_column.is_empty() && !conditions.is_empty();
        request
            .headers
            .extend(conditions.into_iter().filter(|_| may_ask));
        let mut reply = self.asker.ask(request).await?;
        if reply.is_unchanged && may_ask {
            return Ok(None);
        }
        let condition = |(given, asked): (&str, &str)| {
            Some((
                asked.to_owned(),
                self.asker.secrets.hide(reply.headers(given).next()?),
            ))
        };
        let conditions = [
            ("etag", "If-None-Match"),
            ("last-modified", "If-Modified-Since"),
        ]
        .into_iter()
        .filter_map(condition)
        .collect();
        let (name, answer) = self.answer(&mut reply).await?;
        // File definitions want JSON or XML as it is.
        let is_ready = if self.definition.inputs.is_some() {
            !answer.is_page
        } else {
            answer.format == InputFormat::Delimited
        };
        if is_ready && !read.reshapes() && !self.asker.secrets.is_in_cells(&answer.bytes) {
            let name = self.name(&name, if answer.is_page { Some("html") } else { None });
            return Ok(Some(Got {
                name,
                bytes: answer.bytes,
                conditions,
            }));
        }
        self.joined(&name, self.rows(answer).await?, conditions)
            .await
            .map(Some)
    }

    /// The URL's own name for the file, or else the loader's and the date. A source's only input
    /// gets one that fits its pattern.
    fn name(&self, given: &str, extension: Option<&str>) -> String {
        let own = format!(
            "{}-{}",
            self.definition.code.as_str().to_lowercase(),
            self.time.date_naive()
        );
        let name = match (
            given.contains('.') || self.definition.inputs.is_some() && !given.is_empty(),
            extension,
        ) {
            (true, None) => given.to_owned(),
            (true, Some(extension)) => format!("{}.{extension}", Code::stem(given)),
            (false, None) => own,
            (false, Some(extension)) => format!("{own}.{extension}"),
        };
        match self.definition.inputs.as_deref() {
            Some(inputs @ [only]) if input_for(inputs, &name).is_err() => {
                let pattern = or_default(only.full_pattern(), &only.incremental_file_name_pattern);
                pattern.replace('%', &self.time.date_naive().to_string())
            }
            _ => name,
        }
    }

    async fn joined(
        &self,
        name: &str,
        rows: Rows,
        conditions: Vec<(String, String)>,
    ) -> Result<Got, Failure> {
        if rows.rows.is_empty() {
            return Err(no_rows(&self.source.read));
        }
        let own = self.clone();
        // Reading may have undone an escape that hid a secret from the first look.
        let bytes = spawn_blocking(move || {
            own.asker
                .secrets
                .hide_in_data(rows.into_file(&own.source.read, own.time.date_naive()))
        })
        .await?;
        Ok(Got {
            name: self.name(name, Some("csv")),
            bytes,
            conditions,
        })
    }
}
