//! Streams an engine's tables out, a few chunks at a time. Each rank writes those that it holds.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

use super::header::{Digest, Header};
use super::layout::{CODEC_LZ4, CODEC_PLAIN, IndexEntry, MAGIC, Preamble, VERSION, write_record};
use super::sections::{self, EngineState};
use crate::engine::Engine;
use crate::system::files::Claim;
use crate::system::platform::storage;
use crate::system::{codec, mpi};
use crate::{Error, Result};

/// A rank gathers this much before it agrees with the others on where to write it.
const SHARED_BATCH_BYTES: usize = 2 << 20;

/// A process that works alone gathers only enough to keep its writes few.
const BATCH_BYTES: usize = 256 << 10;

/// Ranks never write in the same page of this size, since NFS clients write back whole pages.
const PAGE_BYTES: u64 = 1 << 16;

/// The most that waits in the page cache, apart from the latest batch.
const CACHED_BYTES: u64 = 8 << 20;

/// The digest that a checkpoint of `engine` would have.
pub(crate) fn digest(engine: &mut dyn Engine) -> Result<Digest> {
    let mut bytes = Vec::new();
    let hashes = own_chunks(engine).into_iter().map(|chunk| {
        bytes.clear();
        engine.save_chunk(chunk, &mut bytes).map(|()| (chunk, xxh3_64(&bytes)))
    });
    Ok(Digest::of(in_order(hashes.collect())?))
}

/// One claimed file, which all the ranks of a cluster write together.
#[derive(Debug)]
pub(super) struct SharedFile {
    pub given: PathBuf,
    partial: PathBuf,
    /// `None` on the ranks after the first, which holds it for them all.
    pub claim: Option<Claim>,
}

impl SharedFile {
    /// Lets the first rank make the claim, and finds now any rank that could not save.
    pub(super) fn new(claim: impl FnOnce() -> Result<Claim>) -> Result<Self> {
        let claim = mpi::on_first_rank(claim)?;
        let names =
            |own: &Claim| [own.target.given.clone(), own.partial_path()].map(OsString::from);
        let names = mpi::gather(Ok(claim.as_ref().map(names)))?.swap_remove(0);
        let [given, partial] = names.ok_or_else(mpi::out_of_step)?.map(PathBuf::from);
        let file = Self { given, partial, claim };
        file.open_partial(|claim, error| claim.target.unwritable(error))?;
        file.claim.iter().for_each(Claim::remove_partial);
        Ok(file)
    }

    pub(super) fn save(&self, header: &Header, engine: &mut dyn Engine) -> Result<Digest> {
        let name = self.given.display().to_string();
        let failed = |error| Error::io(format!("write {name}"))(error);
        let mut save = || {
            let file = self.open_partial(|_, error| failed(error))?;
            let digest = write(&file, &name, header, engine)?;
            let committed = self.claim.as_ref().map_or(Ok(()), Claim::commit);
            mpi::agree(committed.map(|()| digest).map_err(failed))
        };
        save().inspect_err(|_| self.claim.iter().for_each(Claim::remove_partial))
    }

    /// The first rank makes the file, and then the others open it.
    fn open_partial(&self, failed: impl Fn(&Claim, io::Error) -> Error) -> Result<File> {
        let create = |claim: &Claim| claim.create_partial().map_err(|error| failed(claim, error));
        let created = mpi::agree(self.claim.as_ref().map(create).transpose())?;
        let opened = created.map_or_else(|| File::options().write(true).open(&self.partial), Ok);
        mpi::agree(opened.map_err(|error| {
            Error::Invalid(format!(
                "cannot write {}: {error}; give ‹out› a place on a file system that all ranks share",
                self.given.display()
            ))
        }))
    }
}

/// Writes a whole checkpoint to the empty `file`, which messages call `name`.
fn write(file: &File, name: &str, header: &Header, engine: &mut dyn Engine) -> Result<Digest> {
    let failed = |error| Error::io(format!("write {name}"))(error);
    let state = EngineState { iterations: engine.iterations(), bytes: engine.save_state() };
    let header = &header.with_table_bits(engine.table_bits());
    let encoded_header = sections::encode(header, state);
    let mut preamble = Preamble {
        file_bytes: 0,
        // The first rank's header is the one written, and the ranks' clocks differ.
        header_bytes: mpi::gather(Ok(encoded_header.len() as u64))?[0],
        chunks: engine.chunk_count() as u64,
        digest: 0,
        header_checksum: crc32fast::hash(&encoded_header),
    };

    let mut writer = Writer {
        file,
        end: preamble.entry_start(preamble.chunks),
        precision_bits: header.precision_bits(),
        pending: own_chunks(engine).into(),
        entries: Vec::new(),
        plain: Vec::new(),
        batch: Vec::new(),
        cached: VecDeque::new(),
    };
    while let Some(written) = writer.next_batch(engine)? {
        mpi::agree(written.map_err(failed))?;
    }
    let entries = in_order(Ok(writer.entries))?;
    let digest = Digest::of(entries.iter().map(|entry| entry.hash));

    (preamble.file_bytes, preamble.digest) = (writer.end, digest.0);
    let mut start = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    write_record(preamble, VERSION, &mut start);
    start.extend(encoded_header);
    (0..).zip(entries).for_each(|(chunk, entry)| write_record(entry, chunk, &mut start));
    let written = if mpi::is_first() { storage::write_at(file, &start, 0) } else { Ok(()) };
    mpi::agree(written.and_then(|()| file.sync_all()).map_err(failed))?;
    Ok(digest)
}

