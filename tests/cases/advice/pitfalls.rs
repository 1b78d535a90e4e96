//! Loops that a plausible edit would change. Each run returns or exits, and must do the same after every edit that is offered.
//! `pitfalls N` runs the Nth.
#![allow(unused, private_interfaces)]

use std::cell::Cell;
use std::hint::black_box as hide;
use std::ops::{Add, AddAssign, BitXor, Deref, Index};
use std::process::exit;

#[inline(never)]
pub fn let_chain(limits: &[Option<u32>], a: &[u32], n: usize) -> u32 {
    let mut t = 0;
    for i in 0..n {
        if let Some(limit) = limits[i] && a[i] > limit {
            t += 1;
        }
    }
    t
}

#[inline(never)]
pub fn chain_of_lets(limits: &[Option<u32>], a: &[u32], n: usize) -> u32 {
    let mut t = 0;
    for i in 0..n {
        if let Some(limit) = limits[i] && let 5 = a[i] {
            t += limit;
        }
    }
    t
}

#[inline(never)]
pub fn match_guard(limits: &[Option<u32>], a: &[u32], n: usize) -> u32 {
    let mut t = 0;
    for i in 0..n {
        t += match limits[i] {
            Some(limit) if a[i] > limit => 1,
            _ => 2,
        };
    }
    t
}

#[inline(never)]
pub fn let_else(limits: &[Option<u32>], a: &[u32], n: usize) -> u32 {
    let mut t = 0;
    for i in 0..n {
        let Some(limit) = limits[i] else { println!("{t}"); exit(0) };
        t += a[i] ^ limit;
    }
    t
}

#[inline(never)]
pub fn question_mark(limits: &[Option<u32>], a: &[u32], n: usize) -> Option<u32> {
    let mut t = 0;
    for i in 0..n {
        t += limits[i]? ^ a[i];
    }
    Some(t)
}

#[inline(never)]
pub fn lazy_argument(limits: &[Option<u32>], a: &[u32], n: usize) -> u32 {
    let mut t = 0;
    for i in 0..n {
        t += limits[i].map_or(0, |it| it + a[i]);
    }
    t
}

#[inline(never)]
pub fn compiled_out(d: &mut [u32], a: &[u32], n: usize) {
    for i in 0..n {
        d[i] += 1;
        #[cfg(any())]
        {
            d[i] = a[i];
        }
        if cfg!(any()) {
            d[i] = a[i];
        }
    }
}

#[inline(never)]
pub fn empty_inner(d: &mut [u32], a: &[u32], n: usize, k: usize) {
    for i in 0..n {
        for j in 0..k {
            d[j] ^= a[i];
        }
    }
}

struct Quota(usize);

impl Quota {
    fn spend(&mut self) {
        if self.0 == 0 {
            exit(0);
        }
        self.0 -= 1;
    }
}

#[inline(never)]
pub fn clean_exit(d: &mut [u32], a: &[u32], n: usize, mut quota: Quota) {
    for i in 0..n {
        d[i] = a[i] ^ 32;
        quota.spend();
    }
}

#[inline(never)]
pub fn direct_exit(d: &mut [u32], a: &[u32], n: usize) {
    for i in 0..n {
        d[i] = a[i] ^ 32;
        if unsafe { ARMED } {
            exit(3);
        }
    }
}

/// A number that ends the program, in whatever way it is used.
#[derive(Clone, Copy)]
struct Fuse(u32);

/// The compiler moves the test of this out of a loop, so that only the text shows the exit.
static mut ARMED: bool = false;

fn burn(value: u32) -> u32 {
    if unsafe { ARMED } { exit(4) } else { value }
}

impl Fuse {
    fn min(self, other: u32) -> u32 {
        burn(other)
    }
}

impl Add<u32> for Fuse {
    type Output = u32;
    fn add(self, other: u32) -> u32 {
        burn(other)
    }
}

impl AddAssign<u32> for Fuse {
    fn add_assign(&mut self, other: u32) {
        self.0 = burn(other);
    }
}

impl BitXor<Fuse> for u32 {
    type Output = u32;
    fn bitxor(self, _: Fuse) -> u32 {
        burn(self)
    }
}

impl From<Fuse> for u32 {
    fn from(fuse: Fuse) -> u32 {
        burn(fuse.0)
    }
}

impl Deref for Fuse {
    type Target = u32;
    fn deref(&self) -> &u32 {
        burn(self.0);
        &self.0
    }
}

