//! Takes a file out of gzip or zip.

use std::io::{Cursor, Read};

use crate::names::quoted;
use crate::read::MAX_FILE_SIZE;

fn whole(packed: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = packed
        .take(MAX_FILE_SIZE as u64 + 1)
        .read_to_end(&mut bytes);
    match read.map_err(|error| format!("The answer cannot be unpacked: {error}."))? > MAX_FILE_SIZE
    {
        true => Err(format!(
            "The answer unpacks to more than the limit of {} MB.",
            MAX_FILE_SIZE >> 20
        )),
        false => Ok(bytes),
    }
}

/// A file's name and content. `member` is the pattern of the one to take from an archive of
/// several.
///
/// # Errors
/// When it is damaged or too large, or when not just one file of an archive matches.
pub fn unpacked(
    (mut name, mut bytes): (String, Vec<u8>),
    member: &str,
) -> Result<(String, Vec<u8>), String> {
    if bytes.starts_with(&[0x1F, 0x8B]) {
        bytes = whole(flate2::read::MultiGzDecoder::new(&bytes[..]))?;
        name.truncate(name.trim_end_matches(".gz").len());
    }
    // A damaged workbook gets its message from its own reader.
    let Some(Ok(mut archive)) = bytes
        .starts_with(b"PK")
        .then(|| zip::ZipArchive::new(Cursor::new(&bytes[..])))
    else {
        return Ok((name, bytes));
    };
    let names = (0..archive.len()).filter_map(|at| {
        let file = archive.by_index_raw(at).ok()?;
        Some((
            at,
            file.enclosed_name()?.to_string_lossy().into_owned(),
            file.is_file(),
        ))
    });
    let files: Vec<_> = names
        .filter(|own| own.2 && !own.1.starts_with("__MACOSX"))
        .collect();
    if files
        .iter()
        .any(|own| ["[Content_Types].xml", "mimetype"].contains(&own.1.as_str()))
    {
        return Ok((name, bytes));
    }
    let base = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let is_wanted = |path: &str| {
        member.is_empty()
            || [path, &base(path)]
                .iter()
                .any(|own| crate::tables::matches(member, own))
    };
    match files
        .iter()
        .filter(|own| is_wanted(&own.1))
        .collect::<Vec<_>>()[..]
    {
        [(at, path, _)] => Ok((
            base(path),
            whole(
                archive
                    .by_index(*at)
                    .map_err(|own| format!("The archive cannot be read: {own}."))?,
            )?,
        )),
        _ => {
            let listed: Vec<_> = files.iter().take(10).map(|own| quoted(&own.1)).collect();
            Err(format!(
                "Name one file of the archive, with % for any text. It has {}.",
                listed.join(", ")
            ))
        }
    }
}
