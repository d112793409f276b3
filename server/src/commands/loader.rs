//! What `--loader` names: a YAML file, or a saved loader's code.

use std::path::Path;

use engine::catalog::Basis;
use engine::definition::{Code, Definition};
use engine::notes::{Note, NoteCode};
use service::Service;

pub enum Loader {
    File(Box<Definition>),
    Saved(Code),
}

impl Loader {
    pub fn named(text: &str) -> Result<Self, Box<Note>> {
        let path = Path::new(text);
        if let Ok(code) = text.parse()
            && !path.is_file()
        {
            return Ok(Self::Saved(code));
        }
        let wrong = |error| Note::new(NoteCode::WrongSetting, format!("{text}: {error}"));
        Ok(Self::File(
            Definition::from_yaml(&super::read(path)?)
                .map_err(wrong)?
                .into(),
        ))
    }

    /// The definition, with what it is based on.
    pub async fn definition(self, service: &Service) -> Result<(Definition, Basis), Box<Note>> {
        let saved = match self {
            Self::File(definition) => return Ok((*definition, Basis::Any)),
            Self::Saved(code) => service.loader(&super::actor(), &code).await,
        };
        match saved {
            Ok(saved) => Ok((saved.definition, Basis::Version(saved.version))),
            Err(error) if error.is_refusal() => {
                Err(Note::new(NoteCode::WrongSetting, error.to_string()).into())
            }
            Err(error) => Err(super::failure(error)),
        }
    }
}
