//! Stored records as people look them up.

use engine::catalog::{RecordDetail, RecordSummary};
use engine::events::Events;
use engine::history::Whole;
use engine::paging::{ListQuery, Page, Sort};
use engine::plan::KnownRecord;
use engine::preview::sparkline;
use engine::series::StoredRecord;
use foldhash::HashMap;
use sea_orm::sea_query::{Expr, ExprTrait, Func};
use sea_orm::{
    ColumnTrait, Condition, ConnectionTrait, EntityTrait, PaginatorTrait, QueryFilter, QueryOrder,
    QuerySelect, QueryTrait, Select,
};

use super::{blocks, records};
use crate::access::Sight;
use crate::entities::block;
use crate::entities::current_record::{Column, Entity, Model};
use crate::paging::{containing, part};
use crate::{Result, Transaction};

fn seen(sight: &Sight) -> Select<Entity> {
    let mut rows = Entity::find().filter(sight.records("current_records"));
    if let Some((load, time)) = sight.past {
        let past = Func::cust("records_as_of").args([Expr::value(load), Expr::value(time)]);
        QueryTrait::query(&mut rows)
            .from_clear()
            .from_function(past, "current_records");
    }
    rows
}

/// Those of these records that there are, in order.
pub async fn existing(
    transaction: &Transaction,
    sight: &Sight,
    ids: Vec<String>,
) -> Result<Vec<String>> {
    let own = seen(sight)
        .filter(Column::Record.eq_any(ids))
        .select_only()
        .column(Column::Record);
    Ok(own
        .order_by_asc(Column::Record)
        .into_tuple()
        .all(transaction)
        .await?)
}

/// A record's lists by name, each with its blocks.
type Lists = Vec<(String, Vec<Events>)>;

/// The events of records that are known to be seen.
pub(super) async fn events(
    transaction: &Transaction,
    sight: &Sight,
    ids: Vec<String>,
) -> Result<HashMap<String, Lists>> {
    let Some(load) = sight.past_load() else {
        let list = |own: blocks::StoredList| {
            (
                own.name,
                own.blocks.into_iter().map(|own| own.events).collect(),
            )
        };
        let found = blocks::of_records(transaction, ids).await?.into_iter();
        return Ok(found
            .map(|own| (own.0, own.1.into_iter().map(list).collect()))
            .collect());
    };
    let then = |whole: Whole| {
        let lists = whole
            .lists
            .iter()
            .map(|own| (own.name.clone(), own.as_of(load)));
        (whole.id, lists.filter(|own| !own.1.is_empty()).collect())
    };
    Ok(crate::history::wholes(transaction, ids, load)
        .await?
        .into_iter()
        .map(then)
        .collect())
}

pub async fn exists(transaction: &Transaction, sight: &Sight, id: &str) -> Result<bool> {
    let own = seen(sight).filter(Column::Record.eq(id.replace('\0', " ")));
    Ok(own.count(transaction).await? > 0)
}

/// Each word must be in the id, the name or a property's value. `Name=value` asks one property.
fn searching(search: &str) -> Condition {
    let search = search.replace('\0', "");
    if let Some((name, value)) = search
        .split_once('=')
        .filter(|own| !own.0.trim().contains(' '))
    {
        let named = "EXISTS (SELECT FROM jsonb_each_text(properties) \
                     WHERE lower(key) = lower($1) AND lower(value) = lower($2))";
        return Condition::all().add(Expr::cust_with_values(named, [name.trim(), value.trim()]));
    }
    let anywhere = "(record COLLATE \"default\" ILIKE $1 OR name ILIKE $1 OR type ILIKE $1 OR \
                    EXISTS (SELECT FROM jsonb_each_text(properties) WHERE value ILIKE $1))";
    let word = |word| Expr::cust_with_values(anywhere, [containing(word)]);
    search
        .split_whitespace()
        .map(word)
        .fold(Condition::all(), Condition::add)
}

pub async fn search(
    transaction: &Transaction,
    sight: &Sight,
    query: &ListQuery,
) -> Result<Page<RecordSummary>> {
    let found = seen(sight).filter(searching(&query.search));
    let total = found.clone().count(transaction).await?;
    let sorted = match query.sort {
        Sort::Name => found.order_by_asc(Expr::from(Func::lower(Expr::col(Column::Name)))),
        _ => found,
    };
    let rows = part(sorted, Column::Record, query).all(transaction).await?;
    let ids: Vec<_> = rows.iter().map(|own| own.record.clone()).collect();
    let mut glances = glances(transaction, sight, ids).await?;
    let summary = |row: Model| {
        let (events, blocks) = glances.remove(&row.record).unwrap_or_default();
        let last = blocks
            .last()
            .and_then(|own| own.timeline.instants().next_back());
        Ok(RecordSummary {
            events,
            sparkline: sparkline(&blocks),
            last: last.map(|own| own.short()),
            properties: serde_json::from_value(row.properties)?,
            id: row.record,
            name: row.name,
            kind: row.kind,
        })
    };
    let items = rows.into_iter().map(summary).collect::<Result<_>>()?;
    Ok(Page { items, total })
}

