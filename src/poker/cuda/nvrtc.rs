//! Compiles the kernels with NVRTC, which needs no device.

use std::ffi::{CStr, CString};

use cudarc::nvrtc::result::{self, NvrtcError};
use cudarc::nvrtc::sys;

use crate::{Error, Result};

const OLDEST_VERSION: i32 = 12;

/// Every operation is correctly rounded and none is fused, as on the CPU.
const OPTIONS: [&str; 5] =
    ["--std=c++17", "--fmad=false", "--prec-div=true", "--ftz=false", "--ptxas-options=-v"];

/// Refuses to go on without the library, where cudarc would panic.
pub(super) fn require() -> Result<()> {
    let (mut major, mut minor) = (0, 0);
    // SAFETY: loading NVIDIA's library runs only its own initialisers, every version has this
    // function, and both pointers are valid.
    let is_present = unsafe {
        sys::is_culib_present() && sys::nvrtcVersion(&mut major, &mut minor).result().is_ok()
    };
    if is_present && major >= OLDEST_VERSION {
        return Ok(());
    }
    let found = if is_present { format!("version {major}.{minor}") } else { "none".into() };
    Err(Error::Failed(format!(
        "--device cuda needs NVRTC {OLDEST_VERSION} or later, and found {found}; install the CUDA \
         toolkit or `pip install nvidia-cuda-nvrtc`, and put the folder of libnvrtc on \
         LD_LIBRARY_PATH"
    )))
}

/// Gives machine code for a compute capability, and the compiler's report on each kernel. Unlike
/// PTX, that code loads on a driver of an older minor version than the compiler's.
pub(super) fn compile(source: &str, (major, minor): (i32, i32)) -> Result<(Vec<u8>, String)> {
    require()?;
    let architecture = format!("sm_{major}{minor}");
    let fail = |NvrtcError(code), log: &str| {
        Error::Failed(format!(
            "NVRTC cannot compile the kernels for {architecture} ({code:?}); install a version \
             that supports this GPU, or leave out --device\n{}",
            log.trim_end()
        ))
    };
    let source = CString::new(source).map_err(|error| Error::Failed(error.to_string()))?;
    let program = result::create_program(&source, Some(c"counterfold.cu"));
    let program = program.map_err(|error| fail(error, ""))?;
    let target = format!("--gpu-architecture={architecture}");
    let options = [&OPTIONS[..], &[&target]].concat();
    // SAFETY: `program` is live until its destruction here, and `source` outlives it.
    let (code, log) = unsafe {
        let code = result::compile_program(program, &options).and_then(|()| cubin(program));
        let log = result::get_program_log(program).unwrap_or_default();
        let _ = result::destroy_program(program);
        (code, log)
    };
    let log = CStr::from_bytes_until_nul(bytemuck::cast_slice(&log)).unwrap_or_default();
    let log = log.to_string_lossy().into_owned();
    Ok((code.map_err(|error| fail(error, &log))?, log))
}

/// # Safety
///
/// `program` must be live and compiled.
unsafe fn cubin(program: sys::nvrtcProgram) -> Result<Vec<u8>, NvrtcError> {
    let mut size = 0;
    // SAFETY: the buffer has the size that NVRTC asked for.
    unsafe {
        sys::nvrtcGetCUBINSize(program, &mut size).result()?;
        let mut code = vec![0u8; size];
        sys::nvrtcGetCUBIN(program, code.as_mut_ptr().cast()).result()?;
        Ok(code)
    }
}
