//! Running loads, as any server can watch and stop them.

use engine::catalog::{LoadState, Watched};
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict};
use sea_orm::{ConnectionTrait, EntityTrait, QueryFilter, QuerySelect};

use crate::Result;
use crate::entities::ticket::{ActiveModel, Column, Entity, Model};

/// Whose load it is, and what they call it.
#[derive(Clone, Copy)]
pub struct Ticket<'a> {
    pub owner: &'a str,
    pub name: &'a str,
}

impl Ticket<'_> {
    /// The stop may come before its load does. One that comes after must not stop the next.
    pub async fn request_stop(self, connection: &impl ConnectionTrait) -> Result<()> {
        let is_running = Expr::cust("tickets.watched ->> 'state' = 'running'");
        let mut stop = OnConflict::columns([Column::Owner, Column::Ticket]);
        let insert = Entity::insert(self.row(&Watched::default(), true)?);
        let insert = insert.on_conflict(stop.value(Column::MustStop, is_running).to_owned());
        insert.exec_without_returning(connection).await?;
        Ok(())
    }

    /// Says how the load stands, and learns whether it must stop.
    pub async fn report(
        self,
        connection: &impl ConnectionTrait,
        watched: &Watched,
    ) -> Result<bool> {
        let (row, changed) = (
            self.row(watched, false)?,
            [Column::Watched, Column::TouchedAt],
        );
        Ok(upsert(connection, row, changed).await?.must_stop)
    }

    /// Says how the load ended, and frees the ticket for another.
    pub async fn end(self, connection: &impl ConnectionTrait, watched: &Watched) -> Result<()> {
        let changed = [Column::Watched, Column::TouchedAt, Column::MustStop];
        upsert(connection, self.row(watched, false)?, changed).await?;
        let is_old = Expr::col(Column::TouchedAt).lt(Expr::cust("now() - interval '1 day'"));
        Entity::delete_many()
            .filter(is_old)
            .exec(connection)
            .await?;
        Ok(())
    }

    pub async fn watch(self, connection: &impl ConnectionTrait) -> Result<Option<Watched>> {
        let row = Entity::find_by_id((self.owner.to_owned(), self.name.to_owned()))
            .select_only()
            .column(Column::Watched)
            .expr_as(
                Expr::cust("touched_at < now() - interval '10 seconds'"),
                "is_silent",
            );
        let Some((watched, is_silent)) = row.into_tuple().one(connection).await? else {
            return Ok(None);
        };
        let mut watched: Watched = serde_json::from_value(watched)?;
        if is_silent && watched.state == LoadState::Running {
            watched.state = LoadState::Lost;
        }
        Ok(Some(watched))
    }

    fn row(self, watched: &Watched, must_stop: bool) -> Result<ActiveModel> {
        Ok(ActiveModel {
            owner: Set(self.owner.to_owned()),
            ticket: Set(self.name.to_owned()),
            watched: Set(serde_json::to_value(watched)?),
            must_stop: Set(must_stop),
            ..Default::default()
        })
    }
}

async fn upsert(
    connection: &impl ConnectionTrait,
    row: ActiveModel,
    changed: impl IntoIterator<Item = Column>,
) -> Result<Model> {
    let mut update = OnConflict::columns([Column::Owner, Column::Ticket]);
    let insert = Entity::insert(row).on_conflict(update.update_columns(changed).to_owned());
    Ok(insert.exec_with_returning(connection).await?)
}
