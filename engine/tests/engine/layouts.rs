//! The ways in which tables are built. Each is detected in every format that can hold it.

use rust_xlsxwriter::Format;
use sheetloom_engine::notes::NoteCode;

use crate::files::{Kind, sheet, workbook};
use crate::outcome::{assert_everywhere, assert_in, detected};

#[test]
fn heading_rows_of_names_units_and_codes_become_properties() {
    let outcome = assert_everywhere(
        "       | Crude oil | Coal   | Food index
                | ($/bbl)   | ($/mt) | 2020=100
                | OIL_AVG   | COAL_1 | IDX_FOOD
        1960M01 | 1.63      | 8.5    | 20.1
        1960M02 | 1.64      | …      | 20.4",
        &[
            "Crude | 1960-01 month 1.63 1.64",
            "Coal | 1960-01 month 8.5",
            "Food | 1960-01 month 20.1 20.4",
        ],
    );
    assert_eq!(
        outcome.ids(),
        ["DATA_OIL_AVG", "DATA_COAL_1", "DATA_IDX_FOOD"]
    );
    assert_eq!(outcome.property("Unit"), ["($/bbl)", "($/mt)", "2020=100"]);
}

#[test]
fn headings_merged_over_several_levels_name_each_column() {
    assert_everywhere(
        "Year | Exports | <       | <        | Imports | <        | Balance
        ^     | Goods   | <       | Services | Goods   | Services | ^
        ^     | Food    | Fuel    | ^        | ^       | ^        | ^
        2021  | 11      | 21      | 31       | 41      | 51       | 61
        2022  | 12      | 22      | 32       | 42      | 52       | 62",
        &[
            "Exports Goods Food | 2021 year 11 12",
            "Exports Goods Fuel | 2021 year 21 22",
            "Exports Services | 2021 year 31 32",
            "Imports Goods | 2021 year 41 42",
            "Imports Services | 2021 year 51 52",
            "Balance | 2021 year 61 62",
        ],
    );
}

#[test]
fn words_stacked_over_several_rows_are_one_name() {
    let outcome = assert_everywhere(
        "     |       | Long     |
              | Share | Interest | Real
        Date  | Price | Rate     | Earnings
        @2021 | 4.5   | 5.25     | 8.5
        @2022 | 4.75  | 5.5      | 8.25",
        &[
            "| 2021 year 4.5 4.75",
            "| 2021 year 5.25 5.5",
            "| 2021 year 8.5 8.25",
        ],
    );
    assert_eq!(
        outcome.property("Name"),
        ["Share Price", "Long Interest Rate", "Real Earnings"]
    );
}

#[test]
fn dates_across_with_section_rows() {
    assert_everywhere(
        "Million tonnes | 2021 | 2022 | 2023
        Production
        Coal  | 11 | 12 | 13
        Oil   | 21 | 22 | 23

        Consumption
        Coal  | 31 | 32 | 33
        Oil   | 41 | 42 | 43",
        &[
            "Production Coal | 2021 year 11 12 13",
            "Production Oil | 2021 year 21 22 23",
            "Consumption Coal | 2021 year 31 32 33",
            "Consumption Oil | 2021 year 41 42 43",
        ],
    );
}

#[test]
fn labels_indented_by_spaces_or_by_style_take_their_parents() {
    let drawing = "Item | 2021 | 2022 | 2023
        Exports  | 11 | 12 | 13
        '  Goods | 21 | 22 | 23
        Imports  | 31 | 32 | 33
        '  Goods | 41 | 42 | 43";
    let expected = [
        "Exports | 2021 year 11 12 13",
        "Exports Goods | 2021 year 21 22 23",
        "Imports | 2021 year 31 32 33",
        "Imports Goods | 2021 year 41 42 43",
    ];
    assert_everywhere(drawing, &expected);
    let mut book = workbook(&[sheet("Data", drawing)]);
    let (cells, indent) = (
        book.worksheet_from_index(0).unwrap(),
        Format::new().set_indent(1),
    );
    for row in [2, 4] {
        cells.write_with_format(row, 0, "Goods", &indent).unwrap();
    }
    detected(book.save_to_buffer().unwrap()).assert_series(&expected);
}

