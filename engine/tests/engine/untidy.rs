//! Habits of table makers that are easily misread.

use sheetloom_engine::notes::NoteCode;

use crate::outcome::{assert_everywhere, detected};

#[test]
fn a_year_alone_on_a_row_above_its_periods_in_the_next_column() {
    assert_everywhere(
        "Year | Quarter | Output
        2022 \n | Q3 | 11.5 \n | Q4 | 12.5
        2023 \n | Q1 | 13.5 \n | Q2 | 14.5",
        &["Output | 2022-07 quarter 11.5 12.5 13.5 14.5"],
    );
}

#[test]
fn a_year_with_its_total_above_its_months() {
    assert_everywhere(
        "Period | Arrivals \n 2022 | 120 \n 2023 | 140 \n January | 11 \n February | 12",
        &[
            "YEARLY | 2022 year 120 140",
            "MONTHLY | 2023-01 month 11 12",
        ],
    );
}

#[test]
fn a_row_of_units_below_the_headings_of_split_dates() {
    assert_everywhere(
        "Lighthouse station
        yyyy | mm | tmax | af   | rain
             |    | degC | days | mm
        2023 | 11 | 10.5 | 2    | 81.2
        2023 | 12 | 9.1* | ---  | 77.4*
        2024 | 1  | 7.6  | 9    | 60.8 | Provisional",
        &[
            "tmax | 2023-11 month 10.5 9.1 7.6",
            "af | 2023-11 month 2 _ 9",
            "rain | 2023-11 month 81.2 77.4 60.8",
        ],
    );
}

#[test]
fn a_row_that_numbers_the_columns_is_neither_values_nor_names() {
    let outcome = assert_everywhere(
        "Year | Loans | Deposits | Reserves
        1     | 2     | 3        | 4
        2021  | 11.5  | 21.5     | 31.5
        2022  | 12.5  | 22.5     | 32.5",
        &[
            "Loans | 2021 year 11.5 12.5",
            "Deposits | 2021 year 21.5 22.5",
            "Reserves | 2021 year 31.5 32.5",
        ],
    );
    assert_eq!(
        outcome.ids(),
        ["DATA_LOANS", "DATA_DEPOSITS", "DATA_RESERVES"]
    );
}

#[test]
fn a_row_that_numbers_the_columns_below_dates_across() {
    assert_everywhere(
        "State | 2021 | 2022 | 2023
        (1)    | (2)  | (3)  | (4)
        Assam  | 11.5 | 12.5 | 13.5
        Bihar  | 21.5 | 22.5 | 23.5",
        &[
            "Assam | 2021 year 11.5 12.5 13.5",
            "Bihar | 2021 year 21.5 22.5 23.5",
        ],
    );
}

#[test]
fn years_across_after_codes_and_an_empty_first_year() {
    assert_everywhere(
        "Data Source | Development Indicators

        Last Updated Date | 2024-06-28

        Country Name | Country Code | Indicator Name | 2020 | 2021 | 2022 | 2023
        Aruba        | ABW          | GDP growth     |      | 27.6 | 10.5
        Angola       | AGO          | GDP growth     |      | 1.2  | 3.1  | 0.9",
        &[
            "Aruba | 2021 year 27.6 10.5",
            "Angola | 2021 year 1.2 3.1 0.9",
        ],
    );
}

#[test]
fn years_across_after_numeric_codes() {
    assert_everywhere(
        "Area Code | Area   | Item Code | Item  | Unit | Y2021 | Y2021F | Y2022 | Y2022F
        2          | Angola | 15        | Wheat | t    | 3100  | A      | 3150  | E
        2          | Angola | 27        | Rice  | t    | 10500 | A      | 10600 | A
        3          | Benin  | 15        | Wheat | t    | 90    | E      | 95    | E",
        &[
            "Angola Wheat | 2021 year 3100 3150",
            "Angola Rice | 2021 year 10500 10600",
            "Benin Wheat | 2021 year 90 95",
        ],
    );
}

#[test]
fn years_with_a_note_in_their_headings() {
    assert_everywhere(
        "Country | 2021 [YR2021] | 2022 [YR2022] | 2023 [YR2023]
        Chad     | 11.5          | 12.5          | ..
        Mali     | 21.5          | 22.5          | 23.5",
        &[
            "Chad | 2021 year 11.5 12.5",
            "Mali | 2021 year 21.5 22.5 23.5",
        ],
    );
}

