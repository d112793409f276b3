//! The types that are inferred, and the values that are kept exact.

use sheetloom_engine::notes::NoteCode;

use super::drop;

/// The type and the values of a column with these cells.
#[track_caller]
fn column(settings: &str, cells: &[&str]) -> (String, Vec<String>) {
    let lines: String = cells.iter().map(|own| format!("k,\"{own}\"\n")).collect();
    let made = drop(settings, format!("k,v\n{lines}"));
    let values = made.rows().iter().map(|own| own[2..].to_owned()).collect();
    (made.columns()["k:Text v:".len()..].to_owned(), values)
}

#[test]
fn a_column_gets_the_narrowest_type_that_loses_nothing() {
    let cases: [(&[&str], &str, &[&str]); 19] = [
        (&["1", "-20", ""], "Integer", &["1", "-20", "-"]),
        (&["1", "2.50"], "Decimal", &["1", "2.50"]),
        (
            &["0.1234567890123456789012", "1e-3"],
            "Decimal",
            &["0.1234567890123456789012", "0.001"],
        ),
        (
            &["1,234.50", "(7.25)", "−5"],
            "Decimal",
            &["1234.50", "-7.25", "-5"],
        ),
        (&["1.401,40", "1 234,5"], "Decimal", &["1401.40", "1234.5"]),
        (&["12%", "0.5%", "0"], "Decimal", &["0.12", "0.005", "0"]),
        (&["$5.10", "6"], "Decimal", &["5.10", "6"]),
        (&["12%", "7.5"], "Text", &["12%", "7.5"]),
        (&["0600000", "12"], "Text", &["0600000", "12"]),
        (
            &["123456789012345678", "1"],
            "Text",
            &["123456789012345678", "1"],
        ),
        (&["+61412345678", "12E3"], "Text", &["+61412345678", "12E3"]),
        (&["1.2m", "5"], "Text", &["1.2m", "5"]),
        (&["NA", "ZA"], "Text", &["NA", "ZA"]),
        (&["TRUE", "false"], "Boolean", &["true", "false"]),
        (
            &["2024-02-29", "9999-12-31", "5 Mar 2024"],
            "Date",
            &["2024-02-29", "9999-12-31", "2024-03-05"],
        ),
        (
            &["15-01-2025", "09-01-2025"],
            "Date",
            &["2025-01-15", "2025-01-09"],
        ),
        (
            &["1/13/2025 2:05 PM", "1/2/2025"],
            "Timestamp",
            &["2025-01-13T14:05:00", "2025-01-02T00:00:00"],
        ),
        (
            &["2024-01-01T10:00:00.123456+10:00"],
            "Instant",
            &["2024-01-01T00:00:00.123456Z"],
        ),
        (&["May", "2024-01"], "Text", &["May", "2024-01"]),
    ];
    for (cells, kind, values) in cases {
        let (found, read) = column("", cells);
        assert_eq!(
            (found.as_str(), read),
            (kind, values.iter().map(|own| (*own).to_owned()).collect()),
            "{cells:?}"
        );
    }
}

#[test]
fn the_last_row_of_a_long_file_counts_too() {
    let file = format!("code,amount\n{}007,1.5\n", "12,3\n".repeat(100_000));
    assert_eq!(drop("", file).columns(), "code:Text amount:Decimal");
}

#[test]
fn what_can_be_read_in_two_ways_is_asked_and_an_answer_settles_it() {
    let asked = drop("on_bad_cell: skip", "k,v\na,03/04/2022\n");
    let note = asked.refuses(
        NoteCode::AmbiguousDates,
        "Line 2, column 2 (v): “03/04/2022”",
    );
    assert_eq!(note.answers[1].change.setting(), "table.dates: en-US");
    drop("", "k,v\na,1.990\nb,870\n").refuses(NoteCode::AmbiguousNumbers, "“1.990”");
    drop("", "k;v\na;1,990\n").refuses(NoteCode::AmbiguousNumbers, "“1,990”");
    assert_eq!(
        column("decimal: comma", &["1.990", "870"]).1,
        ["1990", "870"]
    );
    assert_eq!(column("", &["1.085", "1.091"]).1, ["1.085", "1.091"]);
}

