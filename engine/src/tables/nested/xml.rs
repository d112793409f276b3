//! XML as events, by local names. No entity is read but the five of XML itself.

use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::meter::Meter;
use super::{Events, Marked, Position};
use crate::notes::NoteCode;
use crate::read::{MAX_ROW_SIZE, ReadError};
use crate::tables::source::{self, Text};
use crate::tables::{Source, Stop};

/// The encoding that a file names in its first line, unless that can only be a leftover.
pub(super) fn declared(source: &dyn Source) -> Result<Option<String>, Stop> {
    let head = source::head(source, encoding_rs::UTF_8)?;
    let Ok(Event::Decl(own)) = Reader::from_str(&head).read_event() else {
        return Ok(None);
    };
    // A file that was readable this far, with no byte-order mark, is not UTF-16.
    let name = own.encoding().and_then(Result::ok).map(String::from);
    Ok(name.filter(|own| !own.to_lowercase().starts_with("utf-16")))
}

fn broken(at: Position, cause: impl std::fmt::Display) -> Stop {
    at.refusal(
        NoteCode::UnreadableFile,
        format!("the XML is broken: {cause}."),
    )
}

fn failure(at: Position, error: quick_xml::Error) -> Stop {
    match error {
        quick_xml::Error::Io(own) => std::sync::Arc::try_unwrap(own)
            .unwrap_or_else(std::io::Error::other)
            .into(),
        quick_xml::Error::Encoding(_) => ReadError::NotUtf8(at.0, at.1).into(),
        other => broken(at, other),
    }
}

fn open(element: &BytesStart<'_>, at: Position, events: &mut impl Events) -> Result<(), Stop> {
    events.open(element.local_name().into_inner(), at, false)?;
    for attribute in element.attributes() {
        let attribute = attribute.map_err(|own| broken(at, own))?;
        if attribute.key.as_namespace_binding().is_some()
            || attribute.key.0.starts_with("xsi:") && attribute.key.0 != "xsi:type"
        {
            continue;
        }
        let text = attribute
            .normalized_value(XmlVersion::default())
            .map_err(|own| failure(at, own))?;
        events.open(
            &format!("@{}", attribute.key.local_name().into_inner()),
            at,
            false,
        )?;
        if !text.is_empty() {
            events.value(&text, Marked::Nothing)?;
        }
        events.close()?;
    }
    Ok(())
}

fn referred(reference: &BytesRef<'_>, at: Position) -> Result<String, Stop> {
    if let Some(character) = reference
        .resolve_char_ref()
        .map_err(|own| failure(at, own))?
    {
        return Ok(character.to_string());
    }
    let message = || {
        format!(
            "the entity &{}; is not read. Only those of XML itself are, such as &amp;.",
            &**reference
        )
    };
    let text = quick_xml::escape::resolve_xml_entity(reference);
    text.map(str::to_owned)
        .ok_or_else(|| at.refusal(NoteCode::UnreadableFile, message()))
}

pub(super) fn read(text: Text<'_>, events: &mut impl Events) -> Result<(), Stop> {
    let mut xml = Reader::from_reader(Meter::new(text));
    xml.config_mut().expand_empty_elements = true;
    // The texts of the open elements, one after another, and where each starts.
    let (mut buffer, mut texts, mut starts, mut roots) = (Vec::new(), String::new(), Vec::new(), 0);
    loop {
        xml.get_mut().start_token();
        let at = xml.get_ref().at;
        buffer.clear();
        match xml
            .read_event_into(&mut buffer)
            .map_err(|own| failure(at, own))?
        {
            Event::Start(element) => {
                roots += usize::from(starts.is_empty());
                if roots > 1 {
                    return Err(broken(at, "a second element follows the root"));
                }
                // The space between two children is no text.
                let start = starts.last().copied().unwrap_or_default();
                if texts[start..].trim_ascii().is_empty() {
                    texts.truncate(start);
                }
                starts.push(texts.len());
                open(&element, at, events)?;
            }
            Event::End(_) => {
                let start = starts.pop().unwrap_or_default();
                let text = texts[start..].trim_ascii();
                if !text.is_empty() {
                    events.value(text, Marked::Nothing)?;
                }
                texts.truncate(start);
                events.close()?;
            }
            Event::Text(text) if starts.is_empty() && !text.trim_ascii().is_empty() => {
                return Err(broken(at, "there is text outside the root element"));
            }
            Event::Text(text) => texts += &text.xml10_content(),
            Event::CData(text) => texts += &text.xml10_content(),
            Event::GeneralRef(reference) => texts += &referred(&reference, at)?,
            Event::Eof if starts.is_empty() => return Ok(()),
            Event::Eof => return Err(broken(at, "it is cut off, with elements still open")),
            _ => {}
        }
        if texts.len() > MAX_ROW_SIZE {
            return Err(ReadError::RowTooLong(at.0).into());
        }
    }
}