#[test]
fn years_that_say_whether_they_are_actual_or_estimated() {
    assert_everywhere(
        "USD m  | 2021A | 2022A | 2023E | 2024F
        Revenue | 11.5  | 12.5  | 13.5  | 14.5
        Profit  | 1.5   | 2.5   | 3.5   | 4.5",
        &[
            "Revenue | 2021 year 11.5 12.5 13.5 14.5",
            "Profit | 2021 year 1.5 2.5 3.5 4.5",
        ],
    );
}

#[test]
fn a_year_and_a_coded_month_beside_a_series_id() {
    assert_everywhere(
        "series_id  | year | period | value | footnote_codes
        CUUR0000SA0 | 2023 | M11    | 307.1
        CUUR0000SA0 | 2023 | M12    | 306.7
        CUUR0000SA0 | 2023 | M13    | 304.7
        CUUR0000SA0 | 2024 | M01    | 308.4 | P",
        &["CUUR0000SA0 | 2023-11 month 307.1 306.7 308.4"],
    );
}

#[test]
fn a_day_and_an_hour_in_columns_of_their_own() {
    assert_everywhere(
        "Date       | Hour  | Zone  | Load
        @2024-01-15 | 22:00 | North | 11.5
        @2024-01-15 | 23:00 | North | 12.5
        @2024-01-16 | 00:00 | North | 13.5",
        &["North | 2024-01-15T22 hour 11.5 12.5 13.5"],
    );
}

#[test]
fn the_start_and_the_end_of_each_period() {
    assert_everywhere(
        "From             | To               | Wind | Solar
        31.12.2023 22:00  | 31.12.2023 23:00 | 11.5 | 0
        31.12.2023 23:00  | 01.01.2024 00:00 | 12.5 | 0
        01.01.2024 00:00  | 01.01.2024 01:00 | 13.5 | 0.5",
        &[
            "Wind | 2023-12-31T22 hour 11.5 12.5 13.5",
            "Solar | 2023-12-31T22 hour 0 0 0.5",
        ],
    );
}

#[test]
fn measures_below_each_year() {
    assert_everywhere(
        "Product | 2022   | <     | 2023   | <
        ^        | Volume | Value | Volume | Value
        Tea      | 11     | 21.5  | 12     | 22.5
        Cocoa    | 31     | 41.5  | 32     | 42.5",
        &[
            "Tea Volume | 2022 year 11 12",
            "Tea Value | 2022 year 21.5 22.5",
            "Cocoa Volume | 2022 year 31 32",
            "Cocoa Value | 2022 year 41.5 42.5",
        ],
    );
}

#[test]
fn years_below_each_measure() {
    assert_everywhere(
        "Product | Volume | <    | Value | <
        ^        | 2022   | 2023 | 2022  | 2023
        Tea      | 11     | 12   | 21.5  | 22.5
        Cocoa    | 31     | 32   | 41.5  | 42.5",
        &[
            "Tea Volume | 2022 year 11 12",
            "Tea Value | 2022 year 21.5 22.5",
            "Cocoa Volume | 2022 year 31 32",
            "Cocoa Value | 2022 year 41.5 42.5",
        ],
    );
}

#[test]
fn quarters_above_their_years() {
    assert_everywhere(
        "     | Q3   | Q4   | Q1   | Q2
              | 2022 | 2022 | 2023 | 2023
        Sales | 11.5 | 12.5 | 13.5 | 14.5
        Costs | 21.5 | 22.5 | 23.5 | 24.5",
        &[
            "Sales | 2022-07 quarter 11.5 12.5 13.5 14.5",
            "Costs | 2022-07 quarter 21.5 22.5 23.5 24.5",
        ],
    );
}

#[test]
fn days_of_the_year_above_their_years() {
    assert_everywhere(
        "     | March 31, | June 30, | September 30,
              | 2023      | 2023     | 2023
        Cash  | 11.5      | 12.5     | 13.5
        Debt  | 21.5      | 22.5     | 23.5",
        &[
            "Cash | 2023-03-31 quarter 11.5 12.5 13.5",
            "Debt | 2023-03-31 quarter 21.5 22.5 23.5",
        ],
    );
}

