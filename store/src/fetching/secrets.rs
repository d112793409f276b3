//! Sealed secrets. Only `service` has their key.

use engine::fetch::SecretSummary;
use sea_orm::sea_query::OnConflict;
use sea_orm::{ActiveModelTrait, ConnectionTrait, EntityTrait, IntoActiveModel, QueryOrder};

use crate::entities::secret::{Column, Entity, Model};
use crate::{Result, Transaction};

pub struct Sealed {
    pub about: SecretSummary,
    pub sealed: Vec<u8>,
}

fn sealed(
    Model {
        record,
        hosts,
        sealed,
        author,
        set_at,
    }: Model,
) -> Sealed {
    Sealed {
        about: SecretSummary {
            record,
            hosts,
            author,
            set_at,
        },
        sealed,
    }
}

/// Waits for whoever else sets a secret or changes the key.
pub async fn lock(transaction: &Transaction) -> Result<()> {
    transaction.run("LOCK secrets IN EXCLUSIVE MODE").await
}

pub async fn all(connection: &impl ConnectionTrait) -> Result<Vec<Sealed>> {
    Ok(Entity::find()
        .order_by_asc(Column::Record)
        .all(connection)
        .await?
        .into_iter()
        .map(sealed)
        .collect())
}

pub async fn find(connection: &impl ConnectionTrait, record: &str) -> Result<Option<Sealed>> {
    Ok(Entity::find_by_id(record)
        .one(connection)
        .await?
        .map(sealed))
}

pub async fn save(transaction: &Transaction, Sealed { about, sealed }: Sealed) -> Result<()> {
    let row = Model {
        record: about.record,
        hosts: about.hosts,
        sealed,
        author: about.author,
        set_at: about.set_at,
    };
    let changed = [Column::Hosts, Column::Sealed, Column::Author, Column::SetAt];
    let replace = OnConflict::column(Column::Record)
        .update_columns(changed)
        .to_owned();
    Entity::insert(row.into_active_model().reset_all())
        .on_conflict(replace)
        .exec_without_returning(transaction)
        .await?;
    Ok(())
}

pub async fn delete(transaction: &Transaction, record: &str) -> Result<bool> {
    Ok(Entity::delete_by_id(record)
        .exec(transaction)
        .await?
        .rows_affected
        > 0)
}
