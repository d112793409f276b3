//! The list of loads.

use chrono::{DateTime, Utc};
use engine::catalog::{FileHash, LoadDetail, LoadSummary};
use engine::history::{AsOf, LoadKind};
use engine::paging::{ListQuery, Page, Sort};
use engine::report::Report;
use sea_orm::ActiveValue::NotSet;
use sea_orm::sea_query::extension::postgres::PgExpr;
use sea_orm::sea_query::{Expr, ExprTrait, Func};
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, EntityTrait, IntoActiveModel, JoinType, Order,
    PaginatorTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
};

use crate::access::Sight;
use crate::entities::{load, loader, loader_version};
use crate::loaders::{LoaderId, Version};
use crate::paging::{containing, limited};
use crate::shared::{self, SharedVersion};
use crate::{Result, Transaction};

pub struct NewLoad<'a> {
    pub number: i32,
    pub version: Version,
    pub author: &'a str,
    pub report: &'a Report,
    pub cause: Cause<'a>,
}

pub enum Cause<'a> {
    File {
        hash: &'a FileHash,
        name: &'a str,
        sheets: &'a [String],
        shared: &'a [SharedVersion],
        confirmed_by: Option<&'a str>,
        idempotency_key: Option<&'a str>,
    },
    /// With the load that it undoes or redoes.
    Edit(LoadKind, Option<i32>),
}

pub(crate) fn kind(name: &str) -> Result<LoadKind> {
    Ok(serde_json::from_value(name.into())?)
}

/// The number of the load that holds the lock.
pub async fn next_number(transaction: &Transaction) -> Result<i32> {
    let last = load::Entity::find()
        .select_only()
        .expr(load::Column::Number.max());
    let last: Option<Option<i32>> = last.into_tuple().one(transaction).await?;
    Ok(last.flatten().unwrap_or_default() + 1)
}

pub async fn insert(transaction: &Transaction, new: NewLoad<'_>) -> Result<()> {
    let mut row = load::Model {
        number: new.number,
        loader: new.version.loader.0,
        version: new.version.number,
        shared: serde_json::json!([]),
        author: new.author.to_owned(),
        report: serde_json::to_value(new.report)?,
        ..Default::default()
    };
    let kind = match new.cause {
        Cause::File {
            hash,
            name,
            sheets,
            shared,
            confirmed_by,
            idempotency_key,
        } => {
            (row.file, row.file_name) = (Some(hash.0.clone()), name.replace('\0', ""));
            (row.sheets, row.shared) = (sheets.to_vec(), serde_json::to_value(shared)?);
            row.confirmed_by = confirmed_by.map(str::to_owned);
            row.idempotency_key = idempotency_key.map(str::to_owned);
            LoadKind::File
        }
        Cause::Edit(kind, target) => {
            row.target = target;
            kind
        }
    };
    row.kind = serde_json::from_value(serde_json::to_value(kind)?)?;
    if let Some(target) = row.target {
        // What stood last for the target, be it the target itself, an undo or a redo, is undone.
        let is_in_chain = load::Column::Number
            .eq(target)
            .or(load::Column::Target.eq(target));
        let undone =
            load::Entity::update_many().col_expr(load::Column::UndoneBy, Expr::value(row.number));
        undone
            .filter(is_in_chain)
            .filter(load::Column::UndoneBy.is_null())
            .exec(transaction)
            .await?;
    }
    if let Some(target) = row.target.filter(|_| kind == LoadKind::Redo) {
        let redone =
            load::Entity::update_many().col_expr(load::Column::UndoneBy, Expr::value(None::<i32>));
        redone
            .filter(load::Column::Number.eq(target))
            .exec(transaction)
            .await?;
    }
    let mut row = row.into_active_model().reset_all();
    row.loaded_at = NotSet;
    load::Entity::insert(row)
        .exec_without_returning(transaction)
        .await?;
    Ok(())
}

/// The numbers of a loader's loads, and the last date in those of its files that still count.
pub(crate) async fn of_loader(
    connection: &impl ConnectionTrait,
    loader: LoaderId,
) -> Result<(Vec<i32>, Option<String>)> {
    let last =
        Expr::cust("CASE WHEN undone_by IS NULL AND NOT is_purged THEN report ->> 'last' END");
    let own = load::Entity::find().filter(load::Column::Loader.eq(loader.0));
    let own = own
        .order_by_desc(load::Column::Number)
        .select_only()
        .column(load::Column::Number);
    let rows = own
        .expr_as(last, "last")
        .into_tuple::<(i32, Option<String>)>()
        .all(connection)
        .await?;
    Ok((
        rows.iter().map(|own| own.0).collect(),
        rows.into_iter().filter_map(|own| own.1).max(),
    ))
}

/// The last load that a moment of the past had, and that moment. `None` for a load to come.
pub async fn moment(
    connection: &impl ConnectionTrait,
    as_of: AsOf,
) -> Result<Option<(i32, DateTime<Utc>)>> {
    let loads = load::Entity::find().order_by_desc(load::Column::Number);
    Ok(match as_of {
        AsOf::Load(number) => {
            let row = loads
                .filter(load::Column::Number.eq(number))
                .one(connection)
                .await?;
            row.map(|own| (number, own.loaded_at))
        }
        AsOf::Time(time) => {
            let row = loads
                .filter(load::Column::LoadedAt.lte(time))
                .one(connection)
                .await?;
            Some((row.map_or(0, |own| own.number), time))
        }
    })
}

