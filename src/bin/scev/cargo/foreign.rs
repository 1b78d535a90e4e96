//! All of the program that is `unsafe`: a few calls of LLVM's C API, and the descriptors of Cargo's job server.
//!
//! The signatures are those of `llvm-c`. Nothing that LLVM allocates is freed: a worker has one module, and then ends.

#![allow(unsafe_code)]

use super::toolchain;
use crate::report::Failure;
use libloading::Library;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::null_mut;

/// The server that Cargo and rustc have passed down, if they have.
pub fn jobserver() -> Option<jobserver::Client> {
    // SAFETY: the descriptors are checked to be pipes, and this process keeps no pipe of its own open.
    unsafe { jobserver::Client::from_env_ext(true) }.client.ok()
}

/// Any of LLVM's `...Ref` types.
type Handle = *mut c_void;
type Text = *const c_char;

/// Calls a function by its name. Each argument has its C type after it.
macro_rules! call {
    ($llvm:expr, $name:expr, ($($argument:expr => $type:ty),*) -> $result:ty) => {{
        let name: &str = $name;
        let function = $llvm.library.get::<unsafe extern "C" fn($($type),*) -> $result>(name);
        function.map_err(|_| Failure::new(format_args!("libLLVM has no {name}")))?($($argument),*)
    }};
}

pub struct Llvm {
    /// It is never unloaded.
    library: &'static Library,
}

/// A module in a context of its own.
pub struct Module<'l> {
    llvm: &'l Llvm,
    handle: Handle,
}

/// # Safety
///
/// `message` is a C string.
unsafe fn failure(message: Text) -> Failure {
    Failure::new(unsafe { CStr::from_ptr(message) }.to_string_lossy())
}

impl Llvm {
    pub fn load(path: &Path) -> Result<Llvm, Failure> {
        // SAFETY: it is rustc's own LLVM, whose initialisers only register its options.
        let library = unsafe { Library::new(path) }
            .map_err(|error| Failure::new(format_args!("cannot load {}: {error}", path.display())))?;
        Ok(Llvm { library: Box::leak(Box::new(library)) })
    }

    /// Reads bitcode or text.
    pub fn parse(&self, bytes: &[u8]) -> Result<Module<'_>, Failure> {
        let mut handle = null_mut();
        let mut message = c"".as_ptr();
        // SAFETY: the bytes are copied, and the parser takes the copy over.
        unsafe {
            let context = call!(self, "LLVMContextCreate", () -> Handle);
            let buffer = call!(self, "LLVMCreateMemoryBufferWithMemoryRangeCopy",
                (bytes.as_ptr() => *const u8, bytes.len() => usize, c"module".as_ptr() => Text) -> Handle);
            let failed = call!(self, "LLVMParseIRInContext",
                (context => Handle, buffer => Handle, &mut handle => *mut Handle, &mut message => *mut Text) -> c_int);
            if failed != 0 {
                return Err(failure(message));
            }
        }
        Ok(Module { llvm: self, handle })
    }
}

impl Module<'_> {
    pub fn verify(&self) -> Result<(), Failure> {
        const RETURN_STATUS: c_int = 2;
        let mut message = c"".as_ptr();
        // SAFETY: the module is live.
        unsafe {
            let failed = call!(self.llvm, "LLVMVerifyModule",
                (self.handle => Handle, RETURN_STATUS => c_int, &mut message => *mut Text) -> c_int);
            if failed != 0 { Err(failure(message)) } else { Ok(()) }
        }
    }

    /// It only gives the passes their costs. Each function names its own processor and features.
    fn target_machine(&self) -> Result<Handle, Failure> {
        const DEFAULT_LEVEL: c_int = 2;
        const DEFAULT_MODEL: c_int = 0;
        let llvm = self.llvm;
        let mut target = null_mut();
        let mut message = c"".as_ptr();
        // SAFETY: the module is live, and so is its triple.
        unsafe {
            let triple = call!(llvm, "LLVMGetTarget", (self.handle => Handle) -> Text);
            let name = CStr::from_ptr(triple).to_string_lossy();
            let back_end = toolchain::back_end(&name)
                .ok_or_else(|| Failure::new(format_args!("a module is for {name}")))?;
            for part in ["TargetInfo", "Target", "TargetMC", "AsmParser"] {
                call!(llvm, &format!("LLVMInitialize{back_end}{part}"), () -> ());
            }
            let failed = call!(llvm, "LLVMGetTargetFromTriple",
                (triple => Text, &mut target => *mut Handle, &mut message => *mut Text) -> c_int);
            if failed != 0 {
                return Err(failure(message));
            }
            Ok(call!(llvm, "LLVMCreateTargetMachine",
                (target => Handle, triple => Text, c"".as_ptr() => Text, c"".as_ptr() => Text,
                 DEFAULT_LEVEL => c_int, DEFAULT_MODEL => c_int, DEFAULT_MODEL => c_int) -> Handle))
        }
    }

    /// The passes are written as for `opt -passes`.
    pub fn run(&mut self, passes: &str) -> Result<(), Failure> {
        let machine = self.target_machine()?;
        let passes = CString::new(passes).map_err(Failure::new)?;
        // SAFETY: the module and the machine are live.
        unsafe {
            let options = call!(self.llvm, "LLVMCreatePassBuilderOptions", () -> Handle);
            let error = call!(self.llvm, "LLVMRunPasses",
                (self.handle => Handle, passes.as_ptr() => Text, machine => Handle, options => Handle) -> Handle);
            if error.is_null() {
                return Ok(());
            }
            Err(failure(call!(self.llvm, "LLVMGetErrorMessage", (error => Handle) -> Text)))
        }
    }

    /// LLVM escapes each byte that is not ASCII.
    pub fn text(&self) -> Result<String, Failure> {
        // SAFETY: the module is live, and the result is a C string.
        let text = unsafe {
            CStr::from_ptr(call!(self.llvm, "LLVMPrintModuleToString", (self.handle => Handle) -> Text))
        };
        Ok(text.to_string_lossy().into())
    }

    /// As bitcode.
    pub fn write(&self, path: &Path) -> Result<(), Failure> {
        let name = CString::new(path.as_os_str().as_encoded_bytes()).map_err(Failure::new)?;
        // SAFETY: the module is live.
        let failed = unsafe {
            call!(self.llvm, "LLVMWriteBitcodeToFile", (self.handle => Handle, name.as_ptr() => Text) -> c_int)
        };
        if failed != 0 { Err(Failure::new(format_args!("cannot write {}", path.display()))) } else { Ok(()) }
    }
}
