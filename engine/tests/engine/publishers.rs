//! Whole files, as untidy as their kinds of publisher release them. All figures are made up.

use crate::outcome::{assert_everywhere, detected};

#[test]
fn a_statistics_office_exports_a_cube_with_codes_around_the_value() {
    let file = "\u{FEFF}\
        REF_DATE,GEO,Products,UOM,UOM_ID,SCALAR_ID,VECTOR,COORDINATE,VALUE,STATUS,SYMBOL,DECIMALS\n\
        2024-01,Northland,All-items,2002=100,17,0,v41690973,2.2,158.3,,,1\n\
        2024-01,Northland,\"Food, fresh\",2002=100,17,0,v41690974,2.3,188.1,,,1\n\
        2024-01,Lakeside,All-items,2002=100,17,0,v41691919,14.2,159.9,,,1\n\
        2024-02,Northland,All-items,2002=100,17,0,v41690973,2.2,158.8,,,1\n\
        2024-02,Northland,\"Food, fresh\",2002=100,17,0,v41690974,2.3,,..,,1\n\
        2024-02,Lakeside,All-items,2002=100,17,0,v41691919,14.2,160.4,E,,1\n\
        2024-03,Northland,All-items,2002=100,17,0,v41690973,2.2,159.8,,p,1\n\
        2024-03,Northland,\"Food, fresh\",2002=100,17,0,v41690974,2.3,187.7,,p,1\n\
        2024-03,Lakeside,All-items,2002=100,17,0,v41691919,14.2,161.6,,p,1\n";
    detected(file).assert_series(&[
        "Northland All-items | 2024-01 month 158.3 158.8 159.8",
        "Northland Food | 2024-01 month 188.1 _ 187.7",
        "Lakeside All-items | 2024-01 month 159.9 160.4 161.6",
    ]);
}

#[test]
fn a_central_bank_describes_each_series_in_many_rows() {
    assert_everywhere(
        "F1.1 INTEREST RATES AND YIELDS – MONEY MARKET
        Title            | Cash Rate Target   | Overnight Rate      | 3-month Bills
        Description      | Target; average    | Interbank; average  | Bank bills; average
        Frequency        | Monthly            | Monthly             | Monthly
        Type             | Original           | Original            | Original
        Units            | Per cent           | Per cent            | Per cent


        Source           | Bank               | Bank                | Exchange
        Publication date | @2024-05-01        | @2024-05-01         | @2024-05-02
        Series ID        | FIRMMCRT           | FIRMMCRI            | FIRMMBAB90
        @2024-01-31      | 4.35               | 4.32                |
        @2024-02-29      | 4.35               | 4.33                | 4.34
        @2024-03-31      | 4.1                | 4.08                | 4.36
        @2024-04-30      | 4.1                | 4.07                | 4.38",
        &[
            "FIRMMCRT Target | 2024-01-31 month 4.35 4.35 4.1 4.1",
            "FIRMMCRI Overnight | 2024-01-31 month 4.32 4.33 4.08 4.07",
            "FIRMMBAB90 Bills | 2024-01-31 month _ 4.34 4.36 4.38",
        ],
    );
}

#[test]
fn a_grid_operator_dates_each_row_by_an_interval() {
    assert_everywhere(
        "MTU (CET/CEST)                      | Day-ahead Price [EUR/MWh] | Currency | Area
        15.01.2024 22:00 - 15.01.2024 23:00 | 81.55                     | EUR      | North
        15.01.2024 23:00 - 16.01.2024 00:00 | 74.02                     | EUR      | North
        16.01.2024 00:00 - 16.01.2024 01:00 | -0.01                     | EUR      | North
        16.01.2024 01:00 - 16.01.2024 02:00 | n/e                       | EUR      | North
        16.01.2024 02:00 - 16.01.2024 03:00 | 66.9                      | EUR      | North",
        &["North | 2024-01-15T22 hour 81.55 74.02 -0.01 _ 66.9"],
    );
}

