//! People and what they may do, in the form that every interface shows it.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::definition::Code;

pub const SHORTEST_PASSWORD: usize = 10;
/// The path of a one-time link, before its secret.
pub const LINK_PATH: &str = "/welcome/";

/// Each role may do all that those before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub enum Role {
    Viewer,
    Uploader,
    Editor,
    Administrator,
}

impl Role {
    pub const ALL: [Self; 4] = [
        Self::Viewer,
        Self::Uploader,
        Self::Editor,
        Self::Administrator,
    ];

    pub fn name(self) -> &'static str {
        ["viewer", "uploader", "editor", "administrator"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|own| own.name() == name)
    }

    /// The role with what it may do.
    pub fn title(self) -> &'static str {
        match self {
            Self::Viewer => "Viewer: sees and downloads data",
            Self::Uploader => "Uploader: also loads files",
            Self::Editor => "Editor: also changes loaders and settings",
            Self::Administrator => "Administrator: also manages people",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// What they sign in with: an email address, or any short name.
    pub name: String,
    pub role: Role,
    pub is_disabled: bool,
    pub signed_in_at: Option<DateTime<Utc>>,
}

impl Person {
    pub fn state(&self) -> &'static str {
        match self.signed_in_at {
            _ if self.is_disabled => "disabled",
            Some(_) => "active",
            None => "invited",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PersonChange {
    Role(Role),
    Disable,
    Enable,
}

/// Who may see a loader and its data, beside the administrators. `None` is all who have signed in.
pub type Restriction = Option<Vec<String>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokenScope {
    /// What it is for.
    pub label: String,
    /// It never may do more than its owner.
    pub role: Role,
    /// The one loader that it reaches, with that loader's loads and records.
    pub loader: Option<Code>,
}

impl TokenScope {
    /// `uploader of TIMBER`
    pub fn describe(&self) -> String {
        let within = self.loader.as_ref().map(|own| format!(" of {own}"));
        format!("{}{}", self.role.name(), within.unwrap_or_default())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub number: i32,
    pub owner: String,
    pub scope: TokenScope,
    pub made_at: DateTime<Utc>,
    pub used_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AuditEntry {
    pub at: DateTime<Utc>,
    pub author: String,
    /// `page`, `command`, or `token` with the token's label.
    pub door: String,
    /// A sentence, such as "Saved version 4 of the loader TIMBER".
    pub action: String,
}
