//! The fixed-size records of a checkpoint.
//!
//! A file is a preamble, a header, an index with one entry for each chunk, and the chunks. Each
//! record has a checksum of its own, so one chunk can be found and trusted without reading the rest,
//! and writers need agree only on where their chunks start.

use bincode::config::{Configuration, Fixint, LittleEndian};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The first bytes of every checkpoint. The line end shows up a transfer in text mode.
pub(super) const MAGIC: [u8; 8] = *b"\x89CFOLD\r\n";

/// The format that this release writes, and the newest that it reads.
pub(super) const VERSION: u32 = 1;

/// The chunk's bytes as they are.
pub(super) const CODEC_PLAIN: u16 = 0;

/// The blocks of [`crate::system::codec`].
pub(super) const CODEC_LZ4: u16 = 1;

const FIXED_WIDTH: Configuration<LittleEndian, Fixint> = bincode::config::legacy();

/// What follows the magic bytes and the version.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Preamble {
    pub file_bytes: u64,
    pub header_bytes: u64,
    pub chunks: u64,
    pub digest: u64,
    pub header_checksum: u32,
}

impl Preamble {
    pub(super) const START: u64 = MAGIC.len() as u64 + 4;
    pub(super) const BYTES: usize = 40;
    pub(super) const END: u64 = Self::START + Self::BYTES as u64;

    /// Where the index entry of `chunk` starts. That of the chunk after the last is the index's end.
    pub(super) fn entry_start(&self, chunk: u64) -> u64 {
        let index_start = Self::END.saturating_add(self.header_bytes);
        index_start.saturating_add(chunk.saturating_mul(IndexEntry::BYTES as u64))
    }
}

/// Where a chunk is, and how to check and decode it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct IndexEntry {
    pub offset: u64,
    /// This may count zeros that follow the chunk.
    pub stored_bytes: u64,
    /// The length after decoding.
    pub plain_bytes: u64,
    /// XXH3 of the bytes after decoding.
    pub hash: u64,
    pub codec: u16,
    /// The width of the tables' numbers.
    pub precision_bits: u16,
}

impl IndexEntry {
    pub(super) const BYTES: usize = 40;
}

/// Appends `record` and its CRC-32. The checksum starts from `salt`, which ties the record to its
/// place.
pub(super) fn write_record(record: impl Serialize, salt: u32, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    bincode::serde::encode_into_std_write(record, bytes, FIXED_WIDTH).expect("plain integers");
    let checksum = salted_checksum(&bytes[start..], salt);
    bytes.extend(checksum.to_le_bytes());
}

/// Reads what [`write_record`] wrote, unless it is damaged.
pub(super) fn read_record<Record: DeserializeOwned>(bytes: &[u8], salt: u32) -> Option<Record> {
    let (body, checksum) = bytes.split_last_chunk()?;
    let intact = salted_checksum(body, salt) == u32::from_le_bytes(*checksum);
    let (record, _) = bincode::serde::decode_from_slice(body, FIXED_WIDTH).ok()?;
    intact.then_some(record)
}

fn salted_checksum(bytes: &[u8], salt: u32) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(salt);
    hasher.update(bytes);
    hasher.finalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_have_their_stated_sizes_and_belong_to_one_place() {
        let mut bytes = Vec::new();
        let preamble =
            Preamble { file_bytes: 1, header_bytes: 2, chunks: 3, digest: 4, header_checksum: 5 };
        write_record(preamble, VERSION, &mut bytes);
        assert_eq!(bytes.len(), Preamble::BYTES);

        bytes.clear();
        let entry = IndexEntry {
            offset: 1,
            stored_bytes: 2,
            plain_bytes: 2,
            hash: 3,
            codec: CODEC_PLAIN,
            precision_bits: 64,
        };
        write_record(entry, 7, &mut bytes);
        assert_eq!(bytes.len(), IndexEntry::BYTES);
        assert_eq!(read_record::<IndexEntry>(&bytes, 7).unwrap().hash, 3);
        assert!(read_record::<IndexEntry>(&bytes, 8).is_none());
    }
}
