//! From a password, a link or a provider's word to a session, and from a secret to an actor.

use engine::access::{Person, Role};
use store::Transaction;
use store::access::passes::{self, Kind, Pass};
use store::access::people::{self, Account};
use store::access::{Sight, attempts};

use super::{Actor, Door, checked_name, issue};
use crate::{Error, Result, Service};

/// Someone whom an OpenID Connect provider vouches for.
pub struct Identity {
    /// The issuer and the subject, which never change.
    pub subject: String,
    /// An address that the provider has verified.
    pub email: Option<String>,
}

impl Service {
    /// Nobody, unless the session is alive.
    pub async fn actor_of_session(&self, secret: &str) -> Result<Actor> {
        self.actor_of(Kind::Session, secret).await
    }

    pub async fn actor_of_token(&self, secret: &str) -> Result<Actor> {
        self.actor_of(Kind::Token, secret).await
    }

    async fn actor_of(&self, kind: Kind, secret: &str) -> Result<Actor> {
        let connection = self.store.connection();
        let pass = passes::find(connection, kind, secret)
            .await?
            .unwrap_or_default();
        let Some(id) = pass.person else {
            return Ok(Actor::nobody());
        };
        let actor = Actor {
            role: pass.role.or(Some(Role::Administrator)),
            person: Some(id),
            door: if kind == Kind::Token {
                Door::Token(pass.label)
            } else {
                Door::Page
            },
            sight: Sight::default().within(pass.loader),
            ..Actor::nobody()
        };
        match self.as_now(&actor).await {
            Err(Error::NotSignedIn) => Ok(Actor::nobody()),
            actor => actor,
        }
    }

    /// The actor with no more than their person may do and see by now. Work that has waited for
    /// its turn asks again.
    pub(crate) async fn as_now(&self, actor: &Actor) -> Result<Actor> {
        let (Some(id), connection) = (actor.person, self.store.connection()) else {
            return Ok(actor.clone());
        };
        let account = people::find(connection, id)
            .await?
            .filter(|own| !own.person.is_disabled);
        let person = account.ok_or(Error::NotSignedIn)?.person;
        let role = actor.role.min(Some(person.role));
        // An administrator's lesser token sees a restricted loader only if it is for that one.
        let named = actor
            .sight
            .only()
            .filter(|_| person.role == Role::Administrator);
        let sight = match role {
            Some(Role::Administrator) => Sight::default(),
            _ => Sight::of(connection, id).await?.and(named),
        };
        Ok(Actor {
            name: person.name,
            role,
            sight: actor.sight.hiding(sight),
            ..actor.clone()
        })
    }

    /// Gives a new session's secret, as do the other ways to sign in.
    pub async fn sign_in(&self, name: &str, password: &str) -> Result<String> {
        let checked = self.check_password(name, password).await?;
        let transaction = self.store.begin_people().await?;
        let account = unchanged(&transaction, &checked).await?;
        open_session(transaction, account).await
    }

    /// Lets in someone who was invited by their address or, with `newcomers`, anyone in that role.
    pub async fn sign_in_vouched(
        &self,
        identity: &Identity,
        newcomers: Option<Role>,
    ) -> Result<String> {
        let transaction = self.store.begin_people().await?;
        if let Some(account) = people::of_subject(&transaction, &identity.subject).await? {
            return open_session(transaction, account).await;
        }
        let refusal = |message: &str| Error::Forbidden(message.to_owned());
        let email = identity.email.as_deref();
        let email =
            email.ok_or_else(|| refusal("Your provider gave no verified email address."))?;
        let mut account = match (people::named(&transaction, email).await?, newcomers) {
            (Some(account), _) if account.subject.is_none() => account,
            (Some(_), _) => {
                return Err(refusal(
                    "This address belongs to another account of the provider. Ask an \
                     administrator to reset it.",
                ));
            }
            (None, Some(role)) => {
                people::insert(&transaction, checked_name(email, "an address")?, role).await?
            }
            (None, None) => {
                return Err(refusal("You have not been invited. Ask an administrator."));
            }
        };
        account.subject = Some(identity.subject.clone());
        // An invitation that is no longer needed must not set a password later.
        passes::end_all_but_tokens(&transaction, account.id).await?;
        let action = format!(
            "Joined through OpenID Connect as {}",
            account.person.role.name()
        );
        Actor::of_account(&account)
            .audit(&transaction, &action)
            .await?;
        open_session(transaction, account).await
    }

