//! File definitions: their keys, their mistakes, and which one a file goes to.

use sheetloom_engine::definition::{Definition, Input};
use sheetloom_engine::notes::NoteCode;
use sheetloom_engine::tables::{Replaces, awaited, draft_input, input_for, is_temporary};

use super::{made_by, make};

/// Every key of a delimited input, a blank one too.
const DEPOTS: &str = r#"fileNamePattern: All Depot Codes%
incrementalFileNamePattern: Added Depot Codes%
schema: transport
table: depot
delimiter: ','
encoding: Utf8
fileNameColumn: filename
fileNameColumnIsKey: true
required: true
hasHeaderRows: true
headerRowsCount: 1
quoteCharacter: '"'
escapeCharacter: '"'
ignoreQuotes: false
skipInvalidRows: false
rowDelimiter:
ignoreFooterRows: false
footerRowsCount: 0
columns:
- name: depot
  type: String
  size: 20
- name: bays
  type: Integer
- name: area
  type: Decimal
  precision: 18
  scale: 4
- name: opened
  type: Timestamp
  dateFormat:
  - yyyyMMdd
  - yyyy-MM-dd
"#;

const FULL: &str = "All Depot Codes.csv";

/// The rows of a file, with lines of the definition changed and without the file's name.
#[track_caller]
fn rows(changes: &[(&str, &str)], file: impl AsRef<[u8]>) -> Vec<String> {
    let yaml = changes
        .iter()
        .fold(DEPOTS.to_owned(), |yaml, own| yaml.replace(own.0, own.1));
    make(&yaml, FULL, file)
        .rows()
        .iter()
        .map(|own| own.replace("|All Depot Codes.csv", ""))
        .collect()
}

#[test]
fn columns_count_by_their_place_whatever_their_headings() {
    let file = "A,B,C,D\n\"Quay, \"\"East\"\"\",12,1.2500,20240131\n007,,,2024-02-01\n";
    let made = make(DEPOTS, "Added Depot Codes 3.csv", file);
    assert_eq!(
        made.columns(),
        "depot:Text bays:Integer area:Decimal opened:Timestamp filename:Text"
    );
    assert_eq!(
        made.rows(),
        [
            "Quay, \"East\"|12|1.2500|2024-01-31T00:00:00|Added Depot Codes 3.csv",
            "007|-|-|2024-02-01T00:00:00|Added Depot Codes 3.csv",
        ]
    );
    assert_eq!(
        made.targets[0].replaces,
        Replaces::Those("filename".to_owned(), "Added Depot Codes 3.csv".to_owned())
    );
    assert_eq!(make(DEPOTS, FULL, file).targets[0].replaces, Replaces::All);
    assert_eq!(
        Definition::from_yaml(DEPOTS.as_bytes())
            .unwrap()
            .code
            .as_str(),
        "TRANSPORT_DEPOT"
    );
    assert!(
        make(DEPOTS, FULL, "depot,area,bays,opened\na,1,2,\n").checks()[0]
            .contains("by its place it goes to bays")
    );
}

