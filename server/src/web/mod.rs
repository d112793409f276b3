//! The web server: pages, their server functions, the API, and the files that pages need.

mod api;
mod assets;
mod guard;
mod monitoring;
mod oidc;
mod problem;

use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use app::SftpSite;
use app::visit::Site;
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::get;
use futures::future::OptionFuture;
use leptos::prelude::LeptosOptions;
use leptos_axum::{LeptosRoutes, generate_route_list, render_app_to_stream};
use service::Service;
use tokio::net::TcpListener;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::csrf::CsrfLayer;
use tower_http::limit::RequestBodyLimitLayer;

use self::guard::Guard;
pub use self::monitoring::start_logging;
use crate::arguments::Serve;
use crate::commands::interrupted;
use crate::sftp::Sftp;

/// The largest request that is not a file.
const MAX_CALL_SIZE: usize = 16 << 20;

pub async fn serve(service: &Service, settings: &Serve) -> Result<ExitCode> {
    let listener = TcpListener::bind(&settings.listen).await.map_err(|error| {
        anyhow!(
            "Cannot listen on {}: {error}. Choose another address with --listen.",
            settings.listen
        )
    })?;
    let address = listener.local_addr()?;
    let url = settings
        .public_url
        .clone()
        .unwrap_or_else(|| match address.ip().is_unspecified() {
            true => format!("http://localhost:{}", address.port()),
            false => format!("http://{address}"),
        });
    let provider = settings
        .oidc
        .oidc_issuer
        .as_ref()
        .map(|_| settings.oidc.oidc_name.clone());
    let sftp = match &settings.sftp {
        Some(address) => Some(Sftp::bind(service, address).await?),
        None => None,
    };
    let sftp_site = sftp.as_ref().map(|own| SftpSite {
        port: own.address.port(),
        fingerprint: own.fingerprint.clone(),
    });
    let guard = Arc::new(Guard::new(
        service.clone(),
        Site {
            url,
            provider,
            sftp: sftp_site,
        },
        settings,
    ));
    let router = router(&guard, settings)?;
    if let Some(Sftp {
        address,
        fingerprint,
        ..
    }) = &sftp
    {
        println!("SFTP is at {address}, with the host key {fingerprint}");
    }
    announce(service, &guard.site, address).await?;
    let server = axum::serve(
        listener,
        router.into_make_service_with_connect_info::<SocketAddr>(),
    );
    let server = server.with_graceful_shutdown(interrupted());
    let deadline = async {
        interrupted().await;
        tracing::info!("Stopping once running requests end. A second signal stops at once.");
        let _ = tokio::time::timeout(Duration::from_secs(settings.grace), interrupted()).await;
    };
    tokio::select! {
        served = server => served.context("The server failed")?,
        () = deadline => {}
        () = keep_house(service, &guard) => {}
        () = crate::background::work(service, &guard.site.url) => {}
        Some(()) = OptionFuture::from(sftp.map(|own| own.serve(service))) => {}
    }
    Ok(ExitCode::SUCCESS)
}

async fn announce(service: &Service, site: &Site, address: SocketAddr) -> Result<()> {
    if let Some(url) = service.private_url() {
        tracing::info!("The private database is at {url}");
    }
    if !address.ip().is_loopback() && !site.is_secure() {
        tracing::warn!("Passwords cross the network unencrypted. Put an HTTPS proxy in front.");
    }
    if let Some(secret) = service.first_link().await? {
        let link = format!("{}{}{secret}", site.url, engine::access::LINK_PATH);
        println!("Open this link to make the first administrator: {link}");
    }
    println!("Sheetloom is at http://{address}");
    Ok(())
}

/// Never ends.
async fn keep_house(service: &Service, guard: &Guard) {
    loop {
        tokio::time::sleep(Duration::from_secs(2)).await;
        guard.forget_quiet_callers();
        monitoring::run_upkeep();
        match service.revive().await {
            Ok(false) => {}
            Ok(true) => tracing::warn!("The private database had stopped, and was started again"),
            Err(error) => tracing::error!(cause = %error, "The private database does not start"),
        }
    }
}

fn router(guard: &Arc<Guard>, settings: &Serve) -> Result<Router> {
    let options = LeptosOptions::builder().output_name("page").build();
    let shell = || app::shell(assets::FOLDER);
    let pages = Router::new()
        .leptos_routes(&options, generate_route_list(app::App), shell)
        .fallback(render_app_to_stream(shell))
        .layer(RequestBodyLimitLayer::new(MAX_CALL_SIZE))
        .with_state(options);
    let compression = CompressionLayer::new().quality(CompressionLevel::Fastest);
    let guarded = Router::new()
        .route("/examples/{name}", get(assets::example))
        .merge(oidc::router(&settings.oidc)?)
        .merge(api::router())
        .merge(pages)
        .layer(DefaultBodyLimit::max(MAX_CALL_SIZE))
        .layer(from_fn_with_state(guard.clone(), guard::admit))
        .layer(CsrfLayer::new().add_trusted_origin(&guard.site.url)?);
    Ok(Router::new()
        .route("/assets/{version}/{*name}", get(assets::serve))
        .merge(monitoring::router(guard.service.clone(), settings)?)
        .merge(guarded)
        .layer(CatchPanicLayer::new())
        .layer(from_fn(problem::dress))
        .layer(from_fn_with_state(guard.clone(), guard::add_headers))
        .layer(from_fn(monitoring::observe))
        .layer(compression.compress_when(is_worth_compressing)))
}

/// A load's progress is not among these, since compressing it would hold it back.
fn is_worth_compressing(
    _: StatusCode,
    _: axum::http::Version,
    headers: &HeaderMap,
    _: &axum::http::Extensions,
) -> bool {
    let kind = headers
        .get(header::CONTENT_TYPE)
        .and_then(|value| value.to_str().ok());
    let kinds = ["text/html", "text/csv", "application/json"];
    kind.is_some_and(|kind| kinds.iter().any(|own| kind.starts_with(own)))
}
