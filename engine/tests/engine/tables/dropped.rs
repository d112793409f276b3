//! A dropped file's headings, its shape, and how a later one differs.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use sheetloom_engine::notes::NoteCode;

use super::drop;

const CLEAN: &str = "Shop,Opened,Sales\nCafé Rêve,2024-01-31,10.5\n\"Two\nlines\",2024-02-01,7\n";

#[test]
fn a_file_as_people_save_it_gives_the_rows_of_the_clean_one() {
    let utf16: Vec<_> = format!("\u{feff}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let latin: Vec<_> = CLEAN
        .chars()
        .map(|own| u8::try_from(own).unwrap())
        .collect();
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t"),
        format!("sep=|\r\n{}", CLEAN.replace(',', "|")),
        CLEAN.replace(",2024", " , 2024"),
        CLEAN.trim_end().to_owned(),
        format!("Sales by shop\nMade on,2024-03-01\n\n{CLEAN},,\n\nSource: the tills\n"),
        CLEAN.replace("s\n", "s,\n").replace("5\n", "5,\n"),
    ];
    let clean = drop("", CLEAN);
    assert_eq!(
        clean.rows(),
        ["Café Rêve|2024-01-31|10.5", "Two\nlines|2024-02-01|7"]
    );
    for file in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16, latin])
    {
        let (made, text) = (drop("", &file), String::from_utf8_lossy(&file));
        assert_eq!(
            (made.columns(), made.rows()),
            (clean.columns(), clean.rows()),
            "{text:?}"
        );
    }
}

#[test]
fn headings_become_distinct_plain_names() {
    let made = drop(
        "",
        "Order ID,a!b,a%b,a b,売上,2nd,Order,ctid,load_id,,\"x\"\"; \
         DROP\"\na,b,c,d,e,f,g,h,i,j,k\n",
    );
    let names = "order_id a_b a_pctb a_b_2 売上 c_2nd order_ ctid_ load_id_2 column_j x_drop ";
    assert_eq!(made.columns().replace(":Text", "") + " ", names);
    let long = "é".repeat(40);
    let names = drop("", format!("{long}a,{long}b\nx,y\n"))
        .targets
        .remove(0)
        .columns;
    assert!(names[0].name != names[1].name && names.iter().all(|own| own.name.len() <= 63));
}

#[test]
fn a_workbook_gives_its_stored_values_under_headings_of_several_rows() {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .set_name("About")
        .unwrap()
        .write(0, 0, "Notes")
        .unwrap();
    let sheet = workbook.add_worksheet().set_name("Data").unwrap();
    let (plain, day) = (Format::new(), Format::new().set_num_format("d/m/yy"));
    sheet.write(0, 0, "Stock by site").unwrap();
    sheet.merge_range(2, 0, 3, 0, "Code", &plain).unwrap();
    sheet.merge_range(2, 1, 3, 1, "Counted", &plain).unwrap();
    sheet.merge_range(2, 2, 2, 3, "Tonnes", &plain).unwrap();
    sheet
        .write_row(3, 2, ["In", "Out"])
        .unwrap()
        .write(4, 0, "007")
        .unwrap();
    sheet
        .write_with_format(4, 1, ExcelDateTime::from_ymd(2024, 3, 4).unwrap(), &day)
        .unwrap();
    sheet.write_row(4, 2, [1186.607, 3.0]).unwrap();
    let made = drop("", workbook.save_to_buffer().unwrap());
    assert_eq!(
        made.columns(),
        "code:Text counted:Date tonnes_in:Decimal tonnes_out:Integer"
    );
    assert_eq!(made.rows(), ["007|2024-03-04|1186.607|3"]);
}

#[test]
fn dates_in_the_headings_become_a_row_for_every_cell() {
    let made = drop(
        "dates: en-AU",
        "Site,Value,Q1FY22,Q2FY22\nNorth,x,1.5,\nSouth,y,3,4\n",
    );
    assert_eq!(
        made.columns(),
        "site:Text value_2:Text date:Date value:Decimal"
    );
    assert_eq!(
        made.rows(),
        [
            "North|x|2021-07-01|1.5",
            "North|x|2021-10-01|-",
            "South|y|2021-07-01|3",
            "South|y|2021-10-01|4"
        ]
    );
    assert_eq!(
        drop("", "Site,31/01/2022,01/02/2022\nN,1,2\n").rows(),
        ["N|2022-01-31|1", "N|2022-02-01|2"]
    );
    assert_eq!(
        drop("", "Site,2021,Feb 2022\nN,1,2\n").rows(),
        ["N|2021-01-01|1|2021", "N|2022-02-01|2|Feb 2022"]
    );
    assert_eq!(
        drop("wide: false", "Site,2021,2022\nN,1,2\n").rows(),
        ["N|1|2"]
    );
    assert_eq!(
        drop("", "Site,2021\nN,1\n").columns(),
        "site:Text c_2021:Integer"
    );
}

