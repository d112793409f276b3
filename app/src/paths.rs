//! The address of each page.

use engine::definition::{Code, SharedKind};

use crate::parts::Address;

/// What stands for the code of a loader that is not saved yet. No code has small letters.
pub const NEW: &str = "new";

pub const SIGN_IN_PATH: &str = "/sign-in";
/// Where a sign-in through the OpenID Connect provider begins.
pub const PROVIDER_PATH: &str = "/oidc/start";
pub const API_PAGE: &str = "/api-docs";

pub fn sign_in_path(next: &str) -> String {
    Address::of(
        SIGN_IN_PATH,
        [("next", if next == "/" { "" } else { next })],
    )
}

/// Where to go once signed in: the path asked for, unless it could lead to another site.
pub fn own_path(next: &str) -> &str {
    let is_plain = next
        .chars()
        .all(|own| own.is_ascii_graphic() && own != '\\');
    if is_plain && next.starts_with('/') && !next.starts_with("//") {
        next
    } else {
        "/"
    }
}

pub fn loader_path(code: &str) -> String {
    Address::path_in("/loaders", code)
}

pub fn record_path(id: &str) -> String {
    Address::path_in("/data", id)
}

pub fn load_path(number: i32) -> String {
    format!("/loads/{number}")
}

pub fn held_path(number: i32) -> String {
    format!("/held/{number}")
}

pub fn kept_file_path(load: i32) -> String {
    format!("/api/v1/loads/{load}/file")
}

pub fn table_path(name: &str) -> String {
    Address::path_in("/tables", name)
}

pub fn graph_path(name: &str) -> String {
    // In a path, a plus sign is no space.
    Address::path_in("/graphs", name).replace('+', "%20")
}

pub fn shared_path(kind: SharedKind, key: &str) -> String {
    match kind {
        SharedKind::Set => Address::path_in("/sets", key),
        SharedKind::RecordType => Address::path_in("/types/record", key),
        SharedKind::EventType => Address::path_in("/types/event", key),
        SharedKind::Conversions => "/settings".to_owned(),
    }
}

/// With `is_source`, it makes tables by file definitions.
pub fn new_loader_path(name: &str, code: &Code, is_source: bool) -> String {
    let makes = if is_source { "source" } else { "" };
    Address::of(
        &loader_path(NEW),
        [("name", name), ("code", code.as_str()), ("makes", makes)],
    )
}

pub fn is_loader_path(path: &str) -> bool {
    path.strip_prefix(&loader_path(""))
        .is_some_and(|code| !code.is_empty())
}
