//! What a server is told of the world beyond its database.

use std::path::PathBuf;
use std::sync::OnceLock;

use engine::fetch::AllowedHosts;

#[derive(Default)]
pub struct Outside {
    /// The key that secrets are sealed with. It is made when the first is set.
    pub key_file: PathBuf,
    pub allowed_hosts: AllowedHosts,
    /// The mail server's URL, and the address that alerts come from.
    pub mail: Option<(String, String)>,
    /// For the hosts that are listed, and for all others. Each is made when it is first needed.
    pub(crate) clients: [OnceLock<reqwest::Client>; 2],
}

impl Outside {
    pub fn new(key_file: PathBuf, allowed_hosts: &str, mail: Option<(String, String)>) -> Self {
        Self {
            key_file,
            allowed_hosts: AllowedHosts::new(allowed_hosts),
            mail,
            ..Self::default()
        }
    }
}

/// The start of any HTTP client. It trusts the system's certificate authorities, and follows no
/// redirect.
pub fn http_client() -> reqwest::ClientBuilder {
    // It fails only where one is installed already.
    #[expect(deprecated, reason = "the database driver and SFTP use ring too")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .user_agent(concat!("Sheetloom/", env!("CARGO_PKG_VERSION")))
}
