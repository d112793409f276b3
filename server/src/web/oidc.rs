//! Signing in through an OpenID Connect provider: the code flow, with PKCE. What the return must
//! match is kept in a cookie, so that it can reach any server.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use app::visit::{Site, Visit};
use axum::extract::{Query, State};
use axum::http::header::SET_COOKIE;
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};
use axum_extra::extract::CookieJar;
use oauth2_reqwest::ReqwestClient;
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreProviderMetadata, CoreUserInfoClaims,
};
use openidconnect::{
    AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet,
    EndpointSet, IssuerUrl, Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier,
    RedirectUrl, Scope, TokenResponse,
};
use serde::Deserialize;
use service::Identity;

use crate::arguments::serve::Oidc;

const COOKIE: &str = "sheetloom_oidc";
const RETURN_PATH: &str = "/oidc/return";

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

struct Provider {
    issuer: IssuerUrl,
    client: ClientId,
    settings: Oidc,
    http: ReqwestClient,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    next: String,
    code: String,
    state: String,
}

pub fn router(settings: &Oidc) -> Result<Router> {
    let Some((issuer, client)) = settings
        .oidc_issuer
        .clone()
        .zip(settings.oidc_client.clone())
    else {
        return Ok(Router::new());
    };
    let http = service::http_client().timeout(Duration::from_secs(10));
    let provider = Provider {
        issuer: IssuerUrl::new(issuer).context("--oidc-issuer is not a URL")?,
        client: ClientId::new(client),
        settings: settings.clone(),
        http: http.build()?.into(),
    };
    let routes = Router::new()
        .route(app::PROVIDER_PATH, get(start))
        .route(RETURN_PATH, get(finish));
    Ok(routes.with_state(Arc::new(provider)))
}

impl Provider {
    /// Asked for at each sign-in, so that new keys count and an outage stops no server's start.
    async fn discover(&self, site: &Site) -> Result<Client> {
        let metadata =
            CoreProviderMetadata::discover_async(self.issuer.clone(), &self.http).await?;
        let secret = self.settings.oidc_secret.clone().map(ClientSecret::new);
        let client = CoreClient::from_provider_metadata(metadata, self.client.clone(), secret);
        Ok(client.set_redirect_uri(RedirectUrl::new(format!("{}{RETURN_PATH}", site.url))?))
    }

    /// Who came back, and the path that they first asked for.
    async fn identify(
        &self,
        site: &Site,
        kept: &str,
        given: Parameters,
    ) -> Result<(Identity, String)> {
        let [state, nonce, verifier, next]: [String; 4] =
            serde_json::from_slice(&hex::decode(kept)?)
                .context("The sign-in was not started in this browser, or took too long")?;
        ensure!(
            state == given.state,
            "The state is not that of this browser"
        );
        ensure!(!given.code.is_empty(), "The provider gave no code");
        let client = self.discover(site).await?;
        let exchange = client.exchange_code(AuthorizationCode::new(given.code))?;
        let exchange = exchange.set_pkce_verifier(PkceCodeVerifier::new(verifier));
        let tokens = exchange.request_async(&self.http).await?;
        let token = tokens.id_token().context("The provider gave no ID token")?;
        let claims = token.claims(&client.id_token_verifier(), &Nonce::new(nonce))?;
        let (mut email, mut is_verified) = (claims.email().cloned(), claims.email_verified());
        // A provider may keep the address out of its token.
        if is_verified.is_none()
            && let Ok(request) = client.user_info(
                tokens.access_token().clone(),
                Some(claims.subject().clone()),
            )
        {
            let more: CoreUserInfoClaims = request.request_async(&self.http).await?;
            (email, is_verified) = (
                more.email().cloned().or(email),
                more.email().and(more.email_verified()),
            );
        }
        let is_trusted = is_verified.unwrap_or(self.settings.oidc_trust_email);
        let identity = Identity {
            subject: format!("{} {}", claims.issuer().as_str(), claims.subject().as_str()),
            email: email.filter(|_| is_trusted).map(Into::into),
        };
        Ok((identity, next))
    }
}

async fn start(
    State(provider): State<Arc<Provider>>,
    Extension(visit): Extension<Visit>,
    Query(given): Query<Parameters>,
) -> Response {
    let client = match provider.discover(&visit.site).await {
        Ok(client) => client,
        Err(error) => return back("failed", &error),
    };
    let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
    let (url, state, nonce) = client
        .authorize_url(
            CoreAuthenticationFlow::AuthorizationCode,
            CsrfToken::new_random,
            Nonce::new_random,
        )
        .add_scope(Scope::new("email".to_owned()))
        .set_pkce_challenge(challenge)
        .url();
    let kept = serde_json::json!([
        state.secret(),
        nonce.secret(),
        verifier.secret(),
        given.next
    ]);
    let cookie = visit
        .site
        .cookie(COOKIE, &hex::encode(kept.to_string()), 600);
    ([(SET_COOKIE, cookie)], Redirect::to(url.as_str())).into_response()
}

async fn finish(
    State(provider): State<Arc<Provider>>,
    Extension(visit): Extension<Visit>,
    cookies: CookieJar,
    Query(given): Query<Parameters>,
) -> Response {
    let kept = cookies.get(COOKIE).map_or("", |own| own.value());
    let (identity, next) = match provider.identify(&visit.site, kept, given).await {
        Ok(found) => found,
        Err(error) => return back("failed", &error),
    };
    match visit
        .service
        .sign_in_vouched(&identity, provider.settings.oidc_role)
        .await
    {
        Ok(session) => {
            let cookies = [
                visit.site.session_cookie(&session),
                visit.site.cookie(COOKIE, "", 0),
            ];
            let cookies = AppendHeaders(cookies.map(|own| (SET_COOKIE, own)));
            (cookies, Redirect::to(app::own_path(&next))).into_response()
        }
        Err(error) if error.is_refusal() => back("refused", &error.into()),
        Err(error) => back("failed", &error.into()),
    }
}

/// The sign-in page has its own words for each outcome, so that no link can put others there.
fn back(outcome: &str, cause: &anyhow::Error) -> Response {
    tracing::warn!(
        cause = format!("{cause:#}"),
        "A sign-in through OpenID Connect did not pass"
    );
    Redirect::to(&format!("{}?provider={outcome}", app::SIGN_IN_PATH)).into_response()
}
