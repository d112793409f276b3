//! Graphs, from workbooks in the excel-path format.
//!
//! A [`GraphPlan`] is what a workbook states. A graph is what the plans that count make of no
//! facts, applied in their order. So a load, an undo and a purge each work out the [`Facts`]
//! afterwards, and an [`Edit`] tells how those differ from the stored ones.

mod edit;
mod facts;
mod headers;
mod plan;
mod settings;
mod sheets;
mod shown;
mod statements;
mod values;

pub use self::edit::{Edit, FactChange};
pub use self::facts::{Class, Facts, Held, Slot, Word, Words};
pub use self::plan::GraphPlan;
pub use self::settings::{Names, graph_named_in};
pub use self::shown::{
    Counts, Fact, FactFilter, FactListing, FactRow, FactsPage, GraphChange, GraphSummary, Link,
    NodeDetail, NodeSummary, State,
};
pub use self::statements::Statements;
pub use self::values::Datatype;

/// The graph of a workbook that names none.
pub const DEFAULT_GRAPH: &str = "main";
pub const HEADERS_SHEET: &str = "Headers";
pub const SETTINGS_SHEET: &str = "Settings";
pub const NODE_HEADING: &str = "NODE";
pub const DELETE_HEADING: &str = "DELETE";
