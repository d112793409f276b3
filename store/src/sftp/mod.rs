//! Who may send files by SFTP, and what they have sent.

pub mod deliveries;
pub mod users;

use crate::{Result, Transaction};

/// The seed of the host key. The first one that is offered is kept for good.
pub async fn host_seed(transaction: &Transaction, offered: &[u8]) -> Result<Vec<u8>> {
    let upsert =
        "INSERT INTO host_key VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET id = 1 RETURNING seed";
    Ok(transaction
        .column(upsert, vec![offered.to_vec().into()])
        .await?
        .pop()
        .unwrap_or_default())
}
