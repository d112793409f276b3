//! Alerts on their way out, and the datasets that may be stale.

use engine::definition::Code;

use crate::{Result, Transaction};

/// An alert is given up after this many tries, which take about a day.
const MOST_ATTEMPTS: i32 = 11;

pub struct Unsent {
    pub id: i64,
    pub recipient: String,
    pub content: serde_json::Value,
}

/// Does nothing for a recipient who has had an alert with this key.
pub async fn raise(
    transaction: &Transaction,
    key: &str,
    recipients: Vec<String>,
    content: &impl serde::Serialize,
) -> Result<()> {
    let insert = "
        INSERT INTO alerts (key, recipient, content) SELECT $1, unnest($2::text[]), $3
        ON CONFLICT DO NOTHING";
    transaction
        .rows(
            insert,
            vec![
                key.into(),
                recipients.into(),
                crate::without_nul(content)?.into(),
            ],
        )
        .await
        .map(drop)
}

/// The first that is due. It is this transaction's until that ends.
pub async fn claim(transaction: &Transaction) -> Result<Option<Unsent>> {
    let query = "
        SELECT id, recipient, content FROM alerts WHERE content IS NOT NULL AND due_at <= now()
        ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED";
    let read = |row: sea_orm::QueryResult| {
        let (id, recipient, content) = row.try_get_many_by_index()?;
        Ok(Unsent {
            id,
            recipient,
            content,
        })
    };
    transaction
        .rows(query, Vec::new())
        .await?
        .pop()
        .map(read)
        .transpose()
}

/// One that was not sent waits twice as long after each try.
pub async fn settle(transaction: &Transaction, id: i64, is_sent: bool) -> Result<()> {
    let update = "
        UPDATE alerts
            SET attempts = attempts + 1, due_at = now() + interval '1 minute' * 2 ^ attempts,
            content = CASE WHEN NOT $2 AND attempts + 1 < $3 THEN content END
        WHERE id = $1";
    transaction
        .rows(
            update,
            vec![id.into(), is_sent.into(), MOST_ATTEMPTS.into()],
        )
        .await
        .map(drop)
}

/// Each `_dsid` of a loader's records, with the time of its last event in milliseconds.
pub async fn datasets(
    transaction: &Transaction,
    loader: &Code,
) -> Result<Vec<(Option<String>, i64)>> {
    let query = "
        SELECT dsid, max(last_time) FROM event_blocks
        WHERE record IN (
            SELECT record FROM feeds JOIN loaders ON id = loader
            WHERE code = $1 AND deleted_at IS NULL AND counts
        )
        GROUP BY dsid ORDER BY dsid";
    let rows = transaction
        .rows(query, vec![loader.as_str().into()])
        .await?;
    rows.iter()
        .map(|own| Ok(own.try_get_many_by_index()?))
        .collect()
}
