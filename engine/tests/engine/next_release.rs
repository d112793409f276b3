//! A saved layout is tied to headings, so the next file loads although its cells have moved.

use sheetloom_engine::compare::{Fate, compare};
use sheetloom_engine::notes::NoteCode;

use crate::files::{Entry, csv, xlsx};
use crate::outcome::{Outcome, detected};
use crate::timber;

fn fuels() -> Outcome {
    detected(xlsx(
        "Fuel prices

        Month   | Coal | Gas
                | $/t  | $/MWh
        2024M01 | 120  | 31.5
        2024M02 | 118  | 28.25",
    ))
}

#[test]
fn new_titles_columns_and_rows_load_into_the_same_records() {
    let next = fuels().then(xlsx(
        "
        | Fuel prices
        | Revised in April

        | Month   | Gas * | Oil   | Coal
        |         | $/MWh | $/bbl | $/t
        | 2024M01 | 31.5  | 80    | 120
        | 2024M02 | 28.5  | 83    | 118
        | 2024M03 | 27    | 85    | 125
        | * Revised",
    ));
    assert_eq!(next.ids(), ["DATA_GAS", "DATA_OIL", "DATA_COAL"]);
    next.assert_series(&[
        "Coal $/t | 2024-01 month 120 118 125",
        "Gas $/MWh | 2024-01 month 31.5 28.5 27",
        "Oil $/bbl | 2024-01 month 80 83 85",
    ]);
    let first = fuels();
    let [planned, stored] = [&next, &first].map(|own| &own.record("DATA_GAS").lists[0].events);
    let difference = compare(planned, [stored].into_iter());
    assert_eq!(difference.fates, [[Fate::Unchanged, Fate::Revised]]);
    assert_eq!(difference.incoming, [1, 2]);
}

#[test]
fn the_next_file_may_come_in_another_format() {
    let next = fuels().then("Month;Coal;Gas\n;$/t;$/MWh\n2024-03;125;27,5\n");
    next.assert_series(&["Coal | 2024-03 month 125", "Gas | 2024-03 month 27.5"]);
}

#[test]
fn label_columns_may_change_places_and_a_new_column_is_not_taken_for_values() {
    let first = detected(csv("Port | Date | Tonnes
        Hull | 2024-01-01 | 5
        Cork | 2024-01-01 | 7
        Hull | 2024-01-02 | 6
        Cork | 2024-01-02 | 8"));
    let next = first.then(csv("Cargo handled
        Tonnes | Berths | Date | Port
        9 | 2 | 2024-01-03 | Cork
        4 | 3 | 2024-01-03 | Hull"));
    next.assert_series(&["Hull | 2024-01-03 day 4", "Cork | 2024-01-03 day 9"]);
    assert_eq!(next.ids(), ["DATA_CORK", "DATA_HULL"]);
    next.assert_note(NoteCode::ColumnNotRead, "B2", &["Berths"]);
}

#[test]
fn dates_across_may_roll_on_and_labels_be_added() {
    let first = detected(xlsx(
        "Country | 2021 | 2022 | 2023
        Chile    | 5.5  | 5.25 | 5.75
        Peru     | 2.25 | 2.5  | 2.75",
    ));
    let next = first.then(xlsx(
        "Copper output

        | Country | 2022 | 2023 | 2024
        | Zambia  | 0.75 | 0.5  | 0.8
        | Peru    | 2.5  | 2.75 | 2.6
        | Chile   | 5.25 | 5.75 | 5.4",
    ));
    next.assert_series(&[
        "Zambia | 2022 year 0.75 0.5 0.8",
        "Peru | 2022 year 2.5 2.75 2.6",
        "Chile | 2022 year 5.25 5.75 5.4",
    ]);
}

#[test]
fn a_stacked_table_is_found_after_the_one_above_has_grown() {
    let file = |more_exports: &str, more_imports: &str| {
        xlsx(&format!(
            "Exports \n Year | Wheat | Rye \n 2021 | 11 | 21 \n 2022 | 12 | 22 {more_exports}

            Imports \n Year | Rice | Maize \n 2021 | 31 | 41 \n 2022 | 32 | 42 {more_imports}"
        ))
    };
    let next = detected(file("", "")).then(file("\n 2023 | 13 | 23", "\n 2023 | 33 | 43"));
    next.assert_series(&[
        "Wheat | 2021 year 11 12 13",
        "Rye | 2021 year 21 22 23",
        "Rice | 2021 year 31 32 33",
        "Maize | 2021 year 41 42 43",
    ]);
}

#[test]
fn three_sheets_may_change_their_order_and_their_columns() {
    let next = timber::edited(|sheets| {
        let [_, records, values] = sheets;
        records.rows.iter_mut().for_each(|row| row.reverse());
        values.rows.iter_mut().for_each(|row| row.swap(2, 7));
        values
            .rows
            .insert(0, vec![Entry::Text("Prices in yen".into())]);
        sheets.reverse();
    });
    let first = timber::outcome();
    for heading in ["event", "value"] {
        assert_eq!(
            next.column("real_price", heading),
            first.column("real_price", heading)
        );
    }
}

#[test]
fn a_table_that_has_appeared_below_or_beside_is_not_read_as_part_of_the_first() {
    let down = "Year,Coal,Gas\n2021,1.5,2.5\n2022,3.5,4.5\n";
    let across = "Country,2021,2022\nChile,1.5,2.5\nPeru,3.5,4.5\n";
    let cases = [
        (down, format!("{down}\nYear,Tin,Zinc\n2023,9.5,8.5"), "A5"),
        (
            across,
            format!("{across}\nCountry,2023,2024\nCuba,5.5,6.5"),
            "A5",
        ),
        (
            down,
            "Year,Coal,Gas,,Year,Tin\n2021,1.5,2.5,,1990,7.5".to_owned(),
            "E1",
        ),
    ];
    for (first, next, cell) in cases {
        let outcome = detected(first).then(next);
        outcome.assert_note(NoteCode::NoLayout, cell, &["another table"]);
    }
}
