//! Lists of graphs and nodes, one node, and all facts in order.

use engine::graph::{Class, Datatype, Fact, GraphSummary, Link, Names, NodeDetail, NodeSummary};
use engine::paging::{ListQuery, PAGE_SIZE, Page};
use sea_orm::{QueryResult, Value};

use super::kept::names;
use super::{COLUMNS, GraphId, NOW, class, datatype, fact, is_alive, is_seen};
use crate::access::Sight;
use crate::paging::containing;
use crate::{Result, Transaction};

const GRAPHS: &str = "
    SELECT name, ARRAY(SELECT loader FROM graph_loaders WHERE graph = graphs.id),
        (SELECT count(*) FROM facts WHERE graph = graphs.id AND class = 0 AND replaced_by IS NULL),
        ARRAY(
            SELECT code FROM graph_loaders JOIN loaders ON loaders.id = loader
            WHERE graph = graphs.id AND deleted_at IS NULL ORDER BY code
        ),
        max(loaded_at)
    FROM graphs JOIN graph_loads ON graph = id JOIN loads ON number = load
    GROUP BY id ORDER BY name COLLATE \"C\"";

/// The graphs are few, so they are searched and paged here.
pub async fn list(
    transaction: &Transaction,
    sight: &Sight,
    query: &ListQuery,
) -> Result<Page<GraphSummary>> {
    let mut items = Vec::new();
    for row in transaction.rows(GRAPHS, Vec::new()).await? {
        let (name, ids, nodes, loaders, last_load): (String, Vec<i32>, _, _, _) =
            row.try_get_many_by_index()?;
        if is_seen(sight, &ids) && query.finds(&name) {
            items.push(GraphSummary {
                name,
                nodes,
                loaders,
                last_load,
            });
        }
    }
    Ok(Page::cut(items, query, |own| &own.name))
}

/// The parameters that every query here starts with.
fn of(graph: GraphId, sight: &Sight, more: impl IntoIterator<Item = Value>) -> Vec<Value> {
    [graph.0.into(), sight.past_load().unwrap_or(NOW).into()]
        .into_iter()
        .chain(more)
        .collect()
}

/// The facts, called `other`, that meet a condition.
fn others(condition: &str) -> String {
    format!(
        "FROM facts AS other WHERE other.graph = $1 AND {} AND {condition}",
        is_alive("other")
    )
}

fn label(node: &str) -> String {
    let named = others(&format!(
        "other.node = {node} AND other.class = 1 AND other.key ~* \
         '(^|[:#/])(name|label|preflabel|title|naam)$'"
    ));
    format!("(SELECT other.value {named} ORDER BY other.key LIMIT 1)")
}

/// In the order of their ids. A search looks in those and in the values of attributes.
pub async fn nodes(
    transaction: &Transaction,
    sight: &Sight,
    graph: GraphId,
    query: &ListQuery,
) -> Result<Page<NodeSummary>> {
    let found = match query.search.trim() {
        "" => format!(
            "SELECT node {}",
            others("class = 0 AND $3::text IS NOT NULL")
        ),
        _ => format!(
            "SELECT DISTINCT node {}",
            others(
                "class < 2 AND CASE class WHEN 0 THEN node ELSE value END COLLATE \"default\" \
                 ILIKE $3"
            )
        ),
    };
    let (after, offset, limit) = match &query.cursor {
        Some(cursor) => (
            cursor.after.clone().unwrap_or_default().replace('\0', ""),
            0,
            cursor.limit,
        ),
        None => (String::new(), u64::from(query.page) * PAGE_SIZE, PAGE_SIZE),
    };
    let pattern = || Value::from(containing(&query.search));
    let total = transaction
        .column::<i64>(
            &format!("SELECT count(*) FROM ({found}) AS own"),
            of(graph, sight, [pattern()]),
        )
        .await?;
    let [attributes, from, to] = [
        "node = own.node AND class = 1",
        "node = own.node AND class = 2",
        "value = own.node AND class = 2",
    ]
    .map(|own| format!("(SELECT count(*) {})", others(own)));
    let select = format!(
        "SELECT node, {}, {attributes}, {from} + {to}
         FROM ({found} AND node > $4 ORDER BY node LIMIT {limit} OFFSET {offset}) AS own",
        label("own.node")
    );
    let summary = |row: &QueryResult| {
        let (id, label, attributes, relations) = row.try_get_many_by_index()?;
        Ok(NodeSummary {
            id,
            label,
            attributes,
            relations,
        })
    };
    let rows = transaction
        .rows(&select, of(graph, sight, [pattern(), after.into()]))
        .await?;
    Ok(Page {
        items: rows.iter().map(summary).collect::<Result<_>>()?,
        total: total.iter().sum::<i64>().unsigned_abs(),
    })
}