pub async fn is_last_of_loader(transaction: &Transaction, number: i32) -> Result<bool> {
    let later = "SELECT FROM loads WHERE number > $1 \
                 AND loader = (SELECT loader FROM loads WHERE number = $1)";
    Ok(transaction
        .rows(later, vec![number.into()])
        .await?
        .is_empty())
}

/// The version of its loader that a load used.
pub async fn version(connection: &impl ConnectionTrait, number: i32) -> Result<Option<Version>> {
    let row = load::Entity::find_by_id(number).one(connection).await?;
    Ok(row.map(|own| Version {
        loader: LoaderId(own.loader),
        number: own.version,
        is_new: false,
    }))
}

pub async fn list(
    connection: &impl ConnectionTrait,
    sight: &Sight,
    query: &ListQuery,
) -> Result<Page<LoadSummary>> {
    let to_loader = load::Entity::belongs_to(loader::Entity)
        .from(load::Column::Loader)
        .to(loader::Column::Id);
    let has = |column: Expr| column.ilike(containing(&query.search));
    let is_found = has(Expr::col(load::Column::FileName))
        .or(has(Expr::col(load::Column::Author)))
        .or(has(Expr::col(loader::Column::Name)))
        .or(has(Expr::col(loader::Column::Code)));
    let mut found = load::Entity::find()
        .join(JoinType::InnerJoin, to_loader.into())
        .filter(sight.loaders(load::Column::Loader))
        .filter(is_found);
    if let Some(code) = &query.loader {
        found = found
            .filter(loader::Column::Code.eq(code.as_str()))
            .filter(loader::Column::DeletedAt.is_null());
    }
    let total = found.clone().count(connection).await?;
    let lower = |column| Expr::from(Func::lower(column));
    let sorted = match query.sort {
        Sort::Name => found.order_by_asc(lower(Expr::col(load::Column::FileName))),
        Sort::Code => found.order_by_asc(lower(Expr::col(loader::Column::Name))),
        Sort::Newest | Sort::Oldest => found,
    };
    let order = if query.sort == Sort::Oldest {
        Order::Asc
    } else {
        Order::Desc
    };
    let before = query
        .number_cursor()
        .map(|own| load::Column::Number.lt(own));
    let sorted = sorted
        .order_by(load::Column::Number, order)
        .apply_if(before, QueryFilter::filter);
    let rows = limited(sorted, query)
        .select_also(loader::Entity)
        .all(connection)
        .await?;
    let items = rows.into_iter().map(|(load, loader)| {
        let mut summary = summary(load, loader.unwrap_or_default())?;
        (summary.report.left_out, summary.report.warnings) = Default::default();
        Ok(summary)
    });
    Ok(Page {
        items: items.collect::<Result<_>>()?,
        total,
    })
}

fn summary(load: load::Model, loader: loader::Model) -> Result<LoadSummary> {
    let report = serde_json::from_value(load.report)?;
    Ok(LoadSummary {
        number: load.number,
        loader_code: loader.code,
        loader_name: loader.name,
        loader_deleted: loader.deleted_at.is_some(),
        version: load.version,
        kind: kind(&load.kind)?,
        target: load.target,
        undone_by: load.undone_by,
        is_purged: load.is_purged,
        file_name: load.file_name,
        has_file: load.file.is_some(),
        confirmed_by: load.confirmed_by,
        author: load.author,
        loaded_at: load.loaded_at,
        report,
    })
}

async fn seen(
    connection: &impl ConnectionTrait,
    sight: &Sight,
    number: i32,
) -> Result<Option<load::Model>> {
    let row = load::Entity::find_by_id(number).filter(sight.loaders(load::Column::Loader));
    Ok(row.one(connection).await?)
}

/// The name and the hash of a load's file.
pub async fn file(
    connection: &impl ConnectionTrait,
    sight: &Sight,
    number: i32,
) -> Result<Option<(String, FileHash)>> {
    let row = seen(connection, sight, number).await?;
    Ok(row.and_then(|own| Some((own.file_name, FileHash(own.file?)))))
}

/// The loader, file and report of the load that someone made with this idempotency key.
pub async fn with_key(
    transaction: &Transaction,
    author: &str,
    key: &str,
) -> Result<Option<(LoaderId, Option<FileHash>, Report)>> {
    let own = load::Column::Author
        .eq(author)
        .and(load::Column::IdempotencyKey.eq(key));
    let Some(row) = load::Entity::find().filter(own).one(transaction).await? else {
        return Ok(None);
    };
    Ok(Some((
        LoaderId(row.loader),
        row.file.map(FileHash),
        serde_json::from_value(row.report)?,
    )))
}

pub async fn find(
    connection: &impl ConnectionTrait,
    sight: &Sight,
    number: i32,
) -> Result<Option<LoadDetail>> {
    let Some(mut load) = seen(connection, sight, number).await? else {
        return Ok(None);
    };
    // Warnings quote the values that a load found stored.
    if sight.borders_on(connection, load.loader).await? {
        load.report["warnings"] = serde_json::json!([]);
    }
    let loader = loader::Entity::find_by_id(load.loader)
        .one(connection)
        .await?;
    let version = loader_version::Entity::find_by_id((load.loader, load.version)).one(connection);
    let version = version.await?.unwrap_or_default();
    let mut used = Vec::new();
    for own in serde_json::from_value::<Vec<SharedVersion>>(load.shared.clone())? {
        used.extend(shared::find_version(connection, &own).await?);
    }
    Ok(Some(LoadDetail {
        is_version_deleted: version.deleted_at.is_some(),
        definition: crate::loaders::decode(version)?.with_needs(&used),
        sheets: load.sheets.clone(),
        summary: summary(load, loader.unwrap_or_default())?,
    }))
}
