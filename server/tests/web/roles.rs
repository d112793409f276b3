//! Every server function and API route, as nobody and as each role.

use std::collections::BTreeSet;

// Its server functions register themselves once it is linked.
use app as _;
use serde_json::{Value, json};

use crate::folder::PRICES;
use crate::server::{Answer, Caller, Site, loader};

const ROLES: [&str; 5] = ["nobody", "viewer", "uploader", "editor", "administrator"];

/// The least role for each server function, and arguments that get as far as its check.
const FUNCTIONS: &str = r#"
nobody        access/provider         {}
nobody        access/sign-in          {"name": "viewer", "password": "a long enough password"}
nobody        access/invited          {"link": "none"}
nobody        access/accept           {"link": "none", "name": "", "password": ""}
viewer        access/change-password  {"old": "", "new": ""}
administrator access/people           {}
administrator access/invite           {"name": "new", "role": "viewer"}
administrator access/reset            {"name": "new"}
administrator access/change-person    {"name": "new", "change": "Disable"}
editor        access/find-restriction {"code": "FRUIT"}
editor        access/restrict         {"code": "FRUIT", "to": null}
viewer        access/tokens           {}
viewer        access/make-token       {"scope": {"label": "own", "role": "viewer"}}
viewer        access/revoke-token     {"number": 0}
administrator access/audit            {"query": QUERY}
viewer        data/records            {"query": QUERY}
viewer        data/record             {"id": "APPLES"}
viewer        data/events             {"id": "APPLES", "page": 0}
viewer        data/series             {"keys": []}
uploader      data/preview-series     {"draft": "none", "definition": LOADER, "record": ""}
editor        data/set-property       {"id": "APPLES", "name": "Colour"}
viewer        history/changes         {"subject": {"Load": 1}, "filter": FILTER, "page": 0}
viewer        history/changes-csv     {"subject": {"Load": 1}, "filter": FILTER}
viewer        history/change-lines    {"subject": {"Load": 1}, "row": ROW}
editor        history/remove          {"chosen": []}
editor        history/remove-absent   {"subject": {"Load": 1}, "filter": FILTER, "expected": 0}
uploader      history/preview-undo    {"number": 0}
uploader      history/undo            {"number": 0, "digest": ""}
administrator history/purge           {"number": 0}
viewer        history/held-loads      {}
uploader      history/preview-held    {"number": 0}
uploader      history/confirm         {"number": 0, "digest": ""}
uploader      history/discard         {"number": 0}
viewer        history/event-history   {"event": {"record": "APPLES"}}
viewer        history/releases        {"key": {"record": "APPLES", "series": "VALUES.value"}}
viewer        history/kept-sheet      {"of": {"Load": 1}, "sheet": 0, "cells": [RANGE, RANGE]}
editor        history/find-left-behind {"definition": LOADER}
editor        history/rename          {"definition": LOADER, "based_on": 1}
viewer        history/find-retention  {}
administrator history/set-retention   {"retention": {}}
viewer        loaders/known-records   {"code": "FRUIT"}
viewer        loaders/list            {"query": QUERY}
viewer        loaders/find            {"code": "FRUIT"}
viewer        loaders/definitions     {}
editor        loaders/save            {"definition": LOADER, "basis": "Any", "comment": ""}
viewer        loaders/versions        {"code": "FRUIT"}
editor        loaders/delete          {"code": "NONE"}
viewer        loaders/compare-yaml    {"before": LOADER, "after": LOADER}
viewer        loaders/to-yaml         {"definition": LOADER}
viewer        loaders/from-yaml       {"yaml": ""}
viewer        loaders/zones           {}
viewer        loads/list              {"query": QUERY}
viewer        loads/find              {"number": 1}
uploader      loads/compare           {"draft": "none", "definition": LOADER}
uploader      loads/open              {"draft": "none", "view": ""}
uploader      loads/ask               {"draft": "none", "view": "", "request": ""}
uploader      loads/stop              {"ticket": "none"}
uploader      loads/start             {"upload": UPLOAD}
viewer        shared/all              {}
viewer        shared/list             {"kinds": ["set"], "query": QUERY}
viewer        shared/find             {"kind": "set", "key": "NONE"}
editor        shared/save             {"item": {"event_type": TYPE}, "basis": "Any"}
editor        shared/delete           {"kind": "set", "key": "NONE"}
viewer        shared/conversions      {}
viewer        shared/rates-of         {"loader": "FRUIT"}
viewer        tables/list             {"query": QUERY}
viewer        tables/find             {"name": "no.table"}
viewer        tables/rows             {"query": ROWS}
viewer        tables/load-ids         {"code": "FRUIT"}
uploader      tables/preview          {"upload": UPLOAD}
uploader      tables/rejected-csv     {"draft": "none", "name": "", "definition": LOADER}
editor        tables/draft-input      {"sample": "none", "name": ""}
viewer        tables/input-to-yaml    {"input": {}}
viewer        tables/input-from-yaml  {"yaml": ""}
viewer        tables/arrivals         {"code": "FRUIT"}
editor        tables/sftp-users       {"code": "FRUIT"}
editor        tables/save-sftp-user   {"code": "FRUIT", "name": "own", "keys": ""}
editor        tables/delete-sftp-user {"code": "FRUIT", "name": "none"}
viewer        runs/list               {"query": QUERY}
uploader      runs/queue              {"code": "FRUIT"}
uploader      runs/cancel             {"code": "FRUIT"}
viewer        runs/forecast           {"definition": LOADER}
editor        runs/copy-page          {"definition": LOADER}
viewer        runs/pasted-sets        {"text": "site"}
editor        secrets/list            {}
editor        secrets/set             {"record": "own", "value": "", "hosts": []}
viewer        graphs/list             {"query": QUERY}
viewer        graphs/nodes            {"graph": "none", "query": QUERY}
viewer        graphs/node             {"graph": "none", "id": "none", "page": 0}
viewer        graphs/changes          {"subject": {"Load": 1}, "filter": {"search": "", "page": 0}}
nobody        access/sign-out         {}
"#;

