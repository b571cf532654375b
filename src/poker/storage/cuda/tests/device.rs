//! The tests that need NVIDIA's compiler, or a device too. Without them they skip, saying so.

use super::*;
use crate::poker::public_tree::Deal;
use crate::poker::storage::cuda::driver::Driver;
use crate::poker::storage::cuda::nvrtc::Nvrtc;

/// The compiler's report on the kernels of the game.
fn compile(rules: &Rules, options: &Options, capability: (i32, i32)) -> String {
    let (first, mut capacity) = (first_round(rules), Emulator::new().capacity());
    if capability == (8, 0) {
        (capacity.shared_a_block, capacity.shared_a_multiprocessor) = (163 << 10, 164 << 10);
    }
    // The boards with the most hands, which fix the kernels' shapes, have no symmetry.
    let is_widest = |deal: &Deal| deal.orbit == first.root.symmetry.len();
    let boards = vec![first.board(first.deals.iter().position(is_widest).unwrap_or(0))];
    let counts = Counts::of(&first, &Portion { boards, jobs: Vec::new() });
    let program = Program::new(&first.tree, options, &counts, &capacity).unwrap();
    let (code, report) = Nvrtc::open(capability, 13).unwrap().compile(&program.source).unwrap();
    println!("{options:?}, {capability:?}, {:?}\n{report}", program.kernels[0].1);
    assert!(code.starts_with(b"\x7fELF") && !report.contains("warning"), "{report}");
    for (kernel, _) in &program.kernels {
        assert!(report.contains(&format!("'{}'", kernel.name())), "{report}");
    }
    report
}

#[test]
fn nvrtc_compiles_the_kernels_and_keeps_hold_em_in_registers() {
    if !is_met(Nvrtc::open((8, 0), 13).map(drop), "REQUIRE_TOOLS") {
        return;
    }
    let (flop, full) = (spot("Td9d6h", "all", "all", "4"), Options::default());
    let half = Options { precision: Precision::I16, ..full };
    for (rules, options, capability) in
        [(&flop_holdem(), full, (8, 0)), (&flop_holdem(), full, (9, 0)), (&flop, half, (9, 0))]
    {
        let report = compile(rules, &options, capability);
        let mut frames = report.lines().filter(|line| line.contains("stack frame"));
        assert!(frames.all(|line| line.contains(" 0 bytes stack frame")), "{report}");
    }
    let predictive = Options { algorithm: Algorithm::PredictiveCfrPlus, ..full };
    compile(&spot("KsTh7d4c", "all", "all", "63"), &predictive, (9, 0));
    let is_deep = |rules: &Rules| rules.rounds.len() == 4 && rules.private_cards == 1;
    compile(&(0..).map(random_rules).find(is_deep).unwrap(), &Options::default(), (9, 0));
}

/// NVRTC 13 refuses `sm_60` and `sm_70`, and its code does not load on a driver for CUDA 12.
#[test]
fn an_older_gpu_or_driver_never_gets_nvrtc_13() {
    for (capability, driver) in [((7, 0), 13), ((9, 0), 12)] {
        match Nvrtc::open(capability, driver) {
            Ok(compiler) => assert!(compiler.compile("__global__ void idle() {}").is_ok()),
            Err(error) => assert!(error.to_string().contains("nvrtc-cu12"), "{error}"),
        }
    }
    let refusal = Nvrtc::open((5, 2), 13).err().unwrap();
    assert!(refusal.to_string().contains("capability 6.0"), "{refusal}");
}

#[test]
fn a_real_device_trains_as_the_cpu_does() {
    if !is_met(Driver::open().map(drop), "REQUIRE_GPU") {
        return;
    }
    let games = [narrow_flop(), wide_turn(), spot("KsTh7d4c", "AA,KK", "QQ,AKs", "12")];
    let games = games.into_iter().chain((0..21).map(random_rules));
    for (rules, options) in games.zip(every_storage().cycle()) {
        assert_trains_as_the_cpu(Driver::open().unwrap(), &rules, &options, 12);
    }
}
