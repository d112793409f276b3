//! A loader with the set and types that it names, and whether someone may use it as it stands.

use engine::access::Role;
use engine::catalog::Basis;
use engine::definition::{Definition, Needs, Shared};
use engine::plan::Sample;
use store::Transaction;
use store::loaders::{self, Version};
use store::shared::{self, SharedVersion};

use crate::shared::save_version;
use crate::{Actor, Error, Result, Service};

/// A loader with the saved set and types that it names, or else those that it came with.
pub(crate) struct Completed {
    pub definition: Definition,
    /// For someone who changes no setting, the saved version that it is.
    pub saved_as: Option<i32>,
    saved: Vec<SharedVersion>,
    unsaved: Vec<Shared>,
}

impl Completed {
    /// The loader as it is stored.
    pub fn bare(&self) -> Definition {
        Definition {
            needs: Needs::default(),
            ..self.definition.clone()
        }
    }

    /// Saves the loader's next version, unless it is the latest already.
    pub async fn save(
        &self,
        transaction: &Transaction,
        actor: &Actor,
        basis: Basis,
        sample: Option<&Sample>,
        comment: &str,
    ) -> Result<Version> {
        let (bare, signature) = (self.bare(), (actor.name(), comment));
        let version =
            loaders::save(transaction, &actor.sight, &bare, basis, sample, signature).await?;
        if version.is_new {
            actor.needs(Role::Editor)?;
            let action = format!(
                "Saved version {} of the loader {}",
                version.number, bare.code
            );
            actor.audit(transaction, &action).await?;
        }
        Ok(version)
    }

    /// Saves what the loader came with, and says which versions it uses.
    pub async fn save_needs(
        &self,
        transaction: &Transaction,
        actor: &Actor,
    ) -> Result<Vec<SharedVersion>> {
        let mut versions = self.saved.clone();
        for item in &self.unsaved {
            let number = save_version(transaction, actor, item, Basis::New).await?;
            versions.push(SharedVersion(item.kind(), item.key().to_owned(), number));
        }
        Ok(versions)
    }
}

impl Service {
    /// A loader with the set and types that it needs, to be planned or exported.
    pub async fn with_needs(&self, actor: &Actor, definition: &Definition) -> Result<Definition> {
        actor.needs(Role::Viewer)?;
        Ok(self.complete(definition).await?.definition)
    }

    /// A loader to preview, load or save. An uploader's must be a saved one, unchanged.
    pub(crate) async fn usable(&self, actor: &Actor, definition: &Definition) -> Result<Completed> {
        actor.needs(Role::Uploader)?;
        let code = &definition.code;
        let mut completed = self.complete(definition).await?;
        if actor.role() >= Some(Role::Editor) {
            let known = loaders::id(self.store.connection(), code).await?;
            if known.is_some_and(|own| !actor.sight.sees(own)) {
                return Err(store::Error::CodeTaken(code.to_string()).into());
            }
            return Ok(completed);
        }
        let saved = loaders::find(self.store.connection(), &actor.sight, code).await?;
        let saved =
            saved.filter(|own| own.definition == completed.bare() && completed.unsaved.is_empty());
        let refusal = || {
            Error::Forbidden(format!(
                "These are not the saved settings of {code}, and only an editor can change them. \
                 Reload the page to use the latest."
            ))
        };
        completed.saved_as = Some(saved.ok_or_else(refusal)?.version);
        Ok(completed)
    }

    async fn complete(&self, definition: &Definition) -> Result<Completed> {
        let carried = definition.needs.clone().into_items();
        let (mut items, mut saved, mut unsaved) = (Vec::new(), Vec::new(), Vec::new());
        for (kind, key) in definition.uses() {
            let carried = carried
                .iter()
                .find(|own| (own.kind(), own.key()) == (kind, key));
            match (
                shared::find(self.store.connection(), kind, key).await?,
                carried,
            ) {
                (Some(stored), Some(carried)) if stored.item != *carried => {
                    return Err(Error::WrongSetting(format!(
                        "The {} {key} under needs differs from the saved one. Take it out to use \
                         the saved one, or give it another name.",
                        kind.noun()
                    )));
                }
                (Some(stored), _) => {
                    saved.push(SharedVersion(kind, key.to_owned(), stored.version));
                    items.push(stored.item);
                }
                (None, Some(carried)) => {
                    carried.check().map_err(Error::WrongSetting)?;
                    unsaved.push(carried.clone());
                }
                (None, None) => {}
            }
        }
        let bare = Definition {
            needs: Needs::default(),
            ..definition.clone()
        };
        let definition = bare.with_needs(items.iter().chain(&unsaved));
        Ok(Completed {
            definition,
            saved_as: None,
            saved,
            unsaved,
        })
    }
}
