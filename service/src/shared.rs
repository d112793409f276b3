//! Series sets, types and the settings for conversions, and how loaders come to have them.

use engine::access::Role;
use engine::catalog::{Basis, SavedShared, User};
use engine::definition::{Definition, Shared, SharedKind};
use engine::paging::{ListQuery, Page};
use engine::series::Conversions;
use store::access::Sight;
use store::{Transaction, loaders, shared};

use crate::{Actor, Error, Result, Service};

/// Saves the next version of a set, a type or the settings, unless it is the current one.
pub(crate) async fn save_version(
    transaction: &Transaction,
    actor: &Actor,
    item: &Shared,
    basis: Basis,
) -> Result<i32> {
    let (kind, key) = (item.kind(), item.key());
    let before = shared::find(transaction, kind, key)
        .await?
        .map(|own| own.version);
    let version = shared::save(transaction, item, basis, actor.name()).await?;
    if before != Some(version) {
        let action = format!("Saved version {version} of the {} {key}", kind.noun());
        actor.audit(transaction, action.trim()).await?;
    }
    Ok(version)
}

impl Service {
    /// Every set and type, for a loader to choose from.
    pub async fn all_shared(&self, actor: &Actor) -> Result<Vec<SavedShared>> {
        actor.needs_all_loaders(Role::Viewer)?;
        let kinds = [
            SharedKind::Set,
            SharedKind::RecordType,
            SharedKind::EventType,
        ];
        self.with_users(
            &actor.sight,
            shared::all(self.store.connection(), &kinds).await?,
        )
        .await
    }

    pub async fn list_shared(
        &self,
        actor: &Actor,
        kinds: &[SharedKind],
        query: &ListQuery,
    ) -> Result<Page<SavedShared>> {
        actor.needs_all_loaders(Role::Viewer)?;
        let Page { items, total } = shared::list(self.store.connection(), kinds, query).await?;
        Ok(Page {
            items: self.with_users(&actor.sight, items).await?,
            total,
        })
    }

    pub async fn shared(&self, actor: &Actor, kind: SharedKind, key: &str) -> Result<SavedShared> {
        actor.needs_all_loaders(Role::Viewer)?;
        self.find_shared(&actor.sight, kind, key).await
    }

    async fn find_shared(&self, sight: &Sight, kind: SharedKind, key: &str) -> Result<SavedShared> {
        let found = shared::find(self.store.connection(), kind, key).await?;
        let found = self
            .with_users(sight, found.into_iter().collect())
            .await?
            .pop();
        found.ok_or_else(|| Error::Missing(format!("{} {key}", kind.noun())))
    }

    /// Saves the next version. Series and records that are made already stay as they are.
    pub async fn save_shared(&self, actor: &Actor, item: &Shared, basis: Basis) -> Result<i32> {
        actor.needs(Role::Editor)?;
        item.check().map_err(Error::WrongSetting)?;
        let transaction = self.store.begin().await?;
        let version = save_version(&transaction, actor, item, basis).await?;
        transaction.commit().await?;
        Ok(version)
    }

    /// Deletes a set or a type, unless a loader names it.
    pub async fn delete_shared(&self, actor: &Actor, kind: SharedKind, key: &str) -> Result<()> {
        actor.needs(Role::Editor)?;
        let users = self
            .find_shared(&Sight::default(), kind, key)
            .await?
            .loaders;
        if !users.is_empty() {
            let seen = self.shared(actor, kind, key).await?.loaders;
            let hidden = (seen.len() < users.len()).then(|| "a restricted loader".to_owned());
            let names: Vec<_> = seen.into_iter().map(|own| own.name).chain(hidden).collect();
            let (noun, names) = (kind.noun(), names.join(", "));
            let message =
                format!("The {noun} {key} is used by {names}. Choose another there first.");
            return Err(Error::WrongSetting(message));
        }
        let transaction = self.store.begin().await?;
        shared::delete(&transaction, kind, key).await?;
        actor
            .commit(transaction, &format!("Deleted the {} {key}", kind.noun()))
            .await
    }

    /// The settings for conversions, and what a change of them would be based on.
    pub async fn conversions(&self, actor: &Actor) -> Result<(Conversions, Basis)> {
        actor.needs(Role::Viewer)?;
        let saved = shared::find(self.store.connection(), SharedKind::Conversions, "").await?;
        Ok(match saved.map(|own| (own.item, own.version)) {
            Some((Shared::Conversions(own), version)) => (own, Basis::Version(version)),
            _ => (Conversions::default(), Basis::New),
        })
    }

    async fn with_users(
        &self,
        sight: &Sight,
        mut items: Vec<SavedShared>,
    ) -> Result<Vec<SavedShared>> {
        let definitions = loaders::definitions(self.store.connection(), sight).await?;
        for saved in &mut items {
            let named = (saved.item.kind(), saved.item.key());
            let user = |own: &Definition| User {
                code: own.code.clone(),
                name: own.title().to_owned(),
                has_copy: named.0 == SharedKind::Set && own.series.definitions.is_some(),
            };
            let users = definitions
                .iter()
                .filter(|own| own.uses().any(|used| used == named));
            saved.loaders = users.map(user).collect();
            saved
                .loaders
                .sort_by(|one, other| one.name.cmp(&other.name));
        }
        Ok(items)
    }
}