#[test]
fn each_date_format_reads_its_own_order() {
    for (format, cell, date) in [
        ("en-AU", "03/04/2022", "2022-04-03"),
        ("en-US", "03/04/2022", "2022-03-04"),
        ("en-CA", "03/04/2022", "2022-04-03"),
        ("fr-CA", "3 avril 2022", "2022-04-03"),
        ("ja-JP", "22/03/04", "2022-03-04"),
        ("ja-JP", "2022年3月4日", "2022-03-04"),
    ] {
        assert_eq!(
            column(&format!("dates: {format}"), &[cell]).1,
            [date],
            "{format}"
        );
    }
    drop("dates: en-US", "k,v\na,31/01/2022\n").refuses(NoteCode::BadCell, "is not a date");
}

#[test]
fn a_financial_period_is_dated_by_its_first_day_in_its_country() {
    let periods = ["FY22", "H1FY22", "H2FY22", "Q1FY22", "Q4FY22"];
    for (settings, starts) in [
        ("dates: en-AU", "2021-07 2021-07 2022-01 2021-07 2022-04"),
        ("dates: en-US", "2021-10 2021-10 2022-04 2021-10 2022-07"),
        ("dates: en-CA", "2021-04 2021-04 2021-10 2021-04 2022-01"),
        ("dates: fr-CA", "2021-04 2021-04 2021-10 2021-04 2022-01"),
        ("dates: ja-JP", "2022-04 2022-04 2022-10 2022-04 2023-01"),
        (
            "dates: en-US, year_starts: 1",
            "2022-01 2022-01 2022-07 2022-01 2022-10",
        ),
    ] {
        let starts: Vec<_> = starts.split(' ').map(|own| format!("{own}-01")).collect();
        assert_eq!(
            column(settings, &periods),
            ("Date".to_owned(), starts),
            "{settings}"
        );
    }
    // The order of other dates does not tell the country.
    drop("", "day,year\n31/01/2022,FY22\n").refuses(NoteCode::AmbiguousDates, "financial year");
}

#[test]
fn nothing_is_cut_or_rounded() {
    for (kind, cell, words) in [
        (
            "type: text, size: 3",
            "four",
            "has 4 characters, too many for text of up to 3",
        ),
        ("type: integer", "9223372036854775808", "is too large"),
        ("type: integer", "1.5", "is too precise"),
        (
            "type: decimal, size: 5, scale: 2",
            "1000",
            "is too large for a decimal(5, 2)",
        ),
        (
            "type: decimal, size: 5, scale: 2",
            "0.125",
            "is too precise for a decimal(5, 2)",
        ),
        ("type: date", "2024-01-01 09:30", "has a time of day"),
        ("type: date", "2023-02-29", "is not a date"),
        (
            "type: timestamp",
            "2024-01-01 09:30:00.1234567",
            "is too precise",
        ),
        ("type: text", "a\0b", "NUL"),
    ] {
        let settings = format!(
            "decimal: point, columns: [{{heading: k, name: k}}, {{heading: v, name: v, {kind}}}]"
        );
        let made = drop(&settings, format!("k,v\n\"two\nlines\",\n\nb,{cell}\n"));
        assert!(
            made.refuses(NoteCode::BadCell, words)
                .message
                .starts_with("Line 5, column 2 (v)"),
            "{cell}"
        );
    }
    let fits = "decimal: point, columns: [{heading: v, name: v, type: decimal, size: 5, scale: 2}]";
    assert_eq!(drop(fits, "v\n999.990\n-0.5\n").rows(), ["999.990", "-0.5"]);
}

#[test]
fn a_marker_among_numbers_is_a_bad_cell_until_it_is_said_to_mean_empty() {
    let made = drop("", "k,v\na,1.5\nb,#NA\n");
    let note = made.refuses(NoteCode::BadCell, "“#NA” is not a decimal");
    assert_eq!(note.answers[0].change.setting(), "table.empty: [\"#NA\"]");
    assert_eq!(
        drop("empty: [NA]", "k,v\nNA,1.5\nb,NA\n").rows(),
        ["NA|1.5", "b|-"]
    );
}
