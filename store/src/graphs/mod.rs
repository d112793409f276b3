//! Graphs: their facts, now and as of any load.

mod kept;
mod reading;
mod replaying;
mod writing;

use engine::address::Place;
use engine::graph::{Class, Datatype, Fact};
use sea_orm::QueryResult;

pub use self::kept::{Kept, names, note_load};
pub use self::reading::{Export, list, node, nodes};
pub(crate) use self::replaying::forget_before;
pub use self::replaying::{between, purge, undone};
pub use self::writing::{create, edit_of, write};
use crate::access::Sight;
use crate::loaders::LoaderId;
use crate::{Error, Result, Transaction};

#[derive(Clone, Copy)]
pub struct GraphId(i32);

/// A load after all that there are.
pub const NOW: i32 = i32::MAX;
const COLUMNS: &str = "class, node, key, value, datatype, load, replaced_by, origin, cell";

/// The condition for the facts, called `table`, that the load in the parameter `$2` left.
fn is_alive(table: &str) -> String {
    format!("{table}.load <= $2 AND ({table}.replaced_by IS NULL OR {table}.replaced_by > $2)")
}

fn class(number: i16) -> Class {
    Class::ALL[usize::from(number.unsigned_abs()).min(2)].0
}

fn datatype(number: i16) -> Datatype {
    Datatype::ALL
        .get(usize::from(number.unsigned_abs()))
        .map_or(Datatype::String, |own| own.0)
}

/// A row that starts with [`COLUMNS`].
fn fact(row: &QueryResult) -> Result<Fact> {
    let (kind, node, key, value, typed, load, replaced_by, origin, cell) =
        row.try_get_many_by_index()?;
    Ok(Fact {
        class: class(kind),
        node,
        key,
        value,
        datatype: datatype(typed),
        load,
        replaced_by,
        origin,
        place: Place(cell),
    })
}

fn is_seen(sight: &Sight, loaders: &[i32]) -> bool {
    let all = || loaders.iter().map(|own| LoaderId(*own));
    !all().any(|own| sight.hides(own)) && (loaders.is_empty() || all().any(|own| sight.sees(own)))
}

/// `None` where nothing has been loaded into a graph of this name.
///
/// # Errors
/// [`Error::GraphHidden`] for one that a restricted loader has loaded into.
pub async fn find(transaction: &Transaction, sight: &Sight, name: &str) -> Result<Option<GraphId>> {
    let query = "SELECT id, ARRAY(SELECT loader FROM graph_loaders WHERE graph = id)
                 FROM graphs WHERE name = $1";
    let Some(row) = transaction
        .rows(query, vec![name.replace('\0', "").into()])
        .await?
        .pop()
    else {
        return Ok(None);
    };
    let (id, loaders): (i32, Vec<i32>) = row.try_get_many_by_index()?;
    is_seen(sight, &loaders)
        .then_some(Some(GraphId(id)))
        .ok_or_else(|| Error::GraphHidden(name.to_owned()))
}

/// A text that changes with each load, undo and purge of the graph.
pub async fn stamp(transaction: &Transaction, graph: Option<GraphId>) -> Result<String> {
    let query = "SELECT concat(max(load), ' ', count(*)) FROM graph_loads WHERE graph = $1";
    Ok(transaction
        .column(query, vec![graph.map(|own| own.0).into()])
        .await?
        .pop()
        .unwrap_or_default())
}
