//! Layouts that are set up on the screen, through the requests that a page makes of its worker.

use serde::de::DeserializeOwned;
use sheetloom_engine::address::Letters;
use sheetloom_engine::definition::{Code, Definition, Role};
use sheetloom_engine::extract::Tint;
use sheetloom_engine::notes::Note;
use sheetloom_engine::preview::Pointed::{
    ColumnRole, EndAboveRow, EndBeforeColumn, RowRole, TableAtColumn, TableAtRow,
};
use sheetloom_engine::preview::{Edit, Grid, Pointed, Preset, Request, Session};

use crate::files::xlsx;
use crate::outcome::{Outcome, detected, planned};

struct Screen {
    file: Vec<u8>,
    session: Session,
    definition: Definition,
}

impl Screen {
    /// A file, and a loader with no layout.
    fn open(drawing: &str) -> Self {
        let file = xlsx(drawing);
        let session = Session::open(file.clone()).unwrap().0;
        let definition = Definition::new(Code::default(), "");
        Self {
            file,
            session,
            definition,
        }
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Request) -> T {
        let answer = self.session.answer(request).unwrap();
        serde_json::from_str::<Result<T, Note>>(&answer)
            .unwrap()
            .unwrap()
    }

    fn edit(&mut self, edit: Edit) -> &mut Self {
        self.definition.layout = self.ask(Request::Edit(self.definition.layout.clone(), edit));
        self.definition = self.ask(Request::Complete(self.definition.clone()));
        self
    }

    /// Clicks a row's number or a column's letter, while the sheet is scrolled to its start.
    fn point(&mut self, line: &str, change: Pointed) -> &mut Self {
        let (row, column) = match line.parse::<u32>() {
            Ok(row) => (row - 1, 0),
            Err(_) => (0, line.parse::<Letters>().unwrap().0),
        };
        self.edit(Edit::At {
            sheet: 0,
            row,
            column,
            change,
        })
    }

    fn outcome(&self) -> Outcome {
        planned(self.file.clone(), self.definition.clone())
    }
}

const NAMES: Pointed = RowRole(Some(Role::Property));
const HEADINGS: Pointed = RowRole(Some(Role::Unused));

#[test]
fn dates_across_with_labels_down_the_side() {
    Screen::open(
        "Harvests
        Crop  | 2021 | 2022
        Wheat | 1    | 2
        Rye   | 3    | 4",
    )
    .point("2", RowRole(Some(Role::Year)))
    .point("A", ColumnRole(Role::Property))
    .outcome()
    .assert_series(&["Wheat | 2021 year 1 2", "Rye | 2021 year 3 4"]);
}

#[test]
fn a_row_for_each_year_and_a_column_for_each_month() {
    Screen::open(
        "Year | Jan | Feb | Average
        2021  | 1   | 2   | 1.5",
    )
    .point("A", ColumnRole(Role::Year))
    .point("1", RowRole(Some(Role::Month)))
    .point("D", ColumnRole(Role::Unused))
    .outcome()
    .assert_series(&[" | 2021-01 month 1 2"]);
}

#[test]
fn a_row_for_each_value() {
    Screen::open(
        "Port | Month   | Ships | Tons
        Oslo  | 2021-01 | 9     | 1
        Oslo  | 2021-02 | 9     | 2
        Riga  | 2021-01 | 8     | 3",
    )
    .point("1", HEADINGS)
    .point("A", ColumnRole(Role::Property))
    .point("B", ColumnRole(Role::Date))
    .point("C", ColumnRole(Role::Unused))
    .point("D", ColumnRole(Role::Value))
    .outcome()
    .assert_series(&["Oslo | 2021-01 month 1 2", "Riga | 2021-01 month 3"]);
}

#[test]
fn a_second_table_below() {
    let mut screen = Screen::open(
        "Year | Wheat
        2021  | 1
        2022  | 2
        Fruit
        Year  | Plums
        2021  | 3",
    );
    screen.point("1", NAMES).point("A", ColumnRole(Role::Year));
    screen
        .point("4", EndAboveRow)
        .outcome()
        .assert_series(&["Wheat | 2021 year 1 2"]);
    let both = screen.point("5", TableAtRow).outcome();
    both.assert_series(&["Wheat | 2021 year 1 2", "Plums | 2021 year 3"]);
}

#[test]
fn a_second_table_beside() {
    let mut screen = Screen::open(
        "Year | Wheat | Season | Plums
        2021  | 1     | 2019   | 3
        2022  | 2     | 2020   | 4",
    );
    screen.point("1", NAMES).point("A", ColumnRole(Role::Year));
    screen
        .point("C", EndBeforeColumn)
        .outcome()
        .assert_series(&["Wheat | 2021 year 1 2"]);
    let both = screen.point("C", TableAtColumn).outcome();
    both.assert_series(&["Wheat | 2021 year 1 2", "Plums | 2019 year 3 4"]);
}

#[test]
fn a_column_that_was_set_aside_holds_values_again() {
    let mut screen = Screen::open("Year | Wheat | Rye\n2021 | 1 | 3\n2022 | 2 | 4");
    screen.point("1", NAMES).point("A", ColumnRole(Role::Year));
    screen
        .point("B", ColumnRole(Role::Unused))
        .outcome()
        .assert_series(&["Rye | 2021 year 3 4"]);
    let (rows, columns) = (1..2, 0..3);
    let grid: Grid = screen.ask(Request::Grid {
        sheet: 0,
        rows,
        columns,
    });
    let tints: Vec<_> = grid.rows[0].2.iter().map(|cell| cell.tint).collect();
    assert_eq!(tints, [Tint::Date, Tint::Unused, Tint::Value]);
    let again = screen.point("B", ColumnRole(Role::Value)).outcome();
    again.assert_series(&["Wheat | 2021 year 1 2", "Rye | 2021 year 3 4"]);
}

#[test]
fn the_one_sheet_preset_starts_from_what_was_detected() {
    let mut screen = Screen::open("Year | Month | Wheat | Rye\n2021 | 1 | 1 | 3\n2021 | 2 | 2 | 4");
    let outcome = screen.edit(Edit::Preset(Preset::OneSheet)).outcome();
    assert_eq!(Preset::of(&outcome.definition.layout), Preset::OneSheet);
    outcome.assert_series(&[" | 2021-01 month 3 4"]);
}

#[test]
fn a_file_is_matched_to_the_loader_with_its_headings() {
    let loader = |code: &str, drawing| Definition {
        code: code.parse().unwrap(),
        ..detected(xlsx(drawing)).definition
    };
    let loaders = vec![
        loader("FRUIT", "Year | Plums | Pears\n2021 | 1 | 3\n2022 | 2 | 4"),
        loader("GRAIN", "Year | Wheat | Rye\n2021 | 1 | 3\n2022 | 2 | 4"),
    ];
    let matched = |drawing| {
        let code: Option<Code> = Screen::open(drawing).ask(Request::Match(loaders.clone()));
        code.map(|own| own.to_string())
    };
    let moved = "Revised\nYear | Oats | Rye | Wheat\n2022 | 5 | 4 | 2\n2023 | 6 | 5 | 3";
    assert_eq!(matched(moved).as_deref(), Some("GRAIN"));
    assert_eq!(
        matched("Year | Cod | Eel\n2021 | 1 | 3\n2022 | 2 | 4"),
        None
    );
}
