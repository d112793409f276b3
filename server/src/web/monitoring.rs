//! Logs, health and metrics.

use std::io::{IsTerminal, stderr};
use std::sync::OnceLock;
use std::time::Instant;

use anyhow::Result;
use axum::Router;
use axum::extract::{MatchedPath, Request};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use axum::routing::get;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use service::{Actor, Service};
use subtle::ConstantTimeEq;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::guard::bearer;
use super::problem::Problem;
use crate::arguments::serve::{LogFormat, Serve};

const SECONDS: [f64; 9] = [0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 60.0, 300.0];

static METRICS: OnceLock<PrometheusHandle> = OnceLock::new();

pub fn start_logging(settings: &Serve) {
    // What libraries say at finer levels can quote requests and queries.
    let levels = Targets::new()
        .with_default(settings.log_level.min(Level::WARN))
        .with_target("sheetloom", settings.log_level);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(stderr)
        .with_target(false);
    let lines = match settings.log_format {
        LogFormat::Text => lines.with_ansi(stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry()
        .with(lines.with_filter(levels))
        .init();
}

pub fn router(service: Service, settings: &Serve) -> Result<Router> {
    let health = async move || Ok::<_, Problem>(service.check_health().await.map(|()| "ok\n")?);
    let token = settings.metrics_token.clone().filter(|own| !own.is_empty());
    if token.is_some() {
        let _ = METRICS.set(
            PrometheusBuilder::new()
                .set_buckets(&SECONDS)?
                .install_recorder()?,
        );
    }
    let metrics = async move |headers: HeaderMap| {
        let off = || {
            Problem::new(
                StatusCode::NOT_FOUND,
                "Set SHEETLOOM_METRICS_TOKEN for metrics.",
            )
        };
        let (token, metrics) = token.zip(METRICS.get()).ok_or_else(off)?;
        let given = bearer(&headers).unwrap_or_default();
        match given.as_bytes().ct_eq(token.as_bytes()).into() {
            true => Ok(metrics.render()),
            false => Err(Problem::new(
                StatusCode::UNAUTHORIZED,
                "Send the token for metrics.",
            )),
        }
    };
    Ok(Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics)))
}

/// Without this, timings pile up between scrapes.
pub fn run_upkeep() {
    METRICS
        .get()
        .into_iter()
        .for_each(PrometheusHandle::run_upkeep);
}

/// Counts and logs a request by its route, since a path can hold a one-time link's secret.
pub async fn observe(request: Request, next: Next) -> Response {
    let route = request
        .extensions()
        .get()
        .map_or("other", MatchedPath::as_str)
        .to_owned();
    let (method, started) = (request.method().to_string(), Instant::now());
    let response = next.run(request).await;
    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    let person = response.extensions().get().map(Actor::name);
    if status >= 400 {
        tracing::info!(method, route, status, seconds, person, "Refused");
    } else {
        tracing::debug!(method, route, status, seconds, person, "Answered");
    }
    let labels = [("route", route), ("status", status.to_string())];
    metrics::histogram!("sheetloom_request_seconds", &labels).record(seconds);
    response
}