/// The least role for each route, and a path that it has.
const ROUTES: &str = "
viewer   GET    me                                me
viewer   GET    loaders                           loaders
viewer   GET    loaders/{code}                    loaders/FRUIT
editor   PUT    loaders/{code}                    loaders/FRUIT
editor   DELETE loaders/{code}                    loaders/NONE
viewer   GET    loaders/{code}/versions           loaders/FRUIT/versions
viewer   GET    loaders/{code}/versions/{number}  loaders/FRUIT/versions/1
editor   DELETE loaders/{code}/versions/{number}  loaders/FRUIT/versions/9
viewer   GET    shared/{kind}                     shared/sets
viewer   GET    shared/{kind}/{key}               shared/sets/NONE
editor   PUT    shared/{kind}/{key}               shared/event-types/Price
editor   DELETE shared/{kind}/{key}               shared/sets/NONE
uploader POST   files                             files
uploader POST   loaders/{code}/preview            loaders/FRUIT/preview
uploader POST   loaders/{code}/loads              loaders/FRUIT/loads
uploader GET    tickets/{ticket}                  tickets/none
uploader POST   tickets/{ticket}/stop             tickets/none/stop
viewer   GET    loads                             loads
viewer   GET    loads/{number}                    loads/1
viewer   GET    loads/{number}/file               loads/1/file
viewer   GET    loads/{number}/changes            loads/1/changes
uploader GET    loads/{number}/undo               loads/0/undo
uploader POST   loads/{number}/undo               loads/0/undo
administrator POST loads/{number}/purge           loads/0/purge
editor   POST   removals                          removals
viewer   GET    held                              held
uploader GET    held/{number}                     held/0
uploader POST   held/{number}                     held/0
uploader DELETE held/{number}                     held/0
viewer   GET    runs                              runs
viewer   GET    runs/{number}                     runs/0
uploader POST   loaders/{code}/runs               loaders/FRUIT/runs
uploader DELETE loaders/{code}/runs               loaders/FRUIT/runs
uploader POST   samples                           samples
viewer   GET    graphs                            graphs
viewer   GET    graphs/{name}                     graphs/none
viewer   GET    graphs/{name}/nodes               graphs/none/nodes
viewer   GET    graphs/{name}/node                graphs/none/node?id=none
viewer   GET    records                           records
viewer   GET    records/{id}                      records/APPLES
viewer   GET    tables                            tables
viewer   GET    tables/{name}                     tables/no.table
viewer   GET    tables/{name}/rows                tables/no.table/rows
viewer   GET    loads/{number}/rejected           loads/1/rejected
viewer   GET    events                            events
viewer   GET    series                            series?key=APPLES:VALUES.value
";