    pub async fn sign_out(&self, secret: &str) -> Result<()> {
        Ok(passes::end(self.store.connection(), Kind::Session, secret).await?)
    }

    /// A link's secret that makes the first administrator, for as long as none has signed in.
    pub async fn first_link(&self) -> Result<Option<String>> {
        let transaction = self.store.begin_people().await?;
        let secret = match has_administrator(&transaction).await? {
            true => None,
            false => Some(issue(&transaction, Kind::Link, Pass::default()).await?),
        };
        transaction.commit().await?;
        Ok(secret)
    }

    /// The name that a link is for. That of the first administrator has none.
    pub async fn invited(&self, link: &str) -> Result<Option<String>> {
        let transaction = self.store.begin_reading().await?;
        let account = invitee(&transaction, link).await?;
        transaction.commit().await?;
        Ok(account.map(|own| own.person.name))
    }

    /// Uses up a link to choose a password. Only the first administrator chooses a name too.
    pub async fn accept(&self, link: &str, name: &str, password: &str) -> Result<String> {
        self.invited(link).await?;
        let password = self.hash_new_password(password).await?;
        let transaction = self.store.begin_people().await?;
        let (account, action) = match invitee(&transaction, link).await? {
            Some(account) => (account, "Chose a password"),
            None => (
                super::people::insert(&transaction, name, Role::Administrator).await?,
                "Became the first administrator",
            ),
        };
        set_password(transaction, account, password, action).await
    }

    /// Ends every session of the actor, and gives a new one.
    pub async fn change_password(&self, actor: &Actor, old: &str, new: &str) -> Result<String> {
        actor.needs_no_token(Role::Viewer)?;
        let password = self.hash_new_password(new).await?;
        let checked = self
            .check_password(&actor.name, old)
            .await
            .map_err(|error| match error {
                Error::WrongPassword => {
                    Error::WrongSetting("The current password is wrong.".to_owned())
                }
                other => other,
            })?;
        let transaction = self.store.begin_people().await?;
        let account = unchanged(&transaction, &checked).await?;
        set_password(transaction, account, password, "Changed their password").await
    }
}

async fn has_administrator(transaction: &Transaction) -> Result<bool> {
    let is_one = |own: &Person| own.role == Role::Administrator && own.signed_in_at.is_some();
    Ok(people::all(transaction)
        .await?
        .iter()
        .any(|own| is_one(&own.person)))
}

async fn invitee(transaction: &Transaction, link: &str) -> Result<Option<Account>> {
    let pass = passes::find(transaction, Kind::Link, link).await?;
    match pass.ok_or(Error::DeadLink)?.person {
        Some(id) => Ok(Some(
            people::find(transaction, id)
                .await?
                .ok_or(Error::DeadLink)?,
        )),
        None if has_administrator(transaction).await? => Err(Error::DeadLink),
        None => Ok(None),
    }
}

/// An account as it stands under the lock, unless it was reset while its password was checked.
async fn unchanged(transaction: &Transaction, checked: &Account) -> Result<Account> {
    let account = people::find(transaction, checked.id).await?;
    account
        .filter(|own| own.password == checked.password)
        .ok_or(Error::WrongPassword)
}

async fn set_password(
    transaction: Transaction,
    mut account: Account,
    hash: String,
    action: &str,
) -> Result<String> {
    account.password = Some(hash);
    passes::end_all_but_tokens(&transaction, account.id).await?;
    attempts::forget(&transaction, &account.person.name).await?;
    Actor::of_account(&account)
        .audit(&transaction, action)
        .await?;
    open_session(transaction, account).await
}

async fn open_session(transaction: Transaction, mut account: Account) -> Result<String> {
    if account.person.is_disabled {
        return Err(Error::Forbidden(
            "Your account is disabled. Ask an administrator.".to_owned(),
        ));
    }
    account.person.signed_in_at = Some(chrono::Utc::now());
    account.save(&transaction).await?;
    let secret = issue(&transaction, Kind::Session, Pass::of(account.id)).await?;
    transaction.commit().await?;
    Ok(secret)
}