#[test]
fn periods_with_one_first_day_are_kept_apart() {
    let made = drop("dates: en-AU", "Site,Q1FY22,FY22\nN,1,4\n");
    assert_eq!(
        made.rows(),
        ["N|2021-07-01|1|Q1FY22", "N|2021-07-01|4|FY22"]
    );
}

#[test]
fn in_a_wide_file_only_the_bad_cell_s_own_row_is_skipped() {
    let made = drop("on_bad_cell: skip", "Site,2021,2022\nN,#NA,2\n");
    assert_eq!(made.rows(), ["N|2022-01-01|2"]);
}

const SAVED: &str = "decimal: point, columns: [{heading: Shop, name: shop}, {heading: Sales, \
                     name: sales, type: integer}]";

#[test]
fn a_later_file_may_move_its_columns_but_any_other_change_is_shown() {
    let moved = drop(SAVED, "A title\nSALES , shop\n1,a\n");
    assert_eq!(
        (moved.rows(), moved.checks()),
        (&["a|1".to_owned()][..], Vec::new())
    );
    assert!(drop(SAVED, "Shop,Sales,Tax\na,1,2\n").checks()[0].contains("a new column, “Tax”"));
    assert!(drop(SAVED, "Shop\na\n").checks()[0].contains("lacks the column “Sales”"));
    let retyped = drop(
        &format!("on_bad_cell: empty, {SAVED}"),
        "Shop,Sales\na,1.5\nb,2.5\n",
    );
    let checks = retyped.checks();
    assert!(
        checks[0].contains("saved as whole number, and in this file it is decimal"),
        "{checks:?}"
    );
    assert!(checks[1].contains("2 of 2 values do not fit"), "{checks:?}");
}

#[test]
fn a_broken_row_is_named_by_its_line() {
    for ending in ["\n", "\r\n", "\r"] {
        let file = |text: &str| drop(SAVED, text.replace('\n', ending));
        file("Shop,Sales\na,1\n\nb\n").refuses(
            NoteCode::RaggedRow,
            "Line 4, column 2: the row ends after 1 cell",
        );
        file("Shop,Sales\na,1\nb,2,3\n").refuses(
            NoteCode::RaggedRow,
            "Line 3, column 3: “3” stands under no heading",
        );
        file("Shop,Sales\na,1\n\"b,2\nc,3\n")
            .refuses(NoteCode::UnreadableFile, "in line 3 is never closed");
    }
    let endless = format!("Shop,Sales\n\"{}", "a,1\n".repeat(5 << 20));
    drop(SAVED, endless).refuses(
        NoteCode::UnreadableFile,
        "line 2 is longer than the limit of 16 MB",
    );
    drop("", " \n").refuses(NoteCode::UnreadableFile, "empty");
    drop("", "[{\"a\": 1}]").refuses(NoteCode::UnreadableFile, "Load it with a source");
}

#[test]
fn a_file_without_headings_loses_no_row_once_that_is_said() {
    assert_eq!(
        drop("", "a,1\nb,2\n").report.warnings[0].code,
        NoteCode::NoHeadings
    );
    assert_eq!(drop("heading_row: 0", "a,1\nb,2\n").rows(), ["a|1", "b|2"]);
}

#[test]
fn a_later_file_s_code_does_not_lose_its_zeros_unasked() {
    let file = "Shop,Sales\na,0800\n";
    let made = drop(SAVED, file);
    assert!(
        made.checks()[1].contains("“0800” looks like a code"),
        "{:?}",
        made.checks()
    );
    let padded = drop(&SAVED.replace("integer", "integer, padded: true"), file);
    assert_eq!(
        (padded.rows(), padded.checks()),
        (&["a|800".to_owned()][..], Vec::new())
    );
}

