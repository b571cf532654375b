//! What must be an error, and that the checks can find a fault at all.

use super::*;
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::jobs::Work;
use crate::poker::pass::Pass;
use crate::poker::{Goal, Locks, Place, Policy};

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
    let message = with_fault("(taker.twin)[place]", "(taker.twin)[place] * 0.99f");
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
    let trunk = trunk(&small_turn());
    let need = Census::of(&trunk, &whole(&trunk)).device_bytes(&Options::default()) + RESERVE_BYTES;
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

impl Policy for NothingLocked {
    fn symmetry(&self) -> SuitGroup {
        SuitGroup::ALL
    }

    fn rows(&self, _: &Place, _: usize, _: &[CardSet], rows: &mut [f32]) -> Result<()> {
        rows.fill(-1.0);
        Ok(())
    }
}

impl Locks for NothingLocked {
    fn touches(&self, _: &Place, _: usize) -> bool {
        true
    }
}

#[test]
fn locks_are_refused() {
    if !emulator::is_available() {
        return;
    }
    let trunk = &trunk(&small_turn());
    let mut jobs = OnDevice::new(Box::new(Emulator::new()), trunk, &Options::default()).unwrap();
    let (goals, locks) = (&[Goal::Best], Some(&NothingLocked as _));
    let pass = Pass { layout: &trunk.layout, player: 0, goals, locks, observer: None };
    let work = Work { trunk, pass, step: None, lines: &trunk.weighted_start() };
    assert!(matches!(jobs.run(&work, &mut []), Err(Error::Unsupported(_))));
}
