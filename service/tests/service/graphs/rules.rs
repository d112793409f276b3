//! Each rule of the format.

use engine::notes::NoteCode;

use super::{HEADERS, book, people};
use crate::fixture::Fixture;

#[tokio::test]
async fn nodes_come_first_and_paths_follow_relations() {
    let fixture = Fixture::new().await;
    let first = "NODE|name|home|home.name|knows\nann|Ann|baker.street|Baker Street|=7\nann||||bob";
    let report = fixture
        .add(book(&[
            ("A", first),
            ("Headers", HEADERS),
            ("B", "A list\nnode|age\nbob\n=7|007"),
        ]))
        .await;
    assert_eq!(
        fixture.facts("main").await,
        "7 7.age=7 ann ann.name=Ann ann>home>baker.street ann>knows>7 ann>knows>bob baker.street \
         baker.street.name=Baker Street bob"
    );
    assert_eq!(
        report.summary(),
        "4 nodes (4 new), 3 attributes (3 new) and 3 relations (3 new) in the graph main."
    );
}

#[tokio::test]
async fn every_mistake_of_a_workbook_is_listed_at_once() {
    let fixture = Fixture::new().await;
    fixture.add(people("NODE|name\nann|Ann")).await;
    let headers = format!(
        "{HEADERS}\nname.first|first|attribute\nsize||attribute\nborn|born|attribute|year\n\
         kin|kin|edge\nname|other|attribute\nok|ok|attribute||maybe"
    );
    let rows = "
        NODE|name|age|home.name|knows||colour|name.first
        ann|Anna|old||nobody|stray
        |Nemo
        bob|Bob
        bob|Rob";
    let sheets = [
        ("A", rows),
        ("B", "NODE|home|home.name\ncy||Rome"),
        ("C", "DELETE\nbob"),
        ("Notes", "Hello"),
        ("Headers", &headers),
    ];
    let mut found = fixture.problems(book(&sheets)).await;
    found.sort();
    let expected = [
        "BrokenPath A!D1",
        "BrokenPath A!H1",
        "BrokenPath B!C2",
        "MissingTarget A!E2",
        "NoNode A!A3",
        "NoNodeColumn Notes!A1",
        "RowsDisagree A!B5",
        "RowsDisagree C!A2",
        "UnknownHeading A!G1",
        "ValueDiffers A!B2",
        "ValueWithoutHeading A!F2",
        "WrongHeader Headers!A11",
        "WrongHeader Headers!B8",
        "WrongHeader Headers!C10",
        "WrongHeader Headers!D9",
        "WrongHeader Headers!E12",
        "WrongType A!C2",
    ];
    assert_eq!(found, expected);
    assert_eq!(
        fixture.problems(book(&[("A", "NODE\nann")])).await,
        ["MissingSheet !"]
    );
    assert_eq!(
        fixture.problems(book(&[("Headers", HEADERS)])).await,
        ["MissingSheet !"]
    );
}

#[tokio::test]
async fn a_stored_value_changes_only_with_leave() {
    let fixture = Fixture::new().await;
    fixture.add(people("NODE|name|age\nann|Ann|30")).await;
    let counts = fixture
        .add(people("NODE|name|age\nann|Ann|=31"))
        .await
        .graph
        .unwrap();
    assert_eq!(
        (counts.attributes.each(), counts.nodes.each()),
        ([0, 1, 1, 0], [0, 0, 1, 0])
    );
    assert_eq!(fixture.facts("main").await, "ann ann.age=31 ann.name=Ann");
}

#[tokio::test]
async fn each_datatype_has_one_spelling() {
    let fixture = Fixture::new().await;
    let headers = "s|s|attribute\nd|d|attribute|Decimal\nb|b|attribute|xsd:boolean\n\
                   day|day|attribute|date\nt|t|attribute|date and time";
    let rows = "NODE|s|d|b|day|t\na|007|1,50|ONWAAR|03/04/2024|2024-01-31 \
                09:30\nb|=12|=0.1|TRUE|2024-04-03|2024-01-31T09:30:00+01:00";
    assert_eq!(
        fixture
            .problems(book(&[("Headers", headers), ("A", rows)]))
            .await,
        ["WrongType A!E2"]
    );
    fixture
        .add(book(&[
            ("Headers", headers),
            ("A", rows),
            ("Settings", "Setting|Value\ndates|en-AU"),
        ]))
        .await;
    assert_eq!(
        fixture.facts("main").await,
        "a a.b=false a.d=1.5 a.day=2024-04-03 a.s=007 a.t=2024-01-31T09:30:00 b b.b=true b.d=0.1 \
         b.day=2024-04-03 b.s=12 b.t=2024-01-31T08:30:00Z"
    );
}

