//! `series`, and the formats and shapes of `export`.

use serde_json::json;

use crate::database::Database;
use crate::folder::{Folder, LOADER};

const SERIES: &str = "
records: {id: '{Fruit}'}
series: {set: PRICES, units: EUR/kg, calendar: MONTHLY}
needs:
  set:
    code: PRICES
    definitions:
      - {id: KILO}
      - {id: TONNE, base: KILO, units: MT}
      - {id: YEAR, base: KILO, calendar: YEARLY}
      - {id: DOLLARS, base: KILO, currency: USD}
";

fn loaded(database: &Database) -> Folder {
    let folder = Folder::on(database);
    folder.write("fruit.yaml", format!("{LOADER}{SERIES}"));
    let load = folder.run("load prices.csv --loader fruit.yaml --json");
    assert_eq!(load.exits(0).report()["series"], 8);
    folder
}

#[tokio::test]
async fn series_are_printed_alone_long_or_wide() {
    let database = Database::new().await;
    let folder = loaded(&database);
    let (one, two) = ("2024-01-01T00:00:00+00:00", "2024-02-01T00:00:00+00:00");
    let printed = |arguments| folder.run(arguments).exits(0).output;
    let alone = format!("time,value\n{one},1500\n{two},1750\n");
    assert_eq!(printed("series APPLES:TONNE"), alone);
    let long = format!("series,time,value,units,incomplete\nPEARS:YEAR,{one},2.25,EUR/KG,true\n");
    assert_eq!(printed("series PEARS:YEAR --long"), long);
    assert_eq!(
        printed("series PEARS:YEAR APPLES:YEAR"),
        format!("{long}APPLES:YEAR,{one},1.625,EUR/KG,true\n")
    );
    assert_eq!(
        printed("series PEARS:YEAR APPLES:VALUES.value PEARS:YEAR --wide"),
        format!("time,PEARS:YEAR,APPLES:VALUES.value\n{one},2.25,1.5\n{two},,1.75\n")
    );
    let outcome = folder.run("series PEARS:YEAR --format json").exits(0);
    let outcome = outcome.says("PEARS:YEAR: 1 incomplete value, the last on 2024-01-01.");
    assert_eq!(outcome.report(), json!([{"time": one, "value": 2.25}]));
}

#[tokio::test]
async fn a_series_with_no_value_fails_and_says_why() {
    let database = Database::new().await;
    let folder = loaded(&database);
    let outcome = folder.run("series APPLES:DOLLARS").exits(1);
    assert_eq!(
        outcome.says("There are no rates for USD").output,
        "time,value\n"
    );
    for key in ["APPLES:GRAM", "FIGS:KILO"] {
        let outcome = folder.run(&format!("series {key}")).exits(1);
        assert_eq!(
            outcome.says(&format!("There is no series {key}.")).output,
            ""
        );
    }
}

#[tokio::test]
async fn export_prints_each_format() {
    let database = Database::new().await;
    let folder = loaded(&database);
    let rows = folder
        .run("export --record PEARS --wide --format json")
        .exits(0)
        .report();
    assert_eq!(
        rows[1],
        json!({"time": "2024-02-01T00:00:00+00:00", "PEARS:VALUES.value": 2.5})
    );
    let bytes = |arguments| {
        let ended = folder.start(arguments).wait_with_output().unwrap();
        assert!(ended.status.success(), "{ended:?}");
        ended.stdout
    };
    let parquet = bytes("export --format parquet");
    assert!(parquet.starts_with(b"PAR1") && parquet.ends_with(b"PAR1"));
    folder.write("values.xlsx", bytes("export --wide --format xlsx"));
    let report = folder.run("preview values.xlsx --json").exits(0).report();
    assert_eq!([&report["records"], &report["events"]], [2, 4]);
}
