//! The scratch file, and how one table of one job is kept in it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::Path;

use fs4::FileExt;
use memmap2::MmapMut;
use xxhash_rust::xxh3::xxh3_64;

use crate::system::codec;
use crate::system::platform::storage;
use crate::words::format_size;
use crate::{Error, Result};

/// Transfers that pass the page cache by must be aligned to this, in memory and in the file.
const PAGE_BYTES: usize = 4096;

pub(super) fn whole_pages(bytes: usize) -> usize {
    bytes.next_multiple_of(PAGE_BYTES)
}

/// A file with no name, which the system removes however the process ends.
pub(super) struct Scratch {
    file: File,
    folder: String,
    is_direct: bool,
}

/// The place of one table of one job. It always has room for the table as it is.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    offset: u64,
    pub bytes: usize,
    /// Less than `bytes` if the table is compressed, and 0 while it has never been written.
    stored_bytes: usize,
    hash: u64,
}

/// Memory for one table on its way to or from the file, in whole pages.
pub(super) struct Buffer<'a> {
    pub plain: &'a mut [u8],
    /// Empty where there is no memory for compression.
    pub packed: &'a mut [u8],
}

impl Extent {
    /// Takes the next `bytes` of a file that ends at `end` so far.
    pub(super) fn take(end: &mut u64, bytes: usize) -> Self {
        let offset = std::mem::replace(end, *end + whole_pages(bytes) as u64);
        Self { offset, bytes, ..Self::default() }
    }

    /// Readies the table in `buffer` for [`Scratch::write`].
    pub(super) fn encode(&mut self, buffer: &mut Buffer, should_pack: bool) {
        self.stored_bytes = self.bytes;
        if should_pack && !buffer.packed.is_empty() {
            let length = codec::pack(&buffer.plain[..self.bytes], buffer.packed);
            if codec::pays(self.bytes, length) {
                self.stored_bytes = length;
            }
        }
        self.hash = xxh3_64(&self.pages(buffer)[..self.stored_bytes]);
    }

    /// The part of `buffer` that the file mirrors.
    fn pages<'a>(&self, buffer: &'a mut Buffer) -> &'a mut [u8] {
        let side =
            if self.stored_bytes < self.bytes { &mut buffer.packed } else { &mut buffer.plain };
        &mut side[..whole_pages(self.stored_bytes)]
    }

    fn range(&self) -> Range<u64> {
        self.offset..self.offset + whole_pages(self.stored_bytes) as u64
    }
}

/// Makes `folder` if only its last part is missing, and refuses one that takes no files.
pub(crate) fn prepare_folder(folder: &Path) -> Result<()> {
    open(folder).map(drop)
}

/// Refuses a `folder` whose disk has less than `bytes` free.
pub(crate) fn check_space(folder: &Path, bytes: u128) -> Result<()> {
    // Some file systems report no sizes at all.
    match fs4::statvfs(folder) {
        Ok(disk) if disk.total_space() > 0 && u128::from(disk.available_space()) < bytes => {
            Err(no_room(folder, bytes, format!("has {} free", format_size(disk.available_space()))))
        }
        _ => Ok(()),
    }
}

fn no_room(folder: &Path, bytes: u128, fault: String) -> Error {
    Error::Failed(format!(
        "the tables need {} of space in {} but its disk {fault}; make room, choose another \
         ‹scratch›, or raise ‹memory›",
        format_size(bytes),
        folder.display()
    ))
}

fn open(folder: &Path) -> Result<File> {
    // If this fails for a reason that matters, so does the next step.
    let _ = std::fs::create_dir(folder);
    tempfile::tempfile_in(folder).map_err(|error| {
        Error::Invalid(format!(
            "cannot make a scratch file in {}: {error}; give ‹scratch› a folder that you can write",
            folder.display()
        ))
    })
}

