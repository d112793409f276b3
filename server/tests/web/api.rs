//! What programs get from `/api/v1`.

use std::io::{Read, Write};

use serde_json::{Value, json};

use crate::folder::PRICES;
use crate::server::{Answer, Site, loader};

#[tokio::test]
async fn a_load_with_a_key_happens_once() {
    let site = Site::new("").await;
    let send = |file: &str| {
        let request = site
            .editor
            .request("POST loaders/FRUIT/loads")
            .body(file.to_owned());
        Answer::to(request.header("idempotency-key", "march"))
    };
    let next = format!("{PRICES}2024-03-01,2,3\n");
    for answer in futures::future::join_all([send(&next), send(&next), send(&next)]).await {
        let report = answer.is(200).json();
        assert_eq!(
            (&report["load"], &report["changes"]["new"]),
            (&json!(2), &json!(2))
        );
    }
    send(PRICES).await.refuses(409, "key_reused");
    assert_eq!(site.editor.ask("GET loads").await.json()["total"], 2);
}

#[tokio::test]
async fn a_load_streams_its_progress_and_a_refused_file_has_its_notes() {
    let site = Site::new("").await;
    let stream = async |file: &str| -> Vec<Value> {
        let request = site
            .editor
            .request("POST loaders/FRUIT/loads")
            .body(file.to_owned());
        let answer = Answer::to(request.header("accept", "application/x-ndjson"))
            .await
            .is(200);
        answer
            .text
            .lines()
            .map(|own| serde_json::from_str(own).unwrap())
            .collect()
    };
    let lines = stream(PRICES).await;
    let done = json!({"progress": {
        "records": 2, "events": 4, "bytes": 0, "all_records": 2, "all_events": 4, "all_bytes": 0,
    }});
    assert_eq!(
        (lines.len(), &lines[1], &lines[2]["report"]["load"]),
        (3, &done, &json!(2))
    );

    let twice = format!("{PRICES}2024-02-01,9,9\n");
    assert_eq!(stream(&twice).await[0]["problem"]["code"], "event_id_twice");
    let refusal = site.editor.send("POST loaders/FRUIT/loads", &twice).await;
    let report = refusal.refuses(422, "event_id_twice").json()["report"].clone();
    let preview = site.editor.send("POST loaders/FRUIT/preview", &twice).await;
    assert_eq!(preview.is(200).json(), report);
}

