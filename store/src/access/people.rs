use engine::access::{Person, Role};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::{Expr, Func};
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder, Select,
};

use crate::entities::person::{ActiveModel, Column, Entity, Model};
use crate::{Error, Result, Transaction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PersonId(pub(crate) i32);

/// A person, with how they prove who they are.
pub struct Account {
    pub id: PersonId,
    pub person: Person,
    /// An argon2 hash.
    pub password: Option<String>,
    pub subject: Option<String>,
}

impl Account {
    /// Only an account that was read in this transaction is saved, so no change is lost.
    pub async fn save(&self, transaction: &Transaction) -> Result<()> {
        let row = ActiveModel {
            id: Set(self.id.0),
            name: Set(self.person.name.clone()),
            role: Set(self.person.role.name().to_owned()),
            is_disabled: Set(self.person.is_disabled),
            password: Set(self.password.clone()),
            subject: Set(self.subject.clone()),
            signed_in_at: Set(self.person.signed_in_at),
        };
        row.update(transaction).await?;
        Ok(())
    }
}

pub(super) fn role(name: &str) -> Result<Role> {
    Role::named(name).ok_or_else(|| Error::Unreadable(format!("{name} is no role")))
}

fn account(row: Model) -> Result<Account> {
    Ok(Account {
        id: PersonId(row.id),
        person: Person {
            name: row.name,
            role: role(&row.role)?,
            is_disabled: row.is_disabled,
            signed_in_at: row.signed_in_at,
        },
        password: row.password,
        subject: row.subject,
    })
}

async fn one(connection: &impl ConnectionTrait, rows: Select<Entity>) -> Result<Option<Account>> {
    rows.one(connection).await?.map(account).transpose()
}

pub async fn find(connection: &impl ConnectionTrait, id: PersonId) -> Result<Option<Account>> {
    one(connection, Entity::find_by_id(id.0)).await
}

/// Capitals do not count.
pub async fn named(connection: &impl ConnectionTrait, name: &str) -> Result<Option<Account>> {
    let is_named = Expr::cust_with_values("lower(name) = lower($1)", [name.trim()]);
    one(connection, Entity::find().filter(is_named)).await
}

pub async fn of_subject(
    connection: &impl ConnectionTrait,
    subject: &str,
) -> Result<Option<Account>> {
    one(
        connection,
        Entity::find().filter(Column::Subject.eq(subject)),
    )
    .await
}

/// Everyone, by name.
pub async fn all(connection: &impl ConnectionTrait) -> Result<Vec<Account>> {
    let rows = Entity::find().order_by_asc(Expr::from(Func::lower(Expr::col(Column::Name))));
    rows.all(connection)
        .await?
        .into_iter()
        .map(account)
        .collect()
}

pub async fn insert(transaction: &Transaction, name: &str, role: Role) -> Result<Account> {
    let row = ActiveModel {
        name: Set(name.to_owned()),
        role: Set(role.name().to_owned()),
        ..Default::default()
    };
    account(row.insert(transaction).await?)
}
