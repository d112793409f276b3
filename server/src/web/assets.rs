//! The wasm, scripts and styles inside the binary. Their folder is named for their content, so
//! browsers may keep them for good.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub async fn serve(Path((version, name)): Path<(String, String)>) -> Response {
    let asset = GZIPPED.iter().find(|(own, _)| *own == name);
    let Some((_, content)) = asset.filter(|_| FOLDER.strip_prefix("/assets/") == Some(&version))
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
        (header::CONTENT_ENCODING, "gzip"),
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
