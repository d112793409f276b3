//! JSON and XML, each filling one table or several.

use sheetloom_engine::notes::NoteCode;
use sheetloom_engine::tables::Replaces;

use super::{Made, make};

/// A definition with every key of JSON, blank ones too.
fn json_with(start: &str, has_many: bool, path: &str) -> String {
    format!(
        "fileNamePattern: ships%.json
incrementalFileNamePattern:
schema: port
fileNameColumn:
fileNameColumnIsKey: false
required: true
startAt: '{start}'
encoding: Utf8
multiJsonObjectFileFormat: {has_many}
objects:
- name: ships
  path: {path}
  cascadePaths: []
  ignorePaths: []
  ignoreWhenNull: false
"
    )
}

fn json(objects: &str, file: &str) -> Made {
    make(&format!("objects: [{objects}]"), "a.json", file)
}

fn xml(tables: &str, file: impl AsRef<[u8]>) -> Made {
    make(&format!("tables: [{tables}]"), "a.xml", file)
}

const SHIPS: &str = r#"{ "id": "001", "name": "Heron" }, { "id": "002", "name": "Tern" }"#;

#[test]
fn json_is_read_plain_in_a_wrapper_and_with_an_object_on_each_line() {
    for (yaml, file) in [
        (
            json_with("", false, "ships"),
            format!("{{\"ships\": [{SHIPS}]}}"),
        ),
        (
            json_with("data", false, "ships"),
            format!("\u{feff}{{\"data\": {{\"ships\": [{SHIPS}]}}}}"),
        ),
        (json_with("", true, "''"), SHIPS.replace("}, ", "}\r\n\r\n")),
    ] {
        let made = make(&yaml, "ships_1.json", file);
        assert_eq!(made.columns(), "id:Text name:Text");
        assert_eq!(made.rows(), ["001|Heron", "002|Tern"]);
        assert_eq!(made.targets[0].name.to_string(), "port.ships");
    }
}

#[test]
fn json_values_keep_their_types_and_every_digit() {
    let file = r#"[{"n": 9007199254740993, "d": 0.10000000000000000001, "s": "12",
        "at": {"day": "2024-01-31", "Day": true}, "all": [1, {"a": 2}]},
                   {"n": null, "d": 1e2, "s": "", "at": null, "new": "2024-01-31T00:00:00Z"}]"#;
    let made = json("{name: t, path: ''}", file);
    assert_eq!(
        made.columns(),
        "n:Integer d:Decimal s:Text at_day:Date at_day_2:Boolean all:Text new:Instant"
    );
    assert_eq!(
        made.rows(),
        [
            r#"9007199254740993|0.10000000000000000001|12|2024-01-31|true|[1,{"a":2}]|-"#,
            "-|100||-|-|-|2024-01-31T00:00:00Z",
        ]
    );
}