#[tokio::test]
async fn cursors_skip_and_repeat_nothing_while_a_list_grows() {
    let site = Site::new("").await;
    let load = async |names| {
        let file = format!("Date,{names}\n2024-01-01,1,2\n");
        site.editor
            .send("POST loaders/FRUIT/loads", &file)
            .await
            .is(200);
    };
    load("Figs,Quinces").await;
    let page = async |route: &str, key: &str| {
        let page = site.editor.ask(route).await.is(200).json();
        let keys = page["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| own[key].clone());
        json!([keys.collect::<Vec<_>>(), page["next"]])
    };
    assert_eq!(
        page("GET records?limit=2", "id").await,
        json!([["APPLES", "FIGS"], "FIGS"])
    );
    assert_eq!(page("GET loads?limit=1", "number").await, json!([[2], "2"]));
    load("Cherries,Dates").await;
    let rest = page("GET records?limit=2&cursor=FIGS", "id").await;
    assert_eq!(rest, json!([["PEARS", "QUINCES"], null]));
    assert_eq!(
        page("GET loads?limit=1&cursor=2", "number").await,
        json!([[1], null])
    );
}

#[tokio::test]
async fn loaders_are_saved_as_yaml_or_json_without_hiding_a_newer_version() {
    let site = Site::new("").await;
    let first = loader("FRUIT");
    let named = format!("{first}name: Fruit\n");
    let saved = site
        .editor
        .send("PUT loaders/fruit?based_on=1&comment=Named", &named)
        .await;
    assert_eq!(saved.json(), json!({"version": 2}));
    site.editor
        .send("PUT loaders/FRUIT?based_on=1", &first)
        .await
        .refuses(409, "conflict");
    site.editor
        .send("PUT loaders/OTHER", &first)
        .await
        .refuses(422, "wrong_setting");
    let first =
        site.editor.ask("GET loaders/FRUIT/versions/1").await.json()["definition"].to_string();
    assert_eq!(
        site.editor.send("PUT loaders/FRUIT", &first).await.json()["version"],
        3
    );
    site.editor
        .ask("DELETE loaders/FRUIT/versions/3")
        .await
        .is(204);
    let versions = site
        .editor
        .ask("GET loaders/FRUIT/versions?limit=1")
        .await
        .json();
    assert_eq!(
        (&versions["items"][0]["comment"], &versions["next"]),
        (&json!("Named"), &json!("2"))
    );
}

#[tokio::test]
async fn data_is_that_of_the_commands_in_every_format() {
    let site = Site::new("").await;
    let rows: String = (1900..2100)
        .flat_map(|year| (10..29).map(move |day| format!("{year}-03-{day},1,2\n")))
        .collect();
    site.editor
        .send(
            "POST loaders/FRUIT/loads",
            &format!("Date,Apples,Pears\n{rows}"),
        )
        .await
        .is(200);
    for format in ["csv", "json", "parquet"] {
        for (path, command) in [
            ("events?", "export"),
            (
                "events?record=PEARS&shape=wide&",
                "export --record PEARS --wide",
            ),
            (
                "series?key=APPLES:VALUES.value&",
                "series APPLES:VALUES.value --long",
            ),
        ] {
            let answer = site
                .editor
                .request(&format!("GET {path}format={format}"))
                .send();
            let printed = site
                .folder
                .command(&format!("{command} --format {format}"))
                .output();
            assert!(
                answer.await.unwrap().bytes().await.unwrap() == printed.unwrap().stdout,
                "{path}{format}"
            );
        }
    }
    let file = site
        .editor
        .ask("GET events?record=PEARS&format=csv&download=a%22%0Db.csv")
        .await;
    assert_eq!(
        file.header("content-disposition"),
        "attachment; filename*=UTF-8''a%22%0Db%2Ecsv"
    );
    site.editor
        .ask("GET events?record=NONE")
        .await
        .refuses(404, "not_found");
    assert_eq!(site.editor.ask("GET loads/1/file").await.text, PRICES);
}

#[tokio::test]
async fn a_held_load_is_confirmed_and_only_its_author_or_an_editor_undoes_it() {
    let site = Site::new("").await;
    let (sender, other) = (
        site.person("sender", "uploader").await,
        site.person("other", "uploader").await,
    );
    let scaled = "Date,Apples\n2024-01-01,1500\n2024-02-01,1750\n";
    let held = sender
        .send("POST loaders/FRUIT/loads", scaled)
        .await
        .refuses(409, "held")
        .json();
    assert_eq!(held["report"]["warnings"][0]["code"], "series_rescaled");
    other
        .ask(&format!("POST held/{}", held["report"]["held"]))
        .await
        .is(200);
    other
        .ask("GET loads/2/changes?format=csv")
        .await
        .has("value,1.5,1500,1498.5,99900,,,B2");
    other.ask("POST loads/2/undo").await.is(403);
    assert_eq!(
        sender.ask("POST loads/2/undo").await.json()["changes"]["revised"],
        2
    );
    assert!(!other.ask("GET events").await.text.contains("1750"));
    other
        .ask("GET series?key=APPLES:VALUES.value&as_of=2")
        .await
        .has("1750");
    other
        .ask("GET records/APPLES?as_of=2020-01-01")
        .await
        .is(404);
    other
        .ask("GET events?as_of=yesterday")
        .await
        .refuses(422, "wrong_setting");
}

#[tokio::test]
async fn wrong_requests_get_problem_details() {
    let site = Site::new("").await;
    for (route, status, code) in [
        ("GET nothing", 404, "not_found"),
        ("PATCH loaders", 405, "method_not_allowed"),
        ("GET loads/first", 400, "bad_request"),
        ("GET records?limit=0", 400, "bad_request"),
        ("GET records?cursor=%00", 422, "unprocessable_entity"),
        ("GET events?format=pdf", 400, "bad_request"),
        ("GET loads/9/changes?format=csv", 404, "not_found"),
        ("GET series", 422, "wrong_setting"),
    ] {
        site.editor.ask(route).await.refuses(status, code);
    }
    site.server
        .nobody()
        .ask("GET nothing")
        .await
        .refuses(401, "unauthorized");
    site.database
        .run("ALTER TABLE sheetloom.loads RENAME TO lost")
        .await;
    let failure = site
        .editor
        .ask("GET loads")
        .await
        .refuses(500, "internal_server_error");
    assert!(!failure.text.contains("relation"), "{failure:?}");
}

#[tokio::test]
async fn a_body_or_a_rate_past_its_limit_is_refused_at_once() {
    let site = Site::new("--rate-limit 6").await;
    for (route, size) in [
        ("POST /api/v1/files", 11_u64 << 30),
        ("POST /api/v1/loaders/FRUIT/loads", 501 << 20),
        ("PUT /api/v1/loaders/A", 17 << 20),
    ] {
        // Only the headers are sent.
        let mut socket = std::net::TcpStream::connect(&site.server.url["http://".len()..]).unwrap();
        socket
            .set_read_timeout(Some(std::time::Duration::from_secs(30)))
            .unwrap();
        let cookie = &site.editor.proof.1;
        let headers = format!("Host: own\r\nCookie: {cookie}\r\nContent-Length: {size}");
        write!(socket, "{route} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        let mut answer = String::new();
        socket.read_to_string(&mut answer).unwrap();
        assert!(
            answer.starts_with("HTTP/1.1 413") && answer.contains("500 MB for a file"),
            "{answer}"
        );
    }
    let refusal = site.editor.until("GET me", |own| own.status != 200).await;
    assert_ne!(
        refusal
            .refuses(429, "too_many_requests")
            .header("retry-after"),
        ""
    );
    site.editor
        .call("loaders/zones", json!({}))
        .await
        .is(429)
        .has("6 requests a minute");
    site.person("other", "viewer")
        .await
        .ask("GET me")
        .await
        .is(200);
}