trait Root {
    fn sqrt(self) -> u32;
}

impl Root for u32 {
    fn sqrt(self) -> u32 {
        burn(self)
    }
}

struct Bomb(u32);

impl Drop for Bomb {
    fn drop(&mut self) {
        burn(self.0);
    }
}

const FUSE: Fuse = Fuse(0);
const MASK: u32 = 1;

#[inline(never)]
pub fn own_operator(d: &mut [u32], a: &[u32], n: usize, fuse: Fuse) {
    for i in 0..n {
        d[i] = fuse + a[i];
    }
}

#[inline(never)]
pub fn own_compound(d: &mut [Fuse], a: &[u32], n: usize) {
    for i in 0..n {
        d[i] += a[i];
    }
}

#[inline(never)]
pub fn own_constant(d: &mut [u32], a: &[u32], n: usize) {
    for i in 0..n {
        d[i] = a[i] ^ FUSE;
    }
}

#[inline(never)]
pub fn hidden_constant(d: &mut [u32], a: &[u32], n: usize) {
    for i in 0..n {
        d[i] = a[i] ^ MASK;
    }
    use FUSE as MASK;
}

#[inline(never)]
pub fn own_method(d: &mut [u32], a: &[u32], n: usize, fuse: Fuse) {
    for i in 0..n {
        d[i] = fuse.min(a[i]);
    }
}

#[inline(never)]
pub fn trait_method(d: &mut [u32], a: &[u32], n: usize) {
    for i in 0..n {
        d[i] = a[i].sqrt();
    }
}

#[inline(never)]
pub fn own_conversion(d: &mut [u32], a: &[Fuse], n: usize) {
    for i in 0..n {
        d[i] = u32::from(a[i]);
    }
}

#[inline(never)]
pub fn own_deref(d: &mut [u32], a: &[Fuse], n: usize) {
    for i in 0..n {
        d[i] = *a[i];
    }
}

#[inline(never)]
pub fn coerced(d: &mut [u32], a: &[Fuse], n: usize) {
    for i in 0..n {
        let value: &u32 = &a[i];
        d[i] = *value;
    }
}

#[inline(never)]
pub fn dropped(d: &mut [u32], a: &[u32], n: usize) {
    for i in 0..n {
        let bomb = Bomb { 0: a[i] };
        d[i] = 1;
    }
}

macro_rules! declare {
    ($name:ident) => {
        let $name = FUSE;
    };
}

#[inline(never)]
pub fn declared_by_macro(d: &mut [u32], a: &[u32], n: usize, x: u32) {
    declare!(x);
    for i in 0..n {
        d[i] = a[i] ^ x;
    }
}

macro_rules! constants {
    () => {
        const MASK: Fuse = FUSE;
    };
}

#[inline(never)]
pub fn constant_by_macro(d: &mut [u32], a: &[u32], n: usize) {
    constants!();
    for i in 0..n {
        d[i] = a[i] ^ MASK;
    }
}

#[inline(never)]
pub fn generic_operator<T: Copy + Add<u32, Output = u32>>(d: &mut [u32], a: &[u32], n: usize, x: T) {
    for i in 0..n {
        d[i] = x + a[i];
    }
}

#[inline(never)]
pub fn generic_element<T: AddAssign<u32>>(d: &mut [T], a: &[u32], n: usize) {
    for i in 0..n {
        d[i] += a[i];
    }
}

#[inline(never)]
pub fn opaque_parameter(d: &mut [u32], a: &[u32], n: usize, x: impl Copy + Add<u32, Output = u32>) {
    let y = x;
    for i in 0..n {
        d[i] = y + a[i];
    }
}

struct Ring(Vec<u32>);

impl Index<usize> for Ring {
    type Output = u32;
    fn index(&self, at: usize) -> &u32 {
        &self.0[at % self.0.len()]
    }
}

impl Deref for Ring {
    type Target = [u32];
    fn deref(&self) -> &[u32] {
        &self.0
    }
}

#[inline(never)]
pub fn generic_index<A: Index<usize, Output = u32> + Deref<Target = [u32]>>(d: &mut [u32], a: &A, n: usize) {
    for i in 0..n {
        d[i] = a[i] ^ 1;
    }
}

/// Its `len` counts rows, and its elements are those of the slice.
struct Rows<'a>(&'a [u32]);

