//! The name and the code of something new.

use engine::definition::Code;
use leptos::prelude::*;

use crate::calls::Failure;
use crate::parts::{Bound, Text};

/// The code follows the name until it is typed.
#[derive(Clone, Copy)]
pub struct Naming {
    name: RwSignal<String>,
    code: Bound<String>,
}

impl Naming {
    pub fn new(name: String) -> Self {
        let (name, typed) = (RwSignal::new(name), RwSignal::new(None::<String>));
        let suggested = move || match name.get().trim() {
            "" => String::new(),
            name => Code::suggest(name).to_string(),
        };
        let code = Bound::new(
            move || typed.get().unwrap_or_else(suggested),
            move |code| typed.set(Some(code)),
        );
        Self { name, code }
    }

    pub fn with_code(self, code: String) -> Self {
        self.code.set(code);
        self
    }

    pub fn fields(self) -> impl IntoView {
        view! {
            <Text label="Name" value=Bound::of(self.name) />
            <Text label="Code" value=self.code />
        }
    }

    pub fn read(self) -> Result<(String, Code), Failure> {
        let name = self.name.get().trim().to_owned();
        if name.is_empty() {
            return Err(Failure::Refused("Give it a name.".to_owned()));
        }
        let code = self.code.get().parse::<Code>();
        Ok((
            name,
            code.map_err(|error| Failure::Refused(error.to_string()))?,
        ))
    }
}
