//! Compression of tables, for checkpoints and scratch files: LZ4, in blocks with checksums.
//!
//! Each block is its length, a CRC-32 and an LZ4 block that decodes to [`BLOCK_BYTES`], or to what
//! is left. The checksum is needed because a damaged LZ4 block may still decode correctly.

use lz4_flex::block::{compress_into, decompress_into, get_maximum_output_size};
use rayon::prelude::*;

const BLOCK_BYTES: usize = 1 << 17;
const HEAD_BYTES: usize = 8;

/// LZ4 shrinks nothing by more than this.
pub(crate) const MAX_RATIO: u64 = 255;

/// The room that [`pack`] needs for this many bytes.
pub(crate) fn bound(plain_bytes: usize) -> usize {
    let block = |bytes| HEAD_BYTES + get_maximum_output_size(bytes);
    plain_bytes / BLOCK_BYTES * block(BLOCK_BYTES) + block(plain_bytes % BLOCK_BYTES)
}

/// Whether a packed form saves enough to be worth decoding.
pub(crate) fn pays(plain_bytes: usize, packed_bytes: usize) -> bool {
    packed_bytes < plain_bytes - plain_bytes / 8
}

/// Packs `plain` at the start of `room`, which holds [`bound`] bytes, and gives the length.
pub(crate) fn pack(plain: &[u8], room: &mut [u8]) -> usize {
    plain.chunks(BLOCK_BYTES).fold(0, |end, block| {
        let (head, body) = room[end..].split_at_mut(HEAD_BYTES);
        let length = compress_into(block, body).expect("room for the worst case");
        head[..4].copy_from_slice(&(length as u32).to_le_bytes());
        head[4..].copy_from_slice(&crc32fast::hash(&body[..length]).to_le_bytes());
        end + HEAD_BYTES + length
    })
}

/// Appends to `packed` what [`pack`] would give, using all threads.
pub(crate) fn pack_in_parallel(plain: &[u8], packed: &mut Vec<u8>) {
    let pack_block = |block: &[u8]| {
        let mut room = vec![0; bound(block.len())];
        let length = pack(block, &mut room);
        room.truncate(length);
        room
    };
    if plain.len() <= BLOCK_BYTES {
        // A small game never starts the threads.
        return packed.extend(pack_block(plain));
    }
    // This bounds the memory beyond `packed`.
    let blocks_at_once = (2 * rayon::current_num_threads()).min(16);
    for blocks in plain.chunks(blocks_at_once * BLOCK_BYTES) {
        let blocks: Vec<_> = blocks.par_chunks(BLOCK_BYTES).map(pack_block).collect();
        blocks.iter().for_each(|block| packed.extend_from_slice(block));
    }
}

/// Fills `plain` from the start of `packed` and gives what follows, unless the bytes are damaged.
pub(crate) fn unpack<'a>(packed: &'a [u8], plain: &mut [u8]) -> Option<&'a [u8]> {
    plain.chunks_mut(BLOCK_BYTES).try_fold(packed, |rest, block| {
        let (length, rest) = rest.split_first_chunk()?;
        let (checksum, rest) = rest.split_first_chunk()?;
        let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        let is_whole = crc32fast::hash(body) == u32::from_le_bytes(*checksum)
            && decompress_into(body, block).ok()? == block.len();
        is_whole.then_some(rest)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rand::{Rng, SeedableRng};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

        #[test]
        fn bytes_come_back_whole_or_not_at_all(
            blocks in 0..3usize,
            extra in prop::sample::select(vec![0, 1, 13, BLOCK_BYTES - 1]),
            noisy_share in prop::sample::select(vec![0.0, 0.4, 1.0]),
            (seed, place, bit) in (any::<u64>(), any::<prop::sample::Index>(), 0..8u8),
        ) {
            let mut plain = vec![0; blocks * BLOCK_BYTES + extra];
            let noisy = (plain.len() as f64 * noisy_share) as usize;
            rand_chacha::ChaCha8Rng::seed_from_u64(seed).fill_bytes(&mut plain[..noisy]);
            let (mut room, mut packed) = (vec![0; bound(plain.len())], Vec::new());
            let length = pack(&plain, &mut room);
            pack_in_parallel(&plain, &mut packed);
            prop_assert!(room[..length] == packed);
            prop_assert!(plain.len() as u64 <= MAX_RATIO * length as u64);

            let mut back = vec![1; plain.len()];
            prop_assert_eq!(unpack(&packed, &mut back), Some(&[][..]));
            prop_assert!(back == plain);
            if length > 0 {
                prop_assert_eq!(unpack(&packed[..place.index(length)], &mut back), None);
                *place.get_mut(&mut packed) ^= 1u8 << bit;
                prop_assert_eq!(unpack(&packed, &mut back), None);
            }
        }
    }
}