impl Rows<'_> {
    fn len(&self) -> usize {
        self.0.len() / 2
    }
}

impl Deref for Rows<'_> {
    type Target = [u32];
    fn deref(&self) -> &[u32] {
        self.0
    }
}

#[inline(never)]
pub fn own_length(d: &mut [u32], a: &Rows<'_>, n: usize) {
    for i in 0..n {
        d[i] = a[i] ^ 1;
    }
}

struct Shrinking(Cell<usize>);

impl Shrinking {
    fn len(&self) -> usize {
        self.0.replace(self.0.get() - 1)
    }
}

#[inline(never)]
pub fn bound_with_effect(d: &mut [u32], a: &[u32], n: &Shrinking) {
    for i in 0..n.len() {
        d[i] = a[i] ^ 1;
    }
}

#[inline(never)]
pub fn bound_in_block(d: &mut [u32], a: &[u32], mut n: usize) {
    for i in 0..({ n -= 1; n }) {
        d[i] = a[i] ^ 1;
    }
}

#[inline(never)]
pub fn wraps_on_purpose(a: &[u32], k: usize, n: usize) -> u32 {
    let mut t = 0;
    for i in k..n {
        t ^= a[i + 5];
    }
    t
}

#[inline(never)]
pub fn truncated(a: &[u32], n: usize) -> u32 {
    let mut t = 0;
    for i in 0..n {
        t ^= a[i as u8 as usize];
    }
    t
}

#[inline(never)]
pub fn wide_counter(a: &[u32], k: u128, n: u128) -> u32 {
    let mut t = 0;
    for i in k..n {
        t ^= a[i as usize];
    }
    t
}

#[inline(never)]
pub fn negative_bound(a: &[u32], n: i32) -> u32 {
    let mut t = 0;
    for i in 0..n {
        t ^= a[i as usize];
    }
    t
}

struct Cursor {
    at: usize,
}

#[inline(never)]
pub fn offset_respelled(a: &[u32], cursor: &mut Cursor, n: usize) -> u32 {
    let mut t = 0;
    for i in 0..n {
        t += a[cursor.at + i];
        (*cursor).at = 0;
    }
    t
}

#[inline(never)]
pub fn offset_by_pattern(a: &[u32], mut k: usize, n: usize) -> u32 {
    let mut t = 0;
    for i in 0..n {
        t += a[k + i];
        let ref mut same = k;
        *same = 0;
    }
    t
}

#[inline(never)]
pub fn offset_by_pointer(a: &[u32], cursor: *mut Cursor, other: *mut usize, n: usize) -> u32 {
    let mut t = 0;
    unsafe {
        for i in 0..n {
            t += a[(*cursor).at + i];
            *other = 0;
        }
    }
    t
}

#[inline(never)]
pub fn same_text(d: &mut [u32], a: &[u32], k: usize, n: usize) {
    for i in 0..n {
        d[i] = a[k + i];
        let k = 0;
        d[i] += a[k + i];
    }
}

#[inline(never)]
pub fn growing(v: &mut Vec<u32>, n: usize) {
    for i in 0..n {
        let last = v[i];
        v.push(last + 1);
    }
}

#[inline(never)]
pub fn with_static(d: &mut [u32], a: &[u32], n: usize) {
    for i in 0..n {
        static mut CALLS: u32 = 0;
        if d[i] == 9 {
            break;
        }
        unsafe {
            CALLS += a[i];
            d[i] = CALLS;
        }
    }
}

#[inline(never)]
pub fn labelled(d: &mut [u32], a: &[u32], n: usize) {
    'rows: for _ in 0..2 {
        for i in 0..n {
            d[i] += a[i];
            if a[i] == 2 {
                continue 'rows;
            }
        }
    }
}

#[inline(never)]
pub fn untyped_bound(a: &[u32], k: u32, n: usize) -> u32 {
    let mut t = 0;
    for i in 0..(1 << k) >> 30 {
        t += a[n + i];
    }
    t
}

#[inline(never)]
pub fn untyped_cast(a: &[u32], k: u8) -> u32 {
    let mut t = 0;
    for i in k..!0 {
        t += a[i as usize];
    }
    t
}

struct Pair<A, B>(A, B);

#[inline(never)]
pub fn generic_field<T: Copy + Add<u32, Output = u32>>(d: &mut [u32], a: &[u32], n: usize, pair: &Pair<u32, T>) {
    for i in 0..n {
        d[i] = pair.1 + a[i];
    }
}

