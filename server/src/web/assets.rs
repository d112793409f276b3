//! The wasm, scripts and styles inside the binary. Their folder is named for their content, so
//! browsers may keep them for good.

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub async fn serve(Path((version, name)): Path<(String, String)>, request: HeaderMap) -> Response {
    let accepted = request
        .get(header::ACCEPT_ENCODING)
        .and_then(|own| own.to_str().ok());
    let takes = |encoding| {
        encoding == "gzip"
            || accepted.is_some_and(|all| all.split(',').any(|own| own.trim() == encoding))
    };
    let asset = PACKED.iter().find(|own| own.0 == name && takes(own.1));
    let Some((_, encoding, content)) =
        asset.filter(|_| FOLDER.strip_prefix("/assets/") == Some(&version))
    else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("wasm") => "application/wasm",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_ENCODING, encoding),
        (header::VARY, "accept-encoding"),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
    ];
    (headers, *content).into_response()
}

pub async fn example(Path(name): Path<String>) -> Response {
    let kind = [(
        header::CONTENT_TYPE,
        service::export::Format::Xlsx.media_type(),
    )];
    let content = service::examples::workbook(&name).map(|content| (kind, content));
    content.ok_or(StatusCode::NOT_FOUND).into_response()
}