#[tokio::test]
async fn the_other_form_of_headers_creates_updates_and_deletes() {
    let fixture = Fixture::new().await;
    fixture
        .add(people("NODE|name|age|home|knows\nann|Ann|30|rome|bob\nbob"))
        .await;
    let headers = "n||attribute|create|name\nu||attribute|update|name\nx||attribute|delete|age\n\
                   h||relation|update|home|WAAR\nk||relation|delete|knows";
    assert_eq!(
        fixture
            .problems(book(&[("Headers", headers), ("A", "NODE|n\nann|Anna")]))
            .await,
        ["ValueDiffers A!B2"]
    );
    fixture
        .add(book(&[
            ("Headers", headers),
            ("A", "NODE|u|x|h|k\nann|Anna|x|oslo|bob"),
        ]))
        .await;
    assert_eq!(
        fixture.facts("main").await,
        "ann ann.name=Anna ann>home>oslo bob oslo rome"
    );
}

#[tokio::test]
async fn a_deleted_node_takes_its_attributes_and_relations_along() {
    let fixture = Fixture::new().await;
    fixture
        .add(people("NODE|name|knows\nann|Ann|bob\nbob|Bob|ann\ncy||bob"))
        .await;
    let report = fixture.add(people("DELETE\nbob\nnobody")).await;
    let codes: Vec<_> = report.warnings.iter().map(|own| own.code).collect();
    assert_eq!(codes, [NoteCode::NothingToDelete, NoteCode::NodesGo]);
    assert_eq!(
        report
            .graph
            .map(|own| (own.relations.deleted, own.relations_lost)),
        Some((3, 2))
    );
    assert_eq!(fixture.facts("main").await, "ann ann.name=Ann cy");
}

#[tokio::test]
async fn wrong_settings_are_named() {
    let settings = "graph|other\nprefix|w|not an iri:\nbase|https://example.org/\ndecimal|dot";
    let found = Fixture::new()
        .await
        .problems(book(&[
            ("Headers", HEADERS),
            ("A", "NODE\nann"),
            ("Settings", settings),
        ]))
        .await;
    assert_eq!(
        found,
        [
            "WrongSetting Settings!C2",
            "WrongSetting Settings!B4",
            "WrongSetting Settings!B1"
        ]
    );
}

#[tokio::test]
async fn titles_and_comments_are_told_from_headings_and_settings() {
    let fixture = Fixture::new().await;
    let headers = "Name|Key|Kind\nname|name|attribute\nd|d|attribute|decimal";
    let with = |settings| {
        book(&[
            ("Headers", headers),
            ("A", "NODE|name|d\na|Ann|1.234"),
            ("Settings", settings),
        ])
    };
    assert_eq!(
        fixture.problems(with("decimal|comma\ngraph")).await,
        ["WrongSetting Settings!A2"]
    );
    fixture
        .add(with(
            "decimal|comma|A Dutch file\nprefix|w|https://a.example/|Ours",
        ))
        .await;
    assert_eq!(fixture.facts("main").await, "a a.d=1234 a.name=Ann");
    let report = fixture
        .add(with("decimal|comma\nw|https://b.example/"))
        .await;
    assert_eq!(
        report.checks().map(|own| own.code).collect::<Vec<_>>(),
        [NoteCode::PrefixChanges]
    );
}

#[tokio::test]
async fn every_cell_that_names_a_missing_target_is_listed() {
    let problems = Fixture::new()
        .await
        .problems(people("NODE|knows\na|x\nb|x"))
        .await;
    assert_eq!(problems, ["MissingTarget People!B2,B3"]);
}

#[tokio::test]
async fn a_second_table_and_a_leave_where_the_key_belongs_are_problems() {
    let fixture = Fixture::new().await;
    assert_eq!(
        fixture
            .problems(people("NODE|name\na|Ann\nDELETE|x\nb"))
            .await,
        ["BadCell People!A3"]
    );
    let sheets = [
        ("Headers", "\n|n|n|attribute|update|TRUE"),
        ("A", "NODE|n\na|1"),
    ];
    assert_eq!(
        fixture.problems(book(&sheets)).await,
        ["WrongHeader Headers!F1"]
    );
}

#[tokio::test]
async fn a_merged_cell_counts_on_each_row_and_a_hidden_sheet_is_named() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let headers = workbook.add_worksheet().set_name("Headers").unwrap();
    headers
        .write_row(1, 1, ["name", "name", "attribute"])
        .unwrap();
    let sheet = workbook.add_worksheet().set_hidden(true);
    sheet
        .write_column(0, 0, ["NODE", "a", "b", "c"])
        .unwrap()
        .write(0, 1, "name")
        .unwrap();
    sheet
        .merge_range(1, 1, 2, 1, "Ann", &Default::default())
        .unwrap();
    let fixture = Fixture::new().await;
    let report = fixture.add(workbook.save_to_buffer().unwrap()).await;
    assert_eq!(report.warnings[0].code, NoteCode::HiddenSheet);
    assert_eq!(fixture.facts("main").await, "a a.name=Ann b b.name=Ann c");
}
