//! Sessions, one-time links and API tokens. Only the hash of a secret is stored.

use chrono::{TimeDelta, Utc};
use engine::access::{Role, Token, TokenScope};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, Condition, ConnectionTrait, EntityTrait, QueryFilter,
    QueryOrder, QueryTrait,
};

use super::people::{self, PersonId};
use crate::entities::pass::{ActiveModel, Column, Entity};
use crate::entities::{loader, person};
use crate::loaders::LoaderId;
use crate::{Result, Transaction, sha256};

pub const SESSION_DAYS: i64 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Session,
    Link,
    Token,
}

impl Kind {
    fn name(self) -> &'static str {
        ["session", "link", "token"][self as usize]
    }

    fn lifetime(self) -> Option<TimeDelta> {
        match self {
            Self::Session => Some(TimeDelta::days(SESSION_DAYS)),
            Self::Link => Some(TimeDelta::days(7)),
            Self::Token => None,
        }
    }
}

/// Whom a pass lets in, and for a token how far.
#[derive(Default)]
pub struct Pass {
    pub person: Option<PersonId>,
    pub label: String,
    pub role: Option<Role>,
    pub loader: Option<LoaderId>,
}

impl Pass {
    pub fn of(person: PersonId) -> Self {
        Self {
            person: Some(person),
            ..Self::default()
        }
    }
}

fn is(kind: Kind, secret: &str) -> Condition {
    Condition::all()
        .add(Column::Kind.eq(kind.name()))
        .add(Column::Hash.eq(sha256(secret.as_bytes())))
}

pub async fn insert(transaction: &Transaction, kind: Kind, secret: &str, pass: Pass) -> Result<()> {
    let now = Utc::now();
    Entity::delete_many()
        .filter(Column::ExpiresAt.lt(now))
        .exec(transaction)
        .await?;
    let row = ActiveModel {
        hash: Set(sha256(secret.as_bytes())),
        kind: Set(kind.name().to_owned()),
        person: Set(pass.person.map(|own| own.0)),
        label: Set(pass.label),
        role: Set(pass.role.map(|own| own.name().to_owned())),
        loader: Set(pass.loader.map(|own| own.0)),
        expires_at: Set(kind.lifetime().map(|own| now + own)),
        ..Default::default()
    };
    row.insert(transaction).await?;
    Ok(())
}

/// The pass with this secret, unless it has expired. A token's use is noted, to the minute.
pub async fn find(
    connection: &impl ConnectionTrait,
    kind: Kind,
    secret: &str,
) -> Result<Option<Pass>> {
    let now = Utc::now();
    let row = Entity::find()
        .filter(is(kind, secret))
        .one(connection)
        .await?;
    let Some(row) = row.filter(|own| own.expires_at.is_none_or(|end| end > now)) else {
        return Ok(None);
    };
    if kind == Kind::Token
        && row
            .used_at
            .is_none_or(|own| now - own > TimeDelta::minutes(1))
    {
        let used = Entity::update_many().col_expr(Column::UsedAt, Expr::value(now));
        used.filter(Column::Id.eq(row.id)).exec(connection).await?;
    }
    Ok(Some(Pass {
        person: row.person.map(PersonId),
        label: row.label,
        role: row.role.as_deref().map(people::role).transpose()?,
        loader: row.loader.map(LoaderId),
    }))
}

pub async fn end(connection: &impl ConnectionTrait, kind: Kind, secret: &str) -> Result<()> {
    Entity::delete_many()
        .filter(is(kind, secret))
        .exec(connection)
        .await?;
    Ok(())
}

/// Ends a person's sessions and links.
pub async fn end_all_but_tokens(transaction: &Transaction, person: PersonId) -> Result<()> {
    let own = Column::Person.eq(person.0);
    let ended = Entity::delete_many()
        .filter(own)
        .filter(Column::Kind.ne(Kind::Token.name()));
    ended.exec(transaction).await?;
    Ok(())
}

/// One person's tokens or everyone's, the newest first.
pub async fn tokens(
    connection: &impl ConnectionTrait,
    owner: Option<PersonId>,
) -> Result<Vec<Token>> {
    let rows = Entity::find()
        .filter(Column::Kind.eq(Kind::Token.name()))
        .apply_if(owner, |rows, own| rows.filter(Column::Person.eq(own.0)));
    let rows = rows.order_by_desc(Column::Id).all(connection).await?;
    let people = person::Entity::find().all(connection).await?;
    let reached = loader::Column::Id.is_in(rows.iter().filter_map(|own| own.loader));
    let loaders = loader::Entity::find()
        .filter(reached)
        .all(connection)
        .await?;
    let token = |row: crate::entities::pass::Model| {
        let owner = people.iter().find(|own| Some(own.id) == row.person);
        let loader = loaders.iter().find(|own| Some(own.id) == row.loader);
        Ok(Token {
            number: row.id,
            owner: owner.map(|own| own.name.clone()).unwrap_or_default(),
            scope: TokenScope {
                label: row.label,
                role: people::role(&row.role.unwrap_or_default())?,
                loader: loader.and_then(|own| own.code.parse().ok()),
            },
            made_at: row.made_at,
            used_at: row.used_at,
        })
    };
    rows.into_iter().map(token).collect()
}

pub async fn revoke(transaction: &Transaction, token: &Token) -> Result<()> {
    Entity::delete_by_id(token.number).exec(transaction).await?;
    Ok(())
}
