//! Reads the facts that statements reach, and writes those that differ afterwards.

use engine::address::Place;
use engine::graph::{Edit, Facts, Held, Slot, Statements, Word, Words};
use futures::TryStreamExt;
use sea_orm::sqlx::{self, AssertSqlSafe, Row};

use super::{GraphId, NOW, class, datatype, is_alive};
use crate::{Result, Transaction};

/// Which of a graph's facts to read.
pub(super) enum Reach {
    /// Those that a load left of these nodes, with the relations to those that are deleted.
    Nodes {
        as_of: i32,
        nodes: Vec<String>,
        deleted: Vec<String>,
    },
    /// Those that the first of two loads left, and the second did not.
    Only([i32; 2]),
    /// All that a load left.
    All(i32),
}

impl Reach {
    pub fn of(nodes: impl Iterator<Item = (Word, bool)>, words: &Words, as_of: i32) -> Self {
        let (mut all, mut deleted) = (Vec::new(), Vec::new());
        for (node, is_deleted) in nodes {
            deleted.extend(is_deleted.then(|| words.text(node).to_owned()));
            all.push(words.text(node).to_owned());
        }
        Self::Nodes {
            as_of,
            nodes: all,
            deleted,
        }
    }
}

pub(super) async fn read(
    transaction: &mut Transaction,
    graph: GraphId,
    reach: Reach,
    words: &mut Words,
) -> Result<Facts> {
    // A row's place in its table is a page and a number there, which nothing moves while it is
    // read.
    let select = format!(
        "SELECT class, node, key, value, datatype, origin, cell,
            (ctid::text::point)[0]::bigint << 16 | (ctid::text::point)[1]::bigint
         FROM facts WHERE graph = $1 AND {}",
        is_alive("facts")
    );
    let query = |text: String, as_of: i32| {
        sqlx::query(AssertSqlSafe(text))
            .persistent(false)
            .bind(graph.0)
            .bind(as_of)
    };
    let query = match reach {
        Reach::All(as_of) => query(select, as_of),
        Reach::Only([one, other]) => query(
            format!("{select} AND (load > $3 OR replaced_by <= $3)"),
            one,
        )
        .bind(other),
        Reach::Nodes {
            as_of,
            nodes,
            deleted,
        } => {
            // Before a new table has statistics, a join with the lists would take quadratic time.
            let text = format!(
                "{select} AND node = ANY ($3)
                 UNION ALL {select} AND class = 2 AND value = ANY ($4)"
            );
            query(text, as_of).bind(nodes).bind(deleted)
        }
    };
    let (mut rows, mut facts) = (query.fetch(transaction.connection()), Facts::default());
    while let Some(row) = rows.try_next().await? {
        let [node, key, value] =
            [row.try_get(1)?, row.try_get(2)?, row.try_get(3)?].map(|own| words.word(own));
        let held = Held {
            value,
            datatype: datatype(row.try_get(4)?),
            origin: row.try_get(5)?,
            place: Place(row.try_get(6)?),
            row: row.try_get(7)?,
        };
        facts.insert(Slot::new(class(row.try_get(0)?), node, key, value), held);
    }
    Ok(facts)
}

/// What statements make of a graph, as the load with this number.
pub async fn edit_of(
    transaction: &mut Transaction,
    graph: Option<GraphId>,
    statements: &Statements,
    load: i32,
) -> Result<Edit> {
    let mut words = statements.words.clone();
    let stored = match graph {
        Some(graph) => {
            let reach = Reach::of(statements.nodes(), &words, NOW);
            read(transaction, graph, reach, &mut words).await?
        }
        None => Facts::default(),
    };
    Ok(Edit::of(statements, (words, stored), load))
}

pub async fn create(transaction: &Transaction, name: &str) -> Result<GraphId> {
    let insert = "INSERT INTO graphs (name) VALUES ($1) RETURNING id";
    Ok(GraphId(
        transaction
            .column(insert, vec![name.into()])
            .await?
            .pop()
            .unwrap_or_default(),
    ))
}

pub async fn write(
    transaction: &mut Transaction,
    graph: GraphId,
    edit: &Edit,
    load: i32,
) -> Result<()> {
    let written = || edit.changes(None);
    let replaced = written()
        .filter_map(|own| own.old)
        .map(|own| format!("({},{})", own.row >> 16, own.row & 0xFFFF));
    let update = "UPDATE facts SET replaced_by = $1 WHERE ctid = ANY ($2::text[]::tid[])";
    transaction
        .rows(
            update,
            vec![load.into(), replaced.collect::<Vec<_>>().into()],
        )
        .await?;
    let mut copy = transaction
        .copy_in("facts (cell, graph, load, origin, class, datatype, node, key, value)")
        .await?;
    for (slot, held) in written().filter_map(|own| Some((own.slot, own.new?))) {
        let [node, key, value] = [slot.node, slot.key, held.value].map(|own| edit.words.text(own));
        let [class, datatype] = [slot.class as i16, held.datatype as i16];
        copy.row(&[
            &held.place.0,
            &graph.0,
            &load,
            &held.origin,
            &class,
            &datatype,
            &node,
            &key,
            &value,
        ]);
        copy.flush().await?;
    }
    copy.finish().await
}
