//! Each format is told by its content, and only supplies cells.

use encoding_rs::{SHIFT_JIS, WINDOWS_1252};
use sheetloom_engine::read::Workbook;

use crate::files::{Kind, sheet, with_part};
use crate::outcome::detected;

const CLEAN: &str = "Date,Café crème,Thé à l'été\n2024-01-15,1.5,3\n2024-01-16,2.5,4\n";

/// The cells of a file's first sheet, with `|` between them.
fn cells(file: impl Into<Vec<u8>>) -> Vec<String> {
    let workbook = Workbook::open(file.into()).unwrap();
    let sheet = workbook.sheet(0).unwrap();
    let line = |row| {
        let texts = (0..sheet.width).map(|column| sheet.cell(row, column).text());
        texts.collect::<Vec<_>>().join("|")
    };
    (0..sheet.height()).map(line).collect()
}

#[test]
fn every_format_gives_the_same_values_from_the_same_cells() {
    let grid = [sheet(
        "Data",
        "Date | Pin & 松 \n @2024-01-15 | 0.1 \n\n @2024-01-16T06:30 | -2",
    )];
    let names = [
        "xlsx",
        "xlsx",
        "xlsb",
        "xls ",
        "ods",
        "HTML",
        "UTF-8 text with commas",
    ];
    for (kind, name) in Kind::all().zip(names) {
        let file = kind.write(&grid);
        let format = Workbook::open(file.clone()).unwrap().format.describe();
        assert!(format.starts_with(name), "{kind:?} is read as {format}");
        let expected = [
            "DATA_PIN_松,VALUES,ID_20240115000000,2024-01-15T00:00:00+00:00,value,0.1,,B2",
            "DATA_PIN_松,VALUES,ID_20240116063000,2024-01-16T06:30:00+00:00,value,-2,,B4",
        ];
        assert_eq!(detected(file).values(), expected, "{kind:?}");
    }
}

#[test]
fn encodings_separators_and_line_ends_give_what_the_clean_file_does() {
    let marked = format!("\u{FEFF}{CLEAN}");
    let files: [Vec<u8>; 11] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        WINDOWS_1252.encode(CLEAN).0.into(),
        format!("sep=;\r\n{}", CLEAN.replace(',', ";")).into(),
        CLEAN.replace(',', ";").replace('.', ",").into(),
        CLEAN.replace(',', "\t").into(),
        CLEAN.replace(',', "|").into(),
        CLEAN.replace(',', ", ").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('\n', "\r\n").into(),
    ];
    let clean = detected(CLEAN);
    assert_eq!(clean.ids(), ["DATA_CAFÉ_CRÈME", "DATA_THÉ_À_L_ÉTÉ"]);
    for file in files {
        assert_eq!(detected(file).values(), clean.values());
    }
}

#[test]
fn shift_jis_is_read() {
    let text =
        "年月,すぎ丸太の価格,ひのき丸太の価格\n2024年1月,16500,25400\n2024年2月,16300,25100\n";
    detected(SHIFT_JIS.encode(text).0).assert_series(&[
        "すぎ丸太の価格 | 2024-01 month 16500 16300",
        "ひのき丸太の価格 | 2024-01 month 25400 25100",
    ]);
}

#[test]
fn quotation_marks_hold_separators_and_line_ends() {
    assert_eq!(
        cells("\"a,b\",\"say \"\"c\"\"\",\"two\nlines\"\n\n=\"0600\",2,3"),
        ["a,b|say \"c\"|two\nlines", "||", "0600|2|3"]
    );
}

#[test]
fn an_html_table_is_the_grid_that_a_person_sees() {
    let page = "<table>
        <tfoot><tr><td colspan=3>Source</tfoot>
        <thead><tr><th rowspan=2>Year<th colspan=2>Crude<br>oil<tr><th>Brent<th>WTI</thead>
        <tr><td rowspan=2>2021<td>70<sup>1</sup><td><span style='display: none'>9</span>68
        <tr><td><b>7</b>1&nbsp;<td>69<script>1</script>
        </table>";
    let expected = [
        "Year|Crude oil|",
        "|Brent|WTI",
        "2021|70¹|68",
        "|71|69",
        "Source||",
    ];
    assert_eq!(cells(page), expected);
}

#[test]
fn the_table_of_data_is_picked_from_a_page_of_tables() {
    let page = Kind::Html.write(&[
        sheet("Menu", "Home | Statistics | Contact"),
        sheet("Data", "Year | Coal \n 2021 | 5 \n 2022 | 6"),
    ]);
    detected(page).assert_series(&["Coal | 2021 year 5 6"]);
}

#[test]
fn a_workbook_whose_zip_headers_disagree_with_its_directory_is_read() {
    let mut file = crate::files::xlsx("Year | Wheat\n2021 | 1\n2022 | 2");
    let headers = (0..file.len()).filter(|at| file[*at..].starts_with(b"PK\x03\x04"));
    // The flag that says that sizes follow the data, which the directory does not have.
    headers
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|at| file[at + 6] |= 8);
    detected(file).assert_series(&["Wheat | 2021 year 1 2"]);
}

#[test]
fn durations_past_a_day_are_written_as_shorter_ones_are() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let (page, hours) = (
        book.add_worksheet(),
        rust_xlsxwriter::Format::new().set_num_format("[h]:mm"),
    );
    for (row, days) in (0..).zip([1.0 / 24.0, 1.0, 1.2570, -0.25]) {
        page.write_number_with_format(row, 0, days, &hours).unwrap();
    }
    assert_eq!(
        cells(book.save_to_buffer().unwrap()),
        ["01:00:00", "24:00:00", "30:10:05", "-06:00:00"]
    );
    let ods = with_part(
        &Kind::Ods.write(&[sheet("Data", "7")]),
        "content.xml",
        |own| {
            let time = r#""time" office:time-value="PT30H10M05S""#;
            own.replace(r#""float" office:value="7""#, time)
        },
    );
    assert_eq!(cells(ods), ["30:10:05"]);
}
