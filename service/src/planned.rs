//! What every kind of load does around its writing: repeats, holds, approval and the audit list.

use engine::catalog::FileHash;
use engine::history::HeldLoad;
use engine::notes::{Note, NoteCode};
use engine::report::Report;
use store::{Transaction, held, loaders, loads};

use crate::completed::Completed;
use crate::{Actor, Consent, Error, LoadRequest, Result};

/// A load that is planned, and about to be written.
pub(crate) struct Planned<'a> {
    pub actor: &'a Actor,
    pub request: &'a LoadRequest,
    pub completed: Completed,
    pub file: FileHash,
    /// The wait that it ends.
    pub held: Option<&'a HeldLoad>,
}

impl Planned<'_> {
    pub fn author(&self) -> &str {
        self.held.map_or(self.actor.name(), |own| &own.author)
    }

    /// The report of an earlier load with this request's idempotency key.
    pub async fn repeated(&self, transaction: &Transaction) -> Result<Option<Report>> {
        let Some(key) = &self.request.idempotency_key else {
            return Ok(None);
        };
        let loader = loaders::id(transaction, &self.request.definition.code).await?;
        match loads::with_key(transaction, self.author(), key).await? {
            Some(first)
                if Some(first.0) != loader
                    || first.1.as_ref().is_some_and(|own| *own != self.file) =>
            {
                Err(Error::KeyReused)
            }
            first => Ok(first.map(|own| own.2)),
        }
    }

    /// Whether its checks hold it for someone to confirm.
    pub fn is_held(&self, report: &mut Report, digest: &str) -> Result<bool> {
        if self.request.batch.may_be_cut {
            let message = "The upload ended just where one does that is interrupted, so the file \
                           may be cut off.";
            report
                .warnings
                .push(Note::new(NoteCode::MayBeCutOff, message));
        }
        let holds = |own: &Note| self.request.definition.checks.hold || own.code.always_holds();
        match &self.request.consent {
            Consent::Seen(seen) if seen != digest => Err(Error::Outdated),
            Consent::Unattended | Consent::Routine => Ok(report.checks().any(holds)),
            _ => Ok(false),
        }
    }

    /// Files that are loaded wait no longer.
    pub async fn end_wait(&self, transaction: &Transaction, files: &[FileHash]) -> Result<()> {
        if let Some(own) = self.held
            && !held::delete(transaction, own.number).await?
        {
            return Err(Error::Missing("such held load any more".to_owned()));
        }
        Ok(held::delete_within(transaction, &self.request.definition.code, files).await?)
    }

    pub async fn audit(&self, transaction: &Transaction, name: &str, number: i32) -> Result<()> {
        let verb = if self.held.is_some() {
            "Confirmed and loaded"
        } else {
            "Loaded"
        };
        let action = format!(
            "{verb} {name} with {}, as load {number}",
            self.request.definition.code
        );
        self.actor.audit(transaction, &action).await
    }
}

/// A load cannot take the need for approval off its own loader.
pub(crate) async fn needs_approval(
    transaction: &Transaction,
    actor: &Actor,
    request: &LoadRequest,
    held: Option<&HeldLoad>,
) -> Result<bool> {
    let definition = &request.definition;
    let saved = loaders::find(transaction, &actor.sight, &definition.code).await?;
    let is_asked =
        definition.checks.approval || saved.is_some_and(|own| own.definition.checks.approval);
    match held {
        Some(held) if is_asked && held.author == actor.name() => Err(Error::Forbidden(
            "Someone other than its author must approve this load.".to_owned(),
        )),
        held => Ok(is_asked && held.is_none()),
    }
}