const TYPE: &str = r#"{"name": "Price", "properties": [{"name": "value", "type": "number"}]}"#;

/// Each line's first words, and then the rest of it.
fn rows<const WORDS: usize>(table: &str) -> impl Iterator<Item = ([&str; WORDS], &str)> {
    table.trim().lines().map(|mut line| {
        let words = [(); WORDS].map(|()| {
            let word;
            (word, line) = line.trim_start().split_once(' ').unwrap();
            word
        });
        (words, line.trim())
    })
}

#[track_caller]
fn check(what: &str, role: &str, least: &str, answer: &Answer) {
    let rank = |name| ROLES.iter().position(|own| *own == name).unwrap();
    let expected: &[u16] = match role {
        _ if rank(role) >= rank(least) => &[200, 202, 204, 404, 409, 422],
        "nobody" => &[401],
        _ => &[403],
    };
    assert!(
        expected.contains(&answer.status),
        "{what} as {role}: {answer:?}"
    );
    assert!(
        !answer.text.contains("did not understand"),
        "{what}: {answer:?}"
    );
}

async fn everyone(site: &Site) -> Vec<(&'static str, Caller)> {
    let mut callers = Vec::new();
    for role in ROLES {
        let caller = match role {
            "nobody" => site.server.nobody(),
            "editor" => site.editor.clone(),
            _ => site.person(role, role).await,
        };
        callers.push((role, caller));
    }
    callers
}

#[tokio::test]
async fn every_function_and_route_answers_just_those_who_may() {
    let site = Site::new("").await;
    let callers = everyone(&site).await;
    walk_routes(&site, &callers).await;
    walk_functions(&site, &callers).await;
}

