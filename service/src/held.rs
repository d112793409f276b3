//! Loads that wait for someone to confirm them.

use engine::access::Role;
use engine::catalog::{Basis, Comparison};
use engine::changes::Sink;
use engine::definition::{Code, Definition, Difference, TableSettings};
use engine::history::HeldLoad;
use engine::notes::{Note, NoteCode};
use engine::report::Report;
use store::held::{self, Held, HeldBatch, HeldFile, NewHold};
use store::{Transaction, loaders};

use crate::alerts::Alert;
use crate::load::unwatched;
use crate::planned::Planned;
use crate::tables::other_files;
use crate::{Actor, Batch, Consent, Error, File, LoadRequest, Result, Service};

fn request_of(held: &Held, definition: Definition, basis: Basis) -> LoadRequest {
    LoadRequest {
        idempotency_key: held.idempotency_key.clone(),
        batch: Batch {
            others: other_files(held).collect(),
            load_id: held.batch.load_id.clone(),
            ..Batch::default()
        },
        ..LoadRequest::new(
            File::Draft(held.file.clone()),
            held.shown.file_name.clone(),
            definition,
            basis,
        )
    }
}

impl Service {
    /// Keeps a load that was rolled back for someone to confirm, and gives its report.
    pub(crate) async fn hold(
        &self,
        transaction: Transaction,
        planned: &Planned<'_>,
        (first, batch): (HeldFile, HeldBatch),
        mut report: Report,
        needs_approval: bool,
    ) -> Result<Report> {
        let Planned {
            actor,
            request,
            completed,
            ..
        } = planned;
        let (code, awaits) = (&request.definition.code, !batch.awaits.is_empty());
        let saved = loaders::find(&transaction, &actor.sight, code).await?;
        let is_saved = saved.is_some_and(|own| own.definition == completed.bare());
        let definition = (!is_saved).then_some(&request.definition);
        let new = NewHold {
            code,
            definition,
            file: &first.file,
            file_name: &first.name,
            author: &first.author,
            needs_approval,
            batch,
            idempotency_key: request.idempotency_key.clone(),
        };
        let number = held::insert(&transaction, new).await?;
        (report.load, report.held) = (None, Some(number));
        if !awaits {
            Alert::of_load(&transaction, request, &report).await?;
        }
        actor
            .commit(
                transaction,
                &format!("Sent {} to {code}, where it is held", request.file_name),
            )
            .await?;
        report.tables.iter_mut().for_each(|own| own.load = None);
        let message = match needs_approval {
            _ if awaits => {
                "The batch is held, on the page Loads, until its required files have come."
            }
            true => "The load waits, on the page Loads, for a second person to approve it.",
            false => {
                "A check holds the load. It waits on the page Loads for someone to confirm it."
            }
        };
        Ok(Report {
            problems: vec![Note::new(NoteCode::Held, message)],
            ..report
        })
    }

    /// One that would make its loader is for editors.
    async fn all_held(&self, actor: &Actor) -> Result<Vec<Held>> {
        actor.needs(Role::Viewer)?;
        let mut all = held::all(self.store.connection(), &actor.sight).await?;
        all.retain(|own| own.loader.is_some() || actor.role() >= Some(Role::Editor));
        Ok(all)
    }

    pub async fn held_loads(&self, actor: &Actor) -> Result<Vec<HeldLoad>> {
        Ok(self
            .all_held(actor)
            .await?
            .into_iter()
            .map(|own| own.shown)
            .collect())
    }

    /// A held load, with the loader that it would use and what that is based on.
    pub(crate) async fn find_held(
        &self,
        actor: &Actor,
        number: i32,
    ) -> Result<(Held, Definition, Basis)> {
        actor.needs(Role::Uploader)?;
        let held = self
            .all_held(actor)
            .await?
            .into_iter()
            .find(|own| own.shown.number == number);
        let mut held = held.ok_or_else(|| Error::Missing(format!("held load {number}")))?;
        if let Some((definition, basis)) = held.change.take() {
            actor.needs(Role::Editor)?;
            return Ok((held, definition, basis));
        }
        let code: Code = held.shown.loader_code.parse().unwrap_or_default();
        let saved = self.loader(actor, &code).await?;
        Ok((held, saved.definition, Basis::Version(saved.version)))
    }

    /// What a held load would change now.
    pub(crate) async fn compare_held(
        &self,
        actor: &Actor,
        number: i32,
        sink: &mut Sink<'_>,
    ) -> Result<(HeldLoad, Comparison)> {
        let (held, definition, basis) = self.find_held(actor, number).await?;
        if definition.makes_tables() {
            let preview = self
                .try_tables(actor, &request_of(&held, definition, basis), Some(number))
                .await?;
            return Ok((
                held.shown,
                Comparison {
                    report: preview.report,
                    records: Vec::new(),
                    digest: preview.digest,
                },
            ));
        }
        Ok((
            held.shown,
            self.compare(actor, (&File::Draft(held.file), &definition), sink)
                .await?,
        ))
    }

    pub async fn preview_held(&self, actor: &Actor, number: i32) -> Result<(HeldLoad, Comparison)> {
        self.compare_held(actor, number, &mut |_| {}).await
    }

    /// How confirming a held load would change its loader.
    pub async fn held_settings(&self, actor: &Actor, number: i32) -> Result<Vec<Difference>> {
        let definition = self.find_held(actor, number).await?.1;
        let saved = loaders::find(self.store.connection(), &actor.sight, &definition.code).await?;
        let saved = saved.map_or_else(
            || Definition {
                table: definition.table.as_ref().map(|_| TableSettings::default()),
                inputs: definition.inputs.as_ref().map(|_| Vec::new()),
                ..Definition::new(definition.code.clone(), "")
            },
            |own| own.definition,
        );
        let saved = self.with_needs(actor, &saved).await?;
        Ok(saved.differences(&self.with_needs(actor, &definition).await?))
    }

    /// Loads it. With the digest of a preview, only if its differences are still those.
    pub async fn confirm(
        &self,
        actor: &Actor,
        number: i32,
        digest: Option<String>,
    ) -> Result<Report> {
        let (held, definition, basis) = self.find_held(actor, number).await?;
        let request = LoadRequest {
            consent: digest.map_or(Consent::Given, Consent::Seen),
            ..request_of(&held, definition, basis)
        };
        let watch = unwatched();
        self.load_own(actor, (&request, Some(&held.shown)), watch)
            .await
    }

    /// Its file then expires like any draft.
    pub async fn discard(&self, actor: &Actor, number: i32) -> Result<()> {
        let shown = self.find_held(actor, number).await?.0.shown;
        let transaction = self.store.begin_load().await?;
        held::delete(&transaction, number).await?;
        let action = format!(
            "Discarded {}, which was held for {}",
            shown.file_name, shown.loader_code
        );
        actor.commit(transaction, &action).await
    }
}