/// The chunks that this rank saves. All ranks hold the first.
fn own_chunks(engine: &dyn Engine) -> Vec<usize> {
    let first = usize::from(!mpi::is_first());
    (first..engine.chunk_count()).filter(|&chunk| engine.holds_chunk(chunk)).collect()
}

/// What all ranks have to say of their chunks, in the chunks' order.
fn in_order<T>(own: Result<Vec<(usize, T)>>) -> Result<Vec<T>>
where
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    let mut all: Vec<_> = mpi::gather(own)?.into_iter().flatten().collect();
    all.sort_by_key(|&(chunk, _)| chunk);
    Ok(all.into_iter().map(|(_, item)| item).collect())
}

struct Writer<'a> {
    file: &'a File,
    /// Where the batches of all ranks end so far.
    end: u64,
    precision_bits: u16,
    pending: VecDeque<usize>,
    entries: Vec<(usize, IndexEntry)>,
    plain: Vec<u8>,
    batch: Vec<u8>,
    /// What was written and may still be in the page cache, oldest first.
    cached: VecDeque<Range<u64>>,
}

impl Writer<'_> {
    /// Writes this rank's next batch, or gives `None` once no rank has another.
    fn next_batch(&mut self, engine: &mut dyn Engine) -> Result<Option<io::Result<()>>> {
        let known = self.entries.len();
        let lengths = mpi::gather(self.fill(engine))?;
        if lengths.iter().all(Option::is_none) {
            return Ok(None);
        }
        let page = if mpi::ranks() > 1 { PAGE_BYTES } else { 1 };
        let mut own = 0..0;
        for (rank, length) in lengths.into_iter().enumerate() {
            let start = self.end;
            self.end = length.map_or(start, |length| (start + length).next_multiple_of(page));
            if rank == mpi::rank() {
                own = start..self.end;
            }
        }
        let entries = &mut self.entries[known..];
        entries.iter_mut().for_each(|(_, entry)| entry.offset += own.start);
        if let Some((_, last)) = entries.last_mut() {
            last.stored_bytes = own.end - last.offset;
        }
        self.batch.resize((own.end - own.start) as usize, 0);
        Ok(Some(self.write_behind(own)))
    }

    /// Encodes some chunks, and gives their length unless none was left.
    fn fill(&mut self, engine: &mut dyn Engine) -> Result<Option<u64>> {
        let is_done = self.pending.is_empty();
        self.batch.clear();
        let enough = if mpi::ranks() > 1 { SHARED_BATCH_BYTES } else { BATCH_BYTES };
        while self.batch.len() < enough
            && let Some(chunk) = self.pending.pop_front()
        {
            self.plain.clear();
            engine.save_chunk(chunk, &mut self.plain)?;
            let entry = self.encode();
            self.entries.push((chunk, entry));
        }
        Ok((!is_done).then_some(self.batch.len() as u64))
    }

    /// Adds `plain` to the batch. The entry's offset counts from the batch's start.
    fn encode(&mut self) -> IndexEntry {
        let Self { plain, batch, .. } = self;
        let (start, mut codec) = (batch.len(), CODEC_LZ4);
        batch.reserve_exact(codec::bound(plain.len()) + PAGE_BYTES as usize);
        codec::pack_in_parallel(plain, batch);
        if !codec::pays(plain.len(), batch.len() - start) {
            batch.truncate(start);
            batch.extend_from_slice(plain);
            codec = CODEC_PLAIN;
        }
        IndexEntry {
            offset: start as u64,
            stored_bytes: (batch.len() - start) as u64,
            plain_bytes: plain.len() as u64,
            hash: xxh3_64(plain),
            codec,
            precision_bits: self.precision_bits,
        }
    }

    /// Writes the batch at `range`, and lets go of older ones once they are on the disk.
    fn write_behind(&mut self, range: Range<u64>) -> io::Result<()> {
        if range.is_empty() {
            return Ok(());
        }
        storage::write_at(self.file, &self.batch, range.start)?;
        storage::start_flush(self.file, &range)?;
        self.cached.push_back(range);
        while self.cached.iter().map(|range| range.end - range.start).sum::<u64>() > CACHED_BYTES
            && let Some(oldest) = self.cached.pop_front()
        {
            storage::finish_flush(self.file, &oldest)?;
            storage::forget(self.file, &(oldest.start.saturating_sub(PAGE_BYTES)..oldest.end));
        }
        Ok(())
    }
}
