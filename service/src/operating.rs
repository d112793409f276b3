//! Looking after the database: its health, its backups and its logins for BI tools.

use std::path::Path;

use engine::definition::Code;
use store::access::sql_logins;
use tokio::task::spawn_blocking;

use crate::access::new_secret;
use crate::{Actor, Error, Result, Service};

impl Service {
    /// Fails if the database does not answer.
    pub async fn check_health(&self) -> Result<()> {
        Ok(self.store.ping().await?)
    }

    /// The address of the private Postgres, where that is in use.
    pub fn private_url(&self) -> Option<String> {
        self.store.private_url()
    }

    /// Starts the private Postgres again if it has died. `true` if it had.
    pub async fn revive(&self) -> Result<bool> {
        let store = self.store.clone();
        Ok(spawn_blocking(move || store.revive()).await??)
    }

    pub async fn back_up(&self, actor: &Actor, path: &Path) -> Result<()> {
        actor.needs_command()?;
        self.store.back_up(path).await?;
        actor
            .commit(self.store.begin().await?, "Made a backup")
            .await
    }

    pub async fn restore(&self, actor: &Actor, path: &Path) -> Result<()> {
        actor.needs_command()?;
        self.store.restore(path).await?;
        actor
            .commit(self.store.begin().await?, "Restored a backup")
            .await
    }

    /// Makes or renews a read-only login that also sees these restricted loaders. Gives its
    /// address and its password.
    pub async fn make_sql_login(
        &self,
        actor: &Actor,
        name: &str,
        loaders: &[Code],
        port: Option<u16>,
    ) -> Result<(String, String)> {
        actor.needs_command()?;
        let is_plain = |own: char| own.is_ascii_lowercase() || own.is_ascii_digit() || own == '_';
        if !(1..=63).contains(&name.len()) || !name.chars().all(is_plain) {
            let message = "Name the login with 1 to 63 small letters, digits and _.";
            return Err(Error::WrongSetting(message.to_owned()));
        }
        let mut seen = Vec::new();
        for code in loaders {
            seen.extend(self.loaders_coded(actor, code).await?);
        }
        let (url, password) = (self.store.login_url(name, port).await?, new_secret()?);
        let transaction = self.store.begin().await?;
        sql_logins::save(&transaction, name, &password, &seen).await?;
        let codes: String = loaders.iter().map(|own| format!(", with {own}")).collect();
        actor
            .commit(transaction, &format!("Made the SQL login {name}{codes}"))
            .await?;
        Ok((url, password))
    }

    pub async fn delete_sql_login(&self, actor: &Actor, name: &str) -> Result<()> {
        actor.needs_command()?;
        let transaction = self.store.begin().await?;
        if !sql_logins::delete(&transaction, name).await? {
            return Err(Error::Missing(format!("SQL login {name}")));
        }
        actor
            .commit(transaction, &format!("Deleted the SQL login {name}"))
            .await
    }
}
