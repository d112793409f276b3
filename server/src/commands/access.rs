//! `people`, `tokens` and `sql-login`. A list has a line for each item, with tabs.

use std::io::{Write, stdout};

use engine::access::{PersonChange, TokenScope};
use service::{Result, Service};

use super::actor;
use crate::arguments::{People, SqlLogin, Tokens};

pub async fn people(service: &Service, command: People) -> Result<()> {
    let actor = &actor();
    let change = async |name: String, change| service.change_person(actor, &name, change).await;
    let (secret, link) = match command {
        People::List => return list_people(service).await,
        People::Role { name, role } => return change(name, PersonChange::Role(role)).await,
        People::Disable { name } => return change(name, PersonChange::Disable).await,
        People::Enable { name } => return change(name, PersonChange::Enable).await,
        People::Invite { link, role } => (service.invite(actor, &link.name, role).await?, link),
        People::Reset(link) => (service.reset(actor, &link.name).await?, link),
    };
    eprintln!(
        "Send this link to {}. It works once, within 7 days.",
        link.name
    );
    Ok(writeln!(
        stdout(),
        "{}{}{secret}",
        link.public_url,
        engine::access::LINK_PATH
    )?)
}

async fn list_people(service: &Service) -> Result<()> {
    for person in service.people(&actor()).await? {
        let (name, role, state) = (&person.name, person.role.name(), person.state());
        writeln!(stdout(), "{name}\t{role}\t{state}")?;
    }
    Ok(())
}

pub async fn tokens(service: &Service, command: Tokens) -> Result<()> {
    match command {
        Tokens::Revoke { number } => service.revoke_token(&actor(), number).await?,
        Tokens::Make {
            label,
            owner,
            role,
            loader,
        } => {
            let scope = TokenScope {
                label,
                role,
                loader,
            };
            writeln!(
                stdout(),
                "{}",
                service.make_token(&actor(), &owner, &scope).await?
            )?;
        }
        Tokens::List => {
            for token in service.tokens(&actor()).await? {
                let (number, owner, scope) = (token.number, token.owner, token.scope);
                writeln!(
                    stdout(),
                    "{number}\t{}\t{owner}\t{}",
                    scope.label,
                    scope.describe()
                )?;
            }
        }
    }
    Ok(())
}

pub async fn sql_login(service: &Service, command: SqlLogin) -> Result<()> {
    match command {
        SqlLogin::Delete { name } => service.delete_sql_login(&actor(), &name).await,
        SqlLogin::Make { name, loader, port } => {
            let (url, password) = service
                .make_sql_login(&actor(), &name, &loader, port)
                .await?;
            eprintln!("The password stands before the @, and is shown only this once.");
            Ok(writeln!(
                stdout(),
                "{}",
                url.replacen('@', &format!(":{password}@"), 1)
            )?)
        }
    }
}
