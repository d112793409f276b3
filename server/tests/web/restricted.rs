//! What a restricted loader hides, and what a token for one loader reaches.

use serde_json::json;

use crate::folder::PRICES;
use crate::server::{Site, loader};

pub const WAGES: &str = "Date,Clerks\n2024-01-01,31337\n";

/// Adds the loader WAGES, which only the editor sees, and series on the fruit that read it.
pub fn add_wages(site: &Site) {
    let grouped = "  properties: [{name: Group, value: all}]";
    let raw = "series: {definitions: [{id: RAW}]}";
    let series = r#"series: {definitions: [
        {id: RAW},
        {id: OTHER, base: RAW, expression: "CLERKS:RAW"},
        {id: TOTAL, base: RAW, expression: "sum(RAW, Group)"}]}"#;
    site.folder.write("wages.csv", WAGES);
    site.folder
        .write("wages.yaml", format!("{}{grouped}\n{raw}", loader("WAGES")));
    site.folder.write(
        "fruit.yaml",
        format!("{}{grouped}\n{series}", loader("FRUIT")),
    );
    site.folder
        .run("load wages.csv --loader wages.yaml")
        .exits(0);
    site.folder
        .run("load prices.csv --loader fruit.yaml")
        .exits(0);
    site.folder.run("restrict WAGES editor").exits(0);
}

#[tokio::test]
async fn nothing_of_a_restricted_loader_reaches_others() {
    let site = Site::new("").await;
    add_wages(&site);
    let outsider = site.person("outsider", "editor").await;
    for (path, trace) in [
        ("loaders", "WAGES"),
        ("loaders/WAGES", "Fruit"),
        ("loaders/WAGES/versions", "Fruit"),
        ("loads", "wages.csv"),
        ("loads/2", "wages.csv"),
        ("loads/2/file", "31337"),
        ("loads/2/changes", "31337"),
        ("events?as_of=2", "31337"),
        ("records?as_of=2", "CLERKS"),
        ("records?search=clerk", "CLERKS"),
        ("records/CLERKS", "WAGES"),
        ("events", "31337"),
        ("events?record=CLERKS", "31337"),
        ("events?loader=WAGES&shape=wide", "31337"),
        ("series?key=CLERKS:VALUES.value", "31337"),
        ("series?key=APPLES:OTHER", "31337"),
        ("series?key=APPLES:TOTAL", "31340.5"),
        ("/", "WAGES"),
        ("/loaders", "WAGES"),
        ("/loads", "wages.csv"),
        ("/data", "CLERKS"),
        ("/data/CLERKS?tab=events", "31337"),
        ("/data/APPLES?show=OTHER", "31337"),
    ] {
        site.editor
            .ask(&format!("GET {path}"))
            .await
            .is(200)
            .has(trace);
        let answer = outsider.ask(&format!("GET {path}")).await;
        assert!([200, 404].contains(&answer.status), "{path}: {answer:?}");
        assert!(!answer.text.contains(trace), "{path}: {answer:?}");
    }
    outsider.ask("GET series?key=APPLES:TOTAL").await.has("3.5");

    site.editor.ask("DELETE loaders/WAGES").await.is(204);
    outsider.ask("GET records/CLERKS").await.is(404);
    site.editor.ask("GET records/CLERKS").await.is(200);
}

#[tokio::test]
async fn others_cannot_change_it_or_compare_with_its_data() {
    let site = Site::new("").await;
    add_wages(&site);
    let outsider = site.person("outsider", "editor").await;
    let before = site.folder.run("export").output;
    outsider
        .send("PUT loaders/WAGES", &loader("WAGES"))
        .await
        .is(409);
    outsider.ask("DELETE loaders/WAGES").await.is(404);
    outsider
        .send("POST loaders/WAGES/loads", WAGES)
        .await
        .is(404);
    outsider
        .call("access/restrict", json!({"code": "WAGES"}))
        .await
        .is(404);
    outsider.ask("POST loads/2/undo").await.is(404);
    let event = json!({"record": "CLERKS", "list": "VALUES", "event": "ID_20240101000000"});
    outsider
        .call("history/remove", json!({"chosen": [event]}))
        .await
        .is(404);
    outsider
        .call("history/event-history", json!({"event": event}))
        .await
        .is(404);
    let property = json!({"id": "CLERKS", "name": "Group", "value": ["text", "none"]});
    outsider.call("data/set-property", property).await.is(404);
    for route in ["POST loaders/FRUIT/preview", "POST loaders/FRUIT/loads"] {
        outsider
            .send(route, WAGES)
            .await
            .is(403)
            .has("belongs to a restricted loader");
    }
    let draft = site
        .editor
        .send("POST files", &format!("{WAGES}2024-02-01,1\n"))
        .await
        .json()["draft"]
        .clone();
    let route = format!(
        "POST loaders/FRUIT/preview?draft={}",
        draft.as_str().unwrap()
    );
    outsider.ask(&route).await.refuses(422, "draft_expired");
    assert_eq!(site.folder.run("export").output, before);

    site.folder.run("restrict WAGES --lift").exits(0);
    outsider.ask("GET records/CLERKS").await.is(200);
}

#[tokio::test]
async fn a_token_for_one_loader_reaches_no_other() {
    let site = Site::new("").await;
    add_wages(&site);
    let token = site.token("fruit --owner editor --role uploader --loader FRUIT");
    token.send("POST loaders/FRUIT/loads", PRICES).await.is(200);
    token.send("POST loaders/WAGES/loads", WAGES).await.is(404);
    for path in [
        "records/CLERKS",
        "loads/2/file",
        "series?key=CLERKS:VALUES.value",
    ] {
        token.ask(&format!("GET {path}")).await.is(404);
    }
    token.ask("GET shared/sets").await.is(403);
    assert_eq!(token.ask("GET loaders").await.json()["total"], 1);
    assert_eq!(
        token
            .ask("GET events")
            .await
            .json()
            .as_array()
            .unwrap()
            .len(),
        4
    );
    // Its own series still read what its owner may.
    token.ask("GET series?key=APPLES:OTHER").await.has("31337");
}

#[tokio::test]
async fn no_token_or_open_load_gives_restricted_values_away() {
    let site = Site::new("").await;
    add_wages(&site);
    let outsider = site.person("outsider", "administrator").await;
    let token = |more| site.token(&format!("own --owner outsider {more}"));
    token("--role editor")
        .ask("GET records/CLERKS")
        .await
        .is(404);
    token("--loader WAGES")
        .ask("GET records/CLERKS")
        .await
        .is(200);
    let narrow = site.token("own --owner editor --role uploader --loader FRUIT");
    narrow
        .send("POST loaders/FRUIT/preview", WAGES)
        .await
        .is(403);

    let restated = "Date,Clerks\n2024-01-01,20000\n";
    outsider
        .send("POST loaders/FRUIT/loads?confirm=true", restated)
        .await
        .has("from 31337");
    let seen = token("--role editor").ask("GET loads/4").await.is(200);
    assert!(!seen.text.contains("31337"), "{seen:?}");

    site.editor.ask("DELETE loaders/WAGES").await.is(204);
    site.folder.run("restrict WAGES").exits(0);
    site.editor.ask("GET records/CLERKS").await.is(404);
}
