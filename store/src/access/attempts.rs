//! Slows the guessing of passwords, whichever server is asked.

use sea_orm::sea_query::Expr;
use sea_orm::{ConnectionTrait, DbBackend, EntityTrait, QueryFilter, QuerySelect, Statement};

use crate::entities::attempt::Entity;
use crate::{Result, sha256};

/// After five attempts, each waits twice as long as the last, up to 256 seconds.
const COUNT: &str = "
    INSERT INTO attempts VALUES ($1, 1, now())
    ON CONFLICT (name) DO UPDATE SET
        count = attempts.count + 1,
        next_at = now() + interval '1 second'
            * CASE WHEN attempts.count < 4 THEN 0 ELSE 2 ^ least(attempts.count - 3, 8) END
    WHERE attempts.next_at <= clock_timestamp()";

fn key(name: &str) -> String {
    sha256(name.trim().to_lowercase().as_bytes())
}

/// Counts an attempt before it is checked, so that many at once gain nothing. If it comes too
/// soon, gives the seconds to wait.
pub async fn count(connection: &impl ConnectionTrait, name: &str) -> Result<Option<i32>> {
    let is_old = Expr::cust("next_at < now() - interval '1 hour'");
    Entity::delete_many()
        .filter(is_old)
        .exec(connection)
        .await?;
    let count = Statement::from_sql_and_values(DbBackend::Postgres, COUNT, [key(name).into()]);
    if connection.execute_raw(count).await?.rows_affected() > 0 {
        return Ok(None);
    }
    let wait = Expr::cust("greatest(ceil(extract(epoch FROM next_at - now())), 1)::integer");
    let wait = Entity::find_by_id(key(name)).select_only().expr(wait);
    Ok(Some(wait.into_tuple().one(connection).await?.unwrap_or(1)))
}

pub async fn forget(connection: &impl ConnectionTrait, name: &str) -> Result<()> {
    Entity::delete_by_id(key(name)).exec(connection).await?;
    Ok(())
}
