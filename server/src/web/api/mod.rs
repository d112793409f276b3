//! `/api/v1`. A route is registered together with its description, so the two cannot part.

mod data;
mod graphs;
mod history;
mod lists;
mod loaders;
mod loads;
mod receiving;
mod runs;
mod shared;
mod streaming;
mod tables;

use app::visit::Visit;
use axum::http::StatusCode;
use axum::routing::{any, get};
use axum::{Extension, Json, Router};
use engine::access::Role;
use engine::definition::Code;

use serde::Serialize;
use tower_http::limit::RequestBodyLimitLayer;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::MAX_CALL_SIZE;
use super::problem::{self, Problem};

pub const DESCRIPTION: &str = "/api/v1/openapi.json";

type Answer<T> = Result<T, Problem>;
type Caller = Extension<Visit>;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Sheetloom",
        description = "Make a token on your account's page, and send it as a bearer token.",
        license(name = "MIT OR Apache-2.0"),
    ),
    components(schemas(Problem, data::Rows)),
    security(("token" = [])),
)]
struct Description;

pub fn router() -> Router {
    let calls = OpenApiRouter::new()
        .routes(routes!(me))
        .merge(loaders::routes())
        .merge(shared::routes())
        .merge(loads::routes())
        .merge(history::routes())
        .merge(data::routes())
        .merge(tables::routes())
        .merge(graphs::routes())
        .merge(runs::routes())
        .layer(RequestBodyLimitLayer::new(MAX_CALL_SIZE));
    let files = loads::file_routes();
    let all =
        OpenApiRouter::with_openapi(Description::openapi()).nest("/api/v1", calls.merge(files));
    let (router, mut description) = all.split_for_parts();
    add_what_all_share(&mut description);
    let page = Config::from(DESCRIPTION)
        .use_base_layout()
        .validator_url("none");
    let missing = async || {
        Problem::new(
            StatusCode::NOT_FOUND,
            "There is no such route. See /api-docs.",
        )
    };
    router
        .route(DESCRIPTION, get(Json(description)))
        .route("/api/{*rest}", any(missing))
        .merge(SwaggerUi::new(app::API_PAGE).config(page))
}

fn add_what_all_share(description: &mut openapi::OpenApi) {
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description
        .components
        .get_or_insert_default()
        .add_security_scheme("token", token);
    let problem = |text| {
        let content = Content::new(Some(Ref::from_schema_name("Problem")));
        ResponseBuilder::new()
            .description(text)
            .content(problem::MEDIA_TYPE, content)
            .build()
    };
    let paths = description.paths.paths.values_mut();
    let operations =
        paths.flat_map(|own| [&mut own.get, &mut own.put, &mut own.post, &mut own.delete]);
    for operation in operations.flatten() {
        let responses = &mut operation.responses.responses;
        responses.insert("4XX".to_owned(), problem("The request was refused").into());
        responses.insert(
            "503".to_owned(),
            problem("The database does not answer").into(),
        );
    }
}

/// A text that is no code names no loader.
fn code(text: &str) -> Answer<Code> {
    text.parse::<Code>()
        .map_err(|error| Problem::new(StatusCode::NOT_FOUND, error.to_string()))
}

#[derive(Serialize, ToSchema)]
struct Me {
    name: String,
    role: Role,
}

/// Whom the token acts for
#[utoipa::path(get, path = "/me", tag = "Access", responses((status = OK, body = Me)))]
async fn me(Extension(visit): Caller) -> Answer<Json<Me>> {
    let role = visit.actor.role().ok_or(service::Error::NotSignedIn)?;
    Ok(Json(Me {
        name: visit.actor.name().to_owned(),
        role,
    }))
}
