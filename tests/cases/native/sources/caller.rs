//! Calls a kernel in Rust, where a failed check unwinds. A panic's message and place say which check it was.

use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};

include!("prelude.rs");

#[repr(C)]
pub struct Arrays { u8s: [u8; 200], u16s: [u16; 200], u32s: [u32; 200], u64s: [u64; 200] }

#[repr(C)]
pub struct Call { views: [*mut View; 3], arrays: *mut Arrays, owned_length: usize, pointers: [*mut u8; 4], numbers: [u64; 3] }

type Kernel = unsafe extern "C-unwind" fn(*mut View, *mut View, *mut View, &mut Owned, *mut u8, *mut u8, *mut u8, *mut u8, u64, u64, u64) -> u64;

extern "C" {
    fn caught(message: *const c_char);
}

/// The driver may jump out of a kernel, so the vectors do not live in a frame.
static mut OWNED: Owned = Owned { u8s: Vec::new(), u16s: Vec::new(), u32s: Vec::new(), u64s: Vec::new() };
static HOOK: std::sync::Once = std::sync::Once::new();

#[no_mangle]
pub unsafe extern "C" fn call_kernel(kernel: Kernel, call: &Call) -> u64 {
    HOOK.call_once(|| panic::set_hook(Box::new(|info| caught(CString::new(info.to_string()).unwrap().as_ptr()))));
    let Call { views: [a, b, c], owned_length: length, pointers: [input, key, slot, reused], numbers: [n, m, k], .. } = *call;
    let arrays = &mut *call.arrays;
    let owned = &mut *&raw mut OWNED;
    arrays.u8s[..length].clone_into(&mut owned.u8s);
    arrays.u16s[..length].clone_into(&mut owned.u16s);
    arrays.u32s[..length].clone_into(&mut owned.u32s);
    arrays.u64s[..length].clone_into(&mut owned.u64s);
    owned.u32s.shrink_to_fit();
    let result = panic::catch_unwind(AssertUnwindSafe(|| kernel(a, b, c, owned, input, key, slot, reused, n, m, k)));
    owned.u32s.drain(length..).for_each(|pushed| observe(pushed.into()));
    arrays.u8s[..length].copy_from_slice(&owned.u8s);
    arrays.u16s[..length].copy_from_slice(&owned.u16s);
    arrays.u32s[..length].copy_from_slice(&owned.u32s);
    arrays.u64s[..length].copy_from_slice(&owned.u64s);
    result.unwrap_or(0)
}

#[export_name = "fail"]
pub extern "C-unwind" fn panic_at(site: u32, index: u64, length: u64) -> ! {
    panic!("site {site}: index {index} of {length}")
}
