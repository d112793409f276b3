//! What is kept with each load of a graph: its file's statements, base and prefixes.

use engine::graph::{GraphPlan, Names, Statements};

use super::GraphId;
use crate::history::ledger;
use crate::{Error, Result, Transaction};

/// That of the statements.
const FORMAT: i16 = 1;

/// What is kept of a file's plan.
pub struct Kept(serde_json::Value, Vec<u8>);

impl Kept {
    /// This takes a while for a large plan.
    pub fn of(plan: &GraphPlan) -> Result<Self> {
        Ok(Self(
            serde_json::to_value(&plan.names)?,
            packed(&plan.statements)?,
        ))
    }
}

fn packed(statements: &Statements) -> Result<Vec<u8>> {
    let bytes = postcard::to_vec(statements).map_err(std::io::Error::other);
    bytes
        .and_then(|own| zstd::bulk::compress(&own, 1))
        .map_err(damaged)
}

fn damaged(error: std::io::Error) -> Error {
    Error::Unreadable(error.to_string())
}

pub(super) async fn statements(transaction: &Transaction, load: i32) -> Result<Statements> {
    let query = "SELECT statements FROM graph_loads WHERE load = $1 AND format = $2";
    let packed: Vec<u8> = transaction
        .column(query, vec![load.into(), FORMAT.into()])
        .await?
        .pop()
        .unwrap_or_default();
    let bytes = zstd::decode_all(&packed[..]);
    bytes
        .and_then(|own| postcard::from_bytes(&own).map_err(std::io::Error::other))
        .map_err(damaged)
}

/// An undo has nothing to keep.
pub async fn note_load(
    transaction: &Transaction,
    graph: GraphId,
    load: i32,
    kept: Option<Kept>,
) -> Result<()> {
    let (format, (names, statements)) = (
        kept.as_ref().map(|_| FORMAT),
        kept.map(|own| (own.0, own.1)).unzip(),
    );
    let values = vec![
        load.into(),
        graph.0.into(),
        names.into(),
        format.into(),
        statements.into(),
    ];
    transaction
        .rows(
            "INSERT INTO graph_loads VALUES ($1, $2, $3, $4, $5)",
            values,
        )
        .await
        .map(drop)
}

pub(super) async fn set_statements(
    transaction: &Transaction,
    load: i32,
    statements: &Statements,
) -> Result<()> {
    let update = "UPDATE graph_loads SET statements = $2 WHERE load = $1";
    transaction
        .rows(update, vec![load.into(), packed(statements)?.into()])
        .await
        .map(drop)
}

/// The base and the prefixes as of a load.
pub async fn names(transaction: &Transaction, graph: GraphId, as_of: i32) -> Result<Names> {
    let counting = Vec::from_iter(ledger(transaction).await?.counting(as_of));
    let query = "SELECT names FROM graph_loads WHERE graph = $1 AND load = ANY ($2) ORDER BY load";
    let mut names = Names::default();
    for own in transaction
        .column(query, vec![graph.0.into(), counting.into()])
        .await?
    {
        names.take(serde_json::from_value(own)?);
    }
    Ok(names)
}
