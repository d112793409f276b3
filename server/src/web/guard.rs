//! What every request passes: who it is from, how many they have sent, and the headers that keep
//! a browser safe. What someone may do is checked in `service`.

use std::net::SocketAddr;
use std::sync::Arc;

use app::visit::{SESSION_COOKIE, Site, Visit};
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use service::{Actor, Service};

use super::api;
use super::problem::Problem;
use crate::arguments::Serve;

/// The starts of the paths that someone who has not signed in may ask for. Each server function
/// refuses them by itself.
const OPEN: [&str; 4] = [
    app::SIGN_IN_PATH,
    engine::access::LINK_PATH,
    "/oidc/",
    "/calls/",
];

pub struct Guard {
    pub service: Service,
    pub site: Site,
    is_behind_proxy: bool,
    rate: u32,
    limiter: DefaultKeyedRateLimiter<String>,
}

impl Guard {
    pub fn new(service: Service, site: Site, settings: &Serve) -> Self {
        Self {
            service,
            site,
            is_behind_proxy: settings.behind_proxy,
            rate: settings.rate_limit.get(),
            limiter: RateLimiter::keyed(Quota::per_minute(settings.rate_limit)),
        }
    }

    pub fn forget_quiet_callers(&self) {
        self.limiter.retain_recent();
    }

    fn check_rate(
        &self,
        actor: &Actor,
        headers: &HeaderMap,
        peer: SocketAddr,
    ) -> Result<(), Problem> {
        // The proxy adds the last address, and a caller can make up those before it.
        let forwarded = headers.get_all("x-forwarded-for").iter().next_back();
        let forwarded = forwarded.and_then(|own| own.to_str().ok()?.rsplit(',').next());
        let caller = match (actor.role(), forwarded.filter(|_| self.is_behind_proxy)) {
            (Some(_), _) => format!("person {}", actor.name()),
            (None, Some(address)) => format!("address {}", address.trim()),
            (None, None) => format!("address {}", peer.ip()),
        };
        self.limiter.check_key(&caller).map_err(|refusal| {
            let wait = refusal.wait_time_from(self.limiter.clock().now());
            let detail = format!(
                "The limit is {} requests a minute. Try again shortly.",
                self.rate
            );
            Problem::new(StatusCode::TOO_MANY_REQUESTS, detail).retry_after(wait.as_secs() + 1)
        })
    }
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers
        .get(header::AUTHORIZATION)?
        .to_str()
        .ok()?
        .split_once(' ')?;
    scheme
        .eq_ignore_ascii_case("bearer")
        .then_some(token.trim())
}

/// Gives a request its [`Visit`]. A token counts only for the API.
pub async fn admit(
    State(guard): State<Arc<Guard>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    cookies: CookieJar,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (service, uri) = (guard.service.clone(), request.uri().clone());
    let is_api = uri.path().starts_with("/api/");
    let token = bearer(request.headers())
        .filter(|_| is_api)
        .map(str::to_owned);
    let session = cookies
        .get(SESSION_COOKIE)
        .map(|own| own.value().to_owned());
    let actor = match (&token, &session) {
        _ if uri.path() == api::DESCRIPTION => Actor::nobody(),
        (Some(token), _) => service.actor_of_token(token).await?,
        (None, Some(session)) => service.actor_of_session(session).await?,
        (None, None) => Actor::nobody(),
    };
    guard.check_rate(&actor, request.headers(), peer)?;
    let is_open =
        uri.path() == api::DESCRIPTION || OPEN.iter().any(|own| uri.path().starts_with(own));
    if actor.role().is_none() && !is_open {
        let detail = "Send a token that is alive, in the header Authorization: Bearer TOKEN.";
        return match is_api {
            true => Err(Problem::new(StatusCode::UNAUTHORIZED, detail)),
            false => Ok(Redirect::to(&app::sign_in_path(&uri.to_string())).into_response()),
        };
    }
    let site = guard.site.clone();
    request.extensions_mut().insert(Visit {
        service,
        actor: actor.clone(),
        session,
        site,
    });
    let mut response = next.run(request).await;
    response.extensions_mut().insert(actor);
    Ok(response)
}

/// Adds each header that the answer does not have already.
pub async fn add_headers(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = next.run(request).await;
    let policy = app::visit::content_security_policy(None);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::CACHE_CONTROL, "no-store"),
        // A one-time link's address must reach no other site.
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let secure = guard
        .site
        .is_secure()
        .then_some((header::STRICT_TRANSPORT_SECURITY, "max-age=31536000"));
    for (name, value) in headers.into_iter().chain(secure) {
        if let Ok(value) = HeaderValue::from_str(value) {
            response.headers_mut().entry(name).or_insert(value);
        }
    }
    response
}
