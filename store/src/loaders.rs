//! Loaders, each with its latest version.

use chrono::{DateTime, Utc};
use engine::catalog::{Basis, LoaderSummary, SavedLoader};
use engine::definition::{Code, Definition, FORMAT_VERSION};
use engine::paging::{ListQuery, Page, Sort};
use engine::plan::Sample;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::extension::postgres::PgExpr;
use sea_orm::sea_query::{Expr, ExprTrait, Func, LockType, NullOrdering};
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, DbBackend, EntityTrait, IntoActiveModel, Order,
    PaginatorTrait, QueryFilter, QueryOrder, QuerySelect, Select, SqlErr, Statement,
};

use crate::access::Sight;
use crate::entities::{loader, loader_version};
use crate::paging::{containing, part};
use crate::{Error, Result, Transaction, readable, storable};

/// A loader's key, which outlives its code: a deleted loader's code can be used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoaderId(pub(crate) i32);

#[derive(Clone, Copy, Debug)]
pub struct Version {
    pub loader: LoaderId,
    pub number: i32,
    /// Whether this save made it.
    pub is_new: bool,
}

fn existing() -> Select<loader::Entity> {
    loader::Entity::find().filter(loader::Column::DeletedAt.is_null())
}

pub(crate) fn with_code(code: &Code) -> Select<loader::Entity> {
    existing().filter(loader::Column::Code.eq(code.as_str()))
}

/// The key of any loader, hidden or not.
pub async fn id(connection: &impl ConnectionTrait, code: &Code) -> Result<Option<LoaderId>> {
    Ok(with_code(code)
        .one(connection)
        .await?
        .map(|row| LoaderId(row.id)))
}

/// The loader with a code, and any restricted one that had it, whose data is still hidden.
pub async fn past_and_present(
    connection: &impl ConnectionTrait,
    code: &Code,
) -> Result<Vec<LoaderId>> {
    let matters = loader::Column::DeletedAt
        .is_null()
        .or(loader::Column::IsRestricted.eq(true));
    let rows = loader::Entity::find()
        .filter(loader::Column::Code.eq(code.as_str()))
        .filter(matters);
    Ok(rows
        .all(connection)
        .await?
        .iter()
        .map(|own| LoaderId(own.id))
        .collect())
}

pub async fn find(
    connection: &impl ConnectionTrait,
    sight: &Sight,
    code: &Code,
) -> Result<Option<SavedLoader>> {
    let seen = with_code(code).filter(sight.loaders(loader::Column::Id));
    let Some(row) = seen.one(connection).await? else {
        return Ok(None);
    };
    Ok(Some(SavedLoader {
        definition: definition(connection, &row).await?,
        version: row.version,
        is_restricted: row.is_restricted,
        // A sample only feeds examples, and the next file brings a new one.
        sample: row
            .sample
            .and_then(|sample| serde_json::from_value(sample).ok()),
    }))
}

async fn definition(connection: &impl ConnectionTrait, row: &loader::Model) -> Result<Definition> {
    let version = loader_version::Entity::find_by_id((row.id, row.version))
        .one(connection)
        .await?;
    decode(version.ok_or_else(|| Error::Unreadable(format!("{} has no version", row.code)))?)
}

pub(crate) fn decode(version: loader_version::Model) -> Result<Definition> {
    readable(version.format, version.definition)
}

/// The latest definition of every loader, the one saved last first.
pub async fn definitions(
    connection: &impl ConnectionTrait,
    sight: &Sight,
) -> Result<Vec<Definition>> {
    let is_latest =
        "(loader, number) IN (SELECT id, version FROM loaders WHERE deleted_at IS NULL)";
    let latest = loader_version::Entity::find().filter(Expr::cust(is_latest));
    let latest = latest.filter(sight.loaders(loader_version::Column::Loader));
    let latest = latest.order_by_desc(loader_version::Column::SavedAt);
    latest
        .all(connection)
        .await?
        .into_iter()
        .map(decode)
        .collect()
}

const MAKES: &str = "(
    SELECT CASE WHEN definition -> 'table' IS NOT NULL THEN 'table'
        WHEN definition -> 'inputs' IS NOT NULL THEN 'source'
        WHEN definition -> 'graph' IS NOT NULL THEN 'graph' ELSE 'series' END
    FROM loader_versions WHERE loader = loaders.id AND number = version
)";

/// A loader that says when its files are expected.
pub struct Expecting {
    pub code: String,
    pub schedule: String,
    pub zone: String,
    /// When it was given this schedule, and when it last loaded a file that is not undone.
    pub since: DateTime<Utc>,
    pub last_file: Option<DateTime<Utc>>,
}

const EXPECTING: &str = "
    SELECT code, definition ->> 'expected', definition ->> 'time_zone', (
        SELECT min(saved_at) FROM loader_versions AS own
        WHERE own.loader = id AND own.definition -> 'expected' = latest.definition -> 'expected'
    ), (SELECT max(loaded_at) FROM loads WHERE loader = id AND kind = 'file' AND undone_by IS NULL)
    FROM loaders JOIN loader_versions AS latest ON loader = id AND number = version
    WHERE code = ANY ($1) AND loaders.deleted_at IS NULL AND definition ->> 'expected' <> ''";