#[test]
fn labels_in_a_second_language_after_the_values() {
    assert_everywhere(
        "Rubrik  | 2021 | 2022 | 2023 | Item
        Ausfuhr  | 11.5 | 12.5 | 13.5 | Exports of goods
        Einfuhr  | 21.5 | 22.5 | 23.5 | Imports of goods",
        &[
            "Ausfuhr | 2021 year 11.5 12.5 13.5",
            "Einfuhr | 2021 year 21.5 22.5 23.5",
        ],
    );
}

#[test]
fn maturities_as_headings() {
    assert_everywhere(
        "Spot curve
        Years:      | 0.5  | 1    | 1.5
        @2024-01-15 | 5.11 | 4.71 | 4.41
        @2024-01-16 | 5.12 | 4.72 | 4.42",
        &[
            "0.5 | 2024-01-15 day 5.11 5.12",
            "1 | 2024-01-15 day 4.71 4.72",
            "1.5 | 2024-01-15 day 4.41 4.42",
        ],
    );
}

#[test]
fn a_year_as_a_decimal_beside_the_year_and_month() {
    detected(
        "# Monthly mean, in parts per million\n# Missing months are interpolated\n\
        year,month,decimal date,average\n\
        2023,11,2023.875,420.46\n2023,12,2023.9583,421.86\n2024,1,2024.0417,422.8\n",
    )
    .assert_series(&["average | 2023-11 month 420.46 421.86 422.8"]);
}

#[test]
fn a_block_for_each_region_with_a_row_for_each_year() {
    assert_everywhere(
        "Region | Year | Q1 | Q2 | Q3 | Q4
        North   | 2022 | 11 | 12 | 13 | 14
                | 2023 | 15 | 16
        South   | 2022 | 21 | 22 | 23 | 24
                | 2023 | 25 | 26",
        &[
            "North | 2022-01 quarter 11 12 13 14 15 16",
            "South | 2022-01 quarter 21 22 23 24 25 26",
        ],
    );
}

#[test]
fn a_date_column_for_each_series() {
    assert_everywhere(
        "Date       | Gold   | Date        | Silver
        @2024-01-15 | 2049.9 | @2024-01-16 | 23.1
        @2024-01-16 | 2038.2 | @2024-01-17 | 22.8
        @2024-01-17 | 2011.8 | @2024-01-18 | 22.6",
        &[
            "Gold | 2024-01-15 day 2049.9 2038.2 2011.8",
            "Silver | 2024-01-16 day 23.1 22.8 22.6",
        ],
    );
}

#[test]
fn levels_and_then_changes_under_the_same_headings() {
    assert_everywhere(
        "Year | Food  | Fuel
              | Index
        2021  | 101.5 | 111.5
        2022  | 102.5 | 112.5
              | Percentage change
        2021  | 1.5   | 2.5
        2022  | 1     | 0.9",
        &[
            "Food Index | 2021 year 101.5 102.5",
            "Fuel Index | 2021 year 111.5 112.5",
            "Food change | 2021 year 1.5 1",
            "Fuel change | 2021 year 2.5 0.9",
        ],
    );
}

#[test]
fn weeks_that_are_named_by_their_last_day() {
    assert_everywhere(
        "Week number | Week ending | Deaths
        1            | @2024-01-05 | 11102
        2            | @2024-01-12 | 13710
        3            | @2024-01-19 | 13180",
        &["Deaths | 2024-01-05 week 11102 13710 13180"],
    );
}

#[test]
fn months_whose_year_is_only_in_a_title_are_refused_and_not_guessed() {
    let outcome = detected("Passengers in 2023\n\nAirport,May,June\nLeeds,11,12\nLuton,21,22");
    outcome.assert_note(NoteCode::NoLayout, "", &["Point at"]);
}

#[test]
fn raised_footnote_marks_on_years() {
    assert_everywhere(
        "Land   | 2021 | 2022 1) | 2023²
        Bayern  | 11.5 | 12.5    | 13.5
        Hessen  | 21.5 | .       | 23.5",
        &[
            "Bayern | 2021 year 11.5 12.5 13.5",
            "Hessen | 2021 year 21.5 _ 23.5",
        ],
    );
}

#[test]
fn currency_signs_in_columns_of_their_own() {
    assert_everywhere(
        "      | 2023 | <    | 2022 | <    | 2021 | <
        Sales  | $    | 13.5 | $    | 12.5 | $    | 11.5
        Costs  |      | 23.5 |      | 22.5 |      | 21.5",
        &[
            "Sales | 2021 year 11.5 12.5 13.5",
            "Costs | 2021 year 21.5 22.5 23.5",
        ],
    );
}