/// How many events each record has, and the last blocks of its first list.
async fn glances(
    transaction: &Transaction,
    sight: &Sight,
    ids: Vec<String>,
) -> Result<HashMap<String, (i64, Vec<Events>)>> {
    if sight.past.is_some() {
        let glance = |(id, lists): (String, Lists)| {
            let count: usize = lists.iter().flat_map(|own| &own.1).map(Events::len).sum();
            (
                id,
                (
                    count.try_into().unwrap_or(i64::MAX),
                    lists.into_iter().next().unwrap_or_default().1,
                ),
            )
        };
        return Ok(events(transaction, sight, ids)
            .await?
            .into_iter()
            .map(glance)
            .collect());
    }
    let own = block::Entity::find().filter(block::Column::Record.eq_any(ids));
    let counts = (own.clone().select_only().column(block::Column::Record))
        .expr(Expr::col(block::Column::Count).sum())
        .group_by(block::Column::Record);
    let counts = counts
        .into_tuple::<(String, i64)>()
        .all(transaction)
        .await?
        .into_iter();
    let mut glances: HashMap<_, _> = counts.map(|own| (own.0, (own.1, Vec::new()))).collect();
    // A list's last block may be a short tail, so the one before it is read too.
    let is_late = "(record, id) IN (SELECT event_blocks.record, id FROM event_blocks AS late \
                   WHERE late.record = event_blocks.record \
                   AND list = (SELECT min(list) FROM event_blocks WHERE record = late.record) \
                   ORDER BY last_time DESC LIMIT 2)";
    let late = own
        .filter(Expr::cust(is_late))
        .order_by_asc(block::Column::LastTime);
    for row in late.all(transaction).await? {
        glances
            .entry(row.record.clone())
            .or_default()
            .1
            .push(blocks::decode(row)?);
    }
    Ok(glances)
}

/// A record, with no series yet.
pub async fn detail(
    transaction: &Transaction,
    sight: &Sight,
    id: &str,
) -> Result<Option<RecordDetail>> {
    let Some(row) = seen(sight)
        .filter(Column::Record.eq(id.replace('\0', " ")))
        .one(transaction)
        .await?
    else {
        return Ok(None);
    };
    let feeders = records::feeders(transaction, vec![row.record.clone()]).await?;
    let feeders = feeders.into_values().flatten();
    Ok(Some(RecordDetail {
        id: row.record,
        name: row.name,
        kind: row.kind,
        loaded: serde_json::from_value(row.loaded)?,
        by_hand: serde_json::from_value(row.by_hand)?,
        loaders: feeders
            .filter(|own| sight.sees(own.0))
            .filter_map(|own| own.1)
            .collect(),
        lists: serde_json::from_value(row.lists)?,
        series: Vec::new(),
    }))
}

/// Those of these records that exist, with all their events.
pub async fn with_events(
    transaction: &Transaction,
    sight: &Sight,
    ids: &[String],
) -> Result<HashMap<String, StoredRecord>> {
    let ids: Vec<_> = ids
        .iter()
        .filter(|own| !own.contains('\0'))
        .cloned()
        .collect();
    let rows = seen(sight)
        .filter(Column::Record.eq_any(ids))
        .all(transaction)
        .await?;
    let ids = rows.iter().map(|own| own.record.clone()).collect();
    let mut lists = events(transaction, sight, ids).await?;
    let record = |row: Model| {
        let stored = StoredRecord {
            properties: serde_json::from_value(row.properties)?,
            by_hand: serde_json::from_value(row.by_hand)?,
            series: serde_json::from_value(row.series)?,
            lists: serde_json::from_value(row.lists)?,
            events: lists
                .remove(&row.record)
                .unwrap_or_default()
                .into_iter()
                .collect(),
        };
        Ok((row.record, stored))
    };
    rows.into_iter().map(record).collect()
}

/// The ids of the records whose property has this value, in either case.
pub async fn matching(
    transaction: &Transaction,
    sight: &Sight,
    property: &str,
    value: &str,
) -> Result<Vec<String>> {
    let values = [property, value].map(|own| own.replace('\0', ""));
    let is_found = Expr::cust_with_values("lower(properties ->> $1) = lower($2)", values);
    let ids = seen(sight)
        .filter(is_found)
        .select_only()
        .column(Column::Record);
    Ok(ids
        .order_by_asc(Column::Record)
        .into_tuple()
        .all(transaction)
        .await?)
}

/// Records as a plan knows them: with the properties that loads gave them.
pub async fn known(connection: &impl ConnectionTrait, sight: &Sight) -> Result<Vec<KnownRecord>> {
    let rows = seen(sight)
        .select_only()
        .column(Column::Record)
        .column_as(Expr::cust("loaded::text"), "loaded");
    let rows = rows
        .order_by_asc(Column::Record)
        .into_tuple::<(String, String)>()
        .all(connection)
        .await?;
    let known = |(id, own): (_, String)| {
        Ok(KnownRecord {
            id,
            properties: serde_json::from_str(&own)?,
        })
    };
    rows.into_iter().map(known).collect()
}

/// The ids of the records, in order.
pub async fn ids(transaction: &Transaction, sight: &Sight) -> Result<Vec<String>> {
    let ids = seen(sight).select_only().column(Column::Record);
    Ok(ids
        .order_by_asc(Column::Record)
        .into_tuple()
        .all(transaction)
        .await?)
}
