//! Held loads, `--as-of`, `undo` and `purge`.

use crate::database::Database;
use crate::folder::Folder;

#[tokio::test]
async fn a_held_load_exits_with_1_until_it_is_confirmed_and_can_then_be_undone_and_purged() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    folder.run("load prices.csv --loader fruit.yaml").exits(0);
    let first = folder.run("export").output;
    folder.write("older.csv", "Date,Apples\n2024-01-01,1.6\n");
    folder
        .run("load older.csv --loader FRUIT")
        .exits(1)
        .says("It would revise 1 event")
        .says("--yes");
    assert_eq!(folder.run("export").output, first);
    folder.run("load older.csv --loader FRUIT --yes").exits(0);
    assert_eq!(
        database
            .run("SELECT count(*) FROM sheetloom.held_loads")
            .await,
        ["0"]
    );

    assert_eq!(folder.run("export --as-of 1").output, first);
    let series = "series FRUIT_APPLES:VALUES.value --as-of 2";
    assert!(folder.run(series).output.contains(",1.6\n"));
    folder.run("export --as-of 3").exits(1).says("no load");
    assert!(
        folder
            .run("undo 2 --preview")
            .output
            .contains("would change 1 record")
    );
    assert_eq!(folder.run("undo 2 --json").exits(0).report()["load"], 3);
    assert_eq!(folder.run("export").output, first);
    folder.run("undo 2").exits(1).says("already");
    folder.run("purge 2").exits(2);
    folder.run("purge 2 --yes").exits(0);
    assert!(folder.run(series).output.contains(",1.5\n"));
}
