//! The spellings of dates. Each is decided from a whole column, and a period is its first day.

use sheetloom_engine::notes::NoteCode;

use crate::files::{Kind, csv, sheet, with_part, xlsx};
use crate::outcome::{Outcome, assert_everywhere, assert_in, detected};

/// A sheet with these dates, parted by semicolons, and the values 1.5, 2.5 and so on.
fn down(dates: &str) -> String {
    let rows = (1..).zip(dates.split(';'));
    let rows: String = rows
        .map(|(at, date)| format!("\n{date} | {at}.5"))
        .collect();
    format!("Period | Sales{rows}")
}

fn series(dates: &str, run: &str) -> String {
    let values = (1..)
        .zip(dates.split(';'))
        .map(|(at, _)| format!(" {at}.5"));
    format!("Sales | {run}{}", values.collect::<String>())
}

/// Checks each line's dates, down a column and across a row, against the run after its `=`.
fn assert_spellings(lines: &str) {
    for line in lines.lines() {
        println!("{line}");
        let (dates, run) = line.split_once('=').unwrap();
        let mut across = sheet("Data", &down(dates));
        let column = |at: usize| across.rows.iter().map(|row| row[at].clone()).collect();
        across.rows = vec![column(0), column(1)];
        for grid in [sheet("Data", &down(dates)), across] {
            assert_in(
                [Kind::Xlsb, Kind::Delimited],
                &[grid],
                &[&series(dates, run)],
            );
        }
    }
}

#[test]
fn days() {
    assert_spellings(
        "2024-02-28; 2024-02-29; 2024-03-01 = 2024-02-28 day
        2024/2/28; 2024/2/29; 2024/3/1 = 2024-02-28 day
        28.02.2024; 29.02.2024; 01.03.2024 = 2024-02-28 day
        2/28/2024; 2/29/2024; 3/1/2024 = 2024-02-28 day
        28/02/24; 29/02/24; 01/03/24 = 2024-02-28 day
        20240228; 20240229; 20240301 = 2024-02-28 day
        28-Feb-24; 29-Feb-24; 01-Mar-24 = 2024-02-28 day
        28FEB2024; 29FEB2024; 01MAR2024 = 2024-02-28 day
        Feb 28, 2024; Feb 29, 2024; Mar 1, 2024 = 2024-02-28 day
        Wednesday, 28th February 2024; Thursday, 29th February 2024 = 2024-02-28 day
        28 de febrero de 2024; 29 de febrero de 2024 = 2024-02-28 day
        2024年2月28日; 2024年2月29日; 2024年3月1日 = 2024-02-28 day
        2024. 2. 28.; 2024. 2. 29.; 2024. 3. 1. = 2024-02-28 day",
    );
}

#[test]
fn times() {
    assert_spellings(
        "2024-02-28T23:00:00; 2024-02-29T00:00:00; 2024-02-29T01:00:00 = 2024-02-28T23 hour
        28.02.2024 23:00; 28.02.2024 24:00; 29.02.2024 01:00 = 2024-02-28T23 hour
        2/28/2024 11:30 AM; 2/28/2024 12:30 PM; 2/28/2024 1:30 PM = 2024-02-28T11:30 hour
        2024-02-28T23:00:00.000Z; 2024-02-29T00:00:00.000Z = 2024-02-28T23 hour
        2024-02-28 23:00 UTC; 2024-02-29 00:00 UTC = 2024-02-28T23 hour
        2024-02-29T00:00+01:00; 2024-02-29T01:00+0100 = 2024-02-28T23 hour
        202402282300; 202402290000; 202402290100 = 2024-02-28T23 hour
        @2024-02-28T23; @2024-02-29T00; @2024-02-29T01 = 2024-02-28T23 hour",
    );
}

#[test]
fn months() {
    assert_spellings(
        "1960M11; 1960M12; 1961M01 = 1960-11 month
        2023-11; 2023-12; 2024-01 = 2023-11 month
        11/2023; 12/2023; 01/2024 = 2023-11 month
        202311; 202312; 202401 = 2023-11 month
        1871.09; 1871.1; 1871.11; 1871.12; 1872.01 = 1871-09 month
        Nov-23; Dec-23; Jan-24 = 2023-11 month
        2023 NOV; 2023 DEC; 2024 JAN = 2023-11 month
        Sept. 2023; Oct. 2023 (r); Nov. 2023* = 2023-09 month",
    );
}

