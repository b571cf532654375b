//! Keeps users' text and file names from reaching a terminal as escape codes.

use std::io::{self, Write};

/// Passes text on with each control character but tabs and line ends written out, as in `\u001b`.
/// Inside a JSON string that means the same character, so JSON goes through here too.
pub(crate) struct Printable<W>(pub W);

impl<W: Write> Write for Printable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // In UTF-8, the controls from U+0080 to U+009F are that byte after 0xC2.
        let is_control = |index: usize| match bytes[index..] {
            [b'\t' | b'\n', ..] | [b'\r', b'\n', ..] => false,
            [..0x20 | 0x7f, ..] | [0xc2, 0x80..0xa0, ..] => true,
            _ => false,
        };
        match (0..bytes.len()).find(|&index| is_control(index)) {
            Some(0) => {
                let length = 1 + usize::from(bytes[0] == 0xc2);
                write!(self.0, "\\u{:04x}", bytes[length - 1]).map(|()| length)
            }
            end => {
                let clean = &bytes[..end.unwrap_or(bytes.len())];
                self.0.write_all(clean).map(|()| clean.len())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
