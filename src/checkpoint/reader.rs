//! Opens a checkpoint, and checks every byte that it hands on.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use super::header::{Digest, Header};
use super::layout::{CODEC_PLAIN, Entry, MAGIC, Preamble, VERSION, unseal};
use super::sections::{self, EngineState, Fault, MAX_HEADER_BYTES};
use crate::catalog::Definition;
use crate::engine::Engine;
use crate::{Error, Result};

/// An open checkpoint whose header has been read. Chunks are read, and checked, on demand.
pub(crate) struct Checkpoint {
    pub header: Header,
    source: Source,
    preamble: Preamble,
    state: EngineState,
}

impl Checkpoint {
    /// Whether `path` is meant to be a checkpoint, by its extension or its first bytes.
    pub(crate) fn is_at(path: &Path) -> bool {
        let starts_as_one = || {
            let mut start = [0; MAGIC.len()];
            File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
                && start == MAGIC
        };
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(super::EXTENSION))
            || path.is_file() && starts_as_one()
    }

    /// Reads the header alone, however large the tables are.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let source = Source::open(path)?;
        let preamble = source.preamble()?;
        let mut bytes = Vec::new();
        source.read(Preamble::END, preamble.header_bytes, &mut bytes)?;
        if crc32fast::hash(&bytes) != preamble.header_checksum {
            return Err(source.damaged("its header fails its checksum"));
        }
        let (header, state) = sections::decode(&bytes).map_err(|fault| match fault {
            Fault::Malformed => source.damaged("its header is malformed"),
            Fault::Unknown(what) => source.newer(what),
        })?;
        Ok(Self { header, source, preamble, state })
    }

    pub(crate) fn iterations(&self) -> u64 {
        self.state.iterations
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest(self.preamble.digest)
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.preamble.chunks as usize
    }

    /// The game, unless it is written in a user's code.
    pub(crate) fn definition(&self) -> Result<&Definition> {
        self.header.game.as_ref().ok_or_else(|| {
            self.error(
                "its game is defined in a program's own code; open it there, with \
                 `Run::resume_with_game`",
            )
        })
    }

    /// Refuses a game in a user's code that is not the one trained.
    pub(crate) fn check_fingerprint(&self, fingerprint: u64) -> Result<()> {
        if self.header.fingerprint == Some(fingerprint) {
            return Ok(());
        }
        Err(self.error(
            "it was trained on another game, whose fingerprint differs; pass the game with the \
             rules that it had then",
        ))
    }

    /// An error about this file.
    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        self.source.error(message)
    }

    /// Replaces `bytes` with one chunk and gives its hash. It reads nothing else but the chunk's
    /// index entry, and threads may call it together.
    pub(crate) fn read_chunk(&self, chunk: usize, bytes: &mut Vec<u8>) -> Result<u64> {
        let source = &self.source;
        if chunk >= self.chunk_count() {
            return Err(source.damaged("it has too few chunks for its game"));
        }
        source.read(self.preamble.entry_start(chunk as u64), Entry::BYTES as u64, bytes)?;
        let entry: Entry = unseal(bytes, chunk as u32).ok_or_else(|| {
            source.damaged(format_args!("the index entry of chunk {chunk} fails its checksum"))
        })?;
        if entry.codec != CODEC_PLAIN {
            return Err(source.newer(format_args!("codec {}", entry.codec)));
        }
        source.read(entry.offset, entry.stored_bytes, bytes)?;
        if bytes.len() as u64 != entry.plain_bytes || xxh3_64(bytes) != entry.hash {
            return Err(source.damaged(format_args!("chunk {chunk} fails its checksum")));
        }
        Ok(entry.hash)
    }

    /// Checks the whole file, holding one chunk at a time.
    pub(crate) fn verify(&self) -> Result<()> {
        self.each_chunk(|_, _| Ok(()))
    }

    /// Loads the tables into a new engine of the header's game and settings.
    pub(crate) fn restore(&self, engine: &mut dyn Engine) -> Result<()> {
        let misfit = |error: Error| match error {
            Error::TooLarge(_) | Error::Io { .. } => error,
            _ => self.error(format!("the tables do not fit their game: {error}")),
        };
        engine.load_state(self.state.iterations, &self.state.bytes).map_err(misfit)?;
        self.each_chunk(|chunk, bytes| engine.load_chunk(chunk, bytes).map_err(misfit))?;
        // Only now, since an engine that grows as it trains learns its size from its chunks.
        if engine.chunk_count() != self.chunk_count() {
            return Err(misfit(Error::Invalid("the number of chunks differs".into())));
        }
        Ok(())
    }

    fn each_chunk(&self, mut visit: impl FnMut(usize, &[u8]) -> Result<()>) -> Result<()> {
        let mut bytes = Vec::new();
        let mut hashes = Vec::new();
        for chunk in 0..self.chunk_count() {
            hashes.push(self.read_chunk(chunk, &mut bytes)?);
            visit(chunk, &bytes)?;
        }
        if Digest::of(hashes) != self.digest() {
            return Err(self.source.damaged("its chunks do not match its digest"));
        }
        Ok(())
    }
}