#[test]
fn month_names_of_other_languages() {
    assert_spellings(
        "Januar 2024; Februar 2024; März 2024 = 2024-01 month
        juin 2024; juil. 2024; août 2024 = 2024-06 month
        dic 2023; ene 2024; feb 2024 = 2023-12 month
        set/2024; out/2024; nov/2024 = 2024-09 month
        maggio 2024; giugno 2024; luglio 2024 = 2024-05 month
        maart 2024; april 2024; mei 2024 = 2024-03 month
        styczeń 2024; luty 2024; marzec 2024 = 2024-01 month
        Ocak 2024; Şubat 2024; Mart 2024 = 2024-01 month
        январь 2024; февраль 2024; март 2024 = 2024-01 month
        2024년 1월; 2024년 2월; 2024년 3월 = 2024-01 month",
    );
}

#[test]
fn quarters_halves_weeks_and_years() {
    assert_spellings(
        "2021-Q3; 2021-Q4; 2022-Q1 = 2021-07 quarter
        1947Q3; 1947Q4; 1948Q1 = 1947-07 quarter
        Q3 2021; Q4 2021; Q1 2022 = 2021-07 quarter
        3Q21; 4Q21; 1Q22 = 2021-07 quarter
        2021 T3; 2021 T4; 2022 T1 = 2021-07 quarter
        3. Quartal 2021; 4. Quartal 2021; 1. Quartal 2022 = 2021-07 quarter
        2021 III; 2021 IV; 2022 I = 2021-07 quarter
        Jan to Mar 1997; Apr to Jun 1997; Jul to Sep 1997 = 1997-01 quarter
        Oct-Dec 1996; Nov-Jan 1997; Dec-Feb 1997 = 1996-10 month
        First quarter 2021; Second quarter 2021 = 2021-01 quarter
        2021KW03; 2021KW04; 2022KW01 = 2021-07 quarter
        2021JJ00; 2022JJ00; 2023JJ00 = 2021 year
        2021H1; 2021H2; 2022H1 = 2021-01 half
        2021-S2; 2022-S1; 2022-S2 = 2021-07 half
        2020-W52; 2020-W53; 2021-W01 = 2020-12-21 week
        KW 51/2023; KW 52/2023; KW 1/2024 = 2023-12-18 week
        2021; 2022; 2023 = 2021 year
        2021; 2022r; 2023 (p); 2024 (estimate) = 2021 year",
    );
}

#[test]
fn years_of_two_digits_stay_together() {
    assert_spellings(
        "Dec-98; Dec-99; Dec-00 = 1998-12 year
        Jan-48; Jan-49; Jan-50 = 1948 year
        30/12/49; 31/12/49; 01/01/50 = 1949-12-30 day",
    );
}

#[test]
fn japanese_eras_and_full_width_digits() {
    assert_spellings(
        "平成31年3月; 平成31年4月; 令和元年5月 = 2019-03 month
        H31.4.29; H31.4.30; R1.5.1 = 2019-04-29 day
        平成29年; 30; 令和元年; 2; 3 = 2017 year
        平成29年度; 30; 令和元年度; 2 = 2017-04 year
        令和5年11月; 12月; 6年1月; 2月 = 2023-11 month
        昭和63年; 平成元年; 平成2年 = 1988 year
        ２０２３年１２月; ２０２４年１月; ２０２４年２月 = 2023-12 month
        令和3年度; 令和4年度; 令和5年度 = 2021-04 year
        2023年10-12月; 2024年1-3月; 2024年4-6月 = 2023-10 quarter",
    );
}

#[test]
fn a_year_that_is_written_only_where_it_changes() {
    assert_spellings(
        "2023 Nov; Dec; 2024 Jan; Feb = 2023-11 month
        2023 Q3; Q4; 2024 Q1; Q2 = 2023-07 quarter",
    );
    assert_everywhere(
        "Year | Month | Sales \n 2023 | Nov | 1 \n | Dec | 2 \n 2024 | Jan | 3 \n | Feb | 4",
        &["Sales | 2023-11 month 1 2 3 4"],
    );
}

