#![allow(unused)]

pub struct Grid {
    cells: Vec<u32>,
    width: usize,
}

#[no_mangle]
#[inline(never)]
pub fn add(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..d.len() {
        d[i] = a[i].wrapping_add(g.cells[i]);
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn copy_n(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        d[i] = a[i] ^ 5;
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn window(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in k..n {
        t = t.wrapping_add(a[i]);
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn inclusive(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in k..=n {
        d[i] ^= 1;
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn backwards(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in (0..n).rev() {
        d[i] = a[i] >> 1;
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn shifted(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        d[i] = a[i + k] >> 2;
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn neighbours(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        d[i] = a[i].wrapping_sub(a[i + 1]);
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn rows(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for y in 0..k {
        for x in 0..n {
            d[y * n + x] ^= 255;
        }
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn field(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..g.width {
        t ^= g.cells[i];
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn field_rows(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for y in 0..k {
        for x in 0..g.width {
            t = t.wrapping_add(g.cells[y * g.width + x]);
        }
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn narrow(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n as u32 {
        t = t.max(a[i as usize]);
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn one_line(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n { t = t.wrapping_add(a[i].wrapping_mul(d[i])); } // a dot product
    t
}

#[no_mangle]
#[inline(never)]
pub fn halves(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..a.len() / 2 {
        d[i] = a[i] | 8;
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn search(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        if a[i] == 7 {
            return i as u32;
        }
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn sometimes(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        if i >= k {
            t = t.wrapping_add(a[i]);
        }
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn in_arm(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    match k {
        0 => for i in 0..n {
            d[i] = a[i] & 3;
        },
        _ => t = 1,
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn squares(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in k..=n {
        t = t.wrapping_add((i as u32).wrapping_mul(i as u32));
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn two_offsets(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        d[k + i] = a[2 * k + i] / 3;
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn shadowed(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        let i = i / 2;
        t ^= a[i];
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn resliced(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    let mut a = a;
    for i in 0..n {
        t ^= a[i];
        a = &g.cells;
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn moved_offset(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    let mut k = k;
    for i in 0..n {
        t ^= a[i + k];
        k /= 2;
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn in_place(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        d[i] = d[i + 1] ^ 9;
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn skipped(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        if i >= 3 {
            continue;
        }
        d[i] = a[i + 1];
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn short_circuit(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        t += u32::from(i < k && a[i] > 2);
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn destructured(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    let width: usize = k;
    for i in 0..n {
        let &Grid { width, .. } = g;
        t ^= a[width + i];
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn offset_by_reference(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for o in &[k, 1] {
        for i in 0..n {
            t ^= a[o + i];
        }
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn cast_bound(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..=2 * (n as u8) as usize {
        t ^= a[i];
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn bound_by_pattern(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    for i in 0..n {
        let ref mut x = d[k + i];
        *x += 1;
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn set_late(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    let mut last;
    for i in 1..=n {
        last = i as u32;
        t = t.wrapping_add(last.wrapping_mul(last));
    }
    t
}

#[no_mangle]
#[inline(never)]
pub fn in_tuple(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut t = 0u32;
    let pair = (a, 1);
    for i in 0..n {
        t ^= pair.0[k + i];
    }
    t
}

const SCALE: u32 = 3;

#[no_mangle]
#[inline(never)]
pub fn with_locals(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    for i in 0..n {
        let (low, high) = (a[i] & 15, a[i] >> 4);
        let out = &mut d[i];
        *out = if low > high { low * SCALE } else { u32::MAX };
    }
    0
}

fn mixed(x: u32) -> u32 {
    x.rotate_left(3) ^ 1
}

#[no_mangle]
#[inline(never)]
pub fn with_call(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    for i in 0..n {
        d[i] = mixed(a[i]);
    }
    0
}

#[no_mangle]
#[inline(never)]
pub fn from_k(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    for i in k..n {
        d[i] = a[i + 1] ^ 3;
    }
    0
}

#[no_mangle]
#[inline(never)]
pub fn in_closure(d: &mut [u32], a: &[u32], g: &Grid, n: usize, k: usize) -> u32 {
    let mut add = || {
        for i in 0..n {
            d[i] ^= a[i];
        }
    };
    add();
    0
}

/// Prints the outcome of each kernel on each small input.
pub fn main() {
    std::panic::set_hook(Box::new(|_| ()));
    let kernels = [
        add, copy_n, window, inclusive, backwards, shifted, neighbours, rows, field, field_rows, narrow,
        one_line, halves, search, sometimes, in_arm, squares, two_offsets, shadowed, resliced, moved_offset,
        in_place, skipped, short_circuit, destructured, offset_by_reference, cast_bound, bound_by_pattern, set_late, in_tuple,
        with_locals, with_call, from_k, in_closure,
    ];
    let sizes = [0, 1, 2, 5, 9, 40];
    for kernel in kernels {
        for input in 0..6usize.pow(4) {
            let [length, other, n, k] = [1, 6, 36, 216].map(|unit| sizes[input / unit % 6]);
            let fill = |length: usize| (3..length as u32 + 3).collect::<Vec<_>>();
            let (mut d, a, g) = (fill(length), fill(other), Grid { cells: fill(length + other), width: n });
            match std::panic::catch_unwind(move || (std::hint::black_box(kernel)(&mut d, &a, &g, n, k), d)) {
                Ok(result) => println!("{result:?}"),
                Err(_) => println!("stopped"),
            }
        }
    }
}