/// Those among these loaders.
pub async fn expecting(
    connection: &impl ConnectionTrait,
    codes: Vec<String>,
) -> Result<Vec<Expecting>> {
    let query = Statement::from_sql_and_values(DbBackend::Postgres, EXPECTING, [codes.into()]);
    let read = |row: sea_orm::QueryResult| {
        let (code, schedule, zone, since, last_file) = row.try_get_many_by_index()?;
        Ok(Expecting {
            code,
            schedule,
            zone,
            since,
            last_file,
        })
    };
    connection
        .query_all_raw(query)
        .await?
        .into_iter()
        .map(read)
        .collect()
}

pub async fn list(
    connection: &impl ConnectionTrait,
    sight: &Sight,
    query: &ListQuery,
) -> Result<Page<LoaderSummary>> {
    use loader::Column;
    let has = |column: Column| Expr::col(column).ilike(containing(&query.search));
    let found = existing()
        .filter(sight.loaders(Column::Id))
        .filter(has(Column::Code).or(has(Column::Name)));
    let total = found.clone().count(connection).await?;
    let loads = Expr::cust("(SELECT count(*) FROM loads WHERE loader = loaders.id)");
    let last = Expr::cust("(SELECT max(loaded_at) FROM loads WHERE loader = loaders.id)");
    let sorted = match query.sort {
        Sort::Newest => found.order_by_with_nulls(last.clone(), Order::Desc, NullOrdering::Last),
        Sort::Oldest => found.order_by_with_nulls(last.clone(), Order::Asc, NullOrdering::First),
        Sort::Name => found.order_by_asc(Expr::from(Func::lower(Expr::col(Column::Name)))),
        Sort::Code => found,
    };
    let rows = part(sorted, Column::Code, query)
        .select_only()
        .columns([
            Column::Code,
            Column::Name,
            Column::Version,
            Column::IsRestricted,
        ])
        .expr_as(loads, "loads")
        .expr_as(last, "last_load")
        .expr_as(Expr::cust(MAKES), "makes")
        .into_tuple::<(
            String,
            String,
            i32,
            bool,
            i64,
            Option<DateTime<Utc>>,
            String,
        )>();
    let summary = |(code, name, version, is_restricted, loads, last_load, makes)| LoaderSummary {
        makes,
        late_since: None,
        failure: None,
        code,
        name,
        version,
        loads,
        last_load,
        is_restricted,
    };
    let items = rows
        .all(connection)
        .await?
        .into_iter()
        .map(summary)
        .collect();
    Ok(Page { items, total })
}

/// Saves a definition as its loader's next version, unless it is the latest one already.
///
/// # Errors
/// [`Error::CodeTaken`] and [`Error::Conflict`] when `basis` is not what is saved, and
/// [`Error::NulInSetting`].
pub async fn save(
    transaction: &Transaction,
    sight: &Sight,
    new: &Definition,
    basis: Basis,
    sample: Option<&Sample>,
    (author, comment): (&str, &str),
) -> Result<Version> {
    let code = || new.code.to_string();
    let json = storable(new, &format!("the loader {}", new.code))?;
    let row = with_code(&new.code)
        .lock(LockType::NoKeyUpdate)
        .one(transaction)
        .await?;
    let (mut changed, latest, is_same) = match (row, basis) {
        (Some(row), _) if !sight.sees(LoaderId(row.id)) => return Err(Error::CodeTaken(code())),
        (Some(_), Basis::New) => return Err(Error::CodeTaken(code())),
        (None, Basis::Version(_)) => return Err(Error::Conflict(code())),
        (None, _) => (
            loader::ActiveModel {
                code: Set(code()),
                ..Default::default()
            },
            0,
            false,
        ),
        (Some(row), _) => {
            let is_same = definition(transaction, &row).await? == *new;
            if !is_same && matches!(basis, Basis::Version(number) if number != row.version) {
                return Err(Error::Conflict(code()));
            }
            (row.clone().into_active_model(), row.version, is_same)
        }
    };
    let number = match changed.id.try_as_ref() {
        Some(id) if !is_same => crate::versions::highest(transaction, *id).await? + 1,
        Some(_) => latest,
        None => 1,
    };
    (changed.name, changed.version) = (Set(new.title().to_owned()), Set(number));
    if let Some(sample) = sample {
        changed.sample = Set(Some(serde_json::to_value(sample)?));
    }
    let saved = if latest == 0 {
        changed.insert(transaction).await
    } else {
        changed.update(transaction).await
    };
    let saved = saved.map_err(|error| match error.sql_err() {
        Some(SqlErr::UniqueConstraintViolation(_)) => Error::CodeTaken(code()),
        _ => error.into(),
    })?;
    if !is_same {
        let version = loader_version::ActiveModel {
            loader: Set(saved.id),
            number: Set(number),
            format: Set(FORMAT_VERSION),
            definition: Set(json),
            comment: Set(comment.trim().replace('\0', "")),
            author: Set(author.to_owned()),
            ..Default::default()
        };
        loader_version::Entity::insert(version)
            .exec_without_returning(transaction)
            .await?;
    }
    Ok(Version {
        loader: LoaderId(saved.id),
        number,
        is_new: !is_same,
    })
}

/// Hides a loader and frees its code. What it loaded stays, and stays restricted if it was.
pub async fn delete(transaction: &Transaction, loader: LoaderId) -> Result<()> {
    crate::sftp::users::delete(transaction, loader, None).await?;
    loader::Entity::update_many()
        .col_expr(loader::Column::DeletedAt, Expr::current_timestamp())
        .filter(loader::Column::Id.eq(loader.0))
        .exec(transaction)
        .await?;
    Ok(())
}
