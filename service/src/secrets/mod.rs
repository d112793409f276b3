//! Secrets: set once, sealed, and opened only to be put into a request.

mod keys;
mod opened;

use engine::access::Role;
use engine::definition::Definition;
use engine::fetch::SecretSummary;
use engine::names::quoted;
use store::fetching::secrets::{self, Sealed};

use self::keys::Keys;
pub(crate) use self::opened::Opened;
use crate::access::checked_name;
use crate::error::refusal;
use crate::{Actor, Error, Result, Service};

const LONGEST_VALUE: usize = 16_384;

/// A host, or any URL on it, as its scheme, name and port. With no scheme it is https.
fn origin(host: &str) -> Result<String> {
    let url = reqwest::Url::parse(&if host.contains("://") {
        host.to_owned()
    } else {
        format!("https://{host}")
    });
    let is_web = |own: &reqwest::Url| {
        matches!(own.scheme(), "http" | "https") && !own.host_str().unwrap_or("{").contains('{')
    };
    let url = url.ok().filter(is_web).ok_or_else(|| {
        Error::WrongSetting(format!(
            "{} is not a host, such as api.example.org.",
            quoted(host)
        ))
    })?;
    Ok(url.origin().ascii_serialization())
}

impl Service {
    pub async fn secrets(&self, actor: &Actor) -> Result<Vec<SecretSummary>> {
        actor.needs_all_loaders(Role::Editor)?;
        Ok(secrets::all(self.store.connection())
            .await?
            .into_iter()
            .map(|own| own.about)
            .collect())
    }

    /// Its hosts are set only together with its value, so nobody can aim a value that they do not
    /// know.
    pub async fn set_secret(
        &self,
        actor: &Actor,
        record: &str,
        value: &str,
        hosts: &[String],
    ) -> Result<()> {
        actor.needs_all_loaders(Role::Editor)?;
        let (record, value) = (
            checked_name(record, "the secret a record")?.to_lowercase(),
            value.trim_matches(['\r', '\n']),
        );
        let hosts = hosts
            .iter()
            .map(|own| origin(own.trim()))
            .collect::<Result<Vec<_>>>()?;
        if hosts.is_empty() || value.is_empty() || value.len() > LONGEST_VALUE {
            return refusal(format!(
                "Give the secret a value of up to {LONGEST_VALUE} bytes, and a host that it may \
                 be sent to."
            ));
        }
        let transaction = self.store.begin().await?;
        secrets::lock(&transaction).await?;
        let action = format!("Set the secret {record}, for {}", hosts.join(", "));
        let about = SecretSummary {
            record,
            hosts,
            author: actor.name().to_owned(),
            set_at: crate::now(),
        };
        let sealed = Keys::read_or_make(&self.outside.key_file)?.seal(&about, value)?;
        secrets::save(&transaction, Sealed { about, sealed }).await?;
        actor.commit(transaction, &action).await
    }

    pub async fn delete_secret(&self, actor: &Actor, record: &str) -> Result<()> {
        actor.needs_all_loaders(Role::Editor)?;
        let transaction = self.store.begin().await?;
        if !secrets::delete(&transaction, &record.to_lowercase()).await? {
            return Err(Error::Missing(format!("secret {record}")));
        }
        actor
            .commit(transaction, &format!("Deleted the secret {record}"))
            .await
    }

    /// Seals every secret with a new key. The old one stays in the file until that is committed.
    pub async fn change_key(&self, actor: &Actor) -> Result<()> {
        actor.needs_command()?;
        let (path, transaction) = (&self.outside.key_file, self.store.begin().await?);
        secrets::lock(&transaction).await?;
        let (keys, all) = (
            Keys::read(path)?.with_new()?,
            secrets::all(&transaction).await?,
        );
        for own in all {
            let sealed = keys.seal(&own.about, &keys.open(&own)?)?;
            secrets::save(&transaction, Sealed { sealed, ..own }).await?;
        }
        keys.write(path)?;
        actor
            .commit(transaction, "Changed the key of secrets")
            .await?;
        keys.newest().write(path)
    }

    /// Opens secrets, each given as its name and its record. One that has no value fails at once.
    pub(crate) async fn open_secrets(&self, wanted: Vec<(String, String)>) -> Result<Opened> {
        let mut opened = Opened::default();
        for (name, record) in wanted {
            let Some(found) = secrets::find(self.store.connection(), &record).await? else {
                return refusal(format!(
                    "The secret {} has no value. Set that of its record, {record}.",
                    quoted(&name)
                ));
            };
            opened.add(
                name,
                Keys::read(&self.outside.key_file)?.open(&found)?,
                found.about.hosts,
            );
        }
        Ok(opened)
    }

    pub(crate) async fn secrets_of(&self, definition: &Definition) -> Result<Opened> {
        let used = definition.source.iter().flat_map(|own| &own.secrets);
        self.open_secrets(
            used.map(|own| (own.name.clone(), own.record(&definition.code)))
                .collect(),
        )
        .await
    }
}
