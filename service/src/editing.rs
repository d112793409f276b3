//! Loads that change what is stored without a file: a removal and a renaming.

use engine::access::Role;
use engine::catalog::Basis;
use engine::changes::{Filter, Kind, Sink, Subject};
use engine::definition::Definition;
use engine::history::{Chosen, LoadKind};
use engine::plan::{LeftBehind, Renamer, Templates};
use engine::report::Report;
use engine::wording::count;
use store::history::{self, Editing};
use store::loads::Cause;

use crate::error::refusal;
use crate::undoing::commit;
use crate::{Actor, Error, Result, Service};

impl Service {
    /// Removes events or whole records, as a load that can be undone.
    pub async fn remove(&self, actor: &Actor, chosen: &[Chosen]) -> Result<Report> {
        actor.needs(Role::Editor)?;
        if chosen
            .iter()
            .any(|own| own.list.is_empty() != own.event.is_empty())
        {
            return refusal("Name an event by both its list and its id, or a record by neither.");
        }
        let _turn = self.turns.loads.acquire().await;
        let (mut transaction, sink): (_, &mut Sink<'_>) =
            (self.store.begin_load().await?, &mut |_| {});
        let mut editing = Editing::start(&mut transaction, &actor.sight, true, sink).await?;
        editing.remove(chosen).await?;
        let (number, report, _) = editing.finish();
        if report.records == 0 {
            return Err(Error::Missing("such event or record to remove".to_owned()));
        }
        let version = history::feeder_of(&transaction, chosen)
            .await?
            .filter(|own| actor.sight.sees(own.loader));
        let Some(version) = version else {
            return refusal(
                "No one loader feeds all of these records. Remove them a loader at a time.",
            );
        };
        let action = format!(
            "Removed {} of {}",
            count(report.events, "event"),
            count(report.records, "record")
        );
        commit(
            transaction,
            actor,
            (number, version),
            report,
            (Cause::Edit(LoadKind::Removal, None), action),
        )
        .await
    }

    /// Removes the absent events or records that a filter finds, if they are still `expected` many.
    pub async fn remove_absent(
        &self,
        actor: &Actor,
        (subject, filter): (&Subject, &Filter),
        expected: usize,
    ) -> Result<Report> {
        actor.needs(Role::Editor)?;
        let mut chosen = Vec::new();
        let choose: &mut Sink<'_> = &mut |change| {
            if filter.kind.is_some_and(Kind::is_absent) && filter.takes(&change) {
                chosen.push(change.row().into());
            }
        };
        self.tell(actor, subject, None, choose).await?;
        if chosen.len() != expected {
            return Err(Error::Outdated);
        }
        self.remove(actor, &chosen).await
    }

    /// What is stored under ids that an edited loader would no longer make.
    pub async fn left_behind(&self, actor: &Actor, edited: &Definition) -> Result<LeftBehind> {
        let (Some(renamer), loader) = (
            self.renamer(actor, edited).await?,
            self.loader_id(actor, &edited.code).await?,
        ) else {
            return Ok(LeftBehind::default());
        };
        let _turn = self.turns.previews.acquire().await;
        let (mut transaction, sink): (_, &mut Sink<'_>) =
            (self.store.begin_reading().await?, &mut |_| {});
        let left = Editing::start(&mut transaction, &actor.sight, false, sink)
            .await?
            .rename(loader, &renamer)
            .await?;
        transaction.commit().await?;
        Ok(left)
    }

    /// Saves an edited loader and gives what it has stored the new ids, both or neither. Gives the
    /// report and the loader's version.
    pub async fn rename(
        &self,
        actor: &Actor,
        edited: &Definition,
        based_on: i32,
    ) -> Result<(Report, i32)> {
        let renamer = self.renamer(actor, edited).await?;
        let completed = self.usable(actor, edited).await?;
        crate::loaders::check(&completed.definition)?;
        let Some(renamer) = renamer else {
            return refusal("These settings give nothing another id.");
        };
        let _turn = self.turns.loads.acquire().await;
        let (mut transaction, sink): (_, &mut Sink<'_>) =
            (self.store.begin_load().await?, &mut |_| {});
        completed.save_needs(&transaction, actor).await?;
        let version = completed
            .save(
                &transaction,
                actor,
                Basis::Version(based_on),
                None,
                "Renamed the stored ids",
            )
            .await?;
        let mut editing = Editing::start(&mut transaction, &actor.sight, true, sink).await?;
        if let Some(hindrance) = editing.rename(version.loader, &renamer).await?.hindrance {
            return refusal(hindrance);
        }
        let (number, report, _) = editing.finish();
        let cause = (
            Cause::Edit(LoadKind::Renaming, None),
            format!("Renamed what {} has stored", edited.code),
        );
        Ok((
            commit(transaction, actor, (number, version), report, cause).await?,
            version.number,
        ))
    }

    async fn renamer(&self, actor: &Actor, edited: &Definition) -> Result<Option<Renamer>> {
        actor.needs(Role::Editor)?;
        let saved = self.loader(actor, &edited.code).await?;
        let loaders = [
            self.with_needs(actor, &saved.definition).await?,
            self.with_needs(actor, edited).await?,
        ];
        let vocabulary = saved.sample.map(|own| own.vocabulary);
        let renamer = Renamer::new(Templates {
            loaders,
            vocabulary,
        });
        Ok(renamer.filter(|_| edited.has_other_ids_than(&saved.definition)))
    }
}