#[test]
fn each_key_of_a_delimited_file_counts() {
    let one = ["a|1|-|-"];
    assert_eq!(
        rows(
            &[("hasHeaderRows: true", "hasHeaderRows: false")],
            "a,1,,\n"
        ),
        one
    );
    assert_eq!(
        rows(
            &[("headerRowsCount: 1", "headerRowsCount: 3")],
            "Title\n\nh\na,1,,\n"
        ),
        one
    );
    assert_eq!(
        rows(
            &[
                ("ignoreFooterRows: false", "ignoreFooterRows: true"),
                ("Count: 0", "Count: 2")
            ],
            "h\na,1,,\nTotal\n1 row\n\n"
        ),
        one
    );
    assert_eq!(
        rows(&[("delimiter: ','", r"delimiter: '\t'")], "h\na\t1\t\t\n"),
        one
    );
    assert_eq!(
        rows(&[("rowDelimiter:", "rowDelimiter: '~'")], "h~a,1,,~\n"),
        one
    );
    assert_eq!(
        rows(
            &[("rowDelimiter:", r#"rowDelimiter: "\r\n""#)],
            "h\r\na,1,,\r\n"
        ),
        one
    );
    assert_eq!(
        rows(
            &[("skipInvalidRows: false", "skipInvalidRows: true")],
            "h\nb,x,,\nc\na,1,,\n"
        ),
        one
    );
    assert_eq!(
        rows(
            &[("ignoreQuotes: false", "ignoreQuotes: true")],
            "h\n\"a,1,,\n"
        ),
        ["\"a|1|-|-"]
    );
    assert_eq!(
        rows(
            &[
                ("quoteCharacter: '\"'", "quoteCharacter: \"'\""),
                ("escapeCharacter: '\"'", r"escapeCharacter: '\'")
            ],
            "h\n'a,\\'b',1,,\n"
        ),
        ["a,'b|1|-|-"]
    );
    assert_eq!(
        rows(&[("Utf8", "Windows-1252")], b"h\n\xE9,1,,\n"),
        ["é|1|-|-"]
    );
    let timed = ("yyyyMMdd", "\"d/M/yyyy hh:mm:ss.SSS a XXX\"");
    assert_eq!(
        rows(&[timed], "h\na,,,3/4/2024 01:02:03.250 PM +10:00\n"),
        ["a|-|-|2024-04-03T03:02:03.250"]
    );
}

#[test]
fn a_cell_that_does_not_fit_is_named() {
    make(DEPOTS, FULL, b"h\na,1,,\nb,1,\xE9,\n")
        .refuses(NoteCode::UnreadableFile, "Line 3, column 3 has bytes");
    make(DEPOTS, FULL, "h\na,1,0.12345,\n").refuses(
        NoteCode::BadCell,
        "Line 2, column 3 (area): “0.12345” is too precise",
    );
    make(DEPOTS, FULL, "h\na,1,\"1,234\",\n")
        .refuses(NoteCode::AmbiguousNumbers, "Set decimalMark");
    for date in ["2024013", "24-01-31", "31/01/2024"] {
        make(DEPOTS, FULL, format!("h\na,,,{date}\n"))
            .refuses(NoteCode::BadCell, "column 4 (opened)");
    }
}

#[test]
fn a_mistake_in_a_definition_has_its_line() {
    for (right, wrong, line, words) in [
        ("required: true", "requierd: true", 9, "requierd"),
        ("type: Integer", "type: Whole", 24, "Whole"),
        ("  size: 20", "  size: many", 22, ""),
        ("name: bays", "name: Bays", 23, "small letters"),
        ("name: bays", "name: 2bays", 23, "is not a name"),
        ("name: area", "name: depot", 25, "Two columns"),
        ("table: depot", "table: depot; DROP", 4, "is not a name"),
        (
            "schema: transport",
            "schema: sheetloom",
            3,
            "not for loaded tables",
        ),
        (
            "schema: transport",
            "schema: pg_catalog",
            3,
            "not for loaded tables",
        ),
        ("encoding: Utf8", "encoding: Utf9", 6, "no encoding"),
        (
            "delimiter: ','",
            "delimiter: '||'",
            5,
            "one ASCII character",
        ),
        (
            "- yyyy-MM-dd",
            "- yyyy-MM-bb",
            33,
            "“bb” stands for nothing",
        ),
        (
            "fileNameColumn: filename",
            "fileNameColumn:",
            8,
            "can be a key only",
        ),
    ] {
        let error = Input::from_yaml(DEPOTS.replace(right, wrong).as_bytes()).unwrap_err();
        assert!(
            error.line() == Some(line) && error.to_string().contains(words),
            "{wrong}: {error}"
        );
    }
}

#[test]
fn a_definition_comes_back_from_its_own_yaml() {
    let source = Definition::from_yaml(DEPOTS.as_bytes()).unwrap();
    assert_eq!(
        Definition::from_yaml(source.to_yaml().unwrap().as_bytes()).unwrap(),
        source
    );
}

#[test]
fn a_file_goes_to_the_one_input_whose_pattern_it_matches() {
    let input = |full: &str, incremental: &str| Input {
        file_name_pattern: full.to_owned(),
        incremental_file_name_pattern: incremental.to_owned(),
        required: true,
        ..Input::default()
    };
    let inputs = [
        input("staff%.csv", "staff_new%.csv"),
        input("%_pay_%.csv", ""),
    ];
    let found = |name| {
        input_for(&inputs, name)
            .map(|own| (own.input, own.is_full))
            .map_err(|own| own.message)
    };
    assert_eq!(found("STAFF 2024.CSV"), Ok((0, true)));
    assert_eq!(found("staff_new_3.csv"), Ok((0, false)));
    assert_eq!(found("may_pay_.csv"), Ok((1, true)));
    assert!(
        found("staff.csv.bak")
            .unwrap_err()
            .contains("matches no input")
    );
    assert!(
        found("staff_pay_1.csv")
            .unwrap_err()
            .contains("more than one pattern")
    );
    assert_eq!(
        awaited(&inputs, ["staff_new.csv"].into_iter()),
        ["%_pay_%.csv"]
    );
    let names = [
        "a.csv.filepart",
        "a.csv.tmp.4711",
        ".a.csv",
        "a.csv",
        "partners.csv",
        "weather.temp.csv",
    ];
    assert_eq!(
        names.map(is_temporary),
        [true, true, true, false, false, false]
    );
}

#[test]
fn a_sample_drafts_a_definition_that_reads_it() {
    for (name, file, tables) in [
        (
            "pay_2024.csv",
            "Pay\n\nId;Day;Net\n01;31.01.2024;1,5\n",
            vec![vec!["01|2024-01-31|1.5"]],
        ),
        (
            "a.ndjson",
            "{\"id\": 1, \"tags\": [\"x\"]}\n",
            vec![vec!["1|[\"x\"]"]],
        ),
        ("a.json", "[{\"id\": 1}, {\"id\": 2}]", vec![vec!["1", "2"]]),
        (
            "a.json",
            r#"{"data": {"ships": [{"id": 7, "crew": [{"name": "Cook"}]}]}}"#,
            vec![vec!["1|7"], vec!["1|Cook"]],
        ),
        ("a.xml", "<ships><ship id='7'/></ships>", vec![vec!["7"]]),
        (
            "a.xml",
            "<org><unit n='a'><unit n='b'/></unit><unit n='c'/></org>",
            vec![vec!["2|1|b", "1|-|a", "3|-|c"]],
        ),
    ] {
        let input = draft_input(&file.as_bytes(), name).unwrap();
        let input = Input::from_yaml(input.to_yaml().unwrap().as_bytes()).unwrap();
        let made = made_by(
            &Definition::of_input(input),
            &name.replace("2024", "2025"),
            file.as_bytes(),
        );
        assert_eq!(made.report.problems, [], "{file}");
        assert_eq!(made.tables, tables, "{file}");
    }
}

#[test]
fn a_file_that_is_not_written_as_its_definition_says_is_told_why() {
    let yaml = "{table: t, encoding: Shift_JIS, columns: [{name: land}, {name: town}]}";
    make(yaml, "t", b"land,town\nJP,x\x81 y\n")
        .refuses(NoteCode::UnreadableFile, "Line 2, column 2 has bytes");
    make(yaml, "t", "land;town\nJP;x\n").refuses(NoteCode::RaggedRow, "has ';' between its cells");
    assert_eq!(
        make(yaml, "t", "AU,Perth\nJP,Nara\n").report.warnings[0].code,
        NoteCode::NoHeadings
    );
}

#[test]
fn with_no_columns_each_heading_makes_one_of_text() {
    let yaml = DEPOTS.split_once("columns:").unwrap().0;
    let made = make(yaml, FULL, "Depot,No. of bays,Depot,Filename\n007,4,x,y\n");
    assert_eq!(
        made.columns(),
        "depot:Text no_of_bays:Text depot_2:Text filename_2:Text filename:Text"
    );
    assert_eq!(made.rows(), ["007|4|x|y|All Depot Codes.csv"]);
    assert_eq!(made.report.warnings, []);
    make(yaml, FULL, "").refuses(NoteCode::UnreadableFile, "no header row");
    make(yaml, FULL, "a;b\n1;2\n").refuses(NoteCode::RaggedRow, "';' between its cells");
    let headless = yaml.replace("hasHeaderRows: true", "hasHeaderRows: false");
    let mistake = Definition::from_yaml(headless.as_bytes()).unwrap_err();
    assert!(mistake.to_string().contains("needs columns"), "{mistake}");
}
