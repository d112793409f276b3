//! Tells people of trouble. An alert is raised in the transaction of its cause, under a key that
//! lets it be raised only once, and any server then sends it.

mod sending;
mod watching;

use engine::definition::Definition;
use engine::report::Report;
use serde::{Deserialize, Serialize};
use store::Transaction;
use store::fetching::alerts;

use crate::Result;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Failure,
    Recovery,
    Held,
    Warning,
    Stale,
    Late,
}

/// A webhook gets this as JSON, with `text` and `link` added.
#[derive(Serialize, Deserialize)]
pub(crate) struct Alert {
    kind: Kind,
    loader: String,
    subject: String,
    message: String,
    /// That of the page which says more.
    path: String,
}

impl Alert {
    pub fn new(definition: &Definition, kind: Kind, message: String, path: String) -> Self {
        let what = [
            "failed",
            "works again",
            "has a load that is held",
            "loaded with a warning",
            "has stale data",
            "lacks a file",
        ];
        let subject =
            engine::names::tidy(&format!("{} {}", definition.title(), what[kind as usize]));
        Self {
            kind,
            loader: definition.code.to_string(),
            subject,
            message,
            path,
        }
    }

    pub fn loader_path(definition: &Definition) -> String {
        format!(
            "/loaders/{}",
            engine::fetch::encoded(definition.code.as_str(), engine::fetch::Stand::Url)
        )
    }

    /// For a load that nobody watched, and that is held or has warnings from its checks.
    pub async fn of_load(
        transaction: &Transaction,
        request: &crate::LoadRequest,
        report: &Report,
    ) -> Result<()> {
        let (definition, file_name) = (&request.definition, request.file_name.as_str());
        let checks = report.checks().take(10).map(|own| own.message.as_str());
        let message = [file_name]
            .into_iter()
            .chain(checks)
            .collect::<Vec<_>>()
            .join("\n");
        let (kind, path) = match (report.held, report.load) {
            (Some(held), _) => (Kind::Held, format!("/held/{held}")),
            (_, Some(load)) if report.checks().next().is_some() => {
                (Kind::Warning, format!("/loads/{load}"))
            }
            _ => return Ok(()),
        };
        Self::new(definition, kind, message, path.clone())
            .raise(transaction, definition, &path)
            .await
    }

    pub async fn raise(
        self,
        transaction: &Transaction,
        definition: &Definition,
        key: &str,
    ) -> Result<()> {
        let webhook = Some(&definition.alerts.webhook).filter(|own| !own.is_empty());
        let recipients: Vec<_> = definition
            .alerts
            .email
            .iter()
            .chain(webhook)
            .cloned()
            .collect();
        if !recipients.is_empty() {
            alerts::raise(
                transaction,
                &format!("{} {key}", self.loader),
                recipients,
                &self,
            )
            .await?;
        }
        Ok(())
    }
}
