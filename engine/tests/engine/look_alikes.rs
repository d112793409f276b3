//! Labels and amounts that look like parts of a date, and must not be taken for them.

use sheetloom_engine::notes::NoteCode;

use crate::outcome::{assert_everywhere, detected};

#[test]
fn terms_and_codes_above_columns_are_not_months_or_hours() {
    for [one, two, three] in [
        ["1M", "2M", "3M"],
        ["M1", "M2", "M3"],
        ["1 Mo", "2 Mo", "3 Mo"],
    ] {
        for (dates, run) in [
            (["2021", "2022"], "2021 year"),
            (["@2021-01-15", "@2021-01-16"], "2021-01-15 day"),
        ] {
            let [first, second] = dates;
            assert_everywhere(
                &format!("Date|{one}|{two}|{three} \n {first}|11|21|31 \n {second}|12|22|32"),
                &[
                    &format!("{one} | {run} 11 12"),
                    &format!("{two} | {run} 21 22"),
                    &format!("{three} | {run} 31 32"),
                ],
            );
        }
    }
}

#[test]
fn codes_down_the_side_are_not_months() {
    let expected = ["M1 | 2021 year 11 12", "M2 | 2021 year 21 22"];
    assert_everywhere(
        "Money | 2021 | 2022 \n M1 | 11 | 12 \n M2 | 21 | 22",
        &expected,
    );
    assert_everywhere(
        "Year | Money | Stock \n 2021|M1|11 \n 2021|M2|21 \n 2022|M1|12 \n 2022|M2|22",
        &expected,
    );
}

#[test]
fn numbers_that_count_to_four_are_quarters_only_without_a_heading_of_their_own() {
    let rows = (0..8).map(|at| format!("\n{} | {} | {at}.5", 2021 + at / 4, at % 4 + 1));
    let rows: String = rows.collect();
    assert_everywhere(
        &format!("Year | | Income{rows}"),
        &["Income | 2021 quarter 0.5 1.5 2.5 3.5 4.5 5.5 6.5 7.5"],
    );
    assert_everywhere(
        &format!("Year | Quartile | Income{rows}"),
        &[
            "1 | 2021 year 0.5 4.5",
            "2 | 2021 year 1.5 5.5",
            "3 | 2021 year 2.5 6.5",
            "4 | 2021 year 3.5 7.5",
        ],
    );
}

#[test]
fn m_beside_f_counts_men() {
    assert_everywhere(
        "Year | M | F \n 2020 | 5 | 6 \n 2021 | 7 | 3",
        &["M | 2020 year 5 7", "F | 2020 year 6 3"],
    );
}

#[test]
fn a_length_of_time_is_a_value_and_an_hour_of_the_day_is_not() {
    assert_everywhere(
        "Date | Waiting time | Patients \n @2024-01-15 | 4 | 50 \n @2024-01-16 | 6 | 61",
        &[
            "Waiting | 2024-01-15 day 4 6",
            "Patients | 2024-01-15 day 50 61",
        ],
    );
    assert_everywhere(
        "Date | Hour beginning | Patients \n @2024-01-15 | 4 | 50 \n @2024-01-15 | 5 | 61",
        &["Patients | 2024-01-15T04 hour 50 61"],
    );
}

#[test]
fn days_with_no_year_are_not_months_of_many_years() {
    let outcome = detected("Date,Rain\nJan 29,1.5\nJan 30,2.5\nJan 31,3.5\nFeb 01,4\nFeb 02,5");
    outcome.assert_note(NoteCode::NoLayout, "", &["No table"]);
}

#[test]
fn amounts_that_look_like_years_stay_amounts() {
    assert_everywhere(
        "Product | @2024-01-15 | @2024-01-16 | @2024-01-17 \n Gold | 1982 | 2043 | 1948",
        &["Gold | 2024-01-15 day 1982 2043 1948"],
    );
    assert_everywhere(
        "Year | Oil | Gold \n 2001 | n/a | 2095 \n 2000 | n/a | 2001 \n 1999 | 58 | 2076",
        &["Oil | 1999 year 58", "Gold | 1999 year 2076 2001 2095"],
    );
}
