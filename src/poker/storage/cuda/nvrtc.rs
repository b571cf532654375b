//! Compiles the kernels with NVRTC, which needs no device.
//!
//! The library is loaded here and by its versioned name. cudarc takes whichever `libnvrtc.so` comes
//! first, which may be an old toolkit's, or one that does not suit the driver or the device.

use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};

use libloading::Library;

use crate::{Error, Result};

/// The major versions that can compile the kernels, the newest first.
const VERSIONS: [Version; 2] = [
    Version { major: 13, oldest_capability: (7, 5), package: "nvidia-cuda-nvrtc" },
    // The kernels need atomic addition of doubles, which came with 6.0.
    Version { major: 12, oldest_capability: (6, 0), package: "nvidia-cuda-nvrtc-cu12" },
];

/// Every operation is correctly rounded and none is fused, as on the CPU.
const OPTIONS: [&str; 5] =
    ["--std=c++17", "--fmad=false", "--prec-div=true", "--ftz=false", "--ptxas-options=-v"];

struct Version {
    major: i32,
    oldest_capability: (i32, i32),
    /// Its name on PyPI.
    package: &'static str,
}

type Program = *mut c_void;
type Strings = *const *const c_char;

struct Compiled {
    /// `None` if the source does not compile.
    code: Option<Vec<u8>>,
    log: String,
}

/// A compiler for one kind of device.
pub(super) struct Nvrtc {
    /// Never unloaded, as it starts threads and registers handlers for the exit.
    library: ManuallyDrop<Library>,
    capability: (i32, i32),
}

impl Nvrtc {
    /// Loads the newest version that supports a device of this compute `capability`, and whose code
    /// a driver for CUDA `driver_major` can run.
    pub(super) fn open(capability: (i32, i32), driver_major: i32) -> Result<Self> {
        let suits = |version: &&Version| {
            version.major <= driver_major && version.oldest_capability <= capability
        };
        let load = |Version { major, .. }: &Version| {
            let name = match cfg!(windows) {
                true => format!("nvrtc64_{major}0_0.dll"),
                false => format!("libnvrtc.so.{major}"),
            };
            // SAFETY: loading NVIDIA's library runs only its own initialisers.
            unsafe { Library::new(name) }.ok().map(ManuallyDrop::new)
        };
        if let Some(library) = VERSIONS.iter().filter(suits).find_map(load) {
            return Ok(Self { library, capability });
        }
        Err(Error::Failed(match VERSIONS.iter().find(suits) {
            Some(Version { major, package, .. }) => format!(
                "‹device cuda› needs NVRTC {major} for this GPU and driver, and it was not found; \
                 install that CUDA toolkit or `pip install {package}`, and add the folder of \
                 libnvrtc to LD_LIBRARY_PATH"
            ),
            None => format!(
                "the kernels need compute capability 6.0 and a driver for CUDA 12, and this machine \
                 has {}.{} and CUDA {driver_major}; leave out ‹device›",
                capability.0, capability.1
            ),
        }))
    }

    /// Gives machine code, and the compiler's report on each kernel. Unlike PTX, that code loads on
    /// a driver of an older minor version than the compiler's.
    pub(super) fn compile(&self, source: &str) -> Result<(Vec<u8>, String)> {
        let architecture = format!("sm_{}{}", self.capability.0, self.capability.1);
        let Compiled { code, log } = (self.run(source, &architecture))
            .unwrap_or_else(|error| Compiled { code: None, log: error.to_string() });
        let Some(code) = code else {
            return Err(Error::Failed(format!(
                "NVRTC cannot compile the kernels for {architecture}; install a version that \
                 supports this GPU, or leave out ‹device›\n{}",
                log.trim_end()
            )));
        };
        Ok((code, log))
    }

    fn run(
        &self,
        source: &str,
        architecture: &str,
    ) -> Result<Compiled, Box<dyn std::error::Error>> {
        let (source, target) =
            (CString::new(source)?, format!("--gpu-architecture={architecture}"));
        // From 12.9 on results are cached, and a cached one has no report for the tests to read.
        let uncached = (cfg!(test) && self.version()? >= (12, 9)).then_some("--no-cache");
        let options = OPTIONS.into_iter().chain([&*target]).chain(uncached);
        let options = options.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        type Create = unsafe extern "C" fn(
            *mut Program,
            *const c_char,
            *const c_char,
            c_int,
            Strings,
            Strings,
        ) -> c_int;
        type Compile = unsafe extern "C" fn(Program, c_int, Strings) -> c_int;
        type Destroy = unsafe extern "C" fn(*mut Program) -> c_int;
        // SAFETY: the types are those of nvrtc.h, the strings outlive the calls, and `program` is
        // live until its destruction. NVRTC answers a null one, left by a failure, with an error.
        unsafe {
            let (mut program, name) = (null_mut(), c"counterfold.cu".as_ptr());
            let create = self.library.get::<Create>("nvrtcCreateProgram")?;
            create(&raw mut program, source.as_ptr(), name, 0, null(), null());
            let compile = self.library.get::<Compile>("nvrtcCompileProgram")?;
            let status = compile(program, pointers.len() as c_int, pointers.as_ptr());
            let (code, log) = (self.fetch(program, "CUBIN")?, self.fetch(program, "ProgramLog")?);
            self.library.get::<Destroy>("nvrtcDestroyProgram")?(&raw mut program);
            let log = String::from_utf8_lossy(&log).trim_end_matches('\0').to_owned();
            Ok(Compiled { code: Some(code).filter(|code| status == 0 && !code.is_empty()), log })
        }
    }

    fn version(&self) -> Result<(c_int, c_int), libloading::Error> {
        type Get = unsafe extern "C" fn(*mut c_int, *mut c_int) -> c_int;
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the type is that of nvrtc.h, and both pointers are valid.
        unsafe { self.library.get::<Get>("nvrtcVersion")?(&raw mut major, &raw mut minor) };
        Ok((major, minor))
    }

    /// One of a program's outputs, or nothing if it has none.
    ///
    /// # Safety
    ///
    /// `program` must be live or null.
    unsafe fn fetch(&self, program: Program, output: &str) -> Result<Vec<u8>, libloading::Error> {
        type Get<T> = unsafe extern "C" fn(Program, *mut T) -> c_int;
        let mut size = 0;
        // SAFETY: the types are those of nvrtc.h, and the buffer has the size that NVRTC asked for.
        unsafe {
            self.library.get::<Get<usize>>(format!("nvrtcGet{output}Size"))?(
                program,
                &raw mut size,
            );
            let mut bytes = vec![0u8; size];
            let get = self.library.get::<Get<u8>>(format!("nvrtcGet{output}"))?;
            let is_whole = size > 0 && get(program, bytes.as_mut_ptr()) == 0;
            Ok(if is_whole { bytes } else { Vec::new() })
        }
    }
}
