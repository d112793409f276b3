//! Asking for a part of a list, by page or by cursor.

use serde::{Deserialize, Serialize};

use crate::definition::Code;

pub const PAGE_SIZE: u64 = 25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sort {
    /// The latest load first.
    #[default]
    Newest,
    Oldest,
    Name,
    Code,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListQuery {
    pub search: String,
    pub sort: Sort,
    /// From 0.
    pub page: u32,
    pub loader: Option<Code>,
    /// In place of `page`, for programs.
    #[serde(skip)]
    pub cursor: Option<Cursor>,
}

impl ListQuery {
    pub fn finds(&self, text: &str) -> bool {
        text.to_lowercase()
            .contains(&self.search.trim().to_lowercase())
    }

    /// The cursor of a list of numbered things, the highest first. Nothing follows a wrong one.
    pub fn number_cursor(&self) -> Option<i32> {
        Some(
            self.cursor
                .as_ref()?
                .after
                .as_ref()?
                .parse()
                .unwrap_or_default(),
        )
    }
}

/// The items that follow a key, in the order of keys. Unlike a page, it skips and repeats nothing
/// when the list changes meanwhile.
#[derive(Clone, Debug, PartialEq)]
pub struct Cursor {
    pub after: Option<String>,
    pub limit: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page<Item> {
    pub items: Vec<Item>,
    pub total: u64,
}

impl<Item> Page<Item> {
    /// The part of a whole list that a query asks for. With a cursor, it is in the order of `key`.
    pub fn cut(items: Vec<Item>, query: &ListQuery, key: fn(&Item) -> &String) -> Self {
        let (total, whole) = (items.len() as u64, |own: u64| {
            usize::try_from(own).unwrap_or(usize::MAX)
        });
        let (after, skipped, limit) = match &query.cursor {
            Some(cursor) => (cursor.after.as_ref(), 0, cursor.limit),
            None => (None, u64::from(query.page) * PAGE_SIZE, PAGE_SIZE),
        };
        let following = items.into_iter().filter(|own| Some(key(own)) > after);
        Self {
            items: following.skip(whole(skipped)).take(whole(limit)).collect(),
            total,
        }
    }

    /// Searches a short list whose highest number is first, from a cursor on. `about` gives an
    /// item's number and its text.
    pub fn of_numbered(
        mut items: Vec<Item>,
        query: &ListQuery,
        about: fn(&Item) -> (i32, String),
    ) -> Self {
        items.retain(|own| query.finds(&about(own).1));
        let total = items.len() as u64;
        items.retain(|own| {
            query
                .number_cursor()
                .is_none_or(|before| about(own).0 < before)
        });
        Self { items, total }
    }
}
