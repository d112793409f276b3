//! Who changed or loaded what. An entry is written in the transaction of its change.

use engine::access::AuditEntry;
use engine::paging::{ListQuery, Page};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{ConnectionTrait, EntityTrait, PaginatorTrait, QueryFilter, QueryOrder};

use crate::entities::audit_entry::{ActiveModel, Column, Entity, Model};
use crate::paging::{containing, limited};
use crate::{Result, Transaction};

pub async fn insert(
    transaction: &Transaction,
    author: &str,
    door: &str,
    action: &str,
) -> Result<()> {
    let row = ActiveModel {
        author: Set(author.to_owned()),
        door: Set(door.to_owned()),
        action: Set(action.replace('\0', "")),
        ..Default::default()
    };
    Entity::insert(row)
        .exec_without_returning(transaction)
        .await?;
    Ok(())
}

/// The entries that have each word of the search, the latest first.
pub async fn list(
    connection: &impl ConnectionTrait,
    query: &ListQuery,
) -> Result<Page<AuditEntry>> {
    let has =
        |word| Expr::cust_with_values("concat_ws(' ', author, door, action) ILIKE $1", [word]);
    let words = query.search.split_whitespace().map(containing);
    let found = words.map(has).fold(Entity::find(), QueryFilter::filter);
    let total = found.clone().count(connection).await?;
    let rows = limited(found.order_by_desc(Column::Number), query)
        .all(connection)
        .await?;
    let entry = |row: Model| AuditEntry {
        at: row.at,
        author: row.author,
        door: row.door,
        action: row.action,
    };
    Ok(Page {
        items: rows.into_iter().map(entry).collect(),
        total,
    })
}