#[test]
fn json_objects_cascade_to_their_children_wherever_the_value_stands() {
    let objects = "{name: ships, path: ships, cascadePaths: [id, {path: ../day, name: day}], \
                   ignorePaths: [secret]}, {name: crew, path: ships.crew, ignoreWhenNull: true}";
    let file = r#"{"ships": [{"crew": [{"name": "Cook"}, null, {}], "id": 7, "secret": {"x": 1}}],
        "day": "2024-01-31", "page": 1}"#;
    let made = json(objects, file);
    assert_eq!(
        made.columns(),
        "ships_row_id:Integer ships_id:Integer day:Date id:Integer"
    );
    assert_eq!(made.rows(), ["1|7|2024-01-31|7"]);
    assert_eq!(
        made.columns_of(1),
        "ships_row_id:Integer ships_id:Integer day:Date name:Text"
    );
    assert_eq!(made.rows_of(1), ["1|7|2024-01-31|Cook"]);
    assert_eq!(
        made.report.left_out[0].message,
        "No table takes 1 value, the first at “page”."
    );
    assert_eq!(
        json("{name: t, path: ships}", r#"{"ships": null}"#).rows(),
        [""; 0]
    );
    assert_eq!(
        json("{name: t, path: ships}", r#"{"ships": [null, {"a": 1}]}"#).rows(),
        ["-", "1"]
    );
}

#[test]
fn a_value_that_follows_very_many_rows_still_reaches_them_all() {
    let file = format!(
        "{{\"rows\": [{}{{\"n\": 1}}], \"day\": \"2024-01-31\"}}",
        "{\"n\": 1},".repeat(9999)
    );
    let made = json("{name: t, path: rows, cascadePaths: [../day]}", &file);
    assert_eq!(made.columns(), "day:Date n:Integer");
    assert_eq!(made.rows(), vec!["2024-01-31|1"; 10_000]);
}

/// A definition with every key of XML.
fn xml_with(is_key: bool, more: &str) -> String {
    format!(
        "fileNamePattern: ships%.xml
incrementalFileNamePattern:
schema: port
fileNameColumn:
fileNameColumnIsKey: false
required: true
cascadeRowIdOrNull:
  isKey: {is_key}
tables:
- name: ships
  path: //ships/ship
  recursive: false
  cascadePaths: []
  renamePaths: []
  ignorePaths:{more}
dataElementName:
"
    )
}

#[test]
fn xml_attributes_and_children_are_columns() {
    let file = "<ships>\n <ship id=\"S1\">\n  <name>Heron &amp; <![CDATA[<Co>]]>&#33;</name>\n  \
                <builtOn>2021-03-15</builtOn>\n </ship>\n <ship id=\"S2\"><name/></ship>\n</ships>";
    let made = make(&xml_with(false, " []"), "ships.xml", file);
    assert_eq!(made.columns(), "id:Text name:Text builton:Date");
    assert_eq!(made.rows(), ["S1|Heron & <Co>!|2021-03-15", "S2|-|-"]);
}

#[test]
fn an_xml_child_table_is_joined_by_a_generated_key() {
    let more = "\n  - path: ./calls/call\n- name: ship_calls\n  path: //ships/ship/calls/call\n  \
                recursive: false\n  cascadePaths: []\n  renamePaths: []\n  ignorePaths: []";
    let file = "<ships>
        <ship id='S1'><calls>
            <call><port>Hull</port><from>2019-01-01</from></call>
            <note>x</note>
            <call><port>Leith</port></call>
        </calls></ship>
        <ship id='S2'><calls><call><port>Cork</port></call></calls></ship>
    </ships>";
    let made = make(&xml_with(true, more), "ships.xml", file);
    assert_eq!(
        made.columns(),
        "ships_row_id:Integer id:Text calls_note:Text"
    );
    assert_eq!(made.rows(), ["1|S1|x", "4|S2|-"]);
    assert_eq!(
        made.columns_of(1),
        "ship_calls_row_id:Integer ships_row_id:Integer port:Text from:Date"
    );
    assert_eq!(
        made.rows_of(1),
        ["2|1|Hull|2019-01-01", "3|1|Leith|-", "5|4|Cork|-"]
    );
}

#[test]
fn xml_paths_are_cascaded_renamed_and_ignored() {
    let tables = "{name: s, path: //p:all/ship, cascadePaths: [{path: ./@id, name: ship, isKey: \
                  true}], renamePaths: [{path: ./id, name: Hull}, {path: ../@day, name: day}], \
                  ignorePaths: [{path: ./log}]}, {name: t, path: //all/ship/tel}";
    let file = "<p:all xmlns:p='urn:p' day='2024-01-31'><ship id='1'><tel \
                kind='a'>007</tel><id>H</id><log/><log/></ship></p:all>";
    let made = make(
        &format!("incrementalFileNamePattern: a%\ndataElementName: number\ntables: [{tables}]"),
        "a.xml",
        file,
    );
    assert_eq!(
        made.columns(),
        "s_row_id:Integer ship:Integer day:Date id:Integer hull:Text"
    );
    assert_eq!(made.rows(), ["1|1|2024-01-31|1|H"]);
    assert_eq!(
        made.columns_of(1),
        "s_row_id:Integer ship:Integer number:Text kind:Text"
    );
    assert_eq!(made.rows_of(1), ["1|1|007|a"]);
    assert_eq!(
        made.targets[1].replaces,
        Replaces::Keyed {
            columns: vec!["ship".to_owned()],
            of: 0
        }
    );
}

#[test]
fn a_recursive_table_names_each_row_s_parent() {
    let file = "<org><unit n='a'><in><unit n='b'><in><unit n='c'/></in></unit></in></unit></org>";
    let made = xml(
        "{name: u, path: //org/unit, recursive: true, cascadePaths: [{path: ../../@n, name: \
         boss}]}",
        file,
    );
    assert_eq!(
        made.columns(),
        "u_row_id:Integer parent_row_id:Integer boss:Text n:Text"
    );
    assert_eq!(made.rows(), ["3|2|b|c", "2|1|a|b", "1|-|-|a"]);
}

#[test]
fn broken_json_is_named_by_its_line_and_column() {
    let refuses = |file: &str, words| {
        _ = json("{name: t, path: ''}", file).refuses(NoteCode::UnreadableFile, words)
    };
    refuses(
        "[{\"a\": 1},\n {\"a\" 2}]",
        "Line 2, column 7: the JSON lacks a colon",
    );
    refuses("[{\"a\": 1},\n {\"a\": 2", "cut off");
    refuses("{\"a\": 1}\n{\"a\": 2}", "multiJsonObjectFileFormat");
    refuses(&"[".repeat(100_000), "limit of 100 levels");
    refuses(&format!("[\"{}\"]", "a".repeat(17 << 20)), "limit of 16 MB");
    refuses(
        &format!(
            "{{{}\"z\": 1}}",
            (0..1600)
                .map(|own| format!("\"k{own}\": 1,"))
                .collect::<String>()
        ),
        "limit of 1500 columns",
    );
    json("{name: t, path: ''}", "{\"a\": 1,\n \"a\": 2}")
        .refuses(NoteCode::BadCell, "Line 2, column 7: “a” is there twice");
}

#[test]
fn broken_xml_is_named_and_no_entity_is_read() {
    let table = "{name: t, path: //all/one}";
    let refuses = |file: &str, words| _ = xml(table, file).refuses(NoteCode::UnreadableFile, words);
    refuses(
        "<all>\n <one><a></b></one></all>",
        "Line 2, column 10: the XML is broken",
    );
    refuses("<all><one><a>1</a></one>", "cut off");
    refuses(
        "<!DOCTYPE all [<!ENTITY e SYSTEM 'other.txt'>]>\n<all><one>&e;</one></all>",
        "Line 2, column 11: the entity &e; is not read",
    );
    refuses(
        "<!DOCTYPE all [<!ENTITY e 'x'>]><all><one a='&e;'/></all>",
        "Line 1",
    );
    refuses(&"<all>".repeat(100_000), "limit of 100 levels");
    xml(table, "<all><one>\n<a>1</a><b/><a>2</a></one></all>").refuses(
        NoteCode::BadCell,
        "Line 2, column 13: “//all/one/a” is there twice",
    );
    let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><all><one>\xE9</one></all>";
    assert_eq!(xml(table, latin).rows(), ["é"]);
}

#[test]
fn markup_within_a_text_keeps_its_words() {
    let made = make(
        "tables: [{name: t, path: //all/one}]",
        "t",
        "<all> <one><name>A <b>big</b> man</name></one> </all>",
    );
    assert_eq!(made.rows(), ["A big man|big"]);
}
