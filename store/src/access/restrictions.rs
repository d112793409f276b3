//! The people that a loader is restricted to.

use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};

use super::people::PersonId;
use crate::entities::loader;
use crate::entities::loader_person::{ActiveModel, Column, Entity};
use crate::loaders::LoaderId;
use crate::{Result, Transaction};

/// `None` for a loader that is not restricted.
pub async fn find(
    connection: &impl ConnectionTrait,
    loader: LoaderId,
) -> Result<Option<Vec<PersonId>>> {
    let row = loader::Entity::find_by_id(loader.0).one(connection).await?;
    let people = Entity::find()
        .filter(Column::Loader.eq(loader.0))
        .all(connection)
        .await?;
    let people = people.iter().map(|own| PersonId(own.person)).collect();
    Ok(row.filter(|own| own.is_restricted).and(Some(people)))
}

pub async fn set(
    transaction: &Transaction,
    loader: LoaderId,
    people: Option<&[PersonId]>,
) -> Result<()> {
    loader::Entity::update_many()
        .col_expr(loader::Column::IsRestricted, Expr::value(people.is_some()))
        .filter(loader::Column::Id.eq(loader.0))
        .exec(transaction)
        .await?;
    Entity::delete_many()
        .filter(Column::Loader.eq(loader.0))
        .exec(transaction)
        .await?;
    for person in people.unwrap_or_default() {
        let row = ActiveModel {
            loader: Set(loader.0),
            person: Set(person.0),
        };
        Entity::insert(row)
            .on_conflict_do_nothing()
            .exec(transaction)
            .await?;
    }
    super::sql_logins::grant_tables(transaction).await
}
