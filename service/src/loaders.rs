//! Listing, saving and deleting loaders.

use engine::access::Role;
use engine::catalog::{Basis, FileHash, LoaderSummary, LoaderVersion, SavedLoader};
use engine::dates::is_zone;
use engine::definition::{Code, DEFAULT_ZONE, Definition, or_default};
use engine::extract::unknown_zone;
use engine::paging::{ListQuery, Page};
use engine::plan::Recipe;
use store::access::Sight;
use store::loaders::{self, LoaderId};
use store::versions;

use crate::{Actor, Error, File, Result, Service};

pub struct SaveRequest {
    pub definition: Definition,
    pub basis: Basis,
    /// A dropped file to keep a sample of.
    pub draft: Option<FileHash>,
    pub comment: String,
}

impl SaveRequest {
    pub fn new(definition: Definition, basis: Basis) -> Self {
        Self {
            definition,
            basis,
            draft: None,
            comment: String::new(),
        }
    }
}

impl Service {
    pub async fn loaders(&self, actor: &Actor, query: &ListQuery) -> Result<Page<LoaderSummary>> {
        actor.needs(Role::Viewer)?;
        let mut page = loaders::list(self.store.connection(), &actor.sight, query).await?;
        self.mark_late(&mut page.items).await?;
        Ok(page)
    }

    pub async fn loader(&self, actor: &Actor, code: &Code) -> Result<SavedLoader> {
        actor.needs(Role::Viewer)?;
        let found = loaders::find(self.store.connection(), &actor.sight, code).await?;
        found.ok_or_else(|| Error::NoLoader(code.clone()))
    }

    /// The latest definition of every loader, to match a dropped file against.
    pub async fn definitions(&self, actor: &Actor) -> Result<Vec<Definition>> {
        actor.needs(Role::Viewer)?;
        Ok(loaders::definitions(self.store.connection(), &actor.sight).await?)
    }

    /// The loader's versions, the latest first.
    pub async fn versions(&self, actor: &Actor, code: &Code) -> Result<Vec<LoaderVersion>> {
        Ok(versions::list(self.store.connection(), self.loader_id(actor, code).await?).await?)
    }

    /// A loader that is hidden from the actor is as one that is not there.
    pub(crate) async fn loader_id(&self, actor: &Actor, code: &Code) -> Result<LoaderId> {
        actor.needs(Role::Viewer)?;
        let found = loaders::id(self.store.connection(), code).await?;
        found
            .filter(|own| actor.sight.sees(*own))
            .ok_or_else(|| Error::NoLoader(code.clone()))
    }

    /// The loader with a code, and any deleted one whose data is still restricted under it.
    pub(crate) async fn loaders_coded(&self, actor: &Actor, code: &Code) -> Result<Vec<LoaderId>> {
        let mut all = loaders::past_and_present(self.store.connection(), code).await?;
        all.retain(|own| actor.sight.sees(*own));
        Some(all)
            .filter(|own| !own.is_empty())
            .ok_or_else(|| Error::NoLoader(code.clone()))
    }

    /// What the actor sees of one loader's records, or of all.
    pub(crate) async fn sight_of(&self, actor: &Actor, loader: Option<&Code>) -> Result<Sight> {
        actor.needs(Role::Viewer)?;
        Ok(match loader {
            Some(code) => actor.sight.within(Some(self.loader_id(actor, code).await?)),
            None => actor.sight.clone(),
        })
    }

    /// Saves a definition, with any set or type that it carries, and returns its version.
    pub async fn save_loader(&self, actor: &Actor, request: &SaveRequest) -> Result<i32> {
        actor.needs(Role::Editor)?;
        let mut completed = self.usable(actor, &request.definition).await?;
        let saved = loaders::find(
            self.store.connection(),
            &actor.sight,
            &request.definition.code,
        )
        .await?;
        crate::tables::inherit(&mut completed.definition, saved.map(|own| own.definition));
        check(&completed.definition)?;
        let plan = match request.draft.clone().map(File::Draft) {
            Some(file)
                if completed.definition.makes_series()
                    && self.check_sent(actor, &file).await.is_ok() =>
            {
                self.plan(actor, &file, &completed.definition).await?.ok()
            }
            _ => None,
        };
        let sample = plan.as_ref().and_then(|plan| plan.sample.as_ref());
        let transaction = self.store.begin().await?;
        completed.save_needs(&transaction, actor).await?;
        let version = completed
            .save(&transaction, actor, request.basis, sample, &request.comment)
            .await?;
        transaction.commit().await?;
        Ok(version.number)
    }

    /// Deletes the latest version, which must be `number`. The loads that used it still show it.
    pub async fn delete_version(&self, actor: &Actor, code: &Code, number: i32) -> Result<()> {
        actor.needs(Role::Editor)?;
        self.loader_id(actor, code).await?;
        let transaction = self.store.begin().await?;
        if !versions::delete_latest(&transaction, code, number).await? {
            let message = format!("This is the only version of {code}. Delete the loader instead.");
            return Err(Error::WrongSetting(message));
        }
        actor
            .commit(
                transaction,
                &format!("Deleted version {number} of the loader {code}"),
            )
            .await
    }

    /// Deletes a loader. Its records, events and loads stay.
    pub async fn delete_loader(&self, actor: &Actor, code: &Code) -> Result<()> {
        actor.needs(Role::Editor)?;
        let loader = self.loader_id(actor, code).await?;
        let transaction = self.store.begin().await?;
        loaders::delete(&transaction, loader).await?;
        actor
            .commit(transaction, &format!("Deleted the loader {code}"))
            .await
    }
}

/// Refuses what would be wrong with any file, so that no one else meets it at their next upload.
pub(crate) fn check(definition: &Definition) -> Result<()> {
    let zone = or_default(&definition.time_zone, DEFAULT_ZONE);
    if !is_zone(zone) {
        return Err(Error::WrongSetting(unknown_zone(zone)));
    }
    crate::fetching::check(definition).map_err(Error::WrongSetting)?;
    if !definition.makes_series() {
        return Ok(());
    }
    match Recipe::compile(definition, None).1.first() {
        Some((setting, mistake)) => Err(Error::WrongSetting(setting.message(definition, mistake))),
        None => Ok(()),
    }
}
