//! A loader's SFTP users, and what they have sent.

use engine::access::Role;
use engine::definition::Code;
use engine::names::quoted;
use engine::tables::{Delivery, SftpUser};
use store::sftp::{deliveries, users};

use crate::access::new_secret;
use crate::{Actor, Error, Result, Service};

/// The public keys in a text, one on each line, as OpenSSH writes them.
fn public_keys(text: &str) -> Result<Vec<String>> {
    let key = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let is_kind = |own: &str| {
            ["ssh-ed25519", "ssh-rsa"].contains(&own) || own.starts_with("ecdsa-sha2-nistp")
        };
        let is_key =
            |own: &str| own.starts_with("AAAA") && own.len() >= 68 && own.len().is_multiple_of(4);
        match words[..] {
            [kind, key, ..] if is_kind(kind) && is_key(key) => Ok(words.join(" ")),
            _ if text.contains("PRIVATE KEY") => Err("That is a private key, which must stay \
                                                      with its owner. Give the public one, from \
                                                      the file that ends in .pub."
                .to_owned()),
            _ => Err(format!(
                "{} is not a public key. Give each on one line, starting with ssh-ed25519, \
                 ssh-rsa or ecdsa-sha2.",
                quoted(line)
            )),
        }
    };
    text.lines()
        .filter(|own| !own.trim().is_empty())
        .map(key)
        .collect::<Result<_, _>>()
        .map_err(Error::WrongSetting)
}

impl Service {
    pub async fn sftp_users(&self, actor: &Actor, code: &Code) -> Result<Vec<SftpUser>> {
        actor.needs(Role::Editor)?;
        Ok(users::list(self.store.connection(), self.loader_id(actor, code).await?).await?)
    }

    /// Makes a user, or replaces the ways in which one signs in. With no keys it gives a new
    /// password, which can never be had again.
    pub async fn save_sftp_user(
        &self,
        actor: &Actor,
        code: &Code,
        name: &str,
        keys: &str,
    ) -> Result<Option<String>> {
        actor.needs_no_token(Role::Editor)?;
        let (loader, name, keys) = (
            self.loader_id(actor, code).await?,
            name.trim(),
            public_keys(keys)?,
        );
        let is_plain =
            |own: char| own.is_ascii_lowercase() || own.is_ascii_digit() || "._-".contains(own);
        if !name.starts_with(char::is_alphabetic) || name.len() > 32 || !name.chars().all(is_plain)
        {
            let message = "Name the user with up to 32 small letters, digits, _, - and points, \
                           starting with a letter.";
            return Err(Error::WrongSetting(message.to_owned()));
        }
        let password = keys.is_empty().then(new_secret).transpose()?;
        let transaction = self.store.begin_people().await?;
        users::save(&transaction, loader, name, password.as_deref(), keys).await?;
        actor
            .commit(
                transaction,
                &format!("Let {name} send files to {code} by SFTP"),
            )
            .await?;
        Ok(password)
    }

    pub async fn delete_sftp_user(&self, actor: &Actor, code: &Code, name: &str) -> Result<()> {
        actor.needs(Role::Editor)?;
        let (loader, transaction) = (
            self.loader_id(actor, code).await?,
            self.store.begin_people().await?,
        );
        if !users::delete(&transaction, loader, Some(name)).await? {
            return Err(Error::Missing(format!("SFTP user {name} of {code}")));
        }
        actor
            .commit(
                transaction,
                &format!("Deleted the SFTP user {name} of {code}"),
            )
            .await
    }

    /// The latest files that came by SFTP, the last first.
    pub async fn deliveries(&self, actor: &Actor, code: &Code) -> Result<Vec<Delivery>> {
        let (loader, transaction) = (
            self.loader_id(actor, code).await?,
            self.store.begin_reading().await?,
        );
        let log = deliveries::log(&transaction, loader).await?;
        transaction.commit().await?;
        Ok(log)
    }
}