impl Scratch {
    /// Reserves all `bytes` now, where the file system can, so that a run never runs out later.
    pub(super) fn new(folder: &Path, bytes: u64) -> Result<Self> {
        let file = open(folder)?;
        check_space(folder, bytes.into())?;
        let reserved = match FileExt::allocate(&file, bytes) {
            Err(error)
                if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) =>
            {
                file.set_len(bytes)
            }
            outcome => outcome,
        };
        reserved.map_err(|error| no_room(folder, bytes.into(), format!("refused it: {error}")))?;
        let try_a_page = |page: MmapMut| storage::write_at(&file, &page, 0);
        let is_direct = storage::set_direct(&file, true)
            && MmapMut::map_anon(PAGE_BYTES).and_then(try_a_page).is_ok();
        if !is_direct {
            storage::set_direct(&file, false);
            storage::stop_read_ahead(&file);
        }
        Ok(Self { file, folder: folder.display().to_string(), is_direct })
    }

    /// Brings in a table for [`decode`](Self::decode).
    pub(super) fn read(&self, extent: &Extent, buffer: &mut Buffer) -> Result<()> {
        storage::read_at(&self.file, extent.pages(buffer), extent.offset)
            .map_err(|error| self.failed("read", error))?;
        if !self.is_direct && extent.stored_bytes > 0 {
            storage::forget(&self.file, &extent.range());
        }
        Ok(())
    }

    /// Checks what was read, and leaves the table in the plain side of `buffer`.
    pub(super) fn decode(&self, extent: &Extent, buffer: &mut Buffer) -> Result<()> {
        if extent.stored_bytes == 0 {
            buffer.plain[..extent.bytes].fill(0);
            return Ok(());
        }
        let is_whole = xxh3_64(&extent.pages(buffer)[..extent.stored_bytes]) == extent.hash
            && (extent.stored_bytes == extent.bytes
                || codec::unpack(buffer.packed, &mut buffer.plain[..extent.bytes]).is_some());
        let changed = || self.failed("read", io::Error::other("the disk changed its contents"));
        is_whole.then_some(()).ok_or_else(changed)
    }

    pub(super) fn write(&self, extent: &Extent, buffer: &mut Buffer) -> Result<()> {
        let mut write = || {
            storage::write_at(&self.file, extent.pages(buffer), extent.offset)?;
            if !self.is_direct && extent.stored_bytes > 0 {
                storage::finish_flush(&self.file, &extent.range())?;
                storage::forget(&self.file, &extent.range());
            }
            Ok(())
        };
        write().map_err(|error| self.failed("write", error))
    }

    fn failed(&self, verb: &str, error: io::Error) -> Error {
        Error::Failed(format!(
            "cannot {verb} the scratch file in {}: {error}; the last checkpoint, if there is one, \
             can be resumed with another ‹scratch›",
            self.folder
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_comes_back_as_written_and_damage_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let table: Vec<u8> = (0..20_000u32).map(|place| (place / 7) as u8).collect();
        for (should_pack, is_direct) in [(true, true), (false, true), (true, false)] {
            let mut end = PAGE_BYTES as u64;
            let mut extent = Extent::take(&mut end, table.len());
            let mut scratch = Scratch::new(folder.path(), end).unwrap();
            scratch.is_direct &= is_direct;
            storage::set_direct(&scratch.file, scratch.is_direct);
            let mut memory = MmapMut::map_anon(16 * PAGE_BYTES).unwrap();
            let (plain, packed) = memory.split_at_mut(8 * PAGE_BYTES);
            let buffer = &mut Buffer { plain, packed };
            let fetch = |extent: &Extent, buffer: &mut Buffer| {
                buffer.plain.fill(9);
                buffer.packed.fill(9);
                scratch.read(extent, buffer).and_then(|()| scratch.decode(extent, buffer))
            };

            fetch(&extent, buffer).unwrap();
            assert!(buffer.plain[..table.len()].iter().all(|&byte| byte == 0));
            buffer.plain[..table.len()].copy_from_slice(&table);
            extent.encode(buffer, should_pack);
            assert_eq!(extent.stored_bytes < table.len(), should_pack);
            scratch.write(&extent, buffer).unwrap();
            fetch(&extent, buffer).unwrap();
            assert_eq!(buffer.plain[..table.len()], table);

            extent.pages(buffer)[100] ^= 1;
            scratch.write(&extent, buffer).unwrap();
            assert!(fetch(&extent, buffer).unwrap_err().to_string().contains("changed"));
        }
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
