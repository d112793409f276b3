//! What cannot be loaded is refused, with its cause and its place.

use sheetloom_engine::definition::Definition;
use sheetloom_engine::notes::NoteCode;

use crate::files::{Entry, Kind, compound, csv, protected_xls, sheet, with_part, xlsx, zip};
use crate::outcome::detected;
use crate::settings::rigs;
use crate::timber;

const PRICES: &str = "Year | Coal \n 2021 | 5 \n 2022 | 6";

#[track_caller]
fn assert_unreadable(file: impl Into<Vec<u8>>, cause: &str) {
    detected(file).assert_note(NoteCode::UnreadableFile, "", &[cause]);
}

#[test]
fn an_empty_file() {
    for file in ["", " \r\n", "\u{FEFF}"] {
        assert_unreadable(file, "empty");
    }
}

#[test]
fn a_cut_off_file() {
    for kind in Kind::WORKBOOKS {
        let file = kind.write(&[sheet("Data", PRICES)]);
        for length in [8, file.len() / 2] {
            assert_unreadable(&file[..length], "cut off");
        }
    }
    assert_unreadable("Year,Coal\n2021,\"5\"\n2022,\"6", "line 3");
}

#[test]
fn a_sheet_that_is_cut_off_inside_its_workbook() {
    let file = with_part(&xlsx(PRICES), "xl/worksheets/sheet1.xml", |xml| {
        xml[..xml.find(r#"<row r="3""#).unwrap()].to_owned()
    });
    assert_unreadable(file, "The sheet “Data” is damaged");
}

#[test]
fn a_workbook_with_a_password() {
    let streams: [(_, &[u8]); 2] = [("EncryptionInfo", &[4; 64]), ("EncryptedPackage", &[7; 64])];
    assert_unreadable(compound(&streams), "password");
    assert_unreadable(protected_xls(), "password");
    let ods = Kind::Ods.write(&[sheet("Data", PRICES)]);
    let manifest = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>";
    let protected = with_part(&ods, "META-INF/manifest.xml", |_| manifest.to_owned());
    assert_unreadable(protected, "password");
}

#[test]
fn a_file_that_is_no_workbook() {
    assert_unreadable("%PDF-1.7\n1 0 obj", "a PDF document");
    assert_unreadable(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "an image");
    assert_unreadable(zip([("word/document.xml", Vec::new())]), "a Word document");
    assert_unreadable(zip([("prices.csv", csv(PRICES))]), "a zip archive");
    assert_unreadable(compound(&[("WordDocument", &[1; 64])]), "not a workbook");
    assert_unreadable(
        "<html><body>Please sign in</body></html>",
        "a web page with no table",
    );
}

#[test]
fn a_sheet_with_no_dated_values() {
    for drawing in [
        "",
        "Dear colleague,",
        "Name | Age \n Ann | 31 \n Bob | 45",
        "Year | Coal",
    ] {
        detected(xlsx(drawing)).assert_note(NoteCode::NoLayout, "", &["No table"]);
    }
    let next = detected(xlsx(PRICES)).then(xlsx("Year | Coal"));
    next.assert_note(NoteCode::NothingToLoad, "", &["no dated values"]);
}

#[test]
fn a_missing_sheet() {
    for (at, purpose) in ["information sheet", "records sheet", "values sheet"]
        .iter()
        .enumerate()
    {
        let name = timber::sheets()[at].name.clone();
        let outcome = timber::edited(|sheets| sheets[at] = sheet("Other", "Nothing"));
        outcome.assert_note(NoteCode::MissingSheet, "", &[purpose, &name, "“Other”"]);
        assert!(outcome.values().is_empty());
    }
}

#[test]
fn a_missing_column() {
    let outcome = timber::edited(|[_, records, _]| records.rows[0][0] = Entry::Text("Id".into()));
    outcome.assert_note(
        NoteCode::MissingColumn,
        "A1",
        &["CommodityVariantID", "Commodity Info"],
    );
    let outcome = rigs("").then(xlsx(
        "\n Region | County | Location | Status | Year | Month | Rigs",
    ));
    outcome.assert_note(
        NoteCode::MissingColumn,
        "A2",
        &["“Country”", "“Data”", "“County”"],
    );
}

#[test]
fn a_file_of_another_kind_altogether() {
    let outcome = rigs("").then(xlsx("Name | Age \n Ann | 31"));
    outcome.assert_note(NoteCode::MissingHeadings, "A1", &["“Data”", "“Region”"]);
}

#[test]
fn a_record_id_that_is_made_twice() {
    let outcome = timber::outcome().with(|own| own.records.id = "{ConvertedCurrency}".into());
    outcome.assert_note(NoteCode::RecordIdTwice, "A3", &["JPY", "A2 and A3"]);
    let outcome = timber::edited(|[_, records, _]| records.rows[5][0] = Entry::Number(8166.0));
    outcome.assert_note(NoteCode::RecordIdTwice, "A6", &["8166", "A2 and A6"]);
}

#[test]
fn an_event_id_that_is_made_twice() {
    let outcome = timber::outcome().with(|own| own.events.id = "{year}".into());
    outcome.assert_note(
        NoteCode::EventIdTwice,
        "C4",
        &["MAFF_8166:PRICES:2021", "C3 and C4"],
    );
    let outcome = detected(xlsx(&format!("{PRICES} \n 2022 | 7")));
    outcome.assert_note(NoteCode::EventIdTwice, "B4", &["B3 and B4"]);
    let outcome = rigs("records: {id: '{Location}'}");
    outcome.assert_note(NoteCode::EventIdTwice, "G7", &["LAND:VALUES", "G5 and G7"]);
}

#[test]
fn a_wrong_expression() {
    let deep = format!("{}1", "(".repeat(500));
    let cases = [
        ("valeu * 2", "Did you mean value?"),
        ("value *", "missing at the end"),
        ("(value + 1", "bracket is not closed"),
        ("value ^ 2", "“^” does not fit"),
        ("{Day rate", "{ is not closed"),
        ("later + 1", "There is no “later”"),
        ("", "Write an expression"),
        (&deep, "nested deeper"),
    ];
    for (expression, cause) in cases {
        let fields = format!("{{field: cost, expression: '{expression}'}}");
        let later = "{field: later, expression: '1'}";
        let outcome = rigs(&format!("events: {{calculated: [{fields}, {later}]}}"));
        outcome.assert_note(NoteCode::WrongSetting, "", &["Expression of cost", cause]);
        assert!(outcome.values().is_empty());
    }
}

#[test]
fn a_wrong_template() {
    let cases = [
        (
            "records: {id: '{Contry}'}",
            ["Record _id", "Did you mean Country?"],
        ),
        ("records: {name: '{Country'}", ["Record name", "not closed"]),
        ("events: {id: 'year}'}", ["Event _id", "no { before it"]),
        ("events: {dsid: '{}'}", ["Event _dsid", "no name"]),
        (
            "events: {value_field: Status}",
            ["Field the values go to", "another Status"],
        ),
    ];
    for (settings, words) in cases {
        rigs(settings).assert_note(NoteCode::WrongSetting, "", &words);
    }
}

#[test]
fn an_unknown_key_is_named_with_its_line() {
    let yaml = "code: X\nlayout:\n  regions:\n  - sheet: Data\n    colums: []";
    let message = Definition::from_yaml(yaml.as_bytes())
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("colums") && message.contains("line 5"),
        "{message}"
    );
}