#[test]
fn an_era_that_is_written_only_on_its_first_year() {
    assert_everywhere(
        "年 | 月 | 価格 \n 令和5年 | 11月 | 1 \n | 12月 | 2 \n 6年 | 1月 | 3 \n | 2月 | 4",
        &["価格 | 2023-11 month 1 2 3 4"],
    );
}

#[test]
fn months_that_start_again_with_no_new_year_are_refused() {
    let outcome = detected(csv(&down("2023 Oct; Nov; Dec; Jan; Feb")));
    outcome.assert_note(NoteCode::AmbiguousDates, "A5", &["Which year"]);
}

#[test]
fn a_financial_year_asks_when_it_starts_unless_a_title_says() {
    for dates in [
        "2021/22; 2022/23; 2023/24",
        "FY2022; FY2023; FY2024",
        "FY22; FY23; FY24",
    ] {
        let outcome = detected(csv(&down(dates)));
        outcome.assert_note(NoteCode::AmbiguousDates, "A2", &["financial year"]);
        outcome
            .answered("July")
            .assert_series(&[&series(dates, "2021-07 year")]);
        let titled = detected(csv(&format!("Years ending 31 March\n\n{}", down(dates))));
        titled.assert_series(&[&series(dates, "2021-04 year")]);
    }
}

