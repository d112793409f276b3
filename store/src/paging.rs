//! One part of a list: a page for people, or what follows a cursor for programs.

use engine::paging::{ListQuery, PAGE_SIZE};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait, Select};

/// Cuts a sorted list, whose last order is by `key`.
pub(crate) fn part<Entity: EntityTrait>(
    sorted: Select<Entity>,
    key: impl ColumnTrait,
    query: &ListQuery,
) -> Select<Entity> {
    let after = query.cursor.as_ref().and_then(|own| own.after.as_ref());
    let following = sorted.apply_if(after, |rows, after| rows.filter(key.gt(after)));
    limited(following.order_by_asc(key), query)
}

pub(crate) fn limited<Entity: EntityTrait>(
    rows: Select<Entity>,
    query: &ListQuery,
) -> Select<Entity> {
    match &query.cursor {
        Some(cursor) => rows.limit(cursor.limit),
        None => rows
            .offset(u64::from(query.page) * PAGE_SIZE)
            .limit(PAGE_SIZE),
    }
}

/// A LIKE pattern that finds a text as it is typed.
pub(crate) fn containing(text: &str) -> String {
    let escaped = text
        .trim()
        .replace('\\', r"\\")
        .replace('%', r"\%")
        .replace('_', r"\_");
    format!("%{}%", escaped.replace('\0', ""))
}
