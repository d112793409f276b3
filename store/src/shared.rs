//! Series sets, types and settings, each with its versions.

use engine::catalog::{Basis, SavedShared};
use engine::definition::{FORMAT_VERSION, Shared, SharedKind};
use engine::paging::{ListQuery, Page, Sort};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::extension::postgres::PgExpr;
use sea_orm::sea_query::{Expr, ExprTrait, Func};
use sea_orm::{
    ColumnTrait, Condition, ConnectionTrait, EntityTrait, PaginatorTrait, QueryFilter, QueryOrder,
    Select,
};
use serde::{Deserialize, Serialize};

use crate::entities::shared_version::{ActiveModel, Column, Entity, Model};
use crate::paging::{containing, part};
use crate::{Error, Lock, Result, Transaction, readable, storable};

/// One version, as a load refers to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SharedVersion(pub SharedKind, pub String, pub i32);

fn stored_kind(kind: SharedKind) -> &'static str {
    match kind {
        SharedKind::Set => "set",
        SharedKind::RecordType => "record_type",
        SharedKind::EventType => "event_type",
        SharedKind::Conversions => "conversions",
    }
}

fn is(kind: SharedKind, key: &str) -> Condition {
    let key = Column::Key.eq(key.replace('\0', ""));
    Condition::all()
        .add(Column::Kind.eq(stored_kind(kind)))
        .add(key)
}

fn current(kinds: &[SharedKind]) -> Select<Entity> {
    let kinds = kinds.iter().copied().map(stored_kind);
    Entity::find()
        .filter(Column::IsCurrent.eq(true))
        .filter(Column::Kind.is_in(kinds))
}

fn decode(row: Model) -> Result<SavedShared> {
    Ok(SavedShared {
        item: readable(row.format, row.content)?,
        version: row.number,
        author: row.author,
        saved_at: row.saved_at,
        loaders: Vec::new(),
    })
}

pub async fn find(
    connection: &impl ConnectionTrait,
    kind: SharedKind,
    key: &str,
) -> Result<Option<SavedShared>> {
    let row = current(&[kind])
        .filter(is(kind, key))
        .one(connection)
        .await?;
    row.map(decode).transpose()
}

pub(crate) async fn find_version(
    connection: &impl ConnectionTrait,
    version: &SharedVersion,
) -> Result<Option<Shared>> {
    let rows = Entity::find().filter(is(version.0, &version.1));
    let row = rows
        .filter(Column::Number.eq(version.2))
        .one(connection)
        .await?;
    row.map(|row| Ok(decode(row)?.item)).transpose()
}

pub async fn all(
    connection: &impl ConnectionTrait,
    kinds: &[SharedKind],
) -> Result<Vec<SavedShared>> {
    let rows = current(kinds)
        .order_by_asc(Column::Title)
        .all(connection)
        .await?;
    rows.into_iter().map(decode).collect()
}

pub async fn list(
    connection: &impl ConnectionTrait,
    kinds: &[SharedKind],
    query: &ListQuery,
) -> Result<Page<SavedShared>> {
    let has = |column: Column| Expr::col(column).ilike(containing(&query.search));
    let found = current(kinds).filter(has(Column::Key).or(has(Column::Title)));
    let total = found.clone().count(connection).await?;
    let sorted = match query.sort {
        Sort::Newest => found.order_by_desc(Column::SavedAt),
        Sort::Oldest => found.order_by_asc(Column::SavedAt),
        Sort::Name => found.order_by_asc(Expr::from(Func::lower(Expr::col(Column::Title)))),
        Sort::Code => found,
    };
    let rows = part(sorted, Column::Key, query).all(connection).await?;
    let items = rows.into_iter().map(decode).collect::<Result<_>>()?;
    Ok(Page { items, total })
}

/// Saves the next version, unless it is the current one already, and returns its number.
///
/// # Errors
/// [`Error::SharedTaken`] and [`Error::SharedConflict`] when `basis` is not what is saved.
pub async fn save(
    transaction: &Transaction,
    item: &Shared,
    basis: Basis,
    author: &str,
) -> Result<i32> {
    let (kind, key) = (item.kind(), item.key());
    let what = format!("{} {key}", kind.noun()).trim().to_owned();
    let content = storable(item, &format!("the {what}"))?;
    Lock::Edits.take(transaction).await?;
    match (find(transaction, kind, key).await?, basis) {
        (Some(saved), _) if saved.item == *item => return Ok(saved.version),
        (Some(_), Basis::New) if !key.is_empty() => {
            return Err(Error::SharedTaken(kind.noun(), key.to_owned()));
        }
        (Some(saved), Basis::Version(number)) if number == saved.version => {}
        (None, Basis::New) | (_, Basis::Any) => {}
        _ => return Err(Error::SharedConflict(what)),
    }
    delete(transaction, kind, key).await?;
    let earlier = Entity::find()
        .filter(is(kind, key))
        .count(transaction)
        .await?;
    let number = i32::try_from(earlier + 1).unwrap_or(i32::MAX);
    let row = ActiveModel {
        kind: Set(stored_kind(kind).to_owned()),
        key: Set(key.to_owned()),
        number: Set(number),
        is_current: Set(true),
        format: Set(FORMAT_VERSION),
        title: Set(item.title().to_owned()),
        content: Set(content),
        author: Set(author.to_owned()),
        ..Default::default()
    };
    Entity::insert(row)
        .exec_without_returning(transaction)
        .await?;
    Ok(number)
}

/// Its versions stay, for the loads that used them.
pub async fn delete(connection: &impl ConnectionTrait, kind: SharedKind, key: &str) -> Result<()> {
    let hidden = Entity::update_many().col_expr(Column::IsCurrent, Expr::value(false));
    hidden
        .filter(is(kind, key))
        .filter(Column::IsCurrent.eq(true))
        .exec(connection)
        .await?;
    Ok(())
}
