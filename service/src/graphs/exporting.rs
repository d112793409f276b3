//! A whole graph as a file.

use std::collections::HashMap;
use std::io::{self, Write};

use engine::export::{Cell, Kind, Table};
use engine::graph::{
    Class, DELETE_HEADING, Datatype, Fact, HEADERS_SHEET, NODE_HEADING, SETTINGS_SHEET,
};
use engine::names::fold;
use serde::Deserialize;
use store::graphs::Export;

use super::rdf::Rdf;
use crate::export::Xlsx;
use crate::{Actor, Result, Service};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub enum GraphFormat {
    #[default]
    Turtle,
    JsonLd,
    Xlsx,
}

impl GraphFormat {
    /// Each with its name and its media type.
    pub const ALL: [(Self, &str, &str); 3] = [
        (Self::Turtle, "turtle", "text/turtle; charset=utf-8"),
        (Self::JsonLd, "jsonld", "application/ld+json"),
        (Self::Xlsx, "xlsx", crate::export::Format::ALL[1].2),
    ];
}

/// A workbook in the excel-path format. A node has as many rows as any of its keys has targets.
struct Workbook<Out: Write + Send> {
    table: Box<Xlsx<Out>>,
    columns: HashMap<(Class, String, Datatype), usize>,
    node: String,
    rows: Vec<Vec<Option<Fact>>>,
}

impl<Out: Write + Send> Workbook<Out> {
    fn new(export: &Export<'_>, out: Out) -> io::Result<Self> {
        let (mut headings, mut headers) = (vec![NODE_HEADING.to_owned()], Vec::new());
        headers.push(
            [
                "Heading",
                "Key",
                "Kind",
                "Datatype",
                "May update",
                "May create",
            ]
            .map(str::to_owned)
            .into(),
        );
        for (class, key, datatype) in &export.keys {
            // A dot in a heading would make a path of it.
            let bare = key.replace('.', "_");
            let mut names = [bare.clone()]
                .into_iter()
                .chain((2..).map(|own| format!("{bare} {own}")));
            let is_free = |name: &String| {
                fold(name) != fold(DELETE_HEADING)
                    && headings.iter().all(|own| fold(own) != fold(name))
            };
            let heading = names.find(is_free).unwrap_or_default();
            let datatype = if *class == Class::Attribute {
                datatype.name()
            } else {
                ""
            };
            headers.push(
                [&heading, key, class.name(), datatype]
                    .map(str::to_owned)
                    .into(),
            );
            headings.push(heading);
        }
        let columns: Vec<_> = headings
            .iter()
            .map(|own| (own.as_str(), Kind::Text))
            .collect();
        let base = export
            .names
            .base
            .iter()
            .map(|own| vec!["base".to_owned(), own.clone()]);
        let prefixes = export
            .names
            .prefixes
            .iter()
            .map(|own| vec!["prefix".to_owned(), own.0.clone(), own.1.clone()]);
        let before = [
            (HEADERS_SHEET, headers),
            (SETTINGS_SHEET, base.chain(prefixes).collect()),
        ];
        Ok(Self {
            table: Xlsx::after(&before, out, &columns)?.into(),
            columns: export.keys.iter().cloned().zip(0..).collect(),
            node: String::new(),
            rows: Vec::new(),
        })
    }

    fn take(&mut self, fact: Fact) -> io::Result<()> {
        if fact.class == Class::Node {
            self.end_node()?;
            (self.node, self.rows) = (fact.node, vec![vec![None; self.columns.len()]]);
        } else if let Some(&at) = self
            .columns
            .get(&(fact.class, fact.key.clone(), fact.datatype))
        {
            let row = self.rows.partition_point(|own| own[at].is_some());
            self.rows.resize_with(self.rows.len().max(row + 1), || {
                vec![None; self.columns.len()]
            });
            self.rows[row][at] = Some(fact);
        }
        Ok(())
    }

    fn end_node(&mut self) -> io::Result<()> {
        for row in &self.rows {
            let cells = row.iter().map(|own| match own {
                None => Cell::Empty,
                Some(Fact {
                    datatype: Datatype::Integer | Datatype::Decimal,
                    value,
                    ..
                }) => Cell::Exact(value),
                Some(Fact {
                    datatype: Datatype::Boolean,
                    value,
                    ..
                }) => Cell::Boolean(value == "true"),
                Some(fact) => Cell::Text(&fact.value),
            });
            self.table.row(
                &[Cell::Text(&self.node)]
                    .into_iter()
                    .chain(cells)
                    .collect::<Vec<_>>(),
            )?;
        }
        Ok(())
    }
}

async fn each(export: &Export<'_>, mut take: impl FnMut(Fact) -> io::Result<()>) -> Result<()> {
    loop {
        match export.next().await? {
            facts if facts.is_empty() => return Ok(()),
            facts => facts.into_iter().try_for_each(&mut take)?,
        }
    }
}

impl Service {
    pub async fn export_graph(
        &self,
        actor: &Actor,
        name: &str,
        format: GraphFormat,
        out: impl Write + Send,
    ) -> Result<()> {
        let _turn = self.turns.exports.acquire().await;
        let (actor, transaction) = (
            &self.as_now(actor).await?,
            self.store.begin_reading().await?,
        );
        let graph = super::find(&transaction, actor, name).await?;
        let export = Export::start(&transaction, &actor.sight, graph).await?;
        if format == GraphFormat::Xlsx {
            let mut workbook = Workbook::new(&export, out)?;
            each(&export, |own| workbook.take(own)).await?;
            workbook.end_node()?;
            workbook.table.finish()?;
        } else {
            let mut rdf = Rdf::new(name, &export, format, io::BufWriter::new(out))?;
            each(&export, |own| rdf.take(&own)).await?;
            rdf.finish()?;
        }
        Ok(transaction.commit().await?)
    }
}
