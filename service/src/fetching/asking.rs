//! Sends a request and follows its redirects. Every request of a run, a script or a webhook is
//! here.

use std::error::Error as _;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use engine::fetch::{Request, in_charset};
use engine::read::MAX_FILE_SIZE;
use reqwest::cookie::{CookieStore, Jar};
use reqwest::header::{self, HeaderMap};
use reqwest::{Method, Response, StatusCode, Url};

use super::guard::NotAllowed;
use super::{Failure, Outlook};
use crate::Outside;
use crate::secrets::Opened;

const MOST_REDIRECTS: usize = 10;
const MOST_REQUESTS: usize = 20_000;
const LONGEST_WAIT: Duration = Duration::from_hours(24);

/// What the requests of one run share.
pub(crate) struct Asker {
    outside: Arc<Outside>,
    pub secrets: Opened,
    cookies: Jar,
    requests: AtomicUsize,
    bytes: AtomicUsize,
}

/// Its secrets are not hidden yet.
pub(crate) struct Reply {
    /// Where it came from in the end.
    pub url: Url,
    pub is_unchanged: bool,
    headers: HeaderMap,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn headers(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers
            .get_all(name)
            .iter()
            .filter_map(|own| own.to_str().ok())
    }
}

fn broken(error: reqwest::Error) -> Failure {
    let mut causes = std::iter::successors(error.source(), |own| (*own).source());
    if let Some(refusal) = causes.clone().find(|own| own.is::<NotAllowed>()) {
        return refusal.to_string().into();
    }
    let cause = causes
        .by_ref()
        .last()
        .map_or("it failed".to_owned(), ToString::to_string);
    let message = match () {
        () if error.is_builder() => return format!("The request is wrong: {cause}.").into(),
        () if error.is_timeout() => "The server took too long to answer.".to_owned(),
        () if error.is_connect() => format!("The server cannot be reached: {cause}."),
        () => format!("The answer was broken off: {cause}."),
    };
    Failure {
        message,
        outlook: Outlook::MayPass(None),
    }
}

/// In seconds, or as a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(header::RETRY_AFTER)?.to_str().ok()?;
    let until = || {
        (chrono::DateTime::parse_from_rfc2822(text).ok()?.to_utc() - crate::now())
            .to_std()
            .ok()
    };
    Some(
        text.trim()
            .parse()
            .ok()
            .map(Duration::from_secs)
            .or_else(until)?
            .min(LONGEST_WAIT),
    )
}

fn refused(response: &Response) -> Failure {
    let status = response.status();
    let (outlook, advice) = match status.as_u16() {
        408 | 425 | 429 | 500.. => (Outlook::MayPass(retry_after(response.headers())), ""),
        404 => (Outlook::NotFound, " The file may not be published yet."),
        401 | 403 => (Outlook::Lasting, " Check the loader's secrets and headers."),
        _ => (Outlook::Lasting, ""),
    };
    Failure {
        message: format!("The server answered {status}.{advice}"),
        outlook,
    }
}

impl Asker {
    pub fn new(outside: Arc<Outside>, secrets: Opened) -> Self {
        Self {
            outside,
            secrets,
            cookies: Jar::default(),
            requests: 0.into(),
            bytes: 0.into(),
        }
    }

    pub async fn ask(&self, mut request: Request) -> Result<Reply, Failure> {
        let mut url =
            Url::parse(&request.url).map_err(|error| format!("The URL is wrong: {error}."))?;
        for _ in 0..=MOST_REDIRECTS {
            let response = self.send(&url, &request).await?;
            let (status, location) = (response.status(), response.headers().get(header::LOCATION));
            let Some(location) =
                location.filter(|_| status.is_redirection() && status != StatusCode::NOT_MODIFIED)
            else {
                return self.receive(url, response).await;
            };
            let next = url
                .join(&String::from_utf8_lossy(location.as_bytes()))
                .map_err(|error| format!("A redirect is wrong: {error}."))?;
            if ![
                StatusCode::TEMPORARY_REDIRECT,
                StatusCode::PERMANENT_REDIRECT,
            ]
            .contains(&status)
            {
                request.body = None;
                request
                    .headers
                    .retain(|own| !own.0.eq_ignore_ascii_case("content-type"));
            }
            self.aim(&mut request, &url, &next);
            url = next;
        }
        Err(format!("The server redirects more than the limit of {MOST_REDIRECTS} times.").into())
    }

    /// Where a server leads to another, the headers that prove who we are stay behind.
    pub fn aim(&self, request: &mut Request, from: &Url, to: &Url) {
        let (host, is_other) = (
            to.origin().ascii_serialization(),
            from.origin() != to.origin(),
        );
        let is_proof = |name: &str| {
            ["authorization", "cookie"]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(name))
        };
        request.headers.retain(|own| {
            !is_other || !is_proof(&own.0) && self.secrets.objection(&host, &own.1).is_none()
        });
        request.url = to.to_string();
    }

    async fn send(&self, url: &Url, request: &Request) -> Result<Response, Failure> {
        if self.requests.fetch_add(1, Ordering::Relaxed) >= MOST_REQUESTS {
            return Err(
                format!("The run makes more than the limit of {MOST_REQUESTS} requests.").into(),
            );
        }
        let (host, headers) = (
            url.origin().ascii_serialization(),
            request.headers.iter().map(|own| &own.1),
        );
        let mut texts = [&request.url]
            .into_iter()
            .chain(headers)
            .chain(&request.body);
        if let Some(objection) = texts.find_map(|own| self.secrets.objection(&host, own)) {
            return Err(objection.into());
        }
        let method = if request.body.is_some() {
            Method::POST
        } else {
            Method::GET
        };
        let mut builder = self.outside.client_for(url)?.request(method, url.clone());
        for (name, value) in &request.headers {
            builder = builder.header(name, value.as_bytes());
        }
        if let Some(cookies) = self.cookies.cookies(url) {
            builder = builder.header(header::COOKIE, cookies);
        }
        if let Some(body) = &request.body {
            builder = builder.body(body.clone());
        }
        let response = builder.send().await.map_err(broken)?;
        self.cookies.set_cookies(
            &mut response.headers().get_all(header::SET_COOKIE).iter(),
            url,
        );
        Ok(response)
    }

    async fn receive(&self, url: Url, mut response: Response) -> Result<Reply, Failure> {
        let is_unchanged = response.status() == StatusCode::NOT_MODIFIED;
        if !response.status().is_success() && !is_unchanged {
            return Err(refused(&response));
        }
        let mut bytes = Vec::new();
        if response.content_length() > Some(MAX_FILE_SIZE as u64) {
            self.count(MAX_FILE_SIZE + 1)?;
        }
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            self.count(chunk.len())?;
            bytes.extend_from_slice(&chunk);
        }
        let kind = response
            .headers()
            .get(header::CONTENT_TYPE)
            .and_then(|own| own.to_str().ok());
        let bytes = in_charset(bytes, kind.unwrap_or_default());
        Ok(Reply {
            url,
            is_unchanged,
            headers: std::mem::take(response.headers_mut()),
            bytes,
        })
    }

    /// Counts bytes that have come, or that were unpacked, against what a run may hold.
    pub fn count(&self, bytes: usize) -> Result<(), Failure> {
        match self.bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_FILE_SIZE {
            true => Err(format!(
                "The answers are larger than the limit of {} MB.",
                MAX_FILE_SIZE >> 20
            )
            .into()),
            false => Ok(()),
        }
    }
}
