//! Full and incremental files, and batches.

use engine::definition::Definition;
use engine::notes::NoteCode;

use super::{batch, checks, yaml};
use crate::fixture::{Fixture, actor};

const STAFF: &str = "SELECT id, name FROM hr.staff ORDER BY 1, 2";

fn staff(keys: &str, is_key: bool) -> Definition {
    yaml(&format!(
        "{{fileNamePattern: all%, incrementalFileNamePattern: new%, schema: hr, table: staff, \
         {keys}columns: [{{name: id, type: Integer, isKey: {is_key}}}, {{name: name}}]}}"
    ))
}

impl Fixture {
    async fn staff_after(&self, loader: &Definition, name: &str, rows: &str) -> String {
        self.put(batch(loader, &[(name, &format!("id,name\n{rows}"))]))
            .await;
        self.rows(STAFF).await.join(" ")
    }
}

#[tokio::test]
async fn a_full_file_replaces_the_table_and_an_incremental_one_the_rows_with_its_keys() {
    let (fixture, loader) = (Fixture::new().await, staff("", true));
    assert_eq!(
        fixture.staff_after(&loader, "all", "1,a\n2,b\n").await,
        "1|a 2|b"
    );
    assert_eq!(
        fixture.staff_after(&loader, "new", "2,c\n3,d\n").await,
        "1|a 2|c 3|d"
    );
    assert_eq!(fixture.staff_after(&loader, "all", "4,e\n").await, "4|e");
    for empty in ["id,name\n", ""] {
        let report = fixture
            .send(&batch(&loader, &[("all", empty)]))
            .await
            .unwrap();
        assert_eq!(
            (report.load, checks(&report)),
            (None, vec![NoteCode::NoRows])
        );
    }
    assert_eq!(fixture.staff_after(&loader, "new", "").await, "4|e");
}

#[tokio::test]
async fn where_its_name_is_the_only_key_a_file_sent_again_replaces_its_own_rows() {
    let (fixture, loader) = (
        Fixture::new().await,
        staff("fileNameColumn: file, fileNameColumnIsKey: true, ", false),
    );
    assert_eq!(
        fixture.staff_after(&loader, "new1", "1,a\n2,b\n").await,
        "1|a 2|b"
    );
    assert_eq!(
        fixture.staff_after(&loader, "new2", "1,c\n").await,
        "1|a 1|c 2|b"
    );
    assert_eq!(
        fixture.staff_after(&loader, "new1", "3,d\n").await,
        "1|c 3|d"
    );
}

fn source() -> Definition {
    let input = |name, required| {
        format!(
            "{{fileNamePattern: {name}%, incrementalFileNamePattern: more_{name}%, schema: s, \
             table: {name}, required: {required}, columns: [{{name: n, type: Integer}}]}}"
        )
    };
    yaml(&format!(
        "code: S\ninputs: [{}, {}, {}]",
        input("a", true),
        input("b", true),
        input("c", false)
    ))
}

const COUNTS: &str = "SELECT name, rows FROM loaded_tables ORDER BY 1";

#[tokio::test]
async fn a_batch_waits_for_its_required_file_and_then_loads_whole() {
    let (fixture, loader) = (Fixture::new().await, source());
    fixture
        .save(&loader, engine::catalog::Basis::New)
        .await
        .unwrap();
    for files in [
        &[("a", "n\n0\n"), ("c", "n\n0\n")][..],
        &[("a", "n\n1\n2\n")],
    ] {
        let report = fixture.send(&batch(&loader, files)).await.unwrap();
        assert_eq!(
            (report.load, checks(&report)),
            (None, vec![NoteCode::FileAwaited])
        );
    }
    let held = fixture.service.held_loads(&actor()).await.unwrap();
    assert_eq!(
        (held.len(), &held[0].awaits[..], held[0].other_files.len()),
        (1, &["b%".to_owned()][..], 1)
    );
    fixture
        .rows("UPDATE files SET touched_at = now() - interval '2 days'")
        .await;
    let refused = fixture
        .send(&batch(&loader, &[("b", "n\nx\n")]))
        .await
        .unwrap();
    assert!(
        refused.problems[0].message.starts_with("b: Line 2"),
        "{refused:?}"
    );
    assert_eq!(fixture.rows(COUNTS).await, [""; 0]);
    assert_eq!(
        fixture.put(batch(&loader, &[("b", "n\n3\n")])).await.load,
        Some(3)
    );
    assert_eq!(fixture.rows(COUNTS).await, ["a|2", "b|1", "c|1"]);
    assert_eq!(fixture.service.held_loads(&actor()).await.unwrap(), []);
}

#[tokio::test]
async fn two_required_files_that_come_at_once_find_each_other() {
    let (fixture, loader) = (Fixture::new().await, source());
    fixture
        .save(&loader, engine::catalog::Basis::New)
        .await
        .unwrap();
    let [one, other] = ["a", "b"].map(|own| batch(&loader, &[(own, "n\n1\n")]));
    let (one, other) = tokio::join!(fixture.send(&one), fixture.send(&other));
    assert_eq!(one.unwrap().load.max(other.unwrap().load), Some(2));
    assert_eq!(fixture.rows(COUNTS).await, ["a|1", "b|1"]);
}

