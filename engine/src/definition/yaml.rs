use super::Definition;

/// What is wrong with a loader's YAML, with its line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct YamlError(String);

impl Definition {
    /// # Errors
    /// When the text is not YAML, lacks `code` or `layout`, or has a key that no loader has.
    pub fn from_yaml(bytes: &[u8]) -> Result<Self, YamlError> {
        let options = serde_saphyr::options! { with_snippet: false };
        serde_saphyr::from_reader_with_options(bytes, options)
            .map_err(|error| YamlError(error.to_string()))
    }

    /// # Errors
    /// When the YAML library refuses to write a value.
    pub fn to_yaml(&self) -> Result<String, YamlError> {
        serde_saphyr::to_string(self).map_err(|error| YamlError(error.to_string()))
    }
}