async fn walk_routes(site: &Site, sessions: &[(&'static str, Caller)]) {
    let description = site
        .server
        .nobody()
        .ask("GET openapi.json")
        .await
        .is(200)
        .json();
    let paths = description["paths"].as_object().unwrap().iter();
    let registered = paths.flat_map(|(path, own)| {
        own.as_object()
            .unwrap()
            .keys()
            .map(move |method| format!("{} {path}", method.to_uppercase()))
    });
    let listed = rows(ROUTES).map(|([_, method, route], _)| format!("{method} /api/v1/{route}"));
    assert_eq!(registered.collect::<BTreeSet<_>>(), listed.collect());

    let token = |role| {
        (
            role,
            site.token(&format!("own --owner administrator --role {role}")),
        )
    };
    let tokens: Vec<_> = ROLES[1..].iter().copied().map(token).collect();
    for ([least, method, route], path) in rows(ROUTES) {
        let body = match (method, route) {
            ("PUT", "loaders/{code}") => &loader("FRUIT"),
            ("PUT", _) => TYPE,
            ("POST", "removals") => "[]",
            ("POST", _) => PRICES,
            _ => "",
        };
        for (role, caller) in sessions.iter().chain(&tokens) {
            let request = caller
                .request(&format!("{method} {path}"))
                .body(body.to_owned());
            let answer = Answer::to(request.header("content-type", "application/json")).await;
            check(&format!("{method} {route}"), role, least, &answer);
        }
    }
    // A token opens nothing but the API.
    tokens[3].1.call("loaders/zones", json!({})).await.is(401);
    tokens[3].1.ask("GET /data").await.is(303);
}

async fn walk_functions(site: &Site, callers: &[(&'static str, Caller)]) {
    let registered = leptos::server_fn::axum::server_fn_paths().map(|own| own.0.to_owned());
    let listed = rows(FUNCTIONS).map(|([_, function], _)| format!("/calls/{function}"));
    assert_eq!(registered.collect::<BTreeSet<_>>(), listed.collect());

    let saved = site.editor.ask("GET loaders/FRUIT").await.json()["definition"].to_string();
    let upload = r#"{"draft": "none", "file_name": "", "definition": LOADER, "basis": "Any",
        "ticket": "own", "digest": ""}"#;
    for ([least, function], arguments) in rows(FUNCTIONS) {
        let arguments = arguments
            .replace("QUERY", r#"{"search": "", "sort": "Newest", "page": 0}"#)
            .replace(
                "ROWS",
                r#"{"table": "no.table", "search": "", "filters": [], "sort": "", "offset": 0}"#,
            )
            .replace("FILTER", r#"{"search": ""}"#)
            .replace("RANGE", r#"{"start": 0, "end": 2}"#)
            .replace(
                "ROW",
                r#"{"record": "", "list": "", "event": "", "field": "", "place": 0}"#,
            )
            .replace("UPLOAD", upload)
            .replace("TYPE", TYPE)
            .replace("LOADER", &saved);
        let arguments: Value = serde_json::from_str(&arguments).unwrap();
        for (role, caller) in callers {
            check(
                function,
                role,
                least,
                &caller.call(function, arguments.clone()).await,
            );
        }
    }
}

#[tokio::test]
async fn an_uploader_cannot_slip_a_setting_in_with_a_file() {
    let site = Site::new("").await;
    let uploader = site.person("uploader", "uploader").await;
    let draft = uploader.send("POST files", PRICES).await.json()["draft"].clone();
    let saved = uploader.ask("GET loaders/FRUIT").await.json()["definition"].clone();
    for (key, value) in [("time_zone", "Asia/Tokyo"), ("code", "OTHER")] {
        let mut definition = saved.clone();
        definition[key] = value.into();
        let upload = json!({
            "draft": draft, "file_name": "", "definition": definition, "basis": "Any",
            "ticket": key, "digest": "",
        });
        uploader.call("loads/compare", upload.clone()).await.is(403);
        let answer = uploader
            .call("loads/start", json!({"upload": upload}))
            .await;
        answer.has("only an editor can change them");
    }
    let counts = "SELECT count(*) FROM sheetloom.loader_versions
        UNION ALL SELECT count(*) FROM sheetloom.loads";
    assert_eq!(site.database.run(counts).await, ["1", "1"]);
}

#[tokio::test]
async fn a_token_does_no_more_than_its_owner_and_ends_with_them() {
    let site = Site::new("").await;
    let token = site.token("script --owner editor --role editor");
    let scope = json!({"scope": {"label": "more", "role": "administrator"}});
    site.editor.call("access/make-token", scope).await.is(403);
    site.folder.run("people role editor viewer").exits(0);
    assert_eq!(
        token.ask("GET me").await.json(),
        json!({"name": "editor", "role": "viewer"})
    );
    site.folder.run("people disable editor").exits(0);
    token.ask("GET me").await.refuses(401, "unauthorized");
    site.folder.run("people enable editor").exits(0);
    token.ask("GET me").await.is(200);

    let listed = site.folder.run("tokens list").output;
    let (number, rest) = listed.split_once('\t').unwrap();
    assert_eq!(rest, "script\teditor\teditor\n");
    let other = site.person("other", "editor").await;
    let revoke = json!({"number": number.parse::<i32>().unwrap()});
    other.call("access/revoke-token", revoke).await.is(404);
    site.folder.run(&format!("tokens revoke {number}")).exits(0);
    token.ask("GET me").await.is(401);
}
