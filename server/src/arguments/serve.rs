//! The server's settings. Each is a flag or a variable of the environment.

use std::num::NonZeroU32;

use clap::{Args, Parser, ValueEnum};
use engine::access::Role;

use super::{origin, roles};

#[derive(Parser)]
pub struct Serve {
    /// The address and port to listen on
    #[arg(long, env = "SHEETLOOM_LISTEN", default_value = "127.0.0.1:3000")]
    pub listen: String,
    /// The address and port for the SFTP server, such as 0.0.0.0:2222. Without one it is off
    #[arg(long, env = "SHEETLOOM_SFTP")]
    pub sftp: Option<String>,
    /// The address that people use, where a reverse proxy stands before the server
    #[arg(long, env = "SHEETLOOM_PUBLIC_URL", value_parser = origin)]
    pub public_url: Option<String>,
    /// Take a caller's address from the end of X-Forwarded-For
    #[arg(long, env = "SHEETLOOM_BEHIND_PROXY")]
    pub behind_proxy: bool,
    /// Requests a minute, for each person, or for each address until it signs in
    #[arg(long, env = "SHEETLOOM_RATE_LIMIT", default_value = "3000")]
    pub rate_limit: NonZeroU32,
    /// Seconds that running requests may take to end once the server is told to stop
    #[arg(long, env = "SHEETLOOM_GRACE", default_value_t = 30)]
    pub grace: u64,
    #[arg(long, env = "SHEETLOOM_LOG_FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    /// error, warn, info or, with a line for every request, debug
    #[arg(long, env = "SHEETLOOM_LOG_LEVEL", default_value = "info")]
    pub log_level: tracing::Level,
    /// The bearer token that /metrics asks for. Without one there are no metrics
    #[arg(long, env = "SHEETLOOM_METRICS_TOKEN", hide_env_values = true)]
    pub metrics_token: Option<String>,
    #[command(flatten)]
    pub oidc: Oidc,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "OpenID Connect")]
pub struct Oidc {
    /// The provider's issuer URL
    #[arg(long, env = "SHEETLOOM_OIDC_ISSUER", requires = "oidc_client")]
    pub oidc_issuer: Option<String>,
    /// The client id that the provider gave Sheetloom
    #[arg(long, env = "SHEETLOOM_OIDC_CLIENT", requires = "oidc_issuer")]
    pub oidc_client: Option<String>,
    #[arg(long, env = "SHEETLOOM_OIDC_SECRET", hide_env_values = true)]
    pub oidc_secret: Option<String>,
    /// What the sign-in page calls the provider
    #[arg(long, env = "SHEETLOOM_OIDC_NAME", default_value = "your organisation")]
    pub oidc_name: String,
    /// Let in anyone whom the provider knows, in this role [default: only those invited]
    #[arg(long, env = "SHEETLOOM_OIDC_ROLE", value_parser = roles())]
    pub oidc_role: Option<Role>,
    /// Trust an email address even where the provider does not say that it is verified
    #[arg(long, env = "SHEETLOOM_OIDC_TRUST_EMAIL")]
    pub oidc_trust_email: bool,
}
