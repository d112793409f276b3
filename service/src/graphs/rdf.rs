//! Facts as the triples of RDF.

use std::collections::BTreeMap;
use std::io::{self, Write};

use engine::graph::{Class, Datatype, Fact, Names};
use oxjsonld::{JsonLdSerializer, WriterJsonLdSerializer};
use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{GraphName, Literal, NamedNode, Term, Triple};
use oxttl::TurtleSerializer;
use oxttl::turtle::WriterTurtleSerializer;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};

use store::graphs::Export;

use super::GraphFormat;

const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
/// Those that need no row on the sheet Settings.
const USUAL_PREFIXES: [(&str, &str); 4] = [
    ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
    ("owl", "http://www.w3.org/2002/07/owl#"),
    ("xsd", XSD),
];
/// `%` is among them, so that no two ids have one IRI.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~')
    .remove(b'/');

/// What people type into an address that no IRI may have.
const STRAY: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'|');

/// Turns ids and keys into IRIs.
struct Iris {
    base: String,
    prefixes: BTreeMap<String, String>,
}

impl Iris {
    fn new(graph: &str, names: Names) -> Self {
        let usual = USUAL_PREFIXES.map(|(name, iri)| (name.to_owned(), iri.to_owned()));
        let own_base = || format!("urn:sheetloom:{}:", utf8_percent_encode(graph, ESCAPED));
        Self {
            base: names.base.unwrap_or_else(own_base),
            prefixes: usual.into_iter().chain(names.prefixes).collect(),
        }
    }

    fn of(&self, id: &str) -> NamedNode {
        let as_typed = |start: &str, rest: &str| {
            let mended = || NamedNode::new(format!("{start}{}", utf8_percent_encode(rest, STRAY)));
            NamedNode::new(format!("{start}{rest}"))
                .or_else(|_| mended())
                .ok()
        };
        let escaped = |start: &str, rest: &str| {
            NamedNode::new_unchecked(format!("{start}{}", utf8_percent_encode(rest, ESCAPED)))
        };
        let (prefix, rest) = id.split_once(':').unwrap_or_default();
        let is_whole = rest.starts_with("//") || ["urn", "mailto"].contains(&prefix);
        match self.prefixes.get(prefix) {
            Some(start) => as_typed(start, rest).unwrap_or_else(|| escaped(start, rest)),
            None if is_whole && let Some(whole) = as_typed("", id) => whole,
            None => escaped(&self.base, id),
        }
    }
}

enum Writer<Out: Write> {
    Turtle(WriterTurtleSerializer<Out>),
    JsonLd(WriterJsonLdSerializer<Out>),
}

pub(super) struct Rdf<Out: Write> {
    writer: Writer<Out>,
    iris: Iris,
    /// The last node, for as long as nothing has been said of it.
    bare: Option<NamedNode>,
}

impl<Out: Write> Rdf<Out> {
    pub fn new(
        graph: &str,
        export: &Export<'_>,
        format: GraphFormat,
        out: Out,
    ) -> io::Result<Self> {
        let iris = Iris::new(graph, export.names.clone());
        let mut prefixes = iris.prefixes.iter();
        let writer = match format {
            GraphFormat::JsonLd => prefixes
                .try_fold(JsonLdSerializer::new(), |own, (name, iri)| {
                    own.with_prefix(name, iri)
                })
                .map(|own| Writer::JsonLd(own.for_writer(out))),
            _ => {
                // rdflib cannot read a prefixed name that ends in a dot.
                let dotted: Vec<_> = export.dotted.iter().map(|own| iris.of(own)).collect();
                prefixes
                    .filter(|own| !dotted.iter().any(|iri| iri.as_str().starts_with(own.1)))
                    .try_fold(TurtleSerializer::new(), |own, (name, iri)| {
                        own.with_prefix(name, iri)
                    })
                    .map(|own| Writer::Turtle(own.for_writer(out)))
            }
        };
        Ok(Self {
            writer: writer.map_err(io::Error::other)?,
            iris,
            bare: None,
        })
    }

    fn write(&mut self, triple: Triple) -> io::Result<()> {
        match &mut self.writer {
            Writer::Turtle(own) => own.serialize_triple(&triple),
            Writer::JsonLd(own) => own.serialize_quad(&triple.in_graph(GraphName::DefaultGraph)),
        }
    }

    /// RDF has no way to name a node but to say something of it.
    fn end_node(&mut self) -> io::Result<()> {
        self.bare.take().map_or(Ok(()), |own| {
            self.write(Triple::new(own, rdf::TYPE, rdfs::RESOURCE))
        })
    }

    /// Each node comes before its attributes and relations.
    pub fn take(&mut self, fact: &Fact) -> io::Result<()> {
        let object: Term = match (fact.class, fact.datatype) {
            (Class::Node, _) => {
                return self
                    .end_node()
                    .map(|()| self.bare = Some(self.iris.of(&fact.node)));
            }
            (Class::Relation, _) => self.iris.of(&fact.value).into(),
            (_, Datatype::String) => Literal::new_simple_literal(&fact.value).into(),
            (_, datatype) => Literal::new_typed_literal(
                &fact.value,
                NamedNode::new_unchecked(format!("{XSD}{}", datatype.name())),
            )
            .into(),
        };
        self.bare = None;
        self.write(Triple::new(
            self.iris.of(&fact.node),
            self.iris.of(&fact.key),
            object,
        ))
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.end_node()?;
        match self.writer {
            Writer::Turtle(own) => own.finish()?.flush(),
            Writer::JsonLd(own) => own.finish()?.flush(),
        }
    }
}