#[test]
fn an_exchange_lists_contracts_that_are_named_like_dates() {
    assert_everywhere(
        "Daily Settlement Report
        Milling Wheat Futures (EUR per tonne)

        Trade Date  | Contract | Settle | Volume | Open Interest
        @2024-11-18 | Dec-24   | 216.25 | 31250  | 88410
        @2024-11-18 | Mar-25   | 228.5  | 58102  | 301775
        @2024-11-19 | Dec-24   | 218    | 27944  | 71032
        @2024-11-19 | Mar-25   | 229.75 | 49870  | 309114
        @2024-11-20 | Dec-24   | 219.5  | 20117  | 60458
        @2024-11-20 | Mar-25   | 230.25 | 44391  | 315006

        Prices are indicative. © 2024 The Exchange. All rights reserved.",
        &[
            "Dec-24 Settle | 2024-11-18 day 216.25 218 219.5",
            "Dec-24 Volume | 2024-11-18 day 31250 27944 20117",
            "Dec-24 Interest | 2024-11-18 day 88410 71032 60458",
            "Mar-25 Settle | 2024-11-18 day 228.5 229.75 230.25",
            "Mar-25 Volume | 2024-11-18 day 58102 49870 44391",
            "Mar-25 Interest | 2024-11-18 day 301775 309114 315006",
        ],
    );
}

#[test]
fn a_company_reports_quarters_and_years_by_segment() {
    assert_everywhere(
        "
        | Quarterly key figures (unaudited)

        | EUR million          | Q1/23 | Q2/23  | Q3/23 | Q4/23 | 2023   | | Q1/24 | Change, %
        | Net sales
        | Paper                | 410.2 | 398.7  | 402.5 | 421.9 | 1633.3 | | 430.4 | 4.9
        | Timber 1)            | 120.5 | 131    | 117.8 | 109.6 | 478.9  | | 125.1 | 3.8

        | Operating profit
        | Paper                | 31.4  | (12.6) | 18.3  | 27.7  | 64.8   | | 35.2  | 12.1
        | Timber 1)            | 4.1   | 6.9    | –     | (2.2) | 8.8    | | 3.3   | -19.5

        | 1) Restated for the sale of the sawmills in 2023.",
        &[
            "sales Paper | 2023-01 quarter 410.2 398.7 402.5 421.9 430.4",
            "sales Timber | 2023-01 quarter 120.5 131 117.8 109.6 125.1",
            "profit Paper | 2023-01 quarter 31.4 -12.6 18.3 27.7 35.2",
            "profit Timber | 2023-01 quarter 4.1 6.9 _ -2.2 3.3",
            "sales Paper | 2023 year 1633.3",
            "sales Timber | 2023 year 478.9",
            "profit Paper | 2023 year 64.8",
            "profit Timber | 2023 year 8.8",
        ],
    );
}

#[test]
fn a_table_builder_writes_outer_labels_once_and_its_contacts_below() {
    assert_everywhere(
        "Guest nights by region, type of lodging and month

                  |         | 2023M11 | 2023M12 | 2024M01 | 2024M02
        01 Coast  | hotels  | 981204  | 870533  | 760118  | 812940
                  | hostels | 41877   | ..      | 30512   | 35206
        03 Uplands| hotels  | 70331   | 58112   | 55190   | 61873
                  | hostels | 3150    | 2871    | ..      | 2954

        Figures for 2024 are preliminary.

        Latest update:
        20240405 08:00

        Contact:
        Statistics Service
        +46 010-479 50 00

        Units:
        number

        Internal reference code:
        000003TJ",
        &[
            "Coast hotels | 2023-11 month 981204 870533 760118 812940",
            "Coast hostels | 2023-11 month 41877 _ 30512 35206",
            "Uplands hotels | 2023-11 month 70331 58112 55190 61873",
            "Uplands hostels | 2023-11 month 3150 2871 _ 2954",
        ],
    );
}