mod sealed {
    pub struct Inner {
        pub cells: super::Ring,
    }

    pub struct Outer {
        cells: Vec<u32>,
        inner: Inner,
    }

    impl std::ops::Deref for Outer {
        type Target = Inner;
        fn deref(&self) -> &Inner {
            &self.inner
        }
    }

    pub fn outer() -> Outer {
        Outer { cells: Vec::new(), inner: Inner { cells: super::Ring(vec![7]) } }
    }
}

#[inline(never)]
pub fn private_field(d: &mut [u32], outer: &sealed::Outer, n: usize) {
    for i in 0..n {
        d[i] = outer.cells[i] ^ 1;
    }
}

#[inline(never)]
pub fn in_closure(a: &[u32], k: &usize, n: usize) -> u32 {
    let sum = |n: usize| {
        let mut t = 0;
        for i in 0..n {
            t += a[*k + i] + a[k + i];
        }
        t
    };
    hide(&sum as &dyn Fn(usize) -> u32)(n)
}

fn main() {
    unsafe { ARMED = hide(true) };
    let mut out = [0u32; 4];
    let d = hide(&mut out[..]);
    let a = hide(&[1u32, 2, 3, 4][..]);
    let limits = hide(&[Some(0), None, None][..]);
    let fuses = hide(&[Fuse(1), Fuse(2)][..]);
    let [zero, one, three, many] = hide([0usize, 1, 3, 100]);
    macro_rules! runs {
        ($($call:expr;)*) => {
            let mut wanted: usize = std::env::args().nth(1).unwrap().parse().unwrap();
            $(
                if wanted == 0 {
                    println!("{:?} {d:?}", $call);
                    return;
                }
                wanted -= 1;
            )*
            println!("end");
        };
    }
    let mut cursor = Cursor { at: 3 };
    let pointer = &raw mut cursor;
    runs! {
        let_chain(limits, &a[..1], three);
        chain_of_lets(limits, &a[..1], three);
        match_guard(limits, &a[..1], three);
        let_else(limits, &a[..1], many);
        question_mark(limits, &a[..2], many);
        lazy_argument(limits, &a[..1], three);
        compiled_out(d, &[], three);
        empty_inner(d, &[], three, zero);
        clean_exit(d, a, many, Quota(2));
        direct_exit(d, a, many);
        own_operator(d, a, many, FUSE);
        own_compound(&mut [FUSE; 4], a, many);
        own_constant(d, a, many);
        hidden_constant(d, a, many);
        own_method(d, a, many, FUSE);
        trait_method(d, a, many);
        own_conversion(d, fuses, many);
        own_deref(d, fuses, many);
        coerced(d, fuses, many);
        dropped(d, a, many);
        declared_by_macro(d, a, many, 1);
        constant_by_macro(d, a, many);
        generic_operator::<u32>(d, a, three, 1);
        generic_operator::<Fuse>(d, a, many, FUSE);
        generic_element::<u32>(d, a, three);
        generic_element::<Fuse>(&mut [FUSE; 4], a, many);
        opaque_parameter(d, a, three, 1u32);
        opaque_parameter(d, a, many, FUSE);
        generic_index::<Vec<u32>>(d, &a.to_vec(), three);
        generic_index::<Ring>(d, &Ring(vec![7]), three);
        own_length(d, &Rows(a), three);
        bound_with_effect(d, a, &Shrinking(Cell::new(4)));
        bound_in_block(d, a, 4);
        wraps_on_purpose(a, usize::MAX - 3, usize::MAX);
        truncated(&[1; 256], 300);
        wide_counter(a, 1 << 64, (1 << 64) + 2);
        negative_bound(a, -1);
        offset_respelled(a, &mut Cursor { at: 3 }, three);
        offset_by_pattern(a, three, three);
        offset_by_pointer(a, pointer, pointer.cast(), three);
        same_text(d, a, one, three);
        growing(&mut vec![1], three);
        { with_static(d, a, three); d[1] = 9; with_static(d, a, many) };
        labelled(d, a, many);
        untyped_bound(a, hide(31), one);
        untyped_cast(&[1; 255], hide(3));
        generic_field(d, a, three, &Pair(0, 1u32));
        generic_field(d, a, many, &Pair(0, FUSE));
        private_field(d, &sealed::outer(), three);
        in_closure(a, &one, three);
    }
}