/// The file, with reads that are checked against its length.
struct Source {
    name: String,
    file: Mutex<File>,
    length: u64,
}

impl Source {
    fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let refused = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => {
                Error::Invalid(format!("{name}: no such checkpoint; check the path"))
            }
            _ => Error::Invalid(format!("{name}: cannot open the checkpoint: {error}")),
        };
        // Looked at before opening, which would wait for ever on a named pipe.
        if !path.metadata().map_err(refused)?.is_file() {
            return Err(Error::Invalid(format!("{name} is not a file; name a checkpoint")));
        }
        let file = File::open(path).map_err(refused)?;
        let length = file.metadata().map_err(refused)?.len();
        Ok(Self { name, file: Mutex::new(file), length })
    }

    fn preamble(&self) -> Result<Preamble> {
        let mut bytes = Vec::new();
        self.read(0, self.length.min(MAGIC.len() as u64), &mut bytes)?;
        if !MAGIC.starts_with(&bytes) {
            return Err(self.error(
                "this is not a counterfold checkpoint, or its start is damaged; \
                 name a file that `counterfold train` wrote",
            ));
        }
        self.read(0, Preamble::END, &mut bytes)?;
        let (start, sealed) = bytes.split_at(Preamble::START as usize);
        let version = u32::from_le_bytes(*start.last_chunk().expect("the version was read"));
        if version > VERSION {
            return Err(self.error(format!(
                "the checkpoint has format version {version} and this release reads up to \
                 {VERSION}, so it is newer or damaged; upgrade counterfold to read it"
            )));
        }
        let preamble: Preamble =
            unseal(sealed, version).ok_or_else(|| self.damaged("its start fails its checksum"))?;
        if preamble.file_bytes != self.length {
            let fault = if self.length < preamble.file_bytes { "truncated" } else { "too long" };
            let (found, written) = (self.length, preamble.file_bytes);
            return Err(self.damaged(format_args!("it is {fault}, {found} bytes for {written}")));
        }
        if preamble.header_bytes > MAX_HEADER_BYTES as u64
            || preamble.entry_start(preamble.chunks) > self.length
        {
            return Err(self.damaged("its header or index is too long"));
        }
        Ok(preamble)
    }

    fn read(&self, offset: u64, length: u64, bytes: &mut Vec<u8>) -> Result<()> {
        if offset.saturating_add(length) > self.length {
            return Err(self.damaged("it is truncated"));
        }
        bytes.clear();
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read = bytes
            .try_reserve_exact(length as usize)
            .map_err(io::Error::from)
            .and_then(|()| file.seek(SeekFrom::Start(offset)))
            .and_then(|_| file.by_ref().take(length).read_to_end(bytes))
            .map_err(|error| Error::io(format!("read {}", self.name))(error))?;
        if read as u64 == length { Ok(()) } else { Err(self.damaged("it is truncated")) }
    }

    fn error(&self, message: impl Into<String>) -> Error {
        Error::Checkpoint { file: self.name.clone(), message: message.into() }
    }

    fn damaged(&self, cause: impl Display) -> Error {
        self.error(format!("the checkpoint is damaged: {cause}; use another copy, or train again"))
    }

    fn newer(&self, what: impl Display) -> Error {
        self.error(format!(
            "the checkpoint uses {what}, from a newer release; upgrade counterfold to read it"
        ))
    }
}
