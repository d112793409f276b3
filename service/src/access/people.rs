//! Inviting, changing and resetting people, restricting loaders to them, and the audit list.

use engine::access::{AuditEntry, Person, PersonChange, Restriction, Role};
use engine::definition::Code;
use engine::paging::{ListQuery, Page};
use store::Transaction;
use store::access::passes::{self, Kind, Pass};
use store::access::people::{self, Account};
use store::access::{audit, restrictions};

use super::{Actor, checked_name, issue};
use crate::{Error, Result, Service};

pub(super) async fn insert(transaction: &Transaction, name: &str, role: Role) -> Result<Account> {
    let name = checked_name(name, "a name or an email address")?;
    if people::named(transaction, name).await?.is_some() {
        return Err(Error::WrongSetting(format!(
            "{name} has an account already. Reset it for a new link."
        )));
    }
    Ok(people::insert(transaction, name, role).await?)
}

pub(super) async fn named(transaction: &Transaction, name: &str) -> Result<Account> {
    let account = people::named(transaction, name).await?;
    account.ok_or_else(|| Error::Missing(format!("person named {name}")))
}

impl Service {
    pub async fn people(&self, actor: &Actor) -> Result<Vec<Person>> {
        actor.needs_no_token(Role::Administrator)?;
        let all = people::all(self.store.connection()).await?;
        Ok(all.into_iter().map(|own| own.person).collect())
    }

    /// Gives the secret of a link with which they choose a password.
    pub async fn invite(&self, actor: &Actor, name: &str, role: Role) -> Result<String> {
        actor.needs_no_token(Role::Administrator)?;
        let transaction = self.store.begin_people().await?;
        let account = insert(&transaction, name, role).await?;
        let link = issue(&transaction, Kind::Link, Pass::of(account.id)).await?;
        let action = format!("Invited {} as {}", account.person.name, role.name());
        actor.commit(transaction, &action).await?;
        Ok(link)
    }

    /// Forgets how someone signs in, ends their sessions, and gives the secret of a new link.
    pub async fn reset(&self, actor: &Actor, name: &str) -> Result<String> {
        let (transaction, mut account) = self.another(actor, name).await?;
        (account.password, account.subject) = (None, None);
        account.save(&transaction).await?;
        passes::end_all_but_tokens(&transaction, account.id).await?;
        let link = issue(&transaction, Kind::Link, Pass::of(account.id)).await?;
        actor
            .commit(transaction, &format!("Reset {}", account.person.name))
            .await?;
        Ok(link)
    }

    pub async fn change_person(
        &self,
        actor: &Actor,
        name: &str,
        change: PersonChange,
    ) -> Result<()> {
        let (transaction, mut account) = self.another(actor, name).await?;
        let person = &mut account.person;
        let action = match change {
            PersonChange::Role(role) => {
                person.role = role;
                format!("Gave {} the role {}", person.name, role.name())
            }
            PersonChange::Enable => {
                person.is_disabled = false;
                format!("Enabled {}", person.name)
            }
            PersonChange::Disable => {
                person.is_disabled = true;
                passes::end_all_but_tokens(&transaction, account.id).await?;
                format!("Disabled {}", person.name)
            }
        };
        account.save(&transaction).await?;
        actor.commit(transaction, &action).await
    }

    /// An account to change. It is never one's own, so that an administrator always remains.
    async fn another(&self, actor: &Actor, name: &str) -> Result<(Transaction, Account)> {
        actor.needs_no_token(Role::Administrator)?;
        let transaction = self.store.begin_people().await?;
        let account = named(&transaction, name).await?;
        if actor.person == Some(account.id) {
            let message = "Another administrator must change your own account.";
            return Err(Error::WrongSetting(message.to_owned()));
        }
        Ok((transaction, account))
    }

    /// Whom a loader is restricted to, and everyone who could be chosen.
    pub async fn restriction(
        &self,
        actor: &Actor,
        code: &Code,
    ) -> Result<(Restriction, Vec<(String, Role)>)> {
        actor.needs_no_token(Role::Editor)?;
        let connection = self.store.connection();
        let chosen = restrictions::find(connection, self.loader_id(actor, code).await?).await?;
        let all = people::all(connection).await?;
        let names = chosen.map(|ids| {
            let chosen = all.iter().filter(|own| ids.contains(&own.id));
            chosen.map(|own| own.person.name.clone()).collect()
        });
        let people = all
            .into_iter()
            .map(|own| (own.person.name, own.person.role));
        Ok((names, people.collect()))
    }

    /// An editor who restricts a loader is always among its people.
    pub async fn restrict(&self, actor: &Actor, code: &Code, to: &Restriction) -> Result<()> {
        actor.needs_no_token(Role::Editor)?;
        let loaders = self.loaders_coded(actor, code).await?;
        // This waits for a running load, so it must not hold the lock that signing in takes.
        let transaction = self.store.begin().await?;
        let own = (actor.role == Some(Role::Editor)).then_some(&actor.name);
        let (mut ids, mut names) = (Vec::new(), String::new());
        for name in to.iter().flatten().chain(own) {
            let account = named(&transaction, name).await?;
            if !ids.contains(&account.id) {
                ids.push(account.id);
                names += &format!(", {}", account.person.name);
            }
        }
        for loader in loaders {
            restrictions::set(&transaction, loader, to.as_ref().and(Some(&ids[..]))).await?;
        }
        let action = match to {
            Some(_) => format!("Restricted the loader {code} to administrators{names}"),
            None => format!("Opened the loader {code} to everyone"),
        };
        actor.commit(transaction, &action).await
    }

    pub async fn audit(&self, actor: &Actor, query: &ListQuery) -> Result<Page<AuditEntry>> {
        actor.needs(Role::Administrator)?;
        Ok(audit::list(self.store.connection(), query).await?)
    }
}
