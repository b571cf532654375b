//! The poker engine's kernels on data that stays in the cache, on each instruction set that the
//! machine has: `cargo bench --bench kernels`.

// The kernels are private to the library, so their source is compiled again here, in part unused.
#[path = "."]
mod system {
    #[allow(unused)]
    #[path = "../../src/system/simd.rs"]
    pub(crate) mod simd;
}

#[path = "."]
mod poker {
    #[allow(unused)]
    #[path = "../../src/poker/kernel/mod.rs"]
    mod kernel;

    #[path = "cases.rs"]
    mod cases;
}

fn main() {
    divan::main();
}