#[test]
fn a_renamed_heading_is_offered_its_old_column() {
    let made = drop(SAVED, "Shop,Net sales\na,1\n");
    let answer = made
        .report
        .checks()
        .find_map(|own| own.answers.first())
        .unwrap();
    assert!(
        answer
            .change
            .setting()
            .contains(r#"{"heading":"Net sales","name":"sales""#)
    );
}

#[test]
fn a_total_and_repeated_headings_are_no_rows() {
    let made = drop(
        "",
        "Shop,Sales\na,1\n\nShop,Sales\nb,2\nTOTAL,3\n\nFrom the tills\n",
    );
    assert_eq!(made.rows(), ["a|1", "b|2"]);
    assert_eq!(made.report.left_out.len(), 3);
    assert_eq!(
        drop("footer_rows: 0", "Shop,Sales\na,1\nTotal,1\n")
            .rows()
            .len(),
        2
    );
    assert_eq!(
        drop("", "Sex,Count\nf,1\nTotal,1\nf,2\nTotal,2\n")
            .rows()
            .len(),
        4
    );
}

#[test]
fn one_text_among_numbers_is_named() {
    let made = drop("", "Shop,Sales\na,1\nb,AUD\nc,2\n");
    assert!(
        made.report.warnings[0]
            .message
            .contains("because of “AUD” in line 3")
    );
}

#[test]
fn headings_that_may_be_a_title_are_asked_about() {
    let file = "id,name,,\nA1,Ann,x,y\nA2,Bob,z,w\n";
    assert!(drop("", file).checks()[0].contains("in row 1 or in row 2"));
    assert_eq!(drop("heading_row: 1", file).rows().len(), 2);
}

#[test]
fn headings_such_as_2009_10_are_financial_years_where_all_can_be() {
    assert_eq!(
        drop("dates: en-AU", "Site,2010-11,2011-12,2012-13\nN,1,2,3\n").rows(),
        ["N|2010-07-01|1", "N|2011-07-01|2", "N|2012-07-01|3"]
    );
    assert_eq!(
        drop("dates: en-AU", "Site,2010-11,2010-12\nN,1,2\n").rows(),
        ["N|2010-11-01|1", "N|2010-12-01|2"]
    );
}

#[test]
fn a_workbook_s_merged_labels_and_padded_codes_are_as_it_shows_them() {
    let mut workbook = Workbook::new();
    let (sheet, padded) = (
        workbook.add_worksheet(),
        Format::new().set_num_format("0000"),
    );
    sheet.write_row(0, 0, ["Team", "Code", "Budget"]).unwrap();
    sheet
        .merge_range(1, 0, 2, 0, "North", &Format::new())
        .unwrap();
    sheet
        .merge_range(1, 2, 2, 2, "", &Format::new())
        .unwrap()
        .write(1, 2, 5)
        .unwrap();
    sheet
        .write_with_format(1, 1, 800, &padded)
        .unwrap()
        .write_with_format(2, 1, 2000, &padded)
        .unwrap();
    assert_eq!(
        drop("", workbook.save_to_buffer().unwrap()).rows(),
        ["North|0800|5", "North|2000|-"]
    );
}

#[test]
fn version_numbers_are_no_dates() {
    assert_eq!(
        drop("", "Host,Version\na,1.2.10\nb,14.3.11\n").rows(),
        ["a|1.2.10", "b|14.3.11"]
    );
}

#[test]
fn a_day_that_does_not_exist_is_a_bad_cell_among_dates() {
    let file = format!(
        "Day,N\n03/11/2026,1\n31/11/2026,2\n{}",
        "25/11/2026,3\n".repeat(4)
    );
    drop("", file).refuses(NoteCode::BadCell, "“31/11/2026” is not a date");
    let codes = drop("", "Part,N\n01-02-2020,1\n45-67-2020,2\n");
    assert_eq!(codes.columns(), "part:Text n:Integer");
}

#[test]
fn years_among_other_numbers_make_no_wide_file() {
    let made = drop("heading_row: 1", "Shop,1000,2000,2010,3000\nA,1,2,3,4\n");
    assert_eq!(made.rows(), ["A|1|2|3|4"]);
}

#[test]
fn points_where_the_loader_expects_a_decimal_comma_are_asked_about() {
    let saved = "decimal: comma, columns: [{heading: Item, name: item}, \
                 {heading: Price, name: price, type: decimal}]";
    assert!(drop(saved, "Item,Price\nc,1.234\n").checks()[0].contains("decimal comma"));
    for file in [
        "Item,Price\nc,1.234.567\n",
        "Item;Price\nc;1.234\n",
        "Item,Price\nc,1.234\nd,\"2,5\"\n",
    ] {
        assert_eq!(drop(saved, file).checks(), [""; 0]);
    }
}

#[test]
fn recreating_drops_a_saved_type_that_no_longer_reads_its_column() {
    for (saved, cell, kind) in [
        ("type: date", "Monday", "a:Text"),
        ("type: date", "7", "a:Integer"),
        ("type: date", "20240131", "a:Date"),
        ("type: date", "2024-01-31 00:00:00", "a:Date"),
        ("type: integer", "1.0", "a:Integer"),
        ("type: integer", "007", "a:Text"),
        ("type: text, size: 3", "longer", "a:Text"),
        ("type: boolean", "pending", "a:Text"),
        ("type: decimal, sign: '%'", "1.5", "a:Decimal"),
    ] {
        let settings = format!("mode: recreate, columns: [{{heading: A, name: a, {saved}}}]");
        let made = drop(&settings, format!("A\n{cell}\n"));
        assert_eq!(
            (made.columns().as_str(), made.rows().len()),
            (kind, 1),
            "{saved}"
        );
    }
}
