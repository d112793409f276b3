use engine::notes::{Level, Note};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Icon {
    Loom,
    Upload,
    Sheet,
    Table,
    Graph,
    Clock,
    Play,
    Chart,
    Layers,
    Tag,
    Sliders,
    Person,
    People,
    List,
    Lock,
    Close,
    Plus,
    Done,
    Warning,
    Problem,
    LeftOut,
}

impl Icon {
    /// The class and the icon of a note's level.
    pub fn of_note(note: &Note) -> (&'static str, Self) {
        match note.code.level() {
            Level::Problem => ("problem", Self::Problem),
            Level::Warning => ("warning", Self::Warning),
            Level::LeftOut => ("left-out", Self::LeftOut),
        }
    }

    /// A line drawing that goes with a text, so screen readers skip it.
    pub fn view(self) -> impl IntoView {
        const RING: &str = "M2 8a6 6 0 1 0 12 0A6 6 0 1 0 2 8";
        let (outline, inside) = match self {
            Self::Loom => ("M5.5 2v12M10.5 2v12", "M2 5.5h12M2 10.5h12"),
            Self::Upload => ("M2.5 10.5v3h11v-3", "M8 10.5v-8M5 5.5l3-3 3 3"),
            Self::Sheet => ("M2.5 2.5h11v11h-11z", "M2.5 6.5h11M6.5 2.5v11"),
            Self::Table => ("M2.5 3.5h11v9h-11z", "M2.5 6.5h11M2.5 9.5h11M8 6.5v6"),
            Self::Graph => (
                "M6.5 2h3v3h-3zM2 11h3v3H2zM11 11h3v3h-3z",
                "M7 5l-3 6M9 5l3 6M5 12.5h6",
            ),
            Self::Clock => (RING, "M8 4.5V8l2.5 1.5"),
            Self::Play => (RING, "M6.7 5.5v5l4-2.5z"),
            Self::Chart => ("M2.5 2.5v11h11", "M5 10.5l2.5-4 2.5 2 3.5-5"),
            Self::Layers => ("M8 2.5l6 3-6 3-6-3z", "M2 8.3l6 3 6-3M2 11l6 3 6-3"),
            Self::Tag => ("M2.5 2.5h5.3l6 6-5.3 5.3-6-6z", "M5.5 5.5v.1"),
            Self::Sliders => ("M2.5 5h11M2.5 11h11", "M10 3v4M6 9v4"),
            Self::Person => (
                "M5.5 5a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
                "M3 14a5 4.5 0 0 1 10 0",
            ),
            Self::People => (
                "M4 5.5a2 2 0 1 0 4 0 2 2 0 1 0-4 0M2 13.5a4 4 0 0 1 8 0",
                "M10 3.5a2 2 0 0 1 0 4M12 10a4 4 0 0 1 2 3.5",
            ),
            Self::List => ("M6 4h7.5M6 8h7.5M6 12h7.5", "M2.8 4v.1M2.8 8v.1M2.8 12v.1"),
            Self::Lock => ("M3.5 7.5h9v6h-9z", "M5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5"),
            Self::Close => ("M4.5 4.5l7 7", "M11.5 4.5l-7 7"),
            Self::Plus => ("M8 3.5v9", "M3.5 8h9"),
            Self::Done => (RING, "M5.3 8.2l1.9 1.9 3.5-3.9"),
            Self::Warning => ("M8 2.2l6.3 11.3H1.7z", "M8 6.5v3M8 11.5v.1"),
            Self::Problem => (RING, "M8 4.8v3.7M8 11v.1"),
            Self::LeftOut => (RING, "M5.3 8h5.4"),
        };
        view! {
            <svg class="glyph" viewBox="0 0 16 16" aria-hidden="true">
                <path d=format!("{outline}{inside}") />
            </svg>
        }
    }
}

#[component]
pub fn Restricted() -> impl IntoView {
    view! { <span class="badge">{Icon::Lock.view()} "restricted"</span> }.into_any()
}
