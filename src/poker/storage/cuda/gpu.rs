//! What the back end asks of a device, and what it passes to a kernel.

use bytemuck::{Pod, Zeroable};

use super::program::{Kernel, Program};
use crate::Result;
use crate::poker::kernel;

/// A device that runs its commands in order. One that fails may be reported by a later one.
pub(super) trait Gpu: Send {
    fn capacity(&self) -> Capacity;

    /// Compiles and loads the kernels, and gives the most bytes of stack that a thread of any needs.
    /// It is called once, before all that follows.
    fn load(&mut self, program: &Program) -> Result<usize>;

    /// Gives `bytes` of zeros, at an address that is a multiple of 16.
    fn allocate(&mut self, bytes: usize) -> Result<Buffer>;

    /// Frees every buffer.
    fn free_all(&mut self) -> Result<()>;

    fn clear(&mut self, buffer: Buffer) -> Result<()>;

    fn write(&mut self, buffer: Buffer, offset: usize, bytes: &[u8]) -> Result<()>;

    /// Waits for all earlier commands.
    fn read(&mut self, buffer: Buffer, offset: usize, bytes: &mut [u8]) -> Result<()>;

    /// # Safety
    ///
    /// `arguments` must hold the addresses of live buffers, filled for `blocks` nodes of the game
    /// that the program was made for.
    unsafe fn launch(&mut self, kernel: Kernel, blocks: u32, arguments: &Arguments) -> Result<()>;
}

#[derive(Clone, Debug)]
pub(super) struct Capacity {
    pub name: String,
    pub free_bytes: usize,
    /// The threads that can be resident at once. The driver reserves a stack for every one.
    pub most_threads: usize,
    /// The most shared memory that a block may ask for.
    pub shared_a_block: usize,
    pub shared_a_multiprocessor: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Buffer {
    /// How many were allocated before it.
    pub index: usize,
    pub address: u64,
}

/// The addresses and shape of what passes between two rounds. A row is one line of one board of the
/// earlier round, and holds a number for each of that board's classes.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Rows {
    /// Each player's reach, as `[row][class]`.
    pub reach: [u64; 2],
    /// A byte for each row: whether the opponent ever reaches it.
    pub live: u64,
    /// The values of the pass's player, as `[goal][row][class]`.
    pub sums: u64,
    pub sums_a_goal: u64,
    pub width: [u32; 2],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Discounting {
    positive: f32,
    negative: f32,
    keep: f32,
    dither: i32,
    flush: u32,
}

impl From<kernel::Discounting> for Discounting {
    fn from(
        kernel::Discounting { positive, negative, keep, rounding }: kernel::Discounting,
    ) -> Self {
        Self { positive, negative, keep, dither: rounding.dither, flush: rounding.flush.into() }
    }
}

/// The one parameter of every kernel.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Arguments {
    pub nodes: u64,
    pub lists: u64,
    /// What each of the program's terms is multiplied by, as `[line][term]`.
    pub factors: u64,
    /// By player and table.
    pub tables: [[u64; 3]; 2],
    pub entering: Rows,
    pub leaving: Rows,
    pub discounting: Discounting,
    pub goals: u32,
    /// A bit for each goal that is a best response.
    pub best_goals: u32,
    pub unused: u32,
}
