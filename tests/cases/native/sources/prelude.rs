// The types and macros of generated Rust. With `--cfg reference` they check what `unsafe` leaves undefined.

#[repr(C)]
pub struct View { length: u64, data: *mut u8, head: u64, cursor: u32, width: i32, phase: u8 }

#[repr(C)]
pub struct Owned { u8s: Vec<u8>, u16s: Vec<u16>, u32s: Vec<u32>, u64s: Vec<u64> }

struct Totals { sum: u64, kept: u64 }

struct Watched { sum: u64, kept: u64 }

impl Drop for Watched {
    #[inline]
    fn drop(&mut self) {
        unsafe {
            observe(self.sum);
            observe(self.kept);
        }
    }
}

extern "C-unwind" {
    fn fail(site: u32, index: u64, length: u64) -> !;
}

extern "C" {
    fn observe(value: u64);
    fn tick();
    fn checked_address(base: *mut u8, index: u64, size: usize, ty: i32) -> *mut u8;
}

const CHARACTER: i32 = 1;

#[cfg(reference)]
macro_rules! tick { () => { tick() } }
#[cfg(not(reference))]
macro_rules! tick { () => {} }

#[cfg(reference)]
macro_rules! at {
    ($T:ty, $view:expr, $index:expr) => { checked_address((*$view).data, $index as u64, size_of::<$T>(), CHARACTER).cast::<$T>() };
}
#[cfg(not(reference))]
macro_rules! at {
    ($T:ty, $view:expr, $index:expr) => { (*$view).data.cast::<$T>().add($index as usize) };
}
