//! A device made of a child process, which g++ builds from the kernels' source with sanitizers.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use bytemuck::{bytes_of, bytes_of_mut};
use xxhash_rust::xxh3::xxh3_64;

use crate::poker::storage::cuda::gpu::{Arguments, Buffer, Capacity, Gpu};
use crate::poker::storage::cuda::program::{Kernel, Program, Shape};
use crate::{Error, Result};

const SHIM: &str = include_str!("emulator.cpp");

const FLAGS: [&str; 9] = [
    "-std=c++17",
    "-O0",
    "-ffp-contract=off",
    "-fcf-protection=none",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-U_FORTIFY_SOURCE",
    "-rdynamic",
    "-ldl",
];

/// As in the shim.
#[derive(Clone, Copy)]
enum Order {
    Allocate,
    Free,
    Clear,
    Write,
    Read,
    Launch,
}

pub(super) struct Emulator {
    pub capacity: Capacity,
    /// Whether blocks and threads run from the last to the first.
    pub is_reversed: bool,
    /// Text of the source, and what to put in its place.
    pub fault: Option<(&'static str, &'static str)>,
    /// What it claims that a thread needs.
    pub stack_bytes: usize,
    child: Option<Child>,
    shapes: HashMap<Kernel, Shape>,
    /// Each buffer's address and length.
    buffers: Vec<(u64, usize)>,
}

impl Emulator {
    /// With an H100's limits, from the table of compute capabilities in CUDA's programming guide.
    pub(super) fn new() -> Self {
        let capacity = Capacity {
            name: "the emulator".into(),
            free_bytes: 78 << 30,
            most_threads: 132 * 2048,
            shared_a_block: 227 << 10,
            shared_a_multiprocessor: 228 << 10,
        };
        let (shapes, buffers) = Default::default();
        Self {
            capacity,
            is_reversed: false,
            fault: None,
            stack_bytes: 0,
            child: None,
            shapes,
            buffers,
        }
    }

    fn exchange(
        &mut self,
        order: Order,
        words: [u64; 4],
        sent: &[u8],
        reply: &mut [u8],
    ) -> Result<()> {
        let child = self.child.as_mut().expect("the program is loaded first");
        let message = [bytes_of(&(order as u64)), bytes_of(&words), sent].concat();
        let mut talk = |child: &mut Child| -> io::Result<()> {
            child.stdin.as_mut().unwrap().write_all(&message)?;
            child.stdout.as_mut().unwrap().read_exact(reply)
        };
        talk(child).map_err(|_| {
            let mut report = String::new();
            let _ = child.stderr.as_mut().unwrap().read_to_string(&mut report);
            Error::Failed(format!("the emulator stopped: {report}"))
        })
    }

    fn place(&self, buffer: Buffer, offset: usize, bytes: usize) -> [u64; 4] {
        assert!(offset + bytes <= self.buffers[buffer.index].1, "a copy overruns its buffer");
        [buffer.address + offset as u64, bytes as u64, 0, 0]
    }
}

/// Whether this machine can build and run a program with the emulator's flags.
pub(super) fn is_available() -> bool {
    static WORKS: LazyLock<bool> = LazyLock::new(|| {
        let folder = tempfile::tempdir_in(env::current_exe().unwrap().with_file_name("")).unwrap();
        fs::write(folder.path().join("empty.cpp"), "int main() {}\n").unwrap();
        let succeeds = |command: &mut Command| {
            command.current_dir(&folder).output().is_ok_and(|output| output.status.success())
        };
        succeeds(Command::new("g++").arg("empty.cpp").args(FLAGS))
            && succeeds(&mut Command::new(folder.path().join("a.out")))
    });
    let lack = || Error::Failed("the CUDA emulator needs g++ with its sanitizers".into());
    super::is_met(WORKS.then_some(()).ok_or_else(lack), "REQUIRE_TOOLS")
}

/// Builds beside the test's own executable, where later tests and runs find it again.
fn build(source: &str) -> PathBuf {
    let folder = env::current_exe().unwrap().with_file_name("cuda-emulators");
    let path =
        folder.join(format!("{:x}", xxh3_64([SHIM, source, &FLAGS.concat()].concat().as_bytes())));
    if !path.exists() {
        fs::create_dir_all(&folder).unwrap();
        let scratch = tempfile::tempdir_in(&folder).unwrap();
        fs::write(scratch.path().join("program.cu"), source).unwrap();
        fs::write(scratch.path().join("emulator.cpp"), SHIM).unwrap();
        let mut compiler = Command::new("g++");
        let output =
            compiler.current_dir(&scratch).arg("emulator.cpp").args(FLAGS).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        fs::rename(scratch.path().join("a.out"), &path).unwrap();
    }
    path
}

impl Gpu for Emulator {
    fn capacity(&self) -> Capacity {
        self.capacity.clone()
    }

    fn load(&mut self, program: &Program) -> Result<usize> {
        let mut source = program.source.clone();
        if let Some((right, wrong)) = self.fault {
            assert!(source.contains(right), "the kernels no longer hold {right:?}");
            source = source.replace(right, wrong);
        }
        let mut command = Command::new(build(&source));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        self.child = Some(command.spawn().unwrap());
        self.shapes = program.kernels.iter().copied().collect();
        Ok(self.stack_bytes)
    }

    fn allocate(&mut self, bytes: usize) -> Result<Buffer> {
        let mut address = 0u64;
        self.exchange(Order::Allocate, [0, bytes as u64, 0, 0], &[], bytes_of_mut(&mut address))?;
        self.buffers.push((address, bytes));
        let held: usize = self.buffers.iter().map(|buffer| buffer.1).sum();
        assert!(held <= self.capacity.free_bytes, "more memory is taken than there is");
        Ok(Buffer { index: self.buffers.len() - 1, address })
    }

    fn free_all(&mut self) -> Result<()> {
        let mut buffers = std::mem::take(&mut self.buffers).into_iter();
        buffers.try_for_each(|(address, _)| {
            self.exchange(Order::Free, [address, 0, 0, 0], &[], &mut [])
        })
    }

    fn clear(&mut self, buffer: Buffer) -> Result<()> {
        self.exchange(
            Order::Clear,
            self.place(buffer, 0, self.buffers[buffer.index].1),
            &[],
            &mut [],
        )
    }

    fn write(&mut self, buffer: Buffer, offset: usize, bytes: &[u8]) -> Result<()> {
        self.exchange(Order::Write, self.place(buffer, offset, bytes.len()), bytes, &mut [])
    }

    fn read(&mut self, buffer: Buffer, offset: usize, bytes: &mut [u8]) -> Result<()> {
        self.exchange(Order::Read, self.place(buffer, offset, bytes.len()), &[], bytes)
    }

    unsafe fn launch(&mut self, kernel: Kernel, blocks: u32, arguments: &Arguments) -> Result<()> {
        let Shape { threads, shared_bytes, .. } = self.shapes[&kernel];
        assert!(shared_bytes <= self.capacity.shared_a_block);
        let words = [blocks.into(), threads as u64, shared_bytes as u64, self.is_reversed.into()];
        let mut sent = kernel.name().into_bytes();
        sent.resize(64, 0);
        sent.extend(bytes_of(arguments));
        self.exchange(Order::Launch, words, &sent, &mut [])
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        // Waiting closes the child's input, which ends it.
        let _ = self.child.as_mut().map(Child::wait);
    }
}
