//! A file's bytes, as often as they are needed, and as text.

use std::io::{self, BufReader, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::definition::InputFormat;
use crate::sheet::is_blank;

/// The largest file that is read as a stream, in bytes.
pub const MAX_STREAMED_SIZE: u64 = 10 << 30;
const BUFFER: usize = 1 << 17;

pub trait Source {
    /// The file from its start.
    fn open(&self) -> io::Result<Box<dyn Read + '_>>;
}

impl Source for &[u8] {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(*self))
    }
}

pub(super) type Text<'a> = BufReader<Box<dyn Read + 'a>>;

/// The encoding with a name such as `Utf8`, `Unicode` or `windows-1252`.
pub(super) fn encoding_named(name: &str) -> Option<&'static Encoding> {
    let bare = name.to_lowercase().replace(['-', '_', ' '], "");
    let label = match bare.as_str() {
        "utf16" | "utf16le" | "unicode" => "utf-16le",
        "utf16be" | "bigendianunicode" => "utf-16be",
        "utf8" | "utf8bom" | "utf8sig" => "utf-8",
        "windows1252" | "ansi" => "windows-1252",
        "shiftjis" => "shift_jis",
        _ => name,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// The declared encoding, or else that which a pass over the file shows.
pub(super) fn encoding(source: &dyn Source, declared: &str) -> io::Result<&'static Encoding> {
    match encoding_named(declared) {
        Some(encoding) => Ok(encoding),
        None => crate::read::encoding(BufReader::with_capacity(BUFFER, source.open()?)),
    }
}

/// The file as UTF-8. What is broken stays broken, for its reader to say where.
pub(super) fn text<'a>(
    source: &'a dyn Source,
    encoding: &'static Encoding,
) -> io::Result<Text<'a>> {
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding).filter(|own| *own != encoding_rs::UTF_8))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source.open()?);
    let decoded: Box<dyn Read> = match encoding == encoding_rs::UTF_8 {
        true => Box::new(decoded),
        false => Box::new(Unmended(decoded)),
    };
    Ok(BufReader::with_capacity(BUFFER, decoded))
}

/// Breaks each mark that a decoder has put in place of bytes that it could not read.
struct Unmended<Decoded>(Decoded);

impl<Decoded: Read> Read for Unmended<Decoded> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        if let Some(at) = memchr::memmem::find(&buffer[..count], "\u{FFFD}".as_bytes()) {
            buffer[at] = 0xFF;
        }
        Ok(count)
    }
}

/// Enough of its start to tell what a file is.
pub(super) fn head(source: &dyn Source, encoding: &'static Encoding) -> io::Result<String> {
    let mut bytes = Vec::new();
    text(source, encoding)?
        .take(BUFFER as u64)
        .read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(crate) fn format_of(source: &dyn Source) -> io::Result<InputFormat> {
    let head = head(source, encoding_rs::UTF_8)?;
    let head = head.trim_start_matches(is_blank);
    let rest = head.get(1..).unwrap_or_default().trim_start();
    Ok(match head.chars().next() {
        Some('{') if rest.starts_with(['"', '}']) => InputFormat::Json,
        Some('[') if rest.starts_with(['{', '[', ']']) => InputFormat::Json,
        Some('<') if !crate::read::is_html(head) => InputFormat::Xml,
        _ => InputFormat::Delimited,
    })
}

/// Whether a file is JSON or XML, which only a file definition reads.
pub fn is_nested(source: &dyn Source) -> io::Result<bool> {
    Ok(format_of(source)? != InputFormat::Delimited)
}