#[test]
fn a_french_institute_puts_a_code_beside_each_value_and_the_newest_first() {
    let file = "\
        Libellé;Indice des prix - Énergie;Codes;Indice des prix - Tabac;Codes\r\n\
        idBank;001759967;;001759966;\r\n\
        Dernière mise à jour;15/05/2024 08:45;;15/05/2024 08:45;\r\n\
        Période;;;;\r\n\
        2024-04;161,28;P;190,46;P\r\n\
        2024-03;162,05;A;190,4;A\r\n\
        2024-02;162,51;A;189,04;A\r\n\
        2024-01;156,1;A;184,11;A\r\n";
    let outcome = detected(encoding_rs::WINDOWS_1252.encode(file).0);
    outcome.assert_series(&[
        "Énergie 001759967 | 2024-01 month 156.1 162.51 162.05 161.28",
        "Tabac 001759966 | 2024-01 month 184.11 189.04 190.4 190.46",
    ]);
}

#[test]
fn a_chinese_bureau_runs_its_months_backwards() {
    assert_everywhere(
        "数据库：月度数据
        时间：最近4个月
        指标                     | 2024年5月 | 2024年4月 | 2024年3月 | 2024年2月
        原煤产量当期值(万吨)     | 38385.3   | 37167.4   | 39932.8   |
        原煤产量累计值(万吨)     | 185779.4  | 147614.6  | 110634.9  | 70527.1
        原煤产量同比增长(%)      | -0.8      | -2.9      | -4.2      |
        注：1、2月份数据合并发布。
        数据来源：统计局",
        &[
            "当期值 | 2024-03 month 39932.8 37167.4 38385.3",
            "累计值 | 2024-02 month 70527.1 110634.9 147614.6 185779.4",
            "同比增长 | 2024-03 month -4.2 -2.9 -0.8",
        ],
    );
}

#[test]
fn a_latin_american_bank_puts_each_year_above_its_months() {
    assert_everywhere(
        "CUADRO 4.2 | < | < | < | <
        Balanza comercial 1/ | < | < | < | <
        (Millones de US$) | < | < | < | <

        Período  | Exportaciones | <       | Importaciones | <
        ^        | Mineras       | Otras   | Consumo       | Capital
        2023
        Oct.     | 3512.4        | 2107.9  | 1180.2        | 1302.6
        Nov.     | 3688.1        | 2240.3  | 1121.7        | 1275.4
        Dic.     | 4102.8        | 2315.5  | 1064.9        | 1411.3
        2024 p/
        Ene.     | 3390.6        | 1988.2  | 951.3         | 1198.8
        Feb.     | 3455.7        | 1704.1  | 930.5         | 1150.2

        1/ Valores FOB.
        p/ Preliminar.
        Fuente: Aduanas.",
        &[
            "Exportaciones Mineras | 2023-10 month 3512.4 3688.1 4102.8 3390.6 3455.7",
            "Exportaciones Otras | 2023-10 month 2107.9 2240.3 2315.5 1988.2 1704.1",
            "Importaciones Consumo | 2023-10 month 1180.2 1121.7 1064.9 951.3 930.5",
            "Importaciones Capital | 2023-10 month 1302.6 1275.4 1411.3 1198.8 1150.2",
        ],
    );
}

#[test]
fn a_ministry_gives_a_row_to_each_financial_year() {
    assert_everywhere(
        "Table 3: Production of crude oil, financial year April-March
        | | | | | | | | | | | | | ('000 tonnes)
        Year        |APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC|JAN|FEB|MAR|TOTAL
        2022-23     |247|255|243|245|244|238|246|240|250|249|221|245|2923
        2023-24 (P) |238|250|242|251|249|239|247|241|248|252|   |   |2457
        Note: (P) Provisional. Totals may not tally due to rounding.",
        &[
            "| 2022-04 month 247 255 243 245 244 238 246 240 250 249 221 245 \
             | 2023-04 month 238 250 242 251 249 239 247 241 248 252",
        ],
    );
}