/// With one page, from 0, of each of its lists. `None` for an id that no node has had.
pub async fn node(
    transaction: &Transaction,
    sight: &Sight,
    graph: GraphId,
    id: &str,
    page: u32,
) -> Result<Option<NodeDetail>> {
    let paged = format!(
        "LIMIT {} OFFSET {}",
        NodeDetail::PAGE,
        page as usize * NodeDetail::PAGE
    );
    let ask = async |condition: &str, order: &str, labelled: &str| {
        let select = format!(
            "SELECT {COLUMNS}, {}, total FROM (
                SELECT *, count(*) OVER () AS total FROM facts WHERE graph = $1 AND {condition}
                ORDER BY {order}
             ) AS own",
            label(labelled)
        );
        let (rows, mut links) = (
            transaction
                .rows(&select, of(graph, sight, [id.replace('\0', "").into()]))
                .await?,
            Vec::new(),
        );
        for row in &rows {
            links.push(Link {
                fact: fact(row)?,
                label: row.try_get_by_index(9)?,
            });
        }
        Ok::<_, crate::Error>((
            links,
            rows.first()
                .map_or(Ok(0), |own| own.try_get_by_index::<i64>(10))?,
        ))
    };
    let alive = is_alive("facts");
    let own = ask(
        &format!("{alive} AND node = $3 AND class < 2"),
        "class, key",
        "$3",
    )
    .await?
    .0;
    let order = format!(
        "greatest(load, CASE WHEN replaced_by <= $2 THEN replaced_by END) DESC, class, key, value \
         {paged}"
    );
    let (history, all_history) = ask("load <= $2 AND node = $3", &order, "NULL").await?;
    let (outgoing, all_outgoing) = ask(
        &format!("{alive} AND node = $3 AND class = 2"),
        &format!("key, value {paged}"),
        "own.value",
    )
    .await?;
    let (incoming, all_incoming) = ask(
        &format!("{alive} AND value = $3 AND class = 2"),
        &format!("key, node {paged}"),
        "own.node",
    )
    .await?;
    let as_then = |own: Link| Fact {
        replaced_by: own
            .fact
            .replaced_by
            .filter(|by| *by <= sight.past_load().unwrap_or(NOW)),
        ..own.fact
    };
    let linked = |own: Link| Link {
        label: own.label.clone(),
        fact: as_then(own),
    };
    Ok(
        (!own.is_empty() || !history.is_empty()).then(|| NodeDetail {
            id: id.to_owned(),
            label: own.first().and_then(|own| own.label.clone()),
            is_deleted: own.is_empty(),
            attributes: own.into_iter().skip(1).map(as_then).collect(),
            history: history.into_iter().map(as_then).collect(),
            outgoing: outgoing.into_iter().map(linked).collect(),
            incoming: incoming.into_iter().map(linked).collect(),
            all_outgoing,
            all_incoming,
            all_history,
        }),
    )
}

/// All facts of a graph, node by node. A transaction has one of these.
pub struct Export<'a> {
    transaction: &'a Transaction,
    pub names: Names,
    /// Each key that is in use, once for each class and datatype that it has.
    pub keys: Vec<(Class, String, Datatype)>,
    /// The ids and keys that end in a dot.
    pub dotted: Vec<String>,
}

impl<'a> Export<'a> {
    pub async fn start(
        transaction: &'a Transaction,
        sight: &Sight,
        graph: GraphId,
    ) -> Result<Self> {
        let names = names(transaction, graph, sight.past_load().unwrap_or(NOW)).await?;
        let mut keys = Vec::new();
        let query = format!(
            "SELECT DISTINCT class, key, datatype {} ORDER BY 1, 2, 3",
            others("class > 0")
        );
        for row in transaction.rows(&query, of(graph, sight, [])).await? {
            let (kind, key, typed) = row.try_get_many_by_index()?;
            keys.push((class(kind), key, datatype(typed)));
        }
        let query = format!("SELECT node {}", others("class = 0 AND node LIKE '%.'"));
        let mut dotted: Vec<String> = transaction.column(&query, of(graph, sight, [])).await?;
        dotted.extend(
            keys.iter()
                .map(|own: &(_, String, _)| own.1.clone())
                .filter(|own| own.ends_with('.')),
        );
        let declare = format!(
            "DECLARE found NO SCROLL CURSOR FOR SELECT {COLUMNS} {} ORDER BY node, class, key, \
             value",
            others("true")
        );
        transaction.rows(&declare, of(graph, sight, [])).await?;
        Ok(Self {
            transaction,
            names,
            keys,
            dotted,
        })
    }

    /// None are left once this gives none.
    pub async fn next(&self) -> Result<Vec<Fact>> {
        self.transaction
            .rows("FETCH 5000 FROM found", Vec::new())
            .await?
            .iter()
            .map(fact)
            .collect()
    }
}
