//! Several servers on one database.

use crate::database::Database;
use crate::folder::{Folder, PRICES};
use crate::server::{Server, Site, loader};

/// Its columns and days overlap with those of other files, and its values differ.
fn file(number: usize) -> String {
    let row = |day| format!("2024-01-{day:02},{number}.5,{},{day}\n", number * day);
    let rows: String = (1..=28)
        .filter(|day| !(day + number).is_multiple_of(5))
        .map(row)
        .collect();
    format!("Date,Apples,Shared {},Own {number}\n{rows}", number % 3)
}

#[tokio::test]
async fn twenty_loads_at_once_equal_the_same_loads_in_their_order() {
    let site = Site::new("").await;
    let second = Server::start(&site.folder, "");
    let other = loader("OTHER");
    site.editor.send("PUT loaders/OTHER", &other).await.is(200);
    let (callers, loaders) = (
        [site.editor.clone(), site.editor.through(&second)],
        ["FRUIT", "OTHER"],
    );
    let code = |number: usize| loaders[number / 2 % 2];
    let load = async |number: usize| {
        let route = format!("POST loaders/{}/loads?confirm=true", code(number));
        (
            callers[number % 2]
                .send(&route, &file(number))
                .await
                .is(200)
                .json(),
            number,
        )
    };
    let mut reports = futures::future::join_all((0..20).map(load)).await;
    reports.sort_by_key(|own| own.0["load"].as_i64());

    let database = Database::new().await;
    let replay = Folder::on(&database);
    replay.write("FRUIT", loader("FRUIT"));
    replay.write("OTHER", other);
    replay.run("load prices.csv --loader FRUIT").exits(0);
    for (report, number) in reports {
        replay.write("next.csv", file(number));
        let again = replay.run(&format!(
            "load next.csv --yes --json --loader {}",
            code(number)
        ));
        assert_eq!(again.report(), report);
    }
    let everything =
        "SELECT * FROM data.events ORDER BY record, time; SELECT * FROM data.records ORDER BY 1";
    assert_eq!(
        site.database.run(everything).await,
        database.run(everything).await
    );
}

#[tokio::test]
async fn a_file_sent_to_one_server_is_loaded_watched_and_stopped_through_others() {
    let site = Site::new("").await;
    let second = Server::start(&site.folder, "");
    let (here, there) = (&site.editor, site.editor.through(&second));
    let stranger = site.person("stranger", "editor").await;
    let draft = here.send("POST files", PRICES).await.json()["draft"].clone();
    let route = format!(
        "POST loaders/FRUIT/loads?ticket=mine&draft={}",
        draft.as_str().unwrap()
    );
    let hold = site.hold_loads().await;
    let (stopped, ()) = tokio::join!(there.ask(&route), async {
        let watched = here.until("GET tickets/mine", |own| own.text.contains(r#""events":4"#));
        assert_eq!(watched.await.json()["state"], "running");
        stranger.ask("GET tickets/mine").await.is(404);
        here.ask("POST tickets/mine/stop").await.is(202);
    });
    stopped.refuses(409, "stopped");
    assert_eq!(
        here.ask("GET tickets/mine").await.json()["state"],
        "not_saved"
    );
    here.ask("POST tickets/mine/stop").await.is(202);
    drop(hold);
    there.ask(&route).await.is(200);
    here.ask("GET tickets/mine")
        .await
        .has(r#""state":"saved""#)
        .has(r#""load":2"#);
}
