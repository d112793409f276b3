//! The state that a view keeps in its URL.

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};

use super::Bound;

#[derive(Clone, Copy)]
pub struct Address {
    path: Memo<String>,
    query: Memo<String>,
    navigate: Callback<(String, NavigateOptions)>,
}

impl Address {
    pub fn here() -> Self {
        let (location, navigate) = (use_location(), use_navigate());
        Self {
            path: location.pathname,
            query: location.search,
            navigate: Callback::new(move |(address, options): (String, _)| {
                navigate(&address, options)
            }),
        }
    }

    pub fn path(self) -> String {
        self.path.get()
    }

    pub fn go(self, address: String) {
        self.navigate.run((address, NavigateOptions::default()));
    }

    /// Goes to another state of the same view, with no step for Back.
    pub fn replace(self, address: String) {
        let options = NavigateOptions {
            replace: true,
            scroll: false,
            ..NavigateOptions::default()
        };
        self.navigate.run((address, options));
    }

    /// The path of something with any name, in a folder.
    pub fn path_in(folder: &str, name: &str) -> String {
        let name: String = form_urlencoded::byte_serialize(name.as_bytes()).collect();
        format!("{folder}/{name}")
    }

    /// A key of the query, or nothing where it is not there.
    pub fn get(self, key: &str) -> String {
        let found = self.pairs().into_iter().find(|own| own.0 == key);
        found.map(|own| own.1).unwrap_or_default()
    }

    /// This address with other values for some keys. An empty value takes its key away.
    pub fn with(self, changes: &[(&str, &str)]) -> String {
        let pairs = self.pairs();
        let kept = (pairs.iter())
            .map(|(key, value)| (key.as_str(), value.as_str()))
            .filter(|own| !changes.iter().any(|change| change.0 == own.0));
        Self::of(&self.path(), kept.chain(changes.iter().copied()))
    }

    /// The page of a list that it shows, from 0.
    pub fn page(self) -> u32 {
        self.get("page")
            .parse::<u32>()
            .unwrap_or(1)
            .saturating_sub(1)
    }

    pub fn on_page(self, page: usize) -> String {
        self.with(&[("page", &(page + 1).to_string())])
    }

    /// That page, for a pager to show and turn.
    pub fn paging(self) -> Bound<usize> {
        Bound::new(
            move || self.page() as usize,
            move |page| self.go(self.on_page(page)),
        )
    }

    pub fn of<'a>(path: &str, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
        let filled = pairs.into_iter().filter(|own| !own.1.is_empty());
        let mut query = form_urlencoded::Serializer::new(String::new());
        match query.extend_pairs(filled).finish() {
            query if query.is_empty() => path.to_owned(),
            query => format!("{path}?{query}"),
        }
    }

    fn pairs(self) -> Vec<(String, String)> {
        let query = self.query.get();
        form_urlencoded::parse(query.as_bytes())
            .into_owned()
            .collect()
    }
}
