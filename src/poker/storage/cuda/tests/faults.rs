//! What must be an error, and that the checks can find a fault at all.

use super::*;
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::traversal::{Lines, Pass};
use crate::poker::{Goal, Locks, PublicState};

fn refusal(gpu: Emulator, options: &Options) -> Error {
    solver_on(gpu, &small_turn(), options).err().expect("the device is refused")
}

fn with_fault(right: &'static str, wrong: &'static str) -> String {
    let mut gpu = Emulator::new();
    gpu.fault = Some((right, wrong));
    refusal(gpu, &Options::default()).to_string()
}

#[test]
fn a_kernel_that_computes_wrongly_never_trains() {
    if !emulator::is_available() {
        return;
    }
    let message = with_fault("(own.same_hand)[place]", "(own.same_hand)[place] * 0.99f");
    assert!(message.contains("failed its check"), "{message}");
}

#[test]
fn the_emulator_finds_a_missing_barrier() {
    if !emulator::is_available() {
        return;
    }
    let message = with_fault("__syncthreads();\n    // The long sum", "// The long sum");
    assert!(message.contains("failed its check"), "{message}");
}

#[test]
fn the_emulator_finds_an_access_out_of_bounds() {
    if !emulator::is_available() {
        return;
    }
    let message = with_fault("args.nodes[blockIdx.x]", "args.nodes[blockIdx.x + 1]");
    assert!(message.contains("AddressSanitizer"), "{message}");
}

#[test]
fn too_little_memory_is_refused_and_just_enough_will_do() {
    if !emulator::is_available() {
        return;
    }
    let first = first_round(&small_turn());
    let need = Counts::of(&first, &whole(&first)).device_bytes(&Options::default()) + RESERVE_BYTES;
    let with_free = |bytes| {
        let mut gpu = Emulator::new();
        gpu.capacity.free_bytes = bytes;
        gpu
    };
    let error = refusal(with_free(need - 1), &Options::default());
    assert!(matches!(&error, Error::TooLarge(text) if text.contains("‹precision i16›")), "{error}");
    assert!(solver_on(with_free(need), &small_turn(), &Options::default()).is_ok());

    // Stacks of 6 KB for each thread of an H100 take 1.6 GB.
    let mut gpu = with_free(need + (1 << 30));
    gpu.stack_bytes = 6000;
    assert!(matches!(refusal(gpu, &Options::default()), Error::TooLarge(_)));

    let mut gpu = Emulator::new();
    gpu.capacity.shared_a_block = 64;
    assert!(refusal(gpu, &Options::default()).to_string().contains("too little shared memory"));
}

struct NothingLocked;

impl Locks for NothingLocked {
    fn symmetry(&self) -> SuitGroup {
        SuitGroup::ALL
    }

    fn rows(&self, _: &PublicState, _: usize, _: &[CardSet], rows: &mut [Option<f32>]) {
        rows.fill(None);
    }

    fn touches(&self, _: &PublicState, _: usize) -> bool {
        true
    }
}

#[test]
fn locks_are_refused() {
    if !emulator::is_available() {
        return;
    }
    let first = &first_round(&small_turn());
    let mut jobs = OnDevice::new(Box::new(Emulator::new()), first, &Options::default()).unwrap();
    let (goals, locks) = (&[Goal::Best], [Some(&NothingLocked as _); 2]);
    let pass = Pass { tree: &first.tree, player: 0, goals, locks, observer: None };
    let work = Work { first, pass, discounting: None, lines: &Lines::start(first, 0, None) };
    assert!(matches!(jobs.run(&work, &mut []), Err(Error::Unsupported(_))));
}
