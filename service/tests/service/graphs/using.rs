//! Searching, a node's page, a load's changes, and exports.

use engine::changes::Subject;
use engine::graph::{FactFilter, State};
use engine::paging::ListQuery;
use sheetloom_service::GraphFormat;

use super::{book, loader, people};
use crate::fixture::{Fixture, actor};

#[tokio::test]
async fn a_node_is_found_with_its_relations_both_ways_and_its_past() {
    let fixture = Fixture::new().await;
    fixture
        .add(people(
            "NODE|name|age|home|home.name\np1|Änn 100%|30|c1|Rome\np2|Bob||c1",
        ))
        .await;
    fixture.add(people("NODE|age\np1|31")).await;
    let query = ListQuery {
        search: "änn 100%".to_owned(),
        ..ListQuery::default()
    };
    let found = fixture
        .service
        .nodes(&actor(), "main", &query)
        .await
        .unwrap();
    assert_eq!(
        (
            found.total,
            found.items[0].label.as_deref(),
            found.items[0].relations
        ),
        (1, Some("Änn 100%"), 1)
    );
    let city = fixture
        .service
        .node(&actor(), "main", "c1", 0)
        .await
        .unwrap();
    assert_eq!(
        (city.all_incoming, city.incoming[1].label.as_deref()),
        (2, Some("Bob"))
    );
    let history = fixture
        .service
        .node(&actor(), "main", "p1", 0)
        .await
        .unwrap()
        .history;
    assert_eq!(
        [0, 1].map(|at| (history[at].value.as_str(), history[at].replaced_by)),
        [("30", Some(2)), ("31", None)]
    );
    let rows = fixture
        .service
        .fact_changes(&actor(), &Subject::Load(2), FactFilter::default())
        .await
        .unwrap()
        .rows;
    assert_eq!(
        (rows.len(), rows[0].state, rows[0].place.to_string()),
        (1, State::Changed, "B2".to_owned())
    );
}

#[tokio::test]
async fn an_exported_workbook_makes_the_same_graph() {
    let fixture = Fixture::new().await;
    let headers = "a|NODE|attribute\nb|w:a.b|attribute|decimal\nc|w:a.b|attribute|date\nd|w:\
                   a_b|relation|||TRUE\ne|ok|attribute|boolean\nf|big|attribute|integer";
    let rows = "NODE|a|b|c|d|e|f\n007|=1+1|0.1234567890123456789||x \
                y|TRUE|9007199254740993\n007||||w:z\nlone\nw:z|||1066-10-14";
    fixture
        .add(book(&[
            ("Headers", headers),
            ("A", rows),
            ("Settings", "Prefixes\nw:|https://example.org/w#"),
        ]))
        .await;
    let export = async |graph, format| {
        let mut bytes = Vec::new();
        fixture
            .service
            .export_graph(&actor(), graph, format, &mut bytes)
            .await
            .unwrap();
        bytes
    };
    fixture
        .load(&loader("copy"), export("main", GraphFormat::Xlsx).await)
        .await;
    assert_eq!(fixture.facts("copy").await, fixture.facts("main").await);
    let turtle = async |graph| String::from_utf8(export(graph, GraphFormat::Turtle).await).unwrap();
    assert_eq!(
        turtle("copy").await.replace(":copy:", ":main:"),
        turtle("main").await
    );
    assert!(
        turtle("main")
            .await
            .contains("w:z w:a.b \"1066-10-14\"^^xsd:date")
    );
}
