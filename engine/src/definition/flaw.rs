/// A mistake in a loader, with the key and the value that have it.
#[derive(Debug, PartialEq)]
pub struct Flaw {
    pub key: &'static str,
    pub value: String,
    pub message: String,
}

pub(crate) fn ensure(
    holds: bool,
    key: &'static str,
    value: &str,
    message: impl ToString,
) -> Result<(), Flaw> {
    match holds {
        true => Ok(()),
        false => Err(Flaw {
            key,
            value: value.to_owned(),
            message: message.to_string(),
        }),
    }
}

impl super::Definition {
    /// # Errors
    /// With the first flaw of its graph, its tables, its source or its alerts.
    pub fn check(&self) -> Result<(), Flaw> {
        for name in self.graph.iter().map(|own| &own.name) {
            let is_plain = name
                .chars()
                .all(|own| own.is_alphanumeric() || "-_ ".contains(own));
            let message = "Name the graph with up to 64 letters, digits, spaces, - and _.";
            ensure(
                is_plain && name == name.trim() && (1..=64).contains(&name.chars().count()),
                "name",
                name,
                message,
            )?;
        }
        crate::tables::check(self).and_then(|()| crate::fetch::check(self))
    }
}
