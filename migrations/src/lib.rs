//! The database schema. Sheetloom's own tables are in the schema `sheetloom`, and the views that
//! SQL users read are in `data`. A released migration is never edited; add the next one.

pub use sea_orm_migration::MigratorTrait;
use sea_orm_migration::prelude::*;

pub struct Migrator;

impl MigratorTrait for Migrator {
    fn migrations() -> Vec<Box<dyn MigrationTrait>> {
        vec![Box::new(Scripts {
            name: "m0001_series",
            scripts: &[
                include_str!("0001_tables.sql"),
                include_str!("0001_people.sql"),
                include_str!("0001_loaded_tables.sql"),
                include_str!("0001_fetching.sql"),
                include_str!("0001_views.sql"),
                include_str!("0001_graphs.sql"),
            ],
        })]
    }
}

struct Scripts {
    name: &'static str,
    scripts: &'static [&'static str],
}

impl MigrationName for Scripts {
    fn name(&self) -> &str {
        self.name
    }
}

#[async_trait::async_trait]
impl MigrationTrait for Scripts {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        for script in self.scripts {
            manager.get_connection().execute_unprepared(script).await?;
        }
        Ok(())
    }
}
