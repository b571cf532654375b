//! Opens a checkpoint, and checks every byte that it hands on.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use xxhash_rust::xxh3::xxh3_64;

use super::header::{Digest, Header};
use super::layout::{CODEC_LZ4, CODEC_PLAIN, IndexEntry, MAGIC, Preamble, VERSION, read_record};
use super::sections::{self, EngineState, Fault, MAX_HEADER_BYTES};
use crate::catalog::Definition;
use crate::engine::Engine;
use crate::system::codec;
use crate::system::platform::storage;
use crate::{Error, Result};

/// The page cache drops only whole folios, which are at most this large.
const FOLIO_BYTES: u64 = 2 << 20;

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

    /// What the engine saved beside its tables.
    pub(crate) fn engine_state(&self) -> &[u8] {
        &self.state.bytes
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
                 `Run::resume_with_game`, or in Python with `game=`",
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

    /// Keeps the file out of the page cache, if it would take much of `memory` there.
    pub(crate) fn read_within(&self, memory: u64) {
        if self.source.length > memory / 8 {
            self.source.spares_cache.store(true, Relaxed);
            storage::stop_read_ahead(&self.source.file);
        }
    }

    /// Replaces `bytes` with one chunk and gives its hash. It reads nothing else but the chunk's
    /// index entry, and threads may call it together.
    pub(crate) fn read_chunk(&self, chunk: usize, bytes: &mut Vec<u8>) -> Result<u64> {
        let (source, entry) = (&self.source, self.entry(chunk)?);
        let is_zero = |padding: &[u8]| padding.iter().all(|&byte| byte == 0);
        let is_decoded = match entry.codec {
            CODEC_PLAIN => {
                source.read(entry.offset, entry.stored_bytes, bytes)?;
                let is_padded = bytes.get(entry.plain_bytes as usize..).is_some_and(is_zero);
                bytes.truncate(entry.plain_bytes as usize);
                is_padded
            }
            CODEC_LZ4 if entry.plain_bytes / codec::MAX_RATIO <= entry.stored_bytes => {
                let mut packed = Vec::new();
                source.read(entry.offset, entry.stored_bytes, &mut packed)?;
                source.resize(bytes, entry.plain_bytes)?;
                codec::unpack(&packed, bytes).is_some_and(is_zero)
            }
            CODEC_LZ4 => false,
            codec => return Err(source.newer(format_args!("codec {codec}"))),
        };
        source.forget(entry.offset, entry.stored_bytes);
        if !is_decoded || xxh3_64(bytes) != entry.hash {
            return Err(source.damaged(format_args!("chunk {chunk} fails its checksum")));
        }
        Ok(entry.hash)
    }

    fn entry(&self, chunk: usize) -> Result<IndexEntry> {
        let (source, mut bytes) = (&self.source, Vec::new());
        if chunk >= self.chunk_count() {
            return Err(source.damaged("it has too few chunks for its game"));
        }
        source.read(
            self.preamble.entry_start(chunk as u64),
            IndexEntry::BYTES as u64,
            &mut bytes,
        )?;
        read_record(&bytes, chunk as u32).ok_or_else(|| {
            source.damaged(format_args!("the index entry of chunk {chunk} fails its checksum"))
        })
    }

    /// Checks the whole file, holding one chunk at a time.
    pub(crate) fn verify(&self) -> Result<()> {
        let mut bytes = Vec::new();
        self.check_digest(|chunk| self.read_chunk(chunk, &mut bytes))
    }

    /// Loads the chunks that it holds into a new engine of the header's game and settings.
    pub(crate) fn restore(&self, engine: &mut dyn Engine) -> Result<()> {
        let misfit = |error| self.misfit(error);
        engine.load_state(self.state.iterations, &self.state.bytes).map_err(misfit)?;
        let mut bytes = Vec::new();
        self.check_digest(|chunk| {
            if !engine.holds_chunk(chunk) {
                return Ok(self.entry(chunk)?.hash);
            }
            let hash = self.read_chunk(chunk, &mut bytes)?;
            engine.load_chunk(chunk, &bytes).map(|()| hash).map_err(misfit)
        })?;
        // Only now, since an engine that grows as it trains learns its size from its chunks.
        if engine.chunk_count() != self.chunk_count() {
            return Err(misfit(Error::Invalid("the number of chunks differs".into())));
        }
        Ok(())
    }

    /// Blames this file for an engine's refusal of its chunks, unless the machine is at fault.
    pub(crate) fn misfit(&self, error: Error) -> Error {
        match error {
            Error::TooLarge(_) | Error::Io { .. } | Error::Failed(_) => error,
            _ => self.error(format!("the tables do not fit their game: {error}")),
        }
    }

    /// `hash` gives that of each chunk in turn.
    fn check_digest(&self, hash: impl FnMut(usize) -> Result<u64>) -> Result<()> {
        let hashes: Vec<u64> = (0..self.chunk_count()).map(hash).collect::<Result<_>>()?;
        if Digest::of(hashes) != self.digest() {
            return Err(self.source.damaged("its chunks do not match its digest"));
        }
        Ok(())
    }
}

/// The file, with reads that are checked against its length.
struct Source {
    name: String,
    file: File,
    length: u64,
    /// Whether what is read is dropped from the page cache.
    spares_cache: AtomicBool,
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
        Ok(Self { name, file, length, spares_cache: false.into() })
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
        let preamble: Preamble = read_record(sealed, version)
            .ok_or_else(|| self.damaged("its start fails its checksum"))?;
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
        self.resize(bytes, length)?;
        storage::read_at(&self.file, bytes, offset).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => self.damaged("it is truncated"),
            _ => self.failed(error),
        })
    }

    fn resize(&self, bytes: &mut Vec<u8>, length: u64) -> Result<()> {
        let more = (length as usize).saturating_sub(bytes.len());
        bytes.try_reserve_exact(more).map_err(|error| self.failed(error.into()))?;
        bytes.resize(length as usize, 0);
        Ok(())
    }

    fn forget(&self, offset: u64, length: u64) {
        if self.spares_cache.load(Relaxed) {
            storage::forget(&self.file, &(offset - offset % FOLIO_BYTES..offset + length));
        }
    }

    fn failed(&self, error: io::Error) -> Error {
        Error::io(format!("read {}", self.name))(error)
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
