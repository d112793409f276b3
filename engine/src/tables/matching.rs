//! Which input of a source a file goes to, by its name.

use crate::definition::Input;
use crate::names::quoted;
use crate::notes::{Note, NoteCode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matched {
    /// Its position among the source's inputs.
    pub input: usize,
    pub is_full: bool,
}

/// `%` stands for any characters, or none. Case does not count.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let [pattern, name] = [pattern, name].map(crate::names::fold);
    let mut pieces = pattern.split('%');
    let Some(rest) = name.strip_prefix(pieces.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = pieces.next_back() else {
        return rest.is_empty() && !pattern.is_empty();
    };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|own| own.ends_with(last))
}

fn patterns(input: &Input) -> impl Iterator<Item = (&str, bool)> {
    let both = [
        (input.full_pattern(), true),
        (input.incremental_file_name_pattern.trim(), false),
    ];
    both.into_iter().filter(|own| !own.0.is_empty())
}

/// # Errors
/// Where no input's pattern matches, or more than one.
pub fn input_for(inputs: &[Input], file_name: &str) -> Result<Matched, Box<Note>> {
    let mut found = Vec::new();
    for (input, own) in inputs.iter().enumerate() {
        // Of one input's two patterns, the one that says more of the name counts.
        let said = |pattern: &str| pattern.replace('%', "").len();
        let matching: Vec<_> = patterns(own)
            .filter(|own| matches(own.0, file_name))
            .collect();
        let most = matching.iter().map(|own| said(own.0)).max();
        let best = matching.into_iter().filter(|own| Some(said(own.0)) == most);
        found.extend(best.map(|(pattern, is_full)| (pattern, Matched { input, is_full })));
    }
    let listed = |patterns: Vec<&str>| {
        patterns
            .into_iter()
            .map(quoted)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let message = match &found[..] {
        [only] => return Ok(only.1),
        [] if inputs.is_empty() => "matches no input, since the source has none yet.".to_owned(),
        [] => {
            let all = inputs.iter().flat_map(patterns).map(|own| own.0).collect();
            format!("matches no input. The patterns are {}.", listed(all))
        }
        _ => format!(
            "matches more than one pattern: {}. Rename it, or change a pattern.",
            listed(found.iter().map(|own| own.0).collect())
        ),
    };
    Err(Note::new(
        NoteCode::NoInput,
        format!("The file {} {message}", quoted(file_name)),
    )
    .into())
}

/// The patterns of the required inputs that none of these files goes to.
pub fn awaited<'a>(inputs: &[Input], file_names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let found: Vec<_> = file_names
        .filter_map(|own| input_for(inputs, own).ok())
        .collect();
    let is_missing =
        |own: &(usize, &Input)| own.1.required && found.iter().all(|file| file.input != own.0);
    let missing = inputs.iter().enumerate().filter(is_missing);
    missing
        .filter_map(|own| Some(patterns(own.1).next()?.0.to_owned()))
        .collect()
}

/// Whether a name is of the kind that a client gives a file until all of it is sent.
pub fn is_temporary(file_name: &str) -> bool {
    const ENDINGS: [&str; 8] = [
        "part",
        "filepart",
        "partial",
        "tmp",
        "temp",
        "uploading",
        "writing",
        "crdownload",
    ];
    const EXTENSIONS: &str =
        "csv tsv psv txt dat json ndjson jsonl xml xlsx xlsm xlsb xls ods html";
    let name = file_name.to_lowercase();
    let is_finished = name
        .rsplit_once('.')
        .is_some_and(|own| EXTENSIONS.split(' ').any(|known| known == own.1));
    let is_marked = !is_finished && name.split('.').skip(1).any(|own| ENDINGS.contains(&own));
    is_marked || name.starts_with(['.', '~']) || name.ends_with('~')
}
