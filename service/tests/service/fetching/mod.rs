//! Loaders that fetch their own files, from servers that the tests start.

mod guarding;
mod running;
mod sources;

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use engine::catalog::Basis;
use engine::definition::Definition;
use engine::fetch::{Run, RunState};
use sheetloom_service::Outside;

use crate::fixture::{Fixture, actor, loader_and};

/// A request as a test's server got it.
#[derive(Clone)]
pub struct Asked {
    pub path: String,
    pub headers: axum::http::HeaderMap,
    pub body: String,
}

impl Asked {
    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |own| own.to_str().unwrap())
    }
}

pub struct Site {
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

impl Site {
    /// `answer` also gets the number of requests before this one.
    pub async fn new<Answer: IntoResponse>(
        answer: impl Fn(&Asked, usize) -> Answer + Clone + Send + Sync + 'static,
    ) -> Self {
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = asked.clone();
        let handle = async move |request: Request| -> Response {
            let (head, body) = request.into_parts();
            let body =
                String::from_utf8(axum::body::to_bytes(body, 1 << 20).await.unwrap().to_vec())
                    .unwrap();
            let (own, mut log) = (
                Asked {
                    path: head.uri.to_string(),
                    headers: head.headers,
                    body,
                },
                log.lock().unwrap(),
            );
            log.push(own.clone());
            answer(&own, log.len() - 1).into_response()
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let router = Router::new().fallback(move |request| {
            let handle = handle.clone();
            async move { handle(request).await }
        });
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { url, asked }
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }

    /// The loader of prices, with a source in which `SITE` stands for this one.
    pub fn loader(&self, source: &str) -> Definition {
        loader_and(&format!("source: {}", source.replace("SITE", &self.url)))
    }
}

pub const PRICES: &str = "SELECT record, value FROM data.events ORDER BY 1, 2";

impl Fixture {
    /// One that may reach these hosts, with the folder of its key.
    pub async fn reaching(hosts: &str) -> (Self, tempfile::TempDir) {
        let (Self { service, database }, folder) =
            (Self::new().await, tempfile::tempdir().unwrap());
        let service = service.with_outside(Outside::new(folder.path().join("key"), hosts, None));
        (Self { service, database }, folder)
    }

    pub async fn run(&self, loader: &Definition) -> Run {
        self.save(loader, Basis::Any).await.unwrap();
        self.run_saved(loader).await
    }

    pub async fn run_saved(&self, loader: &Definition) -> Run {
        let numbers = self
            .service
            .queue_runs(&actor(), &loader.code, "2024-01-02".parse().ok(), None)
            .await
            .unwrap();
        self.service
            .see_through(&actor(), numbers[0], |_| ())
            .await
            .unwrap()
    }

    pub async fn prices_after(&self, loader: &Definition) -> String {
        let run = self.run(loader).await;
        assert_eq!((run.state, run.error.as_str()), (RunState::Loaded, ""));
        self.rows(PRICES).await.join(" ")
    }

    pub async fn error_of(&self, loader: &Definition) -> String {
        let run = self.run(loader).await;
        assert_eq!(run.state, RunState::Failed);
        run.error
    }
}