#[test]
fn years_merged_above_their_quarters() {
    assert_everywhere(
        "     | 2022 | <  | 2023 | <  | <
              | Q3   | Q4 | Q1   | Q2 | Q3
        Sales | 11   | 12 | 13   | 14 | 15
        Costs | 21   | 22 | 23   | 24 | 25",
        &[
            "Sales | 2022-07 quarter 11 12 13 14 15",
            "Costs | 2022-07 quarter 21 22 23 24 25",
        ],
    );
}

#[test]
fn growth_rates_among_dated_columns_join_no_series() {
    let outcome = assert_everywhere(
        "     |      |      |      | Growth per annum |         | Share
        Twh   | 2020 | 2021 | 2022 | 2022             | 2012-22 | 2022
        Chile | 11   | 12   | 13   | 0.08             | 0.02    | 0.36
        Peru  | 21   | 22   | 23   | 0.05             | 0.03    | 0.64",
        &["Chile | 2020 year 11 12 13", "Peru | 2020 year 21 22 23"],
    );
    assert_eq!(outcome.report.unused_numbers, 6);
}

#[test]
fn a_growth_column_beside_a_date_column_is_a_series_of_its_own() {
    assert_everywhere(
        "Year | Index | Change on year, % \n 2021 | 103.1 | 3.1 \n 2022 | 110.2 | 6.9",
        &[
            "Index | 2021 year 103.1 110.2",
            "Change | 2021 year 3.1 6.9",
        ],
    );
}

#[test]
fn many_value_columns_beside_a_label_are_fields_and_a_constant_one_is_a_property() {
    let outcome = assert_everywhere(
        "Date       | Ticker | Lot size | Open | Close
        @2024-01-15 | ABC    | 100      | 1.5  | 1.75
        @2024-01-15 | XYZ    | 50       | 7.5  | 7.25
        @2024-01-16 | ABC    | 100      | 1.8  | 1.6
        @2024-01-16 | XYZ    | 50       | 7.2  | 7.4",
        &[
            "ABC Open | 2024-01-15 day 1.5 1.8",
            "ABC Close | 2024-01-15 day 1.75 1.6",
            "XYZ Open | 2024-01-15 day 7.5 7.2",
            "XYZ Close | 2024-01-15 day 7.25 7.4",
        ],
    );
    assert_eq!(outcome.ids(), ["DATA_ABC", "DATA_XYZ"]);
    assert_eq!(outcome.property("Lot_size"), ["100", "50"]);
}

#[test]
fn a_row_for_each_year_and_a_column_for_each_month_or_quarter() {
    assert_everywhere(
        "Year |Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Average
        2022  |1  |2  |3  |4  |5  |6  |7  |8  |9  |10 |11 |12 |6.5
        2023  |13 |14",
        &["| 2022-01 month 1 2 3 4 5 6 7 8 9 10 11 12 13 14"],
    );
    assert_everywhere(
        "Year | Q1 | Q2 | Q3 | Q4 | Total \n 2022 | 5 | 6 | 7 | 8 | 26 \n 2023 | 9 | 10",
        &["| 2022-01 quarter 5 6 7 8 9 10"],
    );
}

#[test]
fn a_column_for_each_year_and_a_row_for_each_month() {
    assert_everywhere(
        "Month | 2022 | 2023 \n January | 11 | 21 \n February | 12 | 22 \n March | 13 | 23",
        &["| 2022-01 month 11 12 13 | 2023-01 month 21 22 23"],
    );
}

#[test]
fn a_row_for_each_day_and_a_column_for_each_hour() {
    assert_everywhere(
        "Date | 00:00 | 01:00 | 02:00 \n @2024-01-15 | 11 | 12 | 13 \n @2024-01-16 | 21 | 22 | 23",
        &["| 2024-01-15 hour 11 12 13 | 2024-01-16 hour 21 22 23"],
    );
}

#[test]
fn tables_side_by_side() {
    assert_everywhere(
        "Annual |      | | Quarterly
        Year    | GDP  | | Quarter | GDP
        2021    | 23.5 | | 2021Q1  | 22.5
        2022    | 25.5 | | 2021Q2  | 23.25
        2023    | 27.5 | | 2021Q3  | 23.75
                |      | | 2021Q4  | 24.5",
        &[
            "GDP | 2021 year 23.5 25.5 27.5",
            "GDP | 2021 quarter 22.5 23.25 23.75 24.5",
        ],
    );
}

