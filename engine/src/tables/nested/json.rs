//! JSON as events. A number is handed on as it is written, so none is rounded.

use struson::reader::{
    JsonReader, JsonReaderPosition, JsonStreamReader, ReaderError, ReaderSettings, SyntaxErrorKind,
    TransferError, ValueType,
};
use struson::writer::{JsonStreamWriter, JsonWriter};

use super::meter::Meter;
use super::{Events, MOST_DEPTH, Marked, Position};
use crate::notes::NoteCode;
use crate::tables::Stop;
use crate::tables::source::Text;

fn position(own: &JsonReaderPosition) -> Position {
    let from_one = |number: u64| u32::try_from(number + 1).unwrap_or(u32::MAX);
    own.line_pos.as_ref().map_or(Position(1, 1), |own| {
        Position(from_one(own.line), from_one(own.column))
    })
}

fn cause(kind: &SyntaxErrorKind) -> &'static str {
    use SyntaxErrorKind::*;
    match kind {
        IncompleteDocument => "the JSON is cut off: its end is missing.",
        TrailingData => {
            "more follows the end of the JSON. For an object on each line, set \
             multiJsonObjectFileFormat to true."
        }
        MissingComma => "the JSON lacks a comma.",
        MissingColon => "the JSON lacks a colon.",
        UnexpectedComma | TrailingCommaNotEnabled => "the JSON has a comma too many.",
        UnexpectedClosingBracket => "the JSON has a bracket that closes nothing.",
        MalformedNumber | TrailingDataAfterNumber => "the JSON has a broken number.",
        NotEscapedControlCharacter => {
            "a string of the JSON has a line break or tab, or is never closed."
        }
        UnknownEscapeSequence | MalformedEscapeSequence | UnpairedSurrogatePairEscapeSequence => {
            "a string of the JSON has a broken escape."
        }
        _ => "this is not JSON.",
    }
}

impl From<ReaderError> for Stop {
    fn from(error: ReaderError) -> Self {
        match error {
            ReaderError::SyntaxError(own) => {
                position(&own.location).refusal(NoteCode::UnreadableFile, cause(&own.kind))
            }
            ReaderError::MaxNestingDepthExceeded { location, .. } => position(&location).too_deep(),
            ReaderError::IoError { error, location }
                if error.kind() == std::io::ErrorKind::InvalidData =>
            {
                let Position(line, column) = position(&location);
                crate::read::ReadError::NotUtf8(line, column).into()
            }
            ReaderError::IoError { error, .. } => error.into(),
            other => Self::refused(
                NoteCode::UnreadableFile,
                format!("The JSON cannot be read: {other}."),
            ),
        }
    }
}

struct Walker<'a, 'b, Told> {
    json: JsonStreamReader<Meter<'a>>,
    events: &'b mut Told,
    /// Names to read into again.
    spare: Vec<String>,
}

pub(super) fn read(text: Text<'_>, has_many: bool, events: &mut impl Events) -> Result<(), Stop> {
    let settings = ReaderSettings {
        allow_multiple_top_level: has_many,
        track_path: false,
        max_nesting_depth: Some(MOST_DEPTH),
        restrict_number_values: false,
        ..ReaderSettings::default()
    };
    let mut walker = Walker {
        json: JsonStreamReader::new_custom(Meter::new(text), settings),
        events,
        spare: Vec::new(),
    };
    walker.member("", false)?;
    while has_many && walker.json.has_next()? {
        walker.member("", true)?;
    }
    Ok(walker.json.consume_trailing_whitespace()?)
}

impl<Told: Events> Walker<'_, '_, Told> {
    fn member(&mut self, name: &str, is_item: bool) -> Result<(), Stop> {
        self.json.reader_mut().start_token();
        let kind = self.json.peek()?;
        let at = position(&self.json.current_position(false));
        if kind == ValueType::Array && !self.events.takes_whole(name, at)? {
            self.json.begin_array()?;
            while self.json.has_next()? {
                self.member(name, true)?;
            }
            return Ok(self.json.end_array()?);
        }
        self.events.open(name, at, is_item)?;
        match kind {
            ValueType::Object => self.object()?,
            ValueType::Array => {
                let text = self.written()?;
                self.events.value(&text, Marked::String)?;
            }
            ValueType::String => self.events.value(self.json.next_str()?, Marked::String)?,
            ValueType::Number => self
                .events
                .value(self.json.next_number_as_str()?, Marked::Number)?,
            ValueType::Boolean => self.events.value(
                if self.json.next_bool()? {
                    "true"
                } else {
                    "false"
                },
                Marked::Boolean,
            )?,
            ValueType::Null => {
                self.json.next_null()?;
                self.events.value("", Marked::Null)?;
            }
        }
        self.events.close()
    }

    fn object(&mut self) -> Result<(), Stop> {
        let mut name = self.spare.pop().unwrap_or_default();
        self.json.begin_object()?;
        while self.json.has_next()? {
            self.json.next_name()?.clone_into(&mut name);
            self.member(&name, false)?;
        }
        self.spare.push(name);
        Ok(self.json.end_object()?)
    }

    /// The next value as JSON.
    fn written(&mut self) -> Result<String, Stop> {
        let mut bytes = Vec::new();
        let mut writer = JsonStreamWriter::new(&mut bytes);
        self.json
            .transfer_to(&mut writer)
            .map_err(|error| match error {
                TransferError::ReaderError(own) => Stop::from(own),
                TransferError::WriterError(own) => own.into(),
            })?;
        writer.finish_document()?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