#[tokio::test]
async fn in_a_batch_full_files_go_first_and_a_stray_one_stops_all() {
    let (fixture, loader) = (Fixture::new().await, source());
    let files = [
        ("more_a", "n\n2\n"),
        ("a", "n\n1\n"),
        ("b", "n\n3\n"),
        ("stray", "n\n"),
    ];
    let report = fixture.send(&batch(&loader, &files)).await.unwrap();
    assert_eq!(
        (report.load, report.problems[0].code),
        (None, NoteCode::NoInput)
    );
    assert_eq!(
        fixture
            .send(&batch(&loader, &files[..3]))
            .await
            .unwrap()
            .rows,
        3
    );
    assert_eq!(
        fixture.rows("SELECT n FROM s.a ORDER BY 1").await,
        ["1", "2"]
    );
}

const FLEET: &str = "{fileNamePattern: all%, incrementalFileNamePattern: new%, schema: port, \
                     objects: [{name: ships, path: '', cascadePaths: [{path: id, name: ship, \
                     isKey: true}]}, {name: crew, path: crew}]}";
const JOINED: &str = "SELECT id, coalesce(name, '-') FROM port.ships LEFT JOIN port.crew USING \
                      (ships_row_id) ORDER BY 1, 2";

#[tokio::test]
async fn one_file_fills_several_tables_whole_and_a_parent_sent_again_takes_its_children_along() {
    let (fixture, loader) = (Fixture::new().await, yaml(FLEET));
    let all = r#"[{"id": 1, "crew": [{"name": "a"}, {"name": "b"}]}, {"id": 2, "crew": [{"name": "c"}]}]"#;
    fixture.put(batch(&loader, &[("all", all)])).await;
    let before = [
        fixture.dump("port.ships").await,
        fixture.dump("port.crew").await,
    ];
    assert_ne!(
        fixture
            .send(&batch(&loader, &[("all", &all[..all.len() - 1])]))
            .await
            .unwrap()
            .problems,
        []
    );
    assert_eq!(fixture.rows(JOINED).await, ["1|a", "1|b", "2|c"]);
    let new = r#"[{"id": 1, "flag": "IE"}, {"id": 3.5, "crew": [{"name": "d", "age": 30}]}]"#;
    fixture.put(batch(&loader, &[("new", new)])).await;
    assert_eq!(fixture.rows(JOINED).await, ["1|-", "2|c", "3.5|d"]);
    assert_eq!(fixture.rows("SELECT count(*) FROM port.crew").await, ["2"]);
    fixture.undo(2).await;
    assert_eq!(
        [
            fixture.dump("port.ships").await,
            fixture.dump("port.crew").await
        ],
        before
    );
}

#[tokio::test]
async fn no_held_file_is_lost_to_a_later_one() {
    let (fixture, loader) = (Fixture::new().await, source());
    fixture
        .save(&loader, engine::catalog::Basis::New)
        .await
        .unwrap();
    for content in ["n\n1\n", "n\n2\n", "n\n2\n"] {
        fixture
            .send(&batch(&loader, &[("more_c", content)]))
            .await
            .unwrap();
    }
    let both = [("a", "n\n0\n"), ("b", "n\n9\n")];
    fixture.send(&batch(&loader, &both)).await.unwrap();
    assert_eq!(
        fixture.rows("SELECT n FROM s.c ORDER BY 1").await,
        ["1", "2"]
    );
    let twice = fixture
        .send(&batch(&loader, &[both[0], both[1], ("b2", "n\n8\n")]))
        .await
        .unwrap();
    assert_eq!((twice.load, checks(&twice)), (None, vec![NoteCode::RowsGo]));
    fixture.put(batch(&loader, &both)).await;
    assert_eq!(fixture.service.held_loads(&actor()).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_full_file_with_nothing_for_one_of_its_tables_is_held() {
    let fixture = Fixture::new().await;
    let loader = yaml("objects: [{name: emp, path: emp}, {name: dep, path: dep}]");
    fixture
        .put(batch(
            &loader,
            &[("f", r#"{"emp": [{"a": 1}], "dep": [{"b": 1}]}"#)],
        ))
        .await;
    let report = fixture
        .send(&batch(&loader, &[("f", r#"{"emp": [{"a": 2}]}"#)]))
        .await
        .unwrap();
    assert_eq!(
        (report.load, checks(&report)),
        (None, vec![NoteCode::NoRows])
    );
}

#[tokio::test]
async fn a_key_in_another_case_keeps_its_column() {
    let (fixture, loader) = (Fixture::new().await, yaml("objects: [{name: t, path: ''}]"));
    for file in [r#"[{"id": 1}]"#, r#"[{"ID": 2}]"#] {
        fixture.put(batch(&loader, &[("f", file)])).await;
    }
    assert_eq!(fixture.rows("SELECT id FROM uploads.t").await, ["2"]);
}

#[tokio::test]
async fn where_the_header_gives_the_columns_a_file_with_others_is_held() {
    let (fixture, loader) = (Fixture::new().await, yaml("{schema: hr, table: staff}"));
    assert_eq!(fixture.staff_after(&loader, "all", "1,a\n").await, "1|a");
    assert_eq!(fixture.staff_after(&loader, "all", "2,b\n").await, "2|b");
    for file in [
        "ERROR: export failed\nNo such user\n",
        "id\n3\n",
        "3,c\n4,d\n",
    ] {
        let report = fixture
            .send(&batch(&loader, &[("all", file)]))
            .await
            .unwrap();
        assert_eq!(
            (report.load, checks(&report)),
            (None, vec![NoteCode::ColumnsChanged])
        );
    }
    assert_eq!(fixture.rows(STAFF).await, ["2|b"]);
}
