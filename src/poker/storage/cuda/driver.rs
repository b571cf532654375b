//! A real device, through cudarc. Every call to the CUDA driver is here.

use std::collections::HashMap;
use std::sync::Arc;

use cudarc::driver::sys::{self, CUdevice_attribute, CUfunction_attribute, CUresult};
use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DevicePtr, DeviceRepr, DriverError,
    LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::Ptx;

use super::gpu::{Arguments, Buffer, Capacity, Gpu};
use super::nvrtc::Nvrtc;
use super::program::{Kernel, Program, Shape};
use crate::{Error, Result};

// SAFETY: it is plain data in C layout, whose size the kernels' source asserts.
unsafe impl DeviceRepr for Arguments {}

pub(super) struct Driver {
    stream: Arc<CudaStream>,
    compiler: Nvrtc,
    capacity: Capacity,
    functions: HashMap<Kernel, (CudaFunction, Shape)>,
    buffers: Vec<CudaSlice<u8>>,
}

/// For `map_err`: says what the driver refused.
fn failed(action: &'static str) -> impl Fn(DriverError) -> Error {
    move |error| {
        let cause = error.error_string().unwrap_or(c"unknown error").to_string_lossy();
        let message = format!("CUDA cannot {action}: {cause} ({:?})", error.0);
        match error.0 {
            CUresult::CUDA_ERROR_OUT_OF_MEMORY => Error::TooLarge(format!(
                "{message}; free some device memory, choose a smaller game, or leave out ‹device›"
            )),
            _ => Error::Failed(format!(
                "{message}; check `nvidia-smi` and CUDA_VISIBLE_DEVICES, or leave out ‹device›"
            )),
        }
    }
}

impl Driver {
    /// Opens the first device that `CUDA_VISIBLE_DEVICES` leaves.
    pub(super) fn open() -> Result<Self> {
        // SAFETY: loading NVIDIA's library runs only its own initialisers.
        if !unsafe { sys::is_culib_present() } {
            return Err(Error::Failed(
                "‹device cuda› needs NVIDIA's driver, and its library libcuda was not found; \
                 install the driver, or leave out ‹device›"
                    .into(),
            ));
        }
        let context = CudaContext::new(0).map_err(failed("open a device"))?;
        let (capability, capacity) = describe(&context).map_err(failed("query the device"))?;
        let mut version = 0;
        // SAFETY: the library is loaded, and the pointer is valid.
        let asked = unsafe { sys::cuDriverGetVersion(&raw mut version) };
        asked.result().map_err(failed("give its version"))?;
        let compiler = Nvrtc::open(capability, version / 1000)?;
        // SAFETY: every command goes to one stream, which keeps them in order.
        unsafe { context.disable_event_tracking() };
        let (functions, buffers) = Default::default();
        Ok(Self { stream: context.default_stream(), compiler, capacity, functions, buffers })
    }

    fn wait(&self) -> Result<()> {
        self.stream.synchronize().map_err(failed("finish its work"))
    }
}

fn describe(context: &CudaContext) -> Result<((i32, i32), Capacity), DriverError> {
    use CUdevice_attribute::*;
    let bytes = |attribute| context.attribute(attribute).map(|bytes| bytes as usize);
    let by_default = bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?;
    let capacity = Capacity {
        name: context.name()?,
        free_bytes: context.mem_get_info()?.0,
        most_threads: bytes(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?
            * bytes(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?,
        shared_a_block: bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?
            .max(by_default),
        shared_a_multiprocessor: bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)?,
    };
    Ok((context.compute_capability()?, capacity))
}

impl Gpu for Driver {
    fn capacity(&self) -> Capacity {
        self.capacity.clone()
    }

    fn load(&mut self, program: &Program) -> Result<usize> {
        use CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as MOST_SHARED;
        let (code, _) = self.compiler.compile(&program.source)?;
        let refused = failed("load the kernels");
        let module = self.stream.context().load_module(Ptx::from_binary(code)).map_err(&refused)?;
        let mut stack_bytes = 0;
        for &(kernel, shape) in &program.kernels {
            let function = module.load_function(&kernel.name()).map_err(&refused)?;
            // Without this a block gets at most 48 KiB.
            function.set_attribute(MOST_SHARED, shape.shared_bytes as i32).map_err(&refused)?;
            stack_bytes = stack_bytes.max(function.local_size_bytes().map_err(&refused)?);
            self.functions.insert(kernel, (function, shape));
        }
        Ok(stack_bytes as usize)
    }

    fn allocate(&mut self, bytes: usize) -> Result<Buffer> {
        // The driver refuses a size of 0.
        let memory = self.stream.alloc_zeros(bytes.max(1)).map_err(failed("allocate memory"))?;
        let buffer =
            Buffer { index: self.buffers.len(), address: memory.device_ptr(&self.stream).0 };
        self.buffers.push(memory);
        Ok(buffer)
    }

    fn free_all(&mut self) -> Result<()> {
        self.wait()?;
        self.buffers.clear();
        self.wait()
    }

    fn clear(&mut self, buffer: Buffer) -> Result<()> {
        self.stream.memset_zeros(&mut self.buffers[buffer.index]).map_err(failed("clear memory"))
    }

    fn write(&mut self, buffer: Buffer, offset: usize, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let mut part = self.buffers[buffer.index].slice_mut(offset..offset + bytes.len());
        self.stream.memcpy_htod(bytes, &mut part).map_err(failed("copy to the device"))?;
        // cudarc's copies are asynchronous, and `bytes` may change once this returns.
        self.wait()
    }

    fn read(&mut self, buffer: Buffer, offset: usize, bytes: &mut [u8]) -> Result<()> {
        if !bytes.is_empty() {
            let part = self.buffers[buffer.index].slice(offset..offset + bytes.len());
            self.stream.memcpy_dtoh(&part, bytes).map_err(failed("copy from the device"))?;
        }
        self.wait()
    }

    unsafe fn launch(&mut self, kernel: Kernel, blocks: u32, arguments: &Arguments) -> Result<()> {
        let (function, shape) = &self.functions[&kernel];
        let config = LaunchConfig {
            grid_dim: (blocks, 1, 1),
            block_dim: (shape.threads as u32, 1, 1),
            shared_mem_bytes: shape.shared_bytes as u32,
        };
        // SAFETY: every kernel takes one `Arguments`, whose contents the caller vouches for.
        let launched =
            unsafe { self.stream.launch_builder(function).arg(arguments).launch(config) };
        launched.map(drop).map_err(failed("launch a kernel"))
    }
}
