//! Graphs from excel-path workbooks.

mod history;
mod rules;
mod using;

use engine::definition::Definition;
use engine::report::Report;

use crate::fixture::{Fixture, request};

pub const HEADERS: &str = "
    Heading|Key|Kind|Datatype|May update|May create
    name|name|attribute
    age|age|attribute|integer|waar
    home|home|relation|||TRUE
    home.name|name|attribute
    knows|knows|relation";

/// Each sheet has a line for each row, with `|` between its cells. `=1.5` is a number.
pub fn book(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(rows.trim_start().lines()) {
            for (column, text) in (0..).zip(line.trim().split('|')) {
                match (
                    text,
                    text.strip_prefix('=')
                        .and_then(|own| own.parse::<f64>().ok()),
                ) {
                    ("TRUE", _) => sheet.write(row, column, true),
                    (_, Some(number)) => sheet.write(row, column, number),
                    _ => sheet.write(row, column, text),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

/// A workbook with the usual headers and one sheet.
pub fn people(rows: &str) -> Vec<u8> {
    book(&[("People", rows), ("Headers", HEADERS)])
}

pub fn loader(graph: &str) -> Definition {
    Definition::new(graph.to_uppercase().parse().unwrap(), "").with_graph(graph.to_owned())
}

impl Fixture {
    pub async fn add(&self, workbook: Vec<u8>) -> Report {
        self.load(&loader("main"), workbook).await
    }

    /// Each problem of a workbook, as its code and its cell. None of it is saved.
    pub async fn problems(&self, workbook: Vec<u8>) -> Vec<String> {
        let before = self.facts("main").await;
        let report = self
            .send(&request(&loader("main"), workbook))
            .await
            .unwrap();
        assert_eq!((report.load, self.facts("main").await), (None, before));
        let place = |own: &engine::notes::Note| {
            format!(
                "{:?} {}!{}",
                own.code,
                own.sheet.as_deref().unwrap_or_default(),
                own.cells.join(",")
            )
        };
        report.problems.iter().map(place).collect()
    }

    /// As in `ann ann.age=30 ann>home>rome rome`.
    pub async fn facts(&self, graph: &str) -> String {
        let query = format!(
            "SELECT fact FROM (
                SELECT graph, node AS fact FROM data.nodes
                UNION ALL SELECT graph, node || '.' || key || '=' || value FROM data.attributes
                UNION ALL SELECT graph, node || '>' || key || '>' || target FROM data.relations
             ) AS own WHERE graph = '{graph}' ORDER BY 1"
        );
        self.rows(&query).await.join(" ")
    }
}
