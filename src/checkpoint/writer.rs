//! Streams an engine's tables out, one chunk at a time.

use std::io::{Seek, SeekFrom, Write};

use xxhash_rust::xxh3::xxh3_64;

use super::header::{Digest, Header};
use super::layout::{CODEC_PLAIN, Entry, MAGIC, Preamble, VERSION, seal};
use super::sections::{self, EngineState};
use crate::engine::Engine;
use crate::{Error, Result};

/// The digest that a checkpoint of `engine` would have.
pub(crate) fn digest(engine: &mut dyn Engine) -> Result<Digest> {
    each_chunk(engine, |_, _, _| Ok(()))
}

/// Writes a whole checkpoint to the empty `file`, which messages call `name`.
pub(super) fn write(
    file: &mut (impl Write + Seek),
    name: &str,
    header: &Header,
    engine: &mut dyn Engine,
) -> Result<Digest> {
    let failed = |error| Error::io(format!("write {name}"))(error);
    let state = EngineState { iterations: engine.iterations(), bytes: engine.save_state() };
    let encoded_header = sections::encode(header, state);
    let mut preamble = Preamble {
        file_bytes: 0,
        header_bytes: encoded_header.len() as u64,
        chunks: engine.chunk_count() as u64,
        digest: 0,
        header_checksum: crc32fast::hash(&encoded_header),
    };

    let mut offset = preamble.entry_start(preamble.chunks);
    let mut index = Vec::new();
    file.seek(SeekFrom::Start(offset)).map_err(failed)?;
    let digest = each_chunk(engine, |chunk, bytes, hash| {
        let length = bytes.len() as u64;
        let entry = Entry {
            offset,
            stored_bytes: length,
            plain_bytes: length,
            hash,
            codec: CODEC_PLAIN,
            precision_bits: header.precision_bits(),
        };
        seal(entry, chunk as u32, &mut index);
        offset += length;
        file.write_all(bytes).map_err(failed)
    })?;

    (preamble.file_bytes, preamble.digest) = (offset, digest.0);
    let mut start = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    seal(preamble, VERSION, &mut start);
    file.rewind().map_err(failed)?;
    for part in [start, encoded_header, index] {
        file.write_all(&part).map_err(failed)?;
    }
    file.flush().map_err(failed)?;
    Ok(digest)
}

/// Shows `visit` each chunk's number, bytes and hash.
fn each_chunk(
    engine: &mut dyn Engine,
    mut visit: impl FnMut(usize, &[u8], u64) -> Result<()>,
) -> Result<Digest> {
    let mut bytes = Vec::new();
    let mut hashes = Vec::new();
    for chunk in 0..engine.chunk_count() {
        bytes.clear();
        engine.save_chunk(chunk, &mut bytes)?;
        let hash = xxh3_64(&bytes);
        visit(chunk, &bytes, hash)?;
        hashes.push(hash);
    }
    Ok(Digest::of(hashes))
}
