//! Roles of the database that read the `data` views and the loaded tables, and nothing else.

use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::OnConflict;
use sea_orm::{ConnectionTrait, EntityTrait};

use crate::entities::sql_login::{ActiveModel, Column, Entity};
use crate::loaders::LoaderId;
use crate::{Error, Result, Transaction};

// Postgres's `format` quotes a login's name, %1$I, and its password, %2$L.
const CREATE: &str = "CREATE ROLE %1$I;";
/// `data.events_between` reads `visible_blocks`. Without the use of its schema, no query can.
const GRANT: &str = "
    SET LOCAL password_encryption = 'scram-sha-256';
    ALTER ROLE %1$I LOGIN PASSWORD %2$L;
    ALTER ROLE %1$I SET default_transaction_read_only = on;
    ALTER ROLE %1$I SET search_path = data;
    GRANT USAGE ON SCHEMA data TO %1$I;
    GRANT SELECT ON data.records, data.events, data.nodes, data.attributes, data.relations,
        visible_blocks TO %1$I;";
const DROP: &str = "
    REVOKE ALL ON data.records, data.events, data.nodes, data.attributes, data.relations,
        visible_blocks FROM %1$I;
    REVOKE ALL ON SCHEMA data FROM %1$I;
    DROP ROLE %1$I;";

/// The statements that give each login just the tables of the loaders that it sees. With `$1`,
/// they take all from that one.
const TABLE_GRANTS: &str = "
    WITH wanted AS (
        SELECT login.name AS login, schema, relation,
            login.name <> $1 AND (NOT is_restricted OR loader = ANY (login.loaders)) AS may_read,
            has_table_privilege(pg_roles.oid, relation, 'SELECT') AS reads,
            has_schema_privilege(pg_roles.oid, schema, 'USAGE') AS enters
        FROM sql_logins AS login JOIN pg_roles ON rolname = login.name,
            present_tables JOIN loaders ON loaders.id = loader
    )
    SELECT format(
        CASE WHEN may_read THEN 'GRANT SELECT ON %s TO %I;' ELSE 'REVOKE ALL ON %s FROM %I;' END,
        relation, login
    ) FROM wanted WHERE may_read <> reads
    UNION SELECT format('GRANT USAGE ON SCHEMA %I TO %I;', schema, login)
    FROM wanted WHERE may_read AND NOT enters
    UNION SELECT format('REVOKE ALL ON SCHEMA %I FROM %I;', nspname, rolname)
    FROM pg_namespace, aclexplode(nspacl) JOIN pg_roles ON pg_roles.oid = grantee
    WHERE rolname = $1";

/// Call this whenever a table, a login or a restriction has changed.
pub(crate) async fn grant_tables(transaction: &Transaction) -> Result<()> {
    grant_tables_but(transaction, "").await
}

async fn grant_tables_but(transaction: &Transaction, login: &str) -> Result<()> {
    match transaction
        .column::<String>(TABLE_GRANTS, vec![login.into()])
        .await?
        .concat()
    {
        statements if statements.is_empty() => Ok(()),
        statements => transaction.run(&statements).await,
    }
}

/// Makes a login, or gives one that was made here another password and other loaders.
///
/// # Errors
/// [`Error::RoleTaken`] where someone else made a role of this name.
pub async fn save(
    transaction: &Transaction,
    name: &str,
    password: &str,
    loaders: &[LoaderId],
) -> Result<()> {
    let is_known = Entity::find_by_id(name).one(transaction).await?.is_some();
    match (has_role(transaction, name).await?, is_known) {
        (true, false) => return Err(Error::RoleTaken(name.to_owned())),
        (true, true) => {}
        (false, _) => run(transaction, [CREATE, name, ""]).await?,
    }
    run(transaction, [GRANT, name, password]).await?;
    let row = ActiveModel {
        name: Set(name.to_owned()),
        loaders: Set(loaders.iter().map(|own| own.0).collect()),
    };
    let update = OnConflict::column(Column::Name)
        .update_column(Column::Loaders)
        .to_owned();
    Entity::insert(row)
        .on_conflict(update)
        .exec_without_returning(transaction)
        .await?;
    grant_tables(transaction).await
}

/// `false` if no such login was made here.
pub async fn delete(transaction: &Transaction, name: &str) -> Result<bool> {
    let is_known = Entity::find_by_id(name).one(transaction).await?.is_some();
    if is_known && has_role(transaction, name).await? {
        grant_tables_but(transaction, name).await?;
        run(transaction, [DROP, name, ""]).await?;
    }
    Entity::delete_by_id(name).exec(transaction).await?;
    Ok(is_known)
}

async fn has_role(transaction: &Transaction, name: &str) -> Result<bool> {
    let query = "SELECT FROM pg_roles WHERE rolname = $1";
    Ok(!transaction.rows(query, vec![name.into()]).await?.is_empty())
}

/// Runs statements that can take no parameters, with a name and a password filled in.
async fn run(transaction: &Transaction, parts: [&str; 3]) -> Result<()> {
    let filled =
        transaction.column::<String>("SELECT format($1, $2, $3)", parts.map(Into::into).into());
    transaction
        .execute_unprepared(&filled.await?.concat())
        .await?;
    Ok(())
}