#[test]
fn the_1904_date_system_gives_the_dates_that_excel_shows() {
    let file = with_part(
        &xlsx(&down("@2020-01-01; @2020-01-02")),
        "xl/workbook.xml",
        |xml| xml.replace("<workbookPr ", r#"<workbookPr date1904="1" "#),
    );
    detected(file).assert_series(&["Sales | 2024-01-02 day 1.5 2.5"]);
}

#[test]
fn counts_of_days_under_a_date_heading_are_dates() {
    let outcome = detected("Date,Sales\n45292,1.5\n45293,2.5\n45294,3.5");
    outcome.assert_series(&["Sales | 2024-01-01 day 1.5 2.5 3.5"]);
}

fn format_of(outcome: &Outcome) -> &str {
    &outcome.definition.layout.regions[0].columns[0].format
}

#[test]
fn one_day_past_the_twelfth_settles_its_column_and_the_format_is_saved() {
    let outcome = detected(csv(&down("09-01-2025; 15-01-2025")));
    outcome.assert_series(&["Sales | 2025-01-09 day 1.5 | 2025-01-15 day 2.5"]);
    assert_eq!(format_of(&outcome), "dd-MM-yyyy");
    let next = outcome.then(csv(&down("01-02-2025; 02-02-2025")));
    next.assert_series(&["Sales | 2025-02-01 day 1.5 2.5"]);
}

#[test]
fn day_and_month_that_could_be_either_way_round_are_asked_about() {
    let outcome = detected(csv(&down("01/02/2024; 01/03/2024; 01/04/2024")));
    outcome.assert_note(
        NoteCode::AmbiguousDates,
        "A2",
        &["1 February 2024", "2 January 2024"],
    );
    assert!(outcome.values().is_empty());
    outcome
        .answered("Day first")
        .assert_series(&["Sales | 2024-02 month 1.5 2.5 3.5"]);
    outcome
        .answered("Month first")
        .assert_series(&["Sales | 2024-01-02 day 1.5 2.5 3.5"]);
}

#[test]
fn a_file_that_contradicts_the_saved_format_is_asked_about() {
    let outcome = detected(csv(&down("12/01/2025; 13/01/2025")));
    let next = outcome.then(csv(&down("02/12/2025; 02/13/2025")));
    next.assert_note(NoteCode::AmbiguousDates, "A2", &["saved format dd/MM/yyyy"]);
}

#[test]
fn a_column_that_mixes_both_orders_is_not_loaded() {
    let outcome = detected(csv(&down("13/01/2025; 14/01/2025; 01/15/2025; 02/01/2025")));
    outcome.assert_note(
        NoteCode::AmbiguousDates,
        "A5",
        &["2 January 2025", "1 February 2025"],
    );
}

#[test]
fn a_date_that_is_not_in_the_calendar_is_left_out() {
    let outcome = detected(csv(&down("2023-02-27; 2023-02-28; 2023-02-29; 2023-03-01")));
    outcome.assert_series(&["Sales | 2023-02-27 day 1.5 2.5 4.5"]);
    outcome.assert_note(NoteCode::NoDate, "A4", &["2023-02-29"]);
}

#[test]
fn months_that_could_be_days_with_no_year_are_asked_about() {
    for (dates, month, day) in [
        (
            "Jan 13; Jan 14; Jan 15; Jan 16",
            "January 2013",
            "13 January",
        ),
        ("Dec-23; Dec-22; Dec-21", "December 2023", "23 December"),
        (
            "Jan 31; Feb 28; Mar 31; Apr 30",
            "January 2031",
            "31 January",
        ),
        ("Mar 31; Jun 30; Sep 30; Dec 31", "March 2031", "31 March"),
        (
            "Mai 15; Mai 29; Juni 12; Juni 26; Juli 10",
            "May 2015",
            "15 May",
        ),
        ("Jan 13", "January 2013", "13 January"),
    ] {
        let outcome = detected(csv(&down(dates)));
        outcome.assert_note(NoteCode::AmbiguousDates, "A2", &[month, day]);
        assert!(outcome.values().is_empty());
    }
    let across = detected("Item,Jan 13,Jan 14,Jan 15\nRain,1.5,2.5,3.5");
    across.assert_note(NoteCode::AmbiguousDates, "B1", &["13 January"]);
}

#[test]
fn the_answer_makes_them_months_or_days_that_lack_a_year() {
    let outcome = detected(csv(&down("Jan 13; Jan 14; Jan 15")));
    let months = outcome.answered("Year and month");
    months.assert_series(&["Sales | 2013 year 1.5 2.5 3.5"]);
    assert_eq!(format_of(&months), "MMM yy");
    let next = months.then(csv(&down("Jan 16")));
    next.assert_series(&["Sales | 2016 year 1.5"]);
    let days = outcome.answered("Month first");
    assert_eq!(format_of(&days), "MMM dd");
    days.assert_note(NoteCode::NoDate, "A2", &["no year"]);
    assert!(days.values().is_empty());
}

#[test]
fn months_with_short_years_are_not_asked_about_where_their_line_shows_it() {
    assert_spellings(
        "Jan 13; Feb 13; Mar 13 = 2013-01 month
        Sep 13; Dec 13; Mar 14 = 2013-09 quarter
        Jun 13; Dec 13; Jun 14 = 2013-06 half
        Jan 30; Jan 31; Jan 32 = 2030 year
        Jan '13; Jan '14; Jan '15 = 2013 year
        Dec 13; Jan 14; Feb; Mar = 2013-12 month",
    );
    for (file, expected) in [
        ("Month,Sales\nJan 13,1\nJan 14,2", "2013 year 1 2"),
        (
            "Date,Sales\nMay 13,3\nMar 13,2\nJan 13,1",
            "2013-01 month 1 _ 2 _ 3",
        ),
        (
            "Date,Sales\nFeb 13,2\nJan 13,1\nMar 13,3",
            "2013-01 month 1 2 3",
        ),
    ] {
        detected(file).assert_series(&[&format!("Sales | {expected}")]);
    }
}

#[test]
fn six_digits_are_read_as_their_typed_format_says() {
    for (format, dates, first) in [
        ("yyMMdd", "201105; 201106", "2020-11-05 day"),
        ("ddMMyy", "51120; 061120", "2020-11-05 day"),
        ("MMddyy", "110520; 110620", "2020-11-05 day"),
        ("MMyyyy", "92020; 102020", "2020-09-01 month"),
    ] {
        let typed = detected(csv(&down("2020-01; 2020-02")))
            .with(|own| own.layout.regions[0].columns[0].format = format.to_owned());
        typed
            .then(csv(&down(dates)))
            .assert_series(&[&format!("Sales | {first} 1.5 2.5")]);
    }
}

#[test]
fn a_pattern_writes_fractions_and_offsets_as_java_does() {
    let time = chrono::DateTime::parse_from_rfc3339("2026-02-03T04:05:06+00:00").unwrap();
    let pattern = sheetloom_engine::dates::Pattern::new("ss.SSS Z X XXX xx xxx D DDD QQ").unwrap();
    assert_eq!(
        pattern.write(time),
        "06.000 +0000 Z Z +0000 +00:00 34 034 01"
    );
}
