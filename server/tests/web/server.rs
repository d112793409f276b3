//! A running server, and callers of it.

use std::io::{BufRead, BufReader};
use std::process::Child;

use reqwest::header::{HeaderMap, SET_COOKIE};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::database::Database;
use crate::folder::{Folder, signal};

pub const PASSWORD: &str = "a long enough password";

/// The loader of the folder's prices, with records that any loader's file can name.
pub fn loader(code: &str) -> String {
    crate::folder::LOADER.replace("FRUIT", code) + "records:\n  id: '{Fruit}'\n"
}

pub struct Server {
    pub process: Child,
    pub url: String,
    /// The secret of the link that makes the first administrator.
    pub first_link: Option<String>,
}

impl Server {
    /// It logs to `server.log` in the folder.
    pub fn start(folder: &Folder, settings: &str) -> Self {
        let log = std::fs::File::options()
            .create(true)
            .append(true)
            .open(folder.path("server.log"));
        let mut command = folder.command(format!("serve --listen 127.0.0.1:0 {settings}").trim());
        let mut process = command.stderr(log.unwrap()).spawn().unwrap();
        let mut first_link = None;
        for line in BufReader::new(process.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap)
        {
            match line.strip_prefix("Sheetloom is at ") {
                Some(url) => {
                    return Self {
                        process,
                        url: url.to_owned(),
                        first_link,
                    };
                }
                None => first_link = Some(secret(&line)),
            }
        }
        process.wait().unwrap();
        panic!(
            "{}",
            std::fs::read_to_string(folder.path("server.log")).unwrap()
        );
    }

    pub fn nobody(&self) -> Caller {
        let client = service::http_client().no_proxy();
        Caller {
            client: client.build().unwrap(),
            url: self.url.clone(),
            proof: ("accept", "*/*".to_owned()),
        }
    }

    /// Invites someone by command, and signs them in by their link.
    pub async fn person(&self, folder: &Folder, name: &str, role: &str) -> Caller {
        let link = folder
            .run(&format!("people invite {name} --role {role}"))
            .exits(0)
            .output;
        self.nobody()
            .accept(&secret(&link), name)
            .await
            .session(self)
    }

    /// `arguments` are those of `tokens make`.
    pub fn token(&self, folder: &Folder, arguments: &str) -> Caller {
        let token = folder
            .run(&format!("tokens make {arguments}"))
            .exits(0)
            .output;
        Caller {
            proof: ("authorization", format!("Bearer {}", token.trim())),
            ..self.nobody()
        }
    }

    pub fn ask_to_stop(&self) {
        signal("TERM", &self.process.id().to_string());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.process.try_wait().unwrap().is_none() {
            self.ask_to_stop();
            self.process.wait().unwrap();
        }
    }
}

pub fn secret(link: &str) -> String {
    link.trim().rsplit('/').next().unwrap().to_owned()
}

/// A server with the loader FRUIT loaded once, and an editor. The fields drop in this order.
pub struct Site {
    pub editor: Caller,
    pub server: Server,
    pub folder: Folder,
    pub database: Database,
}

impl Site {
    pub async fn new(settings: &str) -> Self {
        let database = Database::new().await;
        let folder = Folder::on(&database);
        folder.write("fruit.yaml", loader("FRUIT"));
        folder.run("load prices.csv --loader fruit.yaml").exits(0);
        let server = Server::start(&folder, settings);
        let editor = server.person(&folder, "editor", "editor").await;
        Self {
            editor,
            server,
            folder,
            database,
        }
    }

    pub async fn person(&self, name: &str, role: &str) -> Caller {
        self.server.person(&self.folder, name, role).await
    }

    pub fn token(&self, arguments: &str) -> Caller {
        self.server.token(&self.folder, arguments)
    }

    /// Until this is dropped, loads wait just before they end.
    pub async fn hold_loads(&self) -> impl Sized + use<> {
        self.database
            .hold("LOCK sheetloom.loads IN EXCLUSIVE MODE")
            .await
    }
}

#[derive(Clone)]
pub struct Caller {
    client: reqwest::Client,
    url: String,
    /// The header that says who they are.
    pub proof: (&'static str, String),
}

impl Caller {
    pub fn through(&self, server: &Server) -> Self {
        Self {
            url: server.url.clone(),
            ..self.clone()
        }
    }

    /// `route` is a method and a path, which is in `/api/v1/` unless it starts with `/`.
    pub fn request(&self, route: &str) -> RequestBuilder {
        let (method, path) = route.split_once(' ').unwrap();
        let folder = if path.starts_with('/') {
            ""
        } else {
            "/api/v1/"
        };
        let method = Method::from_bytes(method.as_bytes()).unwrap();
        let request = self
            .client
            .request(method, format!("{}{folder}{path}", self.url));
        request.header(self.proof.0, &self.proof.1)
    }

    pub async fn ask(&self, route: &str) -> Answer {
        Answer::to(self.request(route)).await
    }

    pub async fn send(&self, route: &str, body: &str) -> Answer {
        Answer::to(self.request(route).body(body.to_owned())).await
    }

    pub async fn call(&self, function: &str, arguments: Value) -> Answer {
        Answer::to(
            self.request(&format!("POST /calls/{function}"))
                .json(&arguments),
        )
        .await
    }

    pub async fn accept(&self, link: &str, name: &str) -> Answer {
        self.call(
            "access/accept",
            json!({"link": link, "name": name, "password": PASSWORD}),
        )
        .await
    }

    pub async fn sign_in(&self, name: &str, password: &str) -> Answer {
        self.call(
            "access/sign-in",
            json!({"name": name, "password": password}),
        )
        .await
    }

    /// Asks until the answer passes a check.
    pub async fn until(&self, route: &str, passes: impl Fn(&Answer) -> bool) -> Answer {
        for _ in 0..600 {
            let answer = self.ask(route).await;
            if passes(&answer) {
                return answer;
            }
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
        panic!("{route} stayed at {:?}", self.ask(route).await);
    }
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self {
            status,
            headers,
            text: response.text().await.unwrap(),
        }
    }

    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{self:?}");
        self
    }

    #[track_caller]
    pub fn has(self, text: &str) -> Self {
        assert!(self.text.contains(text), "{text:?} is not in {self:?}");
        self
    }

    #[track_caller]
    pub fn refuses(self, status: u16, code: &str) -> Self {
        assert_eq!(
            self.header("content-type"),
            "application/problem+json",
            "{self:?}"
        );
        assert_eq!(self.json()["code"], code, "{self:?}");
        self.is(status)
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |own| own.to_str().unwrap())
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// The caller that this answer has signed in.
    #[track_caller]
    pub fn session(self, server: &Server) -> Caller {
        let cookie = self
            .is(200)
            .header(SET_COOKIE.as_str())
            .split(';')
            .next()
            .unwrap()
            .to_owned();
        Caller {
            proof: ("cookie", cookie),
            ..server.nobody()
        }
    }
}
