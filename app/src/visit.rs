//! What the server knows of a request before a page or a server function sees it.

use leptos::prelude::*;
use service::{Actor, SESSION_DAYS, Service};

pub const SESSION_COOKIE: &str = "sheetloom_session";

#[derive(Clone)]
pub struct Visit {
    pub service: Service,
    pub actor: Actor,
    /// The secret in its cookie.
    pub session: Option<String>,
    pub site: Site,
}

#[derive(Clone)]
pub struct Site {
    /// The address that people use, with no path.
    pub url: String,
    /// The name of the OpenID Connect provider, if there is one.
    pub provider: Option<String>,
    pub sftp: Option<crate::SftpSite>,
}

impl Visit {
    pub(crate) fn current() -> Option<Self> {
        with_context(|parts: &http::request::Parts| parts.extensions.get().cloned())?
    }
}

impl Site {
    pub fn is_secure(&self) -> bool {
        self.url.starts_with("https:")
    }

    /// It is Lax, since Strict would be held back on a provider's return and on links in email.
    pub fn cookie(&self, name: &str, value: &str, seconds: i64) -> String {
        let secure = if self.is_secure() { "; Secure" } else { "" };
        format!("{name}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}")
    }

    pub fn session_cookie(&self, secret: &str) -> String {
        self.cookie(SESSION_COOKIE, secret, SESSION_DAYS * 24 * 60 * 60)
    }
}

/// The nonce is that of the scripts with which Leptos hands a page its data. Styles in attributes
/// place the cells of sheets and the parts of charts.
pub fn content_security_policy(nonce: Option<&str>) -> String {
    let nonce = nonce
        .map(|own| format!(" 'nonce-{own}'"))
        .unwrap_or_default();
    format!(
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'{nonce}; style-src 'self'; \
         style-src-attr 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
}

pub(crate) fn add_header(name: http::HeaderName, value: &str) {
    let response = use_context::<leptos_axum::ResponseOptions>();
    if let Some((response, value)) = response.zip(value.parse().ok()) {
        response.insert_header(name, value);
    }
}
