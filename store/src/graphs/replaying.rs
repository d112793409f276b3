//! Undo, redo and purge. Each applies again the statements of the loads that then count.

use engine::graph::{Edit, Words};
use engine::history::{Ledger, LoadKind};
use foldhash::HashSet;

use super::kept::{set_statements, statements};
use super::writing::{Reach, edit_of, read, write};
use super::{GraphId, NOW};
use crate::history::ledger;
use crate::{Result, Transaction};

/// The ledger of just one graph's loads.
async fn own_ledger(transaction: &Transaction, graph: GraphId) -> Result<Ledger> {
    let query = "SELECT load FROM graph_loads WHERE graph = $1";
    let own: HashSet<i32> = transaction
        .column(query, vec![graph.0.into()])
        .await?
        .into_iter()
        .collect();
    let mut ledger = ledger(transaction).await?;
    ledger.loads.retain(|load| own.contains(&load.0));
    Ok(ledger)
}

/// The last load before `first` of which no later one undoes or redoes anything.
fn settled_before(ledger: &Ledger, first: i32) -> i32 {
    let earlier = |start: i32, own: &(i32, LoadKind, Option<i32>)| match own.2 {
        Some(target) if own.0 > start => start.min(target - 1),
        _ => start,
    };
    ledger.loads.iter().rev().fold(first - 1, earlier)
}

/// The graph as it is, against what it would be if the last of the ledger's loads, an undo or a
/// redo of `target`, had been made.
async fn replay(
    transaction: &mut Transaction,
    graph: GraphId,
    ledger: &Ledger,
    target: i32,
) -> Result<Edit> {
    let (start, counting, mut words) = (
        settled_before(ledger, target),
        ledger.counting(NOW),
        Words::default(),
    );
    // Only the target's nodes can differ, so each other load is read and let go in turn.
    let own = statements(transaction, target).await?.in_words(&mut words);
    let reach = |as_of| Reach::of(own.nodes().map(|own| (own.0, true)), &words, as_of);
    let (now, then) = (reach(NOW), reach(start));
    let before = read(transaction, graph, now, &mut words).await?;
    let mut after = read(transaction, graph, then, &mut words).await?;
    let reached: HashSet<_> = own.nodes().map(|own| own.0).collect();
    for load in ledger
        .loads
        .iter()
        .map(|own| own.0)
        .filter(|own| *own > start && counting.contains(own))
    {
        statements(transaction, load)
            .await?
            .in_words(&mut words)
            .apply(&mut after, load);
        after.retain(|slot, _| reached.contains(&slot.node) || reached.contains(&slot.target));
    }
    Ok(Edit {
        words,
        before,
        after,
    })
}

/// What an undo or a redo of a load would change.
pub async fn undone(
    transaction: &mut Transaction,
    graph: GraphId,
    kind: LoadKind,
    target: i32,
) -> Result<Edit> {
    let mut ledger = own_ledger(transaction, graph).await?;
    ledger.loads.push((NOW, kind, Some(target)));
    replay(transaction, graph, &ledger, target).await
}

/// How a graph differs between two loads.
pub async fn between(
    transaction: &mut Transaction,
    graph: GraphId,
    [first, last]: [i32; 2],
) -> Result<Edit> {
    let mut words = Words::default();
    let before = read(transaction, graph, Reach::Only([first, last]), &mut words).await?;
    let after = read(transaction, graph, Reach::Only([last, first]), &mut words).await?;
    Ok(Edit {
        words,
        before,
        after,
    })
}

/// Writes a graph's history again, as if this load had never been. Any other load is passed over.
pub async fn purge(transaction: &mut Transaction, load: i32) -> Result<()> {
    let forget = "
        DELETE FROM graph_loads USING loads WHERE number = load AND coalesce(target, number) = $1
        RETURNING graph";
    let Some(graph) = transaction
        .column(forget, vec![load.into()])
        .await?
        .pop()
        .map(GraphId)
    else {
        return Ok(());
    };
    let mut ledger = own_ledger(transaction, graph).await?;
    // The facts as of a load before the horizon are gone, so there the graph is made anew.
    let first = if load <= ledger.horizon { 0 } else { load };
    let values = || vec![graph.0.into(), first.into()];
    transaction
        .rows(
            "DELETE FROM facts WHERE graph = $1 AND load >= $2",
            values(),
        )
        .await?;
    transaction
        .rows(
            "UPDATE facts SET replaced_by = NULL WHERE graph = $1 AND replaced_by >= $2",
            values(),
        )
        .await?;
    let later = ledger
        .loads
        .split_off(ledger.loads.partition_point(|own| own.0 < first));
    for own @ (number, _, target) in later {
        ledger.loads.push(own);
        let edit = match target {
            Some(target) => replay(transaction, graph, &ledger, target).await?,
            None => {
                let statements = statements(transaction, number).await?;
                edit_of(transaction, Some(graph), &statements, number).await?
            }
        };
        write(transaction, graph, &edit, number).await?;
    }
    Ok(())
}

/// Lets go of the facts that loads up to this one replaced, and of the statements that had them.
/// What is left of those loads' statements still makes the graph as it was at the horizon.
pub(crate) async fn forget_before(transaction: &mut Transaction, horizon: i32) -> Result<()> {
    let graphs = "SELECT DISTINCT graph FROM facts WHERE replaced_by <= $1";
    for graph in transaction
        .column(graphs, vec![horizon.into()])
        .await?
        .into_iter()
        .map(GraphId)
    {
        let ledger = own_ledger(transaction, graph).await?;
        let (last, mut words) = (settled_before(&ledger, horizon + 1), Words::default());
        let delete = "DELETE FROM facts WHERE graph = $1 AND replaced_by <= $2";
        transaction
            .rows(delete, vec![graph.0.into(), last.into()])
            .await?;
        let facts = read(transaction, graph, Reach::All(last), &mut words).await?;
        for &(load, ..) in ledger
            .loads
            .iter()
            .filter(|own| own.0 <= last && own.2.is_none())
        {
            let left = statements(transaction, load)
                .await?
                .still_true(load, (&words, &facts));
            set_statements(transaction, load, &left).await?;
        }
    }
    Ok(())
}
