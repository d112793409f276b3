//! What someone may see. Every query of loaders, loads or records takes one.

use chrono::{DateTime, Utc};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, Condition, ConnectionTrait, EntityTrait, QueryFilter, QuerySelect};

use super::people::PersonId;
use crate::Result;
use crate::entities::{feed, loader};
use crate::loaders::LoaderId;

/// The default sees everything.
#[derive(Clone, Debug, Default)]
pub struct Sight {
    /// Restricted loaders, deleted ones too. A record that any of them feeds is hidden.
    hidden: Vec<i32>,
    only: Option<i32>,
    /// Records are seen as this load left them, with what had been set by hand at this time.
    pub(crate) past: Option<(i32, DateTime<Utc>)>,
}

impl Sight {
    /// That of someone who is no administrator.
    pub async fn of(connection: &impl ConnectionTrait, person: PersonId) -> Result<Self> {
        let is_closed = "id NOT IN (SELECT loader FROM loader_people WHERE person = $1)";
        Self::without(connection, Expr::cust_with_values(is_closed, [person.0])).await
    }

    /// That of a program which only sends files to this loader.
    pub async fn of_loader(connection: &impl ConnectionTrait, loader: LoaderId) -> Result<Self> {
        Ok(Self::without(connection, loader::Column::Id.ne(loader.0))
            .await?
            .within(Some(loader)))
    }

    async fn without(connection: &impl ConnectionTrait, is_closed: Expr) -> Result<Self> {
        let hidden = loader::Entity::find()
            .filter(loader::Column::IsRestricted.eq(true))
            .filter(is_closed)
            .select_only()
            .column(loader::Column::Id);
        let hidden = hidden.into_tuple().all(connection).await?;
        Ok(Self {
            hidden,
            ..Self::default()
        })
    }

    /// The same, of just one loader and the records that it feeds, or else of all.
    pub fn within(&self, loader: Option<LoaderId>) -> Self {
        Self {
            only: loader.map(|own| own.0),
            ..self.clone()
        }
    }

    pub fn and(mut self, loader: Option<LoaderId>) -> Self {
        self.hidden.retain(|own| Some(LoaderId(*own)) != loader);
        self
    }

    /// The same, with what is hidden by now.
    pub fn hiding(&self, now: Self) -> Self {
        Self {
            hidden: now.hidden,
            ..self.clone()
        }
    }

    pub fn only(&self) -> Option<LoaderId> {
        self.only.map(LoaderId)
    }

    /// Whether a loader feeds any record that a hidden one does.
    pub(crate) async fn borders_on(
        &self,
        connection: &impl ConnectionTrait,
        loader: i32,
    ) -> Result<bool> {
        let is_shared = "record IN (SELECT record FROM feeds WHERE loader = ANY ($1))";
        let shared = feed::Entity::find()
            .filter(feed::Column::Loader.eq(loader))
            .filter(Expr::cust_with_values(is_shared, [self.hidden.clone()]));
        Ok(!self.hidden.is_empty() && shared.one(connection).await?.is_some())
    }

    pub fn as_of(&self, load: i32, time: DateTime<Utc>) -> Self {
        Self {
            past: Some((load, time)),
            ..self.clone()
        }
    }

    pub fn past_load(&self) -> Option<i32> {
        Some(self.past?.0)
    }

    pub fn is_of_one_loader(&self) -> bool {
        self.only.is_some()
    }

    pub fn sees(&self, loader: LoaderId) -> bool {
        !self.hides(loader) && self.only.is_none_or(|own| own == loader.0)
    }

    pub(crate) fn hides(&self, loader: LoaderId) -> bool {
        self.hidden.contains(&loader.0)
    }

    /// For rows that have a loader's key in this column.
    pub(crate) fn loaders(&self, column: impl ColumnTrait) -> Condition {
        Condition::all()
            .add(column.is_not_in(self.hidden.clone()))
            .add_option(self.only.map(|own| column.eq(own)))
    }

    /// For the rows of a table that has a column `record`.
    pub(crate) fn records(&self, table: &str) -> Condition {
        let fed = |opening: &str, loaders: Vec<i32>| {
            let feeds = format!("FROM feeds WHERE record = {table}.record AND loader = ANY ($1)");
            Expr::cust_with_values(format!("{opening} (SELECT {feeds})"), [loaders])
        };
        let hidden = Some(self.hidden.clone()).filter(|own| !own.is_empty());
        Condition::all()
            .add_option(hidden.map(|own| fed("NOT EXISTS", own)))
            .add_option(self.only.map(|own| fed("EXISTS", vec![own])))
    }
}
