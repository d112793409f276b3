//! Every refusal, whichever layer made it, in the form that its caller reads.

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use engine::read::MAX_FILE_SIZE;
use engine::report::Report;
use serde::Serialize;
use service::Error;
use utoipa::ToSchema;

use super::MAX_CALL_SIZE;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// Problem details, as in RFC 9457.
#[derive(Clone, Serialize, ToSchema)]
pub struct Problem {
    /// The name of the status.
    title: String,
    status: u16,
    /// For a refused file, the code of its first problem. Else `wrong_setting`, `draft_expired`,
    /// `stopped`, `key_reused`, or the title in snake case, such as `not_found`.
    code: String,
    /// What happened and what to do, for a person.
    detail: String,
    /// Where a file was refused, with all its notes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Report>)]
    report: Option<Box<Report>>,
    #[serde(skip)]
    retry_after: Option<u64>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            title: title.to_owned(),
            status: status.as_u16(),
            code: title.to_lowercase().replace(' ', "_"),
            detail: detail.into(),
            report: None,
            retry_after: None,
        }
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        Self {
            retry_after: Some(seconds),
            ..self
        }
    }

    pub fn too_large() -> Self {
        let [file, other] = [MAX_FILE_SIZE, MAX_CALL_SIZE].map(|own| own >> 20);
        let detail = format!(
            "The limit is {file} MB for a file of series, {} GB for a file of tables, and {other} \
             MB for anything else.",
            engine::tables::MAX_STREAMED_SIZE >> 30
        );
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
    }

    pub fn of_report(report: Report) -> Self {
        let messages: Vec<_> = report
            .problems
            .iter()
            .map(|own| own.message.as_str())
            .collect();
        let status = report
            .held
            .map_or(StatusCode::UNPROCESSABLE_ENTITY, |_| StatusCode::CONFLICT);
        let problem = Self::new(status, messages.join(" "));
        let code = report
            .problems
            .first()
            .and_then(|own| serde_json::to_value(own.code).ok());
        Self {
            code: code
                .as_ref()
                .and_then(|own| own.as_str())
                .unwrap_or(&problem.code)
                .to_owned(),
            report: Some(report.into()),
            ..problem
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = StatusCode::from_u16(error.fault() as u16).unwrap_or_default();
        let problem = Self::new(status, error.told());
        let code = match error {
            Error::WrongSetting(_) => "wrong_setting",
            Error::DraftExpired => "draft_expired",
            Error::Stopped => "stopped",
            Error::KeyReused => "key_reused",
            _ if status == StatusCode::SERVICE_UNAVAILABLE => return problem.retry_after(5),
            _ => return problem,
        };
        Self {
            code: code.to_owned(),
            ..problem
        }
    }
}

/// Its body is written by [`dress`].
impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = StatusCode::from_u16(self.status)
            .unwrap_or_default()
            .into_response();
        let headers = response.headers_mut();
        headers.extend(
            self.retry_after
                .map(|own| (header::RETRY_AFTER, own.into())),
        );
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(self);
        response
    }
}

/// Writes problem details for the API, a failure for a server function, and else plain text.
pub async fn dress(request: Request, next: Next) -> Response {
    let path = request.uri().path().to_owned();
    let response = next.run(request).await;
    let kind = response
        .headers()
        .get(header::CONTENT_TYPE)
        .map(HeaderValue::as_bytes);
    // Pages and server functions word their own refusals.
    let is_worded = kind.is_some_and(|own| !own.starts_with(b"text/plain"));
    if response.status().as_u16() < 400 || is_worded {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let problem = match parts.extensions.remove::<Problem>() {
        Some(problem) => problem,
        None if parts
            .extensions
            .get::<tower_http::csrf::ProtectionError>()
            .is_some() =>
        {
            Problem::new(
                parts.status,
                "A page of another site cannot send this request.",
            )
        }
        None => of_library(parts.status, body).await,
    };
    let (kind, text) = if path.starts_with("/api/") {
        (MEDIA_TYPE, serde_json::to_string(&problem))
    } else if path.starts_with("/calls/") {
        (
            "application/json",
            serde_json::to_string(&app::Failure::Failed(problem.detail)),
        )
    } else {
        ("text/plain; charset=utf-8", Ok(problem.detail))
    };
    parts.headers.remove(header::CONTENT_LENGTH);
    parts
        .headers
        .insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    Response::from_parts(parts, (text.unwrap_or_default() + "\n").into())
}

/// A library's words on a wrong request help its sender. Those on its own failure may leak.
async fn of_library(status: StatusCode, body: Body) -> Problem {
    let words = axum::body::to_bytes(body, 4096).await.unwrap_or_default();
    match status {
        StatusCode::PAYLOAD_TOO_LARGE => Problem::too_large(),
        _ if status.is_server_error() => {
            Problem::new(status, "The server failed. Its log has the cause.")
        }
        _ if words.is_empty() => Problem::new(
            status,
            format!("{}.", status.canonical_reason().unwrap_or_default()),
        ),
        _ => Problem::new(status, String::from_utf8_lossy(&words)),
    }
}
