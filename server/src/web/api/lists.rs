//! Lists, which page by cursor.

use axum::Json;
use axum::http::StatusCode;
use engine::paging::{Cursor, ListQuery, Page, Sort};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Answer, Problem, code};

const MOST: u16 = 1000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// Words to look for.
    search: Option<String>,
    /// The `next` of the answer before.
    cursor: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<u16>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OfLoader {
    /// A loader's code, for only what is of that loader.
    loader: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct List<Item> {
    items: Vec<Item>,
    /// How many there are on all pages.
    total: u64,
    /// The cursor of the next page, unless this is the last.
    next: Option<String>,
}

impl OfLoader {
    pub fn code(&self) -> Answer<Option<engine::definition::Code>> {
        self.loader.as_deref().map(code).transpose()
    }
}

impl Paging {
    fn limit(&self) -> u16 {
        self.limit.unwrap_or(100)
    }

    /// It asks for one item more, which tells whether there is another page.
    pub fn query(&self, sort: Sort) -> Answer<ListQuery> {
        if !(1..=MOST).contains(&self.limit()) {
            return Err(Problem::new(
                StatusCode::BAD_REQUEST,
                format!("The limit is 1 to {MOST}."),
            ));
        }
        let cursor = Cursor {
            after: self.cursor.clone(),
            limit: u64::from(self.limit()) + 1,
        };
        Ok(ListQuery {
            search: self.search.clone().unwrap_or_default(),
            sort,
            cursor: Some(cursor),
            ..ListQuery::default()
        })
    }

    pub fn answer<Item, Shown: From<Item>>(
        &self,
        page: Page<Item>,
        key: fn(&Item) -> String,
    ) -> Json<List<Shown>> {
        let (Page { mut items, total }, limit) = (page, usize::from(self.limit()));
        let has_more = items.len() > limit;
        items.truncate(limit);
        let next = items.last().filter(|_| has_more).map(key);
        Json(List {
            items: items.into_iter().map(Into::into).collect(),
            total,
            next,
        })
    }
}
