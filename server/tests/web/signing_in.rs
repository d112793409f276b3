//! Links, passwords, sessions, and what guards a browser.

use serde_json::json;

use crate::server::{Answer, PASSWORD, Server, Site, secret};

#[tokio::test]
async fn the_first_link_makes_one_administrator() {
    let site = Site::new("").await;
    let (nobody, link) = (
        site.server.nobody(),
        site.server.first_link.clone().unwrap(),
    );
    let other = Server::start(&site.folder, "");
    let short = json!({"link": link, "name": "first", "password": "short"});
    nobody
        .call("access/accept", short)
        .await
        .is(422)
        .has("10 to 1000 characters");
    let first = nobody.accept(&link, "first").await.session(&site.server);
    assert_eq!(first.ask("GET me").await.json()["role"], "administrator");
    for link in [&link, other.first_link.as_ref().unwrap()] {
        nobody
            .accept(link, "second")
            .await
            .is(404)
            .has("was used already");
    }
    assert_eq!(Server::start(&site.folder, "").first_link, None);
    let own = json!({"name": "first", "change": "Disable"});
    first.call("access/change-person", own).await.is(422);
}

#[tokio::test]
async fn guesses_are_slowed_whether_or_not_the_name_exists() {
    let site = Site::new("").await;
    let nobody = site.server.nobody();
    for name in ["Editor", "unknown"] {
        let guesses = futures::future::join_all((0..9).map(|_| nobody.sign_in(name, "a guess")));
        let mut statuses: Vec<_> = guesses.await.iter().map(|own| own.status).collect();
        statuses.sort();
        assert_eq!(statuses[..6], [401, 401, 401, 401, 401, 429]);
    }
    let wait =
        |sign| format!("UPDATE sheetloom.attempts SET next_at = now() {sign} interval '1 minute'");
    site.database.run(&wait('+')).await;
    nobody
        .sign_in("editor", PASSWORD)
        .await
        .is(429)
        .has("Try again in");
    site.database.run(&wait('-')).await;
    nobody.sign_in(" EDITOR ", PASSWORD).await.is(200);
}

#[tokio::test]
async fn sessions_end_at_sign_out_a_new_password_a_reset_and_their_expiry() {
    let site = Site::new("").await;
    let (server, nobody) = (&site.server, site.server.nobody());
    let second = nobody.sign_in("editor", PASSWORD).await.session(server);
    second.call("access/sign-out", json!({})).await.is(200);
    second.ask("GET me").await.is(401);

    let change = json!({"old": PASSWORD, "new": "another long password"});
    let third = site
        .editor
        .call("access/change-password", change)
        .await
        .session(server);
    site.editor.ask("GET me").await.is(401);
    third.ask("GET me").await.is(200);

    let link = site.folder.run("people reset editor").exits(0).output;
    third.ask("GET me").await.is(401);
    nobody
        .sign_in("editor", "another long password")
        .await
        .is(401);
    let fourth = nobody.accept(&secret(&link), "").await.session(server);
    site.database
        .run("UPDATE sheetloom.passes SET expires_at = now()")
        .await;
    fourth.ask("GET me").await.is(401);

    site.folder.run("people disable editor").exits(0);
    nobody
        .sign_in("editor", PASSWORD)
        .await
        .is(403)
        .has("disabled");
    assert_eq!(
        site.folder.run("people list").output,
        "editor\teditor\tdisabled\n"
    );
}

#[tokio::test]
async fn no_secret_is_stored_or_logged_and_changes_are_audited() {
    let site = Site::new("--log-level debug --log-format json").await;
    let token = site.token("nightly --owner editor --role editor");
    token
        .send(
            "POST loaders/FRUIT/loads?file_name=a.csv",
            crate::folder::PRICES,
        )
        .await
        .is(200);
    let link = site.server.first_link.clone().unwrap();
    site.server
        .nobody()
        .ask(&format!("GET /welcome/{link}"))
        .await
        .is(200);
    site.editor.ask("DELETE loaders/FRUIT").await.is(204);

    let rows =
        "SELECT own::text FROM sheetloom.passes own; SELECT own::text FROM sheetloom.people own";
    let stored = site.database.run(rows).await.concat();
    let log = std::fs::read_to_string(site.folder.path("server.log")).unwrap();
    assert!(
        stored.contains("$argon2id$") && log.contains(r#""route":"/welcome/{link}""#),
        "{log}"
    );
    for secret in [
        PASSWORD,
        &link,
        &token.proof.1[30..],
        &site.editor.proof.1[30..],
    ] {
        assert!(
            !stored.contains(secret) && !log.contains(secret),
            "{secret}"
        );
    }
    let audit = "SELECT door, action FROM sheetloom.audit ORDER BY number";
    let expected = [
        "command|Saved version 1 of the loader FRUIT",
        "command|Loaded prices.csv with FRUIT, as load 1",
        "command|Invited editor as editor",
        "page|Chose a password",
        "command|Made the token nightly for editor, as editor",
        "token nightly|Loaded a.csv with FRUIT, as load 2",
        "page|Deleted the loader FRUIT",
    ];
    assert_eq!(site.database.run(audit).await, expected);
}

#[tokio::test]
async fn browsers_are_guarded_and_the_public_address_is_known() {
    let site = Site::new("--public-url https://data.example.org/").await;
    let nobody = site.server.nobody();
    let page = nobody.ask("GET /data?search=a%20b").await.is(303);
    assert_eq!(
        page.header("location"),
        "/sign-in?next=%2Fdata%3Fsearch%3Da%2520b"
    );
    let cookie = nobody
        .sign_in("editor", PASSWORD)
        .await
        .header("set-cookie")
        .to_owned();
    assert!(
        cookie.ends_with("HttpOnly; SameSite=Lax; Secure"),
        "{cookie}"
    );

    let page = site.editor.ask("GET /loaders").await.is(200);
    let policy = page.header("content-security-policy").to_owned();
    assert!(policy.starts_with("default-src 'none'; script-src 'self' 'wasm-unsafe-eval' 'nonce-"));
    assert_eq!(page.header("cache-control"), "no-store");

    let delete = |name, value| {
        Answer::to(
            site.editor
                .request("DELETE loaders/FRUIT")
                .header(name, value),
        )
    };
    delete("origin", "https://other.example")
        .await
        .refuses(403, "forbidden");
    delete("sec-fetch-site", "same-site")
        .await
        .refuses(403, "forbidden");
    delete("origin", "https://data.example.org").await.is(204);
}

#[test]
fn signing_in_leads_to_no_other_site() {
    for next in [
        "//other.example",
        "https://other.example",
        "/\\other.example",
        "/\t/other.example",
        "",
    ] {
        assert_eq!(app::own_path(next), "/");
    }
    assert_eq!(app::own_path("/data?search=a%20b"), "/data?search=a%20b");
}
