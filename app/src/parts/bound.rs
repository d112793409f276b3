//! A value that a control shows and changes, wherever in a larger value it is kept.

use leptos::prelude::*;

pub trait Bindable: Clone + PartialEq + Send + Sync + 'static {}

impl<T: Clone + PartialEq + Send + Sync + 'static> Bindable for T {}

#[derive(Clone)]
pub struct Bound<T: Bindable> {
    value: Memo<T>,
    change: Callback<T>,
}

impl<T: Bindable> Copy for Bound<T> {}

/// The field of a bound struct: `part!(region.sheet)`.
macro_rules! part {
    ($whole:ident $(.$field:ident)+) => {
        $whole.map(|whole| whole$(.$field)+.clone(), |whole, part| whole$(.$field)+ = part)
    };
}

pub(crate) use part;

impl<T: Bindable> Bound<T> {
    pub fn new(
        get: impl Fn() -> T + Send + Sync + 'static,
        set: impl Fn(T) + Send + Sync + 'static,
    ) -> Self {
        Self {
            value: Memo::new(move |_| get()),
            change: Callback::new(set),
        }
    }

    pub fn of(signal: RwSignal<T>) -> Self {
        Self::new(move || signal.get(), move |value| signal.set(value))
    }

    pub fn get(self) -> T {
        self.value.get()
    }

    pub fn set(self, value: T) {
        self.change.run(value);
    }

    pub fn update(self, change: impl FnOnce(&mut T)) {
        let mut value = self.value.get_untracked();
        change(&mut value);
        self.set(value);
    }

    /// Something about the value, which changes only when that does.
    pub fn watch<U: Bindable>(self, get: impl Fn(&T) -> U + Send + Sync + 'static) -> Memo<U> {
        Memo::new(move |_| self.value.with(&get))
    }

    pub fn map<U: Bindable>(
        self,
        get: impl Fn(&T) -> U + Send + Sync + 'static,
        set: impl Fn(&mut T, U) + Send + Sync + 'static,
    ) -> Bound<U> {
        Bound {
            value: self.watch(get),
            change: Callback::new(move |part| self.update(|whole| set(whole, part))),
        }
    }

    /// The value as a text. What was typed stays as typed while it still means the value.
    pub fn as_text(self, show: fn(&T) -> String, read: fn(&str) -> T) -> Bound<String> {
        let typed = RwSignal::new(None::<(String, T)>);
        let get = move || match (typed.get(), self.get()) {
            (Some((text, meant)), value) if meant == value => text,
            (_, value) => show(&value),
        };
        Bound::new(get, move |text: String| {
            let meant = read(&text);
            typed.set(Some((text, meant.clone())));
            self.set(meant);
        })
    }
}

impl<T: Bindable + Default> Bound<Vec<T>> {
    /// A view for each item, which stays in place while the item is edited.
    pub fn each<View: IntoView + 'static>(
        self,
        show: impl Fn(usize, Bound<T>) -> View + Clone + Send + 'static,
    ) -> impl IntoView {
        let length = self.watch(Vec::len);
        let item = move |at: usize| {
            // An item that has been removed is asked for once more before its view goes.
            let get = move |items: &Vec<T>| items.get(at).cloned().unwrap_or_default();
            let set = move |items: &mut Vec<T>, item| _ = items.get_mut(at).map(|own| *own = item);
            show(at, self.map(get, set))
        };
        view! { <For each=move || 0..length.get() key=|at| *at children=item /> }
    }

    pub fn add(self) {
        self.update(|items| items.push(T::default()));
    }

    pub fn remove(self, at: usize) {
        self.update(|items| _ = items.remove(at));
    }
}
