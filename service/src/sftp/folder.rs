//! One user's drop folder, as one connection sees it. Nothing can be read out of it.

use chrono::{DateTime, Utc};
use engine::tables::{DeliveryState, is_temporary};
use store::sftp::deliveries::{self, Arrival};
use store::sftp::users::{self, Proof, UserId};

use crate::access::{checked_name, new_secret};
use crate::{Actor, Error, File, Result, Service};

#[derive(Clone)]
pub struct Folder {
    service: Service,
    user: UserId,
    name: String,
    /// The files of one connection are one batch.
    connection: String,
}

pub struct Entry {
    pub name: String,
    pub size: u64,
    pub time: DateTime<Utc>,
}

fn state_for(name: &str) -> Result<DeliveryState> {
    checked_name(name, "a file a name")?;
    Ok(if is_temporary(name) {
        DeliveryState::Unnamed
    } else {
        DeliveryState::Queued
    })
}

fn found(is_there: bool, name: &str) -> Result<()> {
    is_there
        .then_some(())
        .ok_or_else(|| Error::Missing(format!("file {name}")))
}

impl Service {
    /// What the SFTP host key is made from, on every server of this database.
    pub async fn host_seed(&self) -> Result<[u8; 32]> {
        let (mut seed, transaction) = ([0; 32], self.store.begin().await?);
        crate::access::fill_at_random(&mut seed)?;
        let kept = store::sftp::host_seed(&transaction, &seed).await?;
        transaction.commit().await?;
        Ok(kept.try_into().unwrap_or(seed))
    }

    pub async fn open_folder(&self, name: &str, proof: Proof<'_>) -> Result<Folder> {
        let user = users::sign_in(self.store.connection(), name, proof)
            .await?
            .ok_or(Error::WrongPassword)?;
        Ok(Folder {
            service: self.clone(),
            user,
            name: name.to_owned(),
            connection: new_secret()?,
        })
    }
}

impl Folder {
    pub async fn entries(&self) -> Result<Vec<Entry>> {
        let transaction = self.service.store.begin_reading().await?;
        let entries = deliveries::folder(&transaction, self.user).await?;
        transaction.commit().await?;
        Ok(entries
            .into_iter()
            .map(|(name, size, time)| Entry {
                name,
                size: size.unsigned_abs(),
                time,
            })
            .collect())
    }

    /// Takes a file that its client has closed. From here on it is loaded whichever server lives.
    pub async fn deliver(&self, name: &str, file: &File, may_be_cut: bool) -> Result<()> {
        let (service, state) = (&self.service, state_for(name)?);
        let hash = service
            .keep_draft(&Actor::of_sftp(&self.name, Default::default()), file)
            .await?;
        let transaction = service.store.begin().await?;
        let arrival = Arrival {
            user: self.user,
            connection: &self.connection,
            name,
            file: &hash,
            may_be_cut,
            state,
        };
        if !deliveries::insert(&transaction, arrival).await? {
            return Err(Error::Forbidden("This user has been deleted.".to_owned()));
        }
        Ok(transaction.commit().await?)
    }

    pub async fn rename(&self, old: &str, new: &str) -> Result<()> {
        let transaction = self.service.store.begin().await?;
        found(
            deliveries::rename(
                &transaction,
                (self.user, &self.connection),
                [old, new],
                state_for(new)?,
            )
            .await?,
            old,
        )?;
        Ok(transaction.commit().await?)
    }

    pub async fn remove(&self, name: &str) -> Result<()> {
        let transaction = self.service.store.begin().await?;
        found(
            deliveries::unlist(&transaction, self.user, name).await?,
            name,
        )?;
        Ok(transaction.commit().await?)
    }
}
