//! Text files as people save them, turned into one clean form, and errors that point into them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::escape::plain;
use crate::{Error, Result};

/// The largest text file that is read.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Reads a text file and [`decode`]s it. A file that cannot be opened is bad input.
pub(crate) fn read_text(path: &Path, encoding: Option<&str>) -> Result<String> {
    read_text_within(path, encoding, MAX_FILE_BYTES)
}

/// The same, for a kind of file that may have up to `limit` bytes.
pub(crate) fn read_text_within(path: &Path, encoding: Option<&str>, limit: u64) -> Result<String> {
    let name = path.display().to_string();
    let failure = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Error::Invalid(format!("{name}: no such file; check the path")),
        io::ErrorKind::IsADirectory => {
            Error::Invalid(format!("{name} is a folder; name a file inside it"))
        }
        io::ErrorKind::PermissionDenied | io::ErrorKind::NotADirectory => {
            Error::Invalid(format!("cannot read {name}: {error}"))
        }
        _ => Error::io(format!("read {name}"))(error),
    };
    let file = File::open(path).map_err(failure)?;
    let size = file.metadata().map_err(failure)?.len();
    check_size(&name, size, limit)?;
    // A pipe or a device has no size, so the read is bounded too.
    let limit = limit.min(size.max(MAX_FILE_BYTES));
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(failure)?;
    check_size(&name, bytes.len() as u64, limit)?;
    decode(&name, &bytes, encoding)
}

/// Turns a file's bytes into text with `\n` line ends and no byte-order mark.
///
/// A mark decides the encoding, then the `encoding` label, and then chardetng's guess.
pub(crate) fn decode(name: &str, bytes: &[u8], encoding: Option<&str>) -> Result<String> {
    let encoding = encoding.map_or_else(|| Ok(guess(bytes)), named_encoding)?;
    let (text, encoding, damaged) = encoding.decode(bytes);
    let text = with_plain_line_ends(text);
    if text.starts_with("PK\u{3}\u{4}") {
        let remedy = "save it as CSV or plain text";
        return Err(Error::Invalid(format!("{name} is a workbook or a zip archive; {remedy}")));
    }
    if let Some(offset) = text.find('\0') {
        let message = "a zero byte, so this is not a text file, unless it is UTF-16 with no \
                       byte-order mark; save it as UTF-8, or add ‹encoding utf-16le› or utf-16be";
        return Err(syntax_error(name, &text, offset, message));
    }
    if damaged {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let message = format!(
            "this is not valid {}; save the file as UTF-8, or name its encoding with ‹encoding›",
            encoding.name()
        );
        return Err(syntax_error(name, &text, offset, message));
    }
    Ok(without_code_fence(text))
}

/// Empties the fence lines around text copied from a Markdown page.
fn without_code_fence(mut text: String) -> String {
    let body = text.trim();
    if let (true, true, Some(first)) =
        (body.starts_with("```"), body.ends_with("\n```"), body.find('\n'))
    {
        let (start, end) = (text.len() - text.trim_start().len(), text.trim_end().len());
        text.truncate(end - "```".len());
        text.replace_range(start..start + first, "");
    }
    text
}

/// An error at byte `offset` of `text`, the contents of `file`.
pub(crate) fn syntax_error(
    file: &str,
    text: &str,
    offset: usize,
    message: impl Into<String>,
) -> Error {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    Error::Syntax {
        file: file.to_owned(),
        line: before.bytes().filter(|&byte| byte == b'\n').count() + 1,
        column: before[line_start..].chars().count() + 1,
        message: message.into(),
    }
}

/// Gives an error that has no place yet the place `offset` in `text`, the contents of `file`.
pub(crate) fn locate(file: &str, text: &str, offset: usize, error: Error) -> Error {
    match error {
        Error::Invalid(message) => syntax_error(file, text, offset, message),
        Error::TooLarge(message) => Error::TooLarge(format!("{file}: {message}")),
        other => other,
    }
}

/// The start of a user's text, fit to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let end = text.floor_char_boundary(60);
    plain(&text[..end]) + if end < text.len() { "..." } else { "" }
}

/// Refuses the `text` of a `kind` of file that has a lower limit than text files in general.
pub(super) fn check_length(file: &str, text: &str, limit: usize, kind: &str) -> Result<()> {
    if text.len() <= limit {
        return Ok(());
    }
    Err(Error::TooLarge(format!("{file} is over {} MiB, the limit for {kind}", limit >> 20)))
}

fn check_size(name: &str, bytes: u64, limit: u64) -> Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    let reason = if limit == MAX_FILE_BYTES { "for a text file" } else { "that ‹memory› sets" };
    Err(Error::TooLarge(format!("{name} is over {} MiB, the limit {reason}", limit >> 20)))
}

fn named_encoding(label: &str) -> Result<&'static Encoding> {
    // Python and iconv write a hyphen where the web's labels have none: latin-1, cp-1251.
    let find = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    let found = find(label).or_else(|| find(&label.replace(['-', '_'], "")));
    found.ok_or_else(|| {
        Error::Invalid(format!(
            "unknown encoding `{label}`; use a label such as utf-8, utf-16le, latin1, \
             windows-1251 or shift_jis"
        ))
    })
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // The detector would say the same of valid UTF-8, but far more slowly.
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// Also drops repeated byte-order marks, and the end-of-file mark of DOS.
fn with_plain_line_ends(text: Cow<'_, str>) -> String {
    let body = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if body.len() == text.len() && !body.contains('\r') {
        return text.into_owned();
    }
    let mut plain = String::with_capacity(body.len());
    for line in body.split_inclusive('\n') {
        let Some(line) = line.strip_suffix('\n') else {
            plain.push_str(&line.replace('\r', "\n"));
            break;
        };
        plain.push_str(&line.trim_end_matches('\r').replace('\r', "\n"));
        plain.push('\n');
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "café,b\n1,2\n";

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_common_way_to_save_gives_the_clean_text() {
        let marked = format!("\u{feff}{CLEAN}");
        let files = [
            marked.clone().into_bytes(),
            CLEAN.replace('\n', "\r\n").into_bytes(),
            CLEAN.replace('\n', "\r\r\n").into_bytes(),
            CLEAN.replace('\n', "\r").into_bytes(),
            b"caf\xe9,b\n1,2\n\x1a".to_vec(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(decode("f", &bytes, None).unwrap(), CLEAN, "{bytes:?}");
        }
    }

    #[test]
    fn a_named_encoding_is_used_and_checked() {
        for label in ["windows-1251", "CP1251", "cp-1251"] {
            assert_eq!(decode("f", b"\xc4\xe0", Some(label)).unwrap(), "Да");
        }
        let error = decode("f", b"a\nb\xe9", Some("utf8")).unwrap_err().to_string();
        assert!(error.starts_with("f:2:2: this is not valid UTF-8"), "{error}");
        let unmarked = utf16(CLEAN, u16::to_be_bytes);
        assert!(decode("f", &unmarked, None).unwrap_err().to_string().contains("utf-16be"));
        assert_eq!(decode("f", &unmarked, Some("utf-16be")).unwrap(), CLEAN);
        assert!(decode("f", b"", Some("klingon")).unwrap_err().is_bad_input());
    }

    #[test]
    fn missing_and_binary_files_are_bad_input() {
        assert!(read_text(Path::new("no/such/file.csv"), None).unwrap_err().is_bad_input());
        assert!(decode("f", b"PK\x03\x04abc", None).unwrap_err().to_string().contains("workbook"));
        assert!(decode("f", &[0; 64], None).unwrap_err().to_string().contains("not a text file"));
    }
}
