//! The properties that people set by hand.

use engine::value::{Properties, Value};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, EntityTrait, PaginatorTrait, QueryFilter};

use crate::entities::hand_properties::{ActiveModel, Column, Entity};
use crate::{Lock, Result, Transaction, storable};

/// Sets a property by hand or, with no value, goes back to what loads say.
pub async fn set_property(
    transaction: &Transaction,
    record: &str,
    (name, value): (&str, Option<Value>),
    author: &str,
) -> Result<()> {
    Lock::Edits.take(transaction).await?;
    let own = Column::Record.eq(record).and(Column::IsCurrent.eq(true));
    let current = Entity::find().filter(own.clone()).one(transaction).await?;
    let earlier = Entity::find()
        .filter(Column::Record.eq(record))
        .count(transaction)
        .await?;
    let number = i32::try_from(earlier + 1).unwrap_or(i32::MAX);
    let properties = current.map(|own| serde_json::from_value::<Properties>(own.properties));
    let mut properties = properties.transpose()?.unwrap_or_default();
    properties.shift_remove(name);
    properties.extend(value.map(|value| (name.to_owned(), value)));
    let replaced = Entity::update_many().col_expr(Column::IsCurrent, Expr::value(false));
    replaced.filter(own).exec(transaction).await?;
    let row = ActiveModel {
        record: Set(record.to_owned()),
        number: Set(number),
        is_current: Set(true),
        properties: Set(storable(&properties, record)?),
        author: Set(author.to_owned()),
        ..Default::default()
    };
    Entity::insert(row)
        .exec_without_returning(transaction)
        .await?;
    Ok(())
}