#[test]
fn stacked_tables_with_the_same_headings_are_told_apart_by_their_titles() {
    let expected = [
        "Exports Wheat | 2021 year 11 12 13",
        "Exports Rye | 2021 year 21 22 23",
        "Imports Wheat | 2021 year 31 32 33",
        "Imports Rye | 2021 year 41 42 43",
    ];
    assert_everywhere(
        "Exports \n Year | Wheat | Rye \n 2021 | 11 | 21 \n 2022 | 12 | 22 \n 2023 | 13 | 23

        Imports \n Year | Wheat | Rye \n 2021 | 31 | 41 \n 2022 | 32 | 42 \n 2023 | 33 | 43",
        &expected,
    );
    assert_everywhere(
        "Exports \n | 2021 | 2022 | 2023 \n Wheat | 11 | 12 | 13 \n Rye | 21 | 22 | 23

        Imports \n | 2021 | 2022 | 2023 \n Wheat | 31 | 32 | 33 \n Rye | 41 | 42 | 43",
        &expected,
    );
}

#[test]
fn frequencies_in_one_column_each_get_a_list() {
    let outcome = assert_everywhere(
        "Period | Output
        2021 | 100 \n 2022 | 104 \n 2022 Q1 | 25 \n 2022 Q2 | 27 \n 2022 JAN | 8 \n 2022 FEB | 9",
        &[
            "YEARLY | 2021 year 100 104",
            "QUARTERLY | 2022 quarter 25 27",
            "MONTHLY | 2022 month 8 9",
        ],
    );
    let one_list = outcome.with(|definition| definition.events.list = "ALL".into());
    one_list.assert_note(NoteCode::MixedFrequencies, "B4", &["{frequency}"]);
}

#[test]
fn sheets_of_one_shape_have_their_names_as_a_property() {
    let sheets = [
        sheet("Contents", "Rainfall by station \n Updated yearly"),
        sheet("Leeds", "Year | Rain \n 2021 | 11 \n 2022 | 12"),
        sheet("York", "Year | Rain \n 2021 | 21 \n 2022 | 22"),
    ];
    let expected = [
        "Leeds Rain | 2021 year 11 12",
        "York Rain | 2021 year 21 22",
    ];
    let outcome = assert_in(Kind::WORKBOOKS, &sheets, &expected);
    assert_eq!(outcome.property("Sheet"), ["Leeds", "York"]);
}

#[test]
fn a_sheet_for_each_year_continues_the_same_records() {
    let sheets = [
        sheet("2022", "Month | Rain \n 2022-11 | 11 \n 2022-12 | 12"),
        sheet("2023", "Month | Rain \n 2023-01 | 13 \n 2023-02 | 14"),
    ];
    assert_in(
        Kind::WORKBOOKS,
        &sheets,
        &["Rain | 2022-11 month 11 12 13 14"],
    );
}

#[test]
fn titles_pairs_spacers_flag_columns_and_footnotes_surround_a_table() {
    let outcome = assert_everywhere(
        "Table 7. Average prices
        Source:    | Price survey
        Base year: | 2015

        Month   | | Bread 1) |   | | Milk* |

        2024-01 | | 1.25     |   | | 0.95  | r
        2024-02 | | 1.3      | p | | 0.97  | p

        1) White, 800 g.
        * Whole milk, in 2 litre bottles.",
        &[
            "Bread | 2024-01 month 1.25 1.3",
            "Milk | 2024-01 month 0.95 0.97",
        ],
    );
    assert_eq!(outcome.ids(), ["DATA_BREAD", "DATA_MILK"]);
    assert_eq!(outcome.property("Source"), ["Price survey"; 2]);
    assert_eq!(outcome.property("Base_year"), ["2015"; 2]);
    assert_eq!(outcome.column("flag", "text"), ["p", "r", "p"]);
    assert_eq!(outcome.report.unused_numbers, 0);
}

#[test]
fn a_row_of_totals_is_left_out_and_its_numbers_counted() {
    let outcome = assert_everywhere(
        "Month | Coal | Gas \n 2024-01 | 5 | 1 \n 2024-02 | 6 | 2 \n Total | 11 | 3",
        &["Coal | 2024-01 month 5 6", "Gas | 2024-01 month 1 2"],
    );
    outcome.assert_note(NoteCode::NoDate, "A4", &["Total"]);
    assert_eq!(outcome.report.unused_numbers, 2);
}
