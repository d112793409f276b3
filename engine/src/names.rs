//! How the texts of a sheet become labels, names and ids.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::sheet::is_blank;

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// A label as it is kept: trimmed, with single spaces and composed accents.
pub fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    for word in text.split(is_blank).filter(|word| !word.is_empty()) {
        if !tidied.is_empty() {
            tidied.push(' ');
        }
        tidied.push_str(word);
    }
    if tidied.is_ascii() {
        tidied
    } else {
        tidied.nfc().collect()
    }
}

/// A key that is equal for texts that differ only in case, spacing or the shape of an apostrophe.
pub fn fold(text: &str) -> String {
    let folded = tidy(text).to_lowercase();
    if folded.is_ascii() {
        folded
    } else {
        folded.replace('’', "'")
    }
}

/// Like [`fold`], and also blind to footnote marks, which come and go between releases.
pub fn heading_key(text: &str) -> String {
    fold(without_marks(text))
}

/// The plain form of a full-width character, or of a typeset minus or space.
pub fn narrowed(character: char) -> char {
    match character {
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(character) - 0xFEE0).unwrap_or(' '),
        '−' | '–' | '‐' | '‑' | '‒' => '-',
        other if is_blank(other) => ' ',
        other => other,
    }
}

pub fn superscript(character: char) -> char {
    let digit = character.to_digit(10);
    digit.map_or(character, |digit| SUPERSCRIPTS[digit as usize])
}

pub fn is_superscript(character: char) -> bool {
    SUPERSCRIPTS.contains(&character)
}

/// A label without the footnote marks at its end: `Coal **`, `Wages 1)`, `Total [note 3]`.
pub fn without_marks(text: &str) -> &str {
    let mut text = text.trim_matches(is_blank);
    while let Some(rest) = without_last_mark(text).filter(|rest| !rest.trim().is_empty()) {
        text = rest.trim_end_matches(is_blank);
    }
    text
}

fn without_last_mark(text: &str) -> Option<&str> {
    if let Some(rest) = text
        .strip_suffix(['*', '†', '‡', '※'])
        .or(text.strip_suffix(" #"))
    {
        return Some(rest);
    }
    if let Some(rest) = text.strip_suffix(is_superscript) {
        // The ² of m² and km² is no footnote.
        let word = rest.rsplit(|c: char| !c.is_alphabetic()).next();
        let is_unit = matches!(word, Some("m" | "km" | "cm" | "mm" | "ft" | "Nm" | "Sm"));
        return (!is_unit).then_some(rest);
    }
    let is_number = |text: &str| matches!(text.as_bytes(), [b'1'..=b'9'] | [b'1', b'0'..=b'9']);
    if let Some((rest, inner)) = text
        .strip_suffix(']')
        .and_then(|text| text.rsplit_once('['))
    {
        return (is_number(inner) || inner.to_lowercase().starts_with("note")).then_some(rest);
    }
    let (rest, mark) = text.strip_suffix([')', '/'])?.rsplit_once(' ')?;
    let closes_bracket = rest.matches('(').count() > rest.matches(')').count();
    (is_number(mark.trim_start_matches('(')) && !closes_bracket).then_some(rest)
}

fn is_letter_or_digit(character: char) -> bool {
    character.is_alphanumeric() || is_combining_mark(character)
}

/// The name of a property or field with this heading: letters, digits and `_`.
pub fn name_of(heading: &str) -> String {
    let keep = |c| if is_letter_or_digit(c) { c } else { '_' };
    tidy(heading).chars().map(keep).collect()
}

/// A name for a heading that none of `taken` has.
pub fn free_name(heading: &str, taken: impl Fn(&str) -> bool) -> String {
    let name = name_of(heading);
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut candidates = std::iter::once(name.clone()).chain(numbered);
    candidates.find(|name| !taken(name)).unwrap_or_default()
}

/// A text as part of an id: anything but letters, digits, `.`, `_` and `-` becomes `_`.
pub fn id_of(text: &str) -> String {
    let keep = |c| {
        if is_letter_or_digit(c) || c == '.' || c == '-' {
            c
        } else {
            '_'
        }
    };
    text.chars().map(keep).collect()
}

/// A name or id with no `_` at its ends or beside another.
pub fn compact(id: &str) -> String {
    let words: Vec<_> = id.split('_').filter(|word| !word.is_empty()).collect();
    words.join("_")
}

/// The candidate that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness = |candidate: &str| strsim::jaro_winkler(&name, &candidate.to_lowercase());
    let scored = candidates.into_iter().map(|own| (likeness(own), own));
    let best = scored
        .filter(|(score, _)| *score > 0.7)
        .min_by(|a, b| b.0.total_cmp(&a.0));
    best.map(|(_, candidate)| candidate)
}

/// A text short enough to quote in a message, with its quotation marks.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("“{}…”", tidy(&text[..end])),
        None => format!("“{}”", tidy(text)),
    }
}
