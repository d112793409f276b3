//! The versions of one loader.

use engine::catalog::LoaderVersion;
use engine::definition::Code;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, EntityTrait, IntoActiveModel, QueryFilter,
    QueryOrder, QuerySelect,
};

use crate::entities::loader_version::{Column, Entity, Model};
use crate::loaders::{LoaderId, decode, with_code};
use crate::{Error, Result, Transaction};

/// The versions that are not deleted, the latest first.
pub async fn list(
    connection: &impl ConnectionTrait,
    loader: LoaderId,
) -> Result<Vec<LoaderVersion>> {
    let kept = Entity::find()
        .filter(Column::Loader.eq(loader.0))
        .filter(Column::DeletedAt.is_null());
    let version = |row: Model| {
        Ok(LoaderVersion {
            number: row.number,
            author: row.author.clone(),
            saved_at: row.saved_at,
            comment: row.comment.clone(),
            definition: decode(row)?,
        })
    };
    let rows = kept.order_by_desc(Column::Number).all(connection).await?;
    rows.into_iter().map(version).collect()
}

/// The highest number that a version has had, deleted or not.
pub(crate) async fn highest(transaction: &Transaction, loader: i32) -> Result<i32> {
    let own = Entity::find().filter(Column::Loader.eq(loader));
    let highest = own
        .select_only()
        .expr(Column::Number.max())
        .into_tuple::<Option<i32>>();
    Ok(highest
        .one(transaction)
        .await?
        .flatten()
        .unwrap_or_default())
}

/// Hides the latest version, and makes the one before it the latest. `false` if it is the only one.
///
/// # Errors
/// [`Error::Conflict`] when `number` is not the latest.
pub async fn delete_latest(transaction: &Transaction, code: &Code, number: i32) -> Result<bool> {
    let row = with_code(code).lock_exclusive().one(transaction).await?;
    let row = row.filter(|own| own.version == number);
    let row = row.ok_or_else(|| Error::Conflict(code.to_string()))?;
    let Some(before) = list(transaction, LoaderId(row.id))
        .await?
        .into_iter()
        .nth(1)
    else {
        return Ok(false);
    };
    Entity::update_many()
        .col_expr(Column::DeletedAt, Expr::current_timestamp())
        .filter(Column::Loader.eq(row.id))
        .filter(Column::Number.eq(number))
        .exec(transaction)
        .await?;
    let mut loader = row.into_active_model();
    (loader.version, loader.name) = (
        Set(before.number),
        Set(before.definition.title().to_owned()),
    );
    loader.update(transaction).await?;
    Ok(true)
}
