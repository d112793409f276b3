//! Tables through the commands, the API, SQL logins and a backup.

use serde_json::json;

use crate::database::Database;
use crate::folder::Folder;
use crate::server::Site;
use crate::sql::query;

const STOCK: &str = "Item,Count\n007,1\nbolt,20\n";
const LOADER: &str = "code: STOCK\ntable: {schema: public, name: stock}\n";

fn load_stock(folder: &Folder) {
    folder.write("stock.csv", STOCK);
    folder.write("stock.yaml", LOADER);
    let report = folder
        .run("load stock.csv --loader stock.yaml --load-id jan --json")
        .exits(0)
        .report();
    assert_eq!(
        (&report["rows"], &report["load_id"]),
        (&json!(2), &json!("jan"))
    );
}

#[tokio::test]
async fn commands_detect_preview_load_export_and_undo() {
    let database = Database::new().await;
    let folder = Folder::on(&database);
    load_stock(&folder);
    folder.write("next.csv", "Item,Count\npin,3\nnail,#NA\n");
    folder
        .run("load next.csv --loader STOCK")
        .exits(1)
        .says("Line 3, column 2 (count)")
        .says("table.empty");
    assert!(
        folder
            .run("preview next.csv --loader STOCK --rejected")
            .output
            .ends_with(",nail,#NA\n")
    );
    folder.write("next.csv", "Item,Count\npin,3\n");
    folder
        .run("load next.csv --loader STOCK --load-id jan")
        .exits(1)
        .says("removes its 2 rows")
        .says("--yes");
    folder
        .run("load next.csv --loader STOCK --load-id jan --yes")
        .exits(0);
    assert_eq!(
        folder.run("export --table public.stock").output,
        "item,count,load_id\npin,3,jan\n"
    );
    assert!(folder.run("undo 2").exits(0).output.contains("gets back 2"));
    assert_eq!(
        folder
            .run("export --table public.stock --filter count>1")
            .output,
        "item,count,load_id\nbolt,20,jan\n"
    );
    assert_eq!(folder.run("tables").output, "public.stock\t2\tSTOCK\n");

    folder.write("ships.xml", "<ships><ship id='S1'/><ship id='S2'/></ships>");
    folder.write("ships.yaml", folder.run("detect ships.xml").exits(0).output);
    assert_eq!(
        folder
            .run("preview ships.xml --loader ships.yaml --values")
            .output,
        "id\nS1\nS2\n"
    );
    folder.run("load ships.xml --loader ships.yaml").exits(0);
    assert_eq!(
        folder
            .run("preview ships.xml --loader UPLOADS_SHIP --json")
            .report()["tables"][0]["removed"],
        2
    );
}

#[tokio::test]
async fn the_api_loads_and_reads_a_table_that_is_hidden_once_its_loader_is_restricted() {
    let site = Site::new("").await;
    let login = |name: &str| {
        site.folder
            .run(&format!("sql-login make {name}"))
            .exits(0)
            .output
    };
    let (early, viewer) = (
        login("before_tables"),
        site.person("viewer", "viewer").await,
    );
    site.editor.send("PUT loaders/STOCK", LOADER).await.is(200);
    let large = format!(
        "{STOCK}{}",
        format!("{},0\n", "long ".repeat(1000)).repeat(1000)
    );
    assert_eq!(
        site.editor
            .send("POST loaders/STOCK/loads?load_id=jan", &large)
            .await
            .is(200)
            .json()["rows"],
        1002
    );
    assert!(viewer.ask("GET loads/2/file").await.text == large);
    let rows = viewer
        .ask("GET tables/public.stock/rows?filter=count>0&filter=load_id=jan&sort=-count&limit=1")
        .await;
    assert_eq!(
        rows.json(),
        json!([{"item": "bolt", "count": 20, "load_id": "jan"}])
    );
    viewer
        .ask("GET tables/public.stock/rows?sort=none")
        .await
        .is(422);
    viewer.ask("GET tables/sheetloom.people/rows").await.is(404);
    let (late, count) = (
        login("after_tables"),
        "SELECT count(*)::text FROM public.stock",
    );
    for login in [&early, &late] {
        assert_eq!(query(login, count).await.unwrap(), ["1002"]);
        assert!(
            query(
                login,
                "SET default_transaction_read_only = off; COMMIT; DELETE FROM public.stock"
            )
            .await
            .is_err()
        );
    }

    site.folder.run("restrict STOCK editor").exits(0);
    assert_eq!(viewer.ask("GET tables").await.json()["total"], 0);
    for path in [
        "tables/public.stock",
        "tables/public.stock/rows",
        "loads/2/rejected",
    ] {
        viewer.ask(&format!("GET {path}")).await.is(404);
        site.editor.ask(&format!("GET {path}")).await.is(200);
    }
    assert!(
        query(&early, count)
            .await
            .unwrap_err()
            .contains("permission denied")
    );
    assert_eq!(
        query(&login("given_tables --loader STOCK"), count)
            .await
            .unwrap(),
        ["1002"]
    );
    site.folder.run("sql-login delete given_tables").exits(0);
}

#[tokio::test]
async fn a_backup_has_the_loaded_tables_and_their_undo_but_nobody_else_s_tables() {
    let (source, target) = (Database::new().await, Database::new().await);
    let (from, to) = (Folder::on(&source), Folder::on(&target));
    load_stock(&from);
    from.write("next.csv", "Item,Count\npin,3\n");
    from.run("load next.csv --loader STOCK --load-id jan --yes")
        .exits(0);
    source.run("CREATE TABLE public.theirs (id serial)").await;
    from.run(&format!("backup {}", to.path("all.dump").display()))
        .exits(0);
    to.run("restore all.dump").exits(0);
    to.run("undo 2").exits(0);
    assert_eq!(
        to.run("export --table public.stock").output,
        "item,count,load_id\n007,1,jan\nbolt,20,jan\n"
    );
    assert_eq!(
        target
            .run("SELECT to_regclass('public.theirs') IS NULL")
            .await,
        ["t"]
    );
}

#[tokio::test]
async fn a_backup_is_restored_though_a_loaded_table_has_been_renamed() {
    let (source, target) = (Database::new().await, Database::new().await);
    let (from, to) = (Folder::on(&source), Folder::on(&target));
    load_stock(&from);
    source.run("ALTER TABLE public.stock RENAME TO old").await;
    from.run(&format!("backup {}", to.path("all.dump").display()))
        .exits(0);
    to.run("restore all.dump").exits(0);
    assert_eq!(target.run("SELECT count(*) FROM public.old").await, ["2"]);
}
