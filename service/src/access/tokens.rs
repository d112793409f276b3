//! Tokens, with which programs act for a person.

use engine::access::{Role, Token, TokenScope};
use store::access::passes::{self, Kind, Pass};

use super::{Actor, checked_name, issue, people};
use crate::{Error, Result, Service};

impl Service {
    /// The actor's own tokens or, for an administrator, everyone's.
    pub async fn tokens(&self, actor: &Actor) -> Result<Vec<Token>> {
        actor.needs_no_token(Role::Viewer)?;
        let owner = actor
            .person
            .filter(|_| actor.role != Some(Role::Administrator));
        Ok(passes::tokens(self.store.connection(), owner).await?)
    }

    /// Gives the new token. Only a command makes one for someone else.
    pub async fn make_token(
        &self,
        actor: &Actor,
        owner: &str,
        scope: &TokenScope,
    ) -> Result<String> {
        actor.needs_no_token(scope.role)?;
        let label = checked_name(&scope.label, "a label")?;
        let loader = match &scope.loader {
            Some(code) => Some(self.loader_id(actor, code).await?),
            None => None,
        };
        if loader.is_some() && scope.role > Role::Uploader {
            let message = "A token for one loader is a viewer or an uploader.";
            return Err(Error::WrongSetting(message.to_owned()));
        }
        let transaction = self.store.begin_people().await?;
        let account = people::named(&transaction, owner).await?;
        if actor.person != Some(account.id) {
            actor.needs_command()?;
        }
        let (owner, role) = (account.person.name, account.person.role);
        if scope.role > role {
            let message = format!(
                "The role of {owner} is {}, and their tokens can do no more.",
                role.name()
            );
            return Err(Error::WrongSetting(message));
        }
        let pass = Pass {
            label: label.to_owned(),
            role: Some(scope.role),
            loader,
            ..Pass::of(account.id)
        };
        let secret = issue(&transaction, Kind::Token, pass).await?;
        let action = format!(
            "Made the token {label} for {owner}, as {}",
            scope.describe()
        );
        actor.commit(transaction, &action).await?;
        Ok(secret)
    }

    pub async fn revoke_token(&self, actor: &Actor, number: i32) -> Result<()> {
        let token = self
            .tokens(actor)
            .await?
            .into_iter()
            .find(|own| own.number == number);
        let token = token.ok_or_else(|| Error::Missing(format!("token {number}")))?;
        let transaction = self.store.begin_people().await?;
        passes::revoke(&transaction, &token).await?;
        let action = format!("Revoked the token {} of {}", token.scope.label, token.owner);
        actor.commit(transaction, &action).await
    }
}
