//! XML as events, by local names. No entity is read but the five of XML itself.

use std::ops::Range;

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

/// The texts of the open elements, one after another. A child's counts for its parent too where
/// it stands within the parent's own, as in `A <b>big</b> man`.
#[derive(Default)]
struct Texts {
    all: String,
    /// For each element, from its start to the end of its own last text that is not blank.
    spans: Vec<Range<usize>>,
}

impl Texts {
    /// The most of children's texts that is kept in case their parent's goes on.
    const MOST_WITHIN: usize = 1 << 16;

    fn open(&mut self) {
        // The space between two children is no text.
        if let Some(own) = self.spans.last()
            && (own.is_empty() || self.all.len() - own.end > Self::MOST_WITHIN)
        {
            self.all.truncate(own.end);
        }
        self.spans.push(self.all.len()..self.all.len());
    }

    fn add(&mut self, text: &str) {
        self.all += text;
        if let Some(own) = self
            .spans
            .last_mut()
            .filter(|_| !text.trim_ascii().is_empty())
        {
            own.end = self.all.len();
        }
    }

    fn innermost(&self) -> &str {
        self.spans
            .last()
            .map_or("", |own| self.all[own.clone()].trim_ascii())
    }

    fn close(&mut self) {
        let own = self.spans.pop().unwrap_or_default();
        if self.spans.last().is_none_or(Range::is_empty) {
            self.all.truncate(own.start);
        }
    }
}

pub(super) fn read(text: Text<'_>, events: &mut impl Events) -> Result<(), Stop> {
    let mut xml = Reader::from_reader(Meter::new(text));
    xml.config_mut().expand_empty_elements = true;
    let (mut buffer, mut texts, mut roots) = (Vec::new(), Texts::default(), 0);
    loop {
        xml.get_mut().start_token();
        let at = xml.get_ref().at;
        buffer.clear();
        match xml
            .read_event_into(&mut buffer)
            .map_err(|own| failure(at, own))?
        {
            Event::Start(element) => {
                roots += usize::from(texts.spans.is_empty());
                if roots > 1 {
                    return Err(broken(at, "a second element follows the root"));
                }
                texts.open();
                open(&element, at, events)?;
            }
            Event::End(_) => {
                let text = texts.innermost();
                if !text.is_empty() {
                    events.value(text, Marked::Nothing)?;
                }
                texts.close();
                events.close()?;
            }
            Event::Text(text) if texts.spans.is_empty() && !text.trim_ascii().is_empty() => {
                return Err(broken(at, "there is text outside the root element"));
            }
            Event::Text(text) => texts.add(&text.xml10_content()),
            Event::CData(text) => texts.add(&text.xml10_content()),
            Event::GeneralRef(reference) => texts.add(&referred(&reference, at)?),
            Event::Eof if texts.spans.is_empty() => return Ok(()),
            Event::Eof => return Err(broken(at, "it is cut off, with elements still open")),
            _ => {}
        }
        if texts.all.len() > MAX_ROW_SIZE {
            return Err(ReadError::RowTooLong(at.0).into());
        }
    }
}
