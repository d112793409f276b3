//! The tables, for sea-orm. The migrations say what each column means.

/// Declares a table that has no relations or hooks.
macro_rules! entity {
    ($module:ident, $table:literal { $($fields:tt)* }) => {
        pub(crate) mod $module {
            use sea_orm::entity::prelude::*;

            #[derive(Clone, Debug, Default, PartialEq, DeriveEntityModel)]
            #[sea_orm(table_name = $table)]
            pub struct Model {
                $($fields)*
            }

            #[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
            pub enum Relation {}

            impl ActiveModelBehavior for ActiveModel {}
        }
    };
}

entity!(loader, "loaders" {
    #[sea_orm(primary_key)]
    pub id: i32,
    pub code: String,
    pub name: String,
    pub version: i32,
    pub sample: Option<Json>,
    pub is_restricted: bool,
    pub deleted_at: Option<DateTimeUtc>,
});

entity!(loader_version, "loader_versions" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub loader: i32,
    #[sea_orm(primary_key, auto_increment = false)]
    pub number: i32,
    pub format: i16,
    pub definition: Json,
    pub author: String,
    pub saved_at: DateTimeUtc,
    pub comment: String,
    pub deleted_at: Option<DateTimeUtc>,
});

entity!(shared_version, "shared_versions" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub kind: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub key: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub number: i32,
    pub is_current: bool,
    pub format: i16,
    pub title: String,
    pub content: Json,
    pub author: String,
    pub saved_at: DateTimeUtc,
});

entity!(file, "files" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub hash: String,
    pub size: i64,
    pub touched_at: DateTimeUtc,
});

entity!(file_chunk, "file_chunks" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub file: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub position: i32,
    pub content: Vec<u8>,
});

entity!(file_sender, "file_senders" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub file: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub sender: String,
});

entity!(load, "loads" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub number: i32,
    pub loader: i32,
    pub version: i32,
    pub shared: Json,
    pub kind: String,
    pub target: Option<i32>,
    pub undone_by: Option<i32>,
    pub is_purged: bool,
    pub file: Option<String>,
    pub file_name: String,
    pub sheets: Vec<String>,
    pub author: String,
    pub confirmed_by: Option<String>,
    pub loaded_at: DateTimeUtc,
    pub report: Json,
    pub idempotency_key: Option<String>,
});

entity!(held_load, "held_loads" {
    #[sea_orm(primary_key)]
    pub number: i32,
    pub code: String,
    pub loader: Option<i32>,
    pub version: Option<i32>,
    pub format: i16,
    pub definition: Option<Json>,
    pub file: String,
    pub file_name: String,
    pub author: String,
    pub held_at: DateTimeUtc,
    pub needs_approval: bool,
    pub idempotency_key: Option<String>,
    pub others: Json,
    pub awaits: Vec<String>,
    pub load_id: Option<String>,
});

entity!(retention, "retention" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: i32,
    pub file_days: Option<i32>,
    pub history_days: Option<i32>,
    pub horizon: i32,
});

entity!(holding, "holdings" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub load: i32,
    #[sea_orm(primary_key, auto_increment = false)]
    pub part: i32,
    pub claims: Json,
});

entity!(ticket, "tickets" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub owner: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub ticket: String,
    pub watched: Json,
    pub must_stop: bool,
    pub touched_at: DateTimeUtc,
});

entity!(feed, "feeds" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub record: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub loader: i32,
    pub counts: bool,
});

entity!(record, "records" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub record: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub load: i32,
    pub replaced_by: Option<i32>,
    pub name: Option<String>,
    #[sea_orm(column_name = "type")]
    pub kind: String,
    pub properties: Json,
    pub cell: i64,
    pub lists: Json,
    pub series: Json,
});

entity!(current_record, "current_records" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub record: String,
    pub name: Option<String>,
    #[sea_orm(column_name = "type")]
    pub kind: String,
    pub load: i32,
    pub lists: Json,
    pub series: Json,
    pub properties: Json,
    pub loaded: Json,
    pub by_hand: Json,
});

entity!(hand_properties, "hand_properties" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub record: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub number: i32,
    pub is_current: bool,
    pub properties: Json,
    pub author: String,
    pub set_at: DateTimeUtc,
});

entity!(block, "event_blocks" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub record: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub list: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: i64,
    pub first_time: i64,
    pub last_time: i64,
    pub count: i32,
    pub zone: String,
    pub dsid: Option<String>,
    pub id_pattern: Option<String>,
    pub ids: Option<Vec<String>>,
    pub times: Vec<i64>,
    pub offsets: Vec<i32>,
    pub loads: Vec<i32>,
    pub restored: Option<Vec<i32>>,
    pub fields: Vec<String>,
    pub number_starts: Vec<i32>,
    pub text_starts: Vec<i32>,
    pub cell_starts: Vec<i32>,
    pub first_cells: Vec<i64>,
    pub cell_steps: Vec<i64>,
    pub numbers: Option<Vec<f64>>,
    pub texts: Option<Vec<String>>,
    pub cells: Option<Vec<i64>>,
    pub digest: Option<Vec<u8>>,
});

entity!(person, "people" {
    #[sea_orm(primary_key)]
    pub id: i32,
    pub name: String,
    pub role: String,
    pub is_disabled: bool,
    pub password: Option<String>,
    pub subject: Option<String>,
    pub signed_in_at: Option<DateTimeUtc>,
});

entity!(pass, "passes" {
    #[sea_orm(primary_key)]
    pub id: i32,
    pub hash: String,
    pub kind: String,
    pub person: Option<i32>,
    pub label: String,
    pub role: Option<String>,
    pub loader: Option<i32>,
    pub made_at: DateTimeUtc,
    pub used_at: Option<DateTimeUtc>,
    pub expires_at: Option<DateTimeUtc>,
});

entity!(attempt, "attempts" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub name: String,
    pub count: i32,
    pub next_at: DateTimeUtc,
});

entity!(loader_person, "loader_people" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub loader: i32,
    #[sea_orm(primary_key, auto_increment = false)]
    pub person: i32,
});

entity!(sql_login, "sql_logins" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub name: String,
    pub loaders: Vec<i32>,
});

entity!(audit_entry, "audit" {
    #[sea_orm(primary_key)]
    pub number: i64,
    pub at: DateTimeUtc,
    pub author: String,
    pub door: String,
    pub action: String,
});

entity!(sftp_user, "sftp_users" {
    #[sea_orm(primary_key)]
    pub id: i32,
    pub loader: i32,
    pub name: String,
    pub password: Option<String>,
    pub keys: Vec<String>,
    pub signed_in_at: Option<DateTimeUtc>,
});

entity!(secret, "secrets" {
    #[sea_orm(primary_key, auto_increment = false)]
    pub record: String,
    pub hosts: Vec<String>,
    pub sealed: Vec<u8>,
    pub author: String,
    pub set_at: DateTimeUtc,
});

entity!(run, "runs" {
    #[sea_orm(primary_key)]
    pub number: i32,
    pub loader: i32,
    pub date: Date,
    pub author: String,
    pub state: String,
    pub attempts: i32,
    pub due_at: DateTimeUtc,
    pub started_at: Option<DateTimeUtc>,
    pub ended_at: Option<DateTimeUtc>,
    pub address: String,
    pub error: String,
    pub load: Option<i32>,
    pub report: Option<Json>,
});
