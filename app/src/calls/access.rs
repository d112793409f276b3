use engine::access::{AuditEntry, Person, PersonChange, Restriction, Role, Token, TokenScope};
use engine::definition::Code;
use engine::paging::{ListQuery, Page};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::Failure;
#[cfg(feature = "ssr")]
use super::{door, visit};

#[cfg(feature = "ssr")]
fn keep_session(secret: &str) -> Result<(), Failure> {
    crate::visit::add_header(
        http::header::SET_COOKIE,
        &visit()?.site.session_cookie(secret),
    );
    Ok(())
}

#[server(prefix = "/calls", endpoint = "access/provider", input = Json)]
pub async fn provider() -> Result<Option<String>, Failure> {
    Ok(visit()?.site.provider)
}

#[server(prefix = "/calls", endpoint = "access/sign-in", input = Json)]
pub async fn sign_in(name: String, password: String) -> Result<(), Failure> {
    keep_session(&visit()?.service.sign_in(&name, &password).await?)
}

#[server(prefix = "/calls", endpoint = "access/sign-out", input = Json)]
pub async fn sign_out() -> Result<(), Failure> {
    let visit = visit()?;
    visit
        .service
        .sign_out(&visit.session.unwrap_or_default())
        .await?;
    keep_session("")
}

#[server(prefix = "/calls", endpoint = "access/invited", input = Json)]
pub async fn invited(link: String) -> Result<Option<String>, Failure> {
    Ok(visit()?.service.invited(&link).await?)
}

#[server(prefix = "/calls", endpoint = "access/accept", input = Json)]
pub async fn accept(link: String, name: String, password: String) -> Result<(), Failure> {
    keep_session(&visit()?.service.accept(&link, &name, &password).await?)
}

#[server(prefix = "/calls", endpoint = "access/change-password", input = Json)]
pub async fn change_password(old: String, new: String) -> Result<(), Failure> {
    let (service, actor) = door()?;
    keep_session(&service.change_password(&actor, &old, &new).await?)
}

#[server(prefix = "/calls", endpoint = "access/people", input = Json)]
pub async fn people() -> Result<Vec<Person>, Failure> {
    let (service, actor) = door()?;
    Ok(service.people(&actor).await?)
}

#[server(prefix = "/calls", endpoint = "access/invite", input = Json)]
pub async fn invite(name: String, role: Role) -> Result<String, Failure> {
    let (service, actor) = door()?;
    Ok(service.invite(&actor, &name, role).await?)
}

#[server(prefix = "/calls", endpoint = "access/reset", input = Json)]
pub async fn reset(name: String) -> Result<String, Failure> {
    let (service, actor) = door()?;
    Ok(service.reset(&actor, &name).await?)
}

#[server(prefix = "/calls", endpoint = "access/change-person", input = Json)]
pub async fn change_person(name: String, change: PersonChange) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.change_person(&actor, &name, change).await?)
}

#[server(prefix = "/calls", endpoint = "access/find-restriction", input = Json)]
pub async fn find_restriction(code: Code) -> Result<(Restriction, Vec<(String, Role)>), Failure> {
    let (service, actor) = door()?;
    Ok(service.restriction(&actor, &code).await?)
}

#[server(prefix = "/calls", endpoint = "access/restrict", input = Json)]
pub async fn restrict(code: Code, to: Restriction) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.restrict(&actor, &code, &to).await?)
}

#[server(prefix = "/calls", endpoint = "access/tokens", input = Json)]
pub async fn tokens() -> Result<Vec<Token>, Failure> {
    let (service, actor) = door()?;
    Ok(service.tokens(&actor).await?)
}

#[server(prefix = "/calls", endpoint = "access/make-token", input = Json)]
pub async fn make_token(scope: TokenScope) -> Result<String, Failure> {
    let (service, actor) = door()?;
    Ok(service.make_token(&actor, actor.name(), &scope).await?)
}

#[server(prefix = "/calls", endpoint = "access/revoke-token", input = Json)]
pub async fn revoke_token(number: i32) -> Result<(), Failure> {
    let (service, actor) = door()?;
    Ok(service.revoke_token(&actor, number).await?)
}

#[server(prefix = "/calls", endpoint = "access/audit", input = Json)]
pub async fn audit(query: ListQuery) -> Result<Page<AuditEntry>, Failure> {
    let (service, actor) = door()?;
    Ok(service.audit(&actor, &query).await?)
}
