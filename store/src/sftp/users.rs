//! The SFTP users of each loader.

use engine::tables::SftpUser;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, EntityTrait, IntoActiveModel, QueryFilter,
    QueryOrder,
};

use crate::entities::sftp_user::{ActiveModel, Column, Entity};
use crate::loaders::LoaderId;
use crate::{Error, Result, Transaction, sha256};

#[derive(Clone, Copy, Debug)]
pub struct UserId(pub(super) i32);

/// What a client shows to sign in.
#[derive(Clone, Copy)]
pub enum Proof<'a> {
    Password(&'a str),
    /// A public key, as OpenSSH writes it, whose private key the client has shown that it holds.
    Key(&'a str),
}

pub async fn list(connection: &impl ConnectionTrait, loader: LoaderId) -> Result<Vec<SftpUser>> {
    let rows = Entity::find()
        .filter(Column::Loader.eq(loader.0))
        .order_by_asc(Column::Name);
    let rows = rows.all(connection).await?.into_iter();
    Ok(rows
        .map(|own| SftpUser {
            name: own.name,
            has_password: own.password.is_some(),
            keys: own.keys,
            signed_in_at: own.signed_in_at,
        })
        .collect())
}

/// Makes a user, or gives one of this loader other ways to sign in.
///
/// # Errors
/// [`Error::SharedTaken`] where another loader has a user of this name.
pub async fn save(
    transaction: &Transaction,
    loader: LoaderId,
    name: &str,
    password: Option<&str>,
    keys: Vec<String>,
) -> Result<()> {
    let known = Entity::find()
        .filter(Column::Name.eq(name))
        .one(transaction)
        .await?;
    let mut row = match known {
        Some(own) if own.loader != loader.0 => {
            return Err(Error::SharedTaken("user for SFTP named", name.to_owned()));
        }
        Some(own) => own.into_active_model(),
        None => ActiveModel {
            loader: Set(loader.0),
            name: Set(name.to_owned()),
            ..Default::default()
        },
    };
    (row.password, row.keys) = (Set(password.map(|own| sha256(own.as_bytes()))), Set(keys));
    row.save(transaction).await?;
    Ok(())
}

/// Deletes one user of a loader, or all. `false` if there was none.
pub async fn delete(
    transaction: &Transaction,
    loader: LoaderId,
    name: Option<&str>,
) -> Result<bool> {
    let own = Entity::delete_many().filter(Column::Loader.eq(loader.0));
    let own = name
        .into_iter()
        .fold(own, |own, name| own.filter(Column::Name.eq(name)));
    Ok(own.exec(transaction).await?.rows_affected > 0)
}

pub async fn sign_in(
    connection: &impl ConnectionTrait,
    name: &str,
    proof: Proof<'_>,
) -> Result<Option<UserId>> {
    let is_right = match proof {
        Proof::Password(password) => Column::Password.eq(sha256(password.as_bytes())),
        Proof::Key(key) => {
            let has_key = "split_part($1, ' ', 2) IN (SELECT split_part(unnest(keys), ' ', 2))";
            Expr::cust_with_values(has_key, [key])
        }
    };
    let update = Entity::update_many().col_expr(Column::SignedInAt, Expr::current_timestamp());
    let found = update
        .filter(Column::Name.eq(name))
        .filter(is_right)
        .exec_with_returning(connection)
        .await?;
    Ok(found.first().map(|own| UserId(own.id)))
}
