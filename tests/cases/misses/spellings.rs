// The same kinds of loop in Rust. `compile.sh` makes the IR.
#![no_std]
extern "C" {
    fn r#use(x: usize);
    fn more() -> bool;
}

// Expect: live-exits 1, max 64
#[no_mangle]
pub fn bisect_ends(a: &[i32], key: i32) -> usize {
    let (mut low, mut high) = (0, a.len());
    while low < high {
        let mid = low + (high - low) / 2;
        if a[mid] < key {
            low = mid + 1
        } else {
            high = mid
        }
    }
    low
}

// Expect: live-exits 1, max 64
#[no_mangle]
pub fn bisect_width(a: &[i32], key: i32) -> usize {
    let (mut start, mut width) = (0, a.len());
    while width > 1 {
        let half = width / 2;
        if a[start + half] <= key {
            start += half
        }
        width -= half
    }
    start
}

// Expect: live-exits 1, max 63
#[no_mangle]
pub fn bisect_sum(a: &[u8], key: u8) -> usize {
    let (mut low, mut high) = (0, a.len());
    while low < high {
        let mid = (low + high) / 2;
        if a[mid] < key {
            low = mid + 1
        } else {
            high = mid
        }
    }
    low
}

// Expect: live-exits 1, exact
#[no_mangle]
pub fn compact(a: &mut [i32]) -> usize {
    let mut kept = 0;
    for i in 0..a.len() {
        if a[i] != 0 {
            a[kept] = a[i];
            kept += 1
        }
    }
    kept
}

// Expect: live-exits 1, exact
#[no_mangle]
pub fn dedup(a: &mut [i32]) -> usize {
    let mut kept = 1;
    for i in 1..a.len() {
        if a[i] != a[kept - 1] {
            a[kept] = a[i];
            kept += 1
        }
    }
    kept
}

// Expect: live-exits 2
#[no_mangle]
pub fn capped(a: &[u8], out: &mut [u8; 5]) -> usize {
    let mut fill = 0;
    for &x in a {
        if x != 0 {
            out[fill] = x;
            fill += 1;
            if fill == 5 {
                break;
            }
        }
    }
    fill
}

// Expect: live-exits 2, symbolic-max
#[no_mangle]
pub fn two_ends(a: &[i32], sum: i32) -> bool {
    if a.is_empty() {
        return false;
    }
    let (mut i, mut j) = (0, a.len() - 1);
    while i < j {
        let s = a[i].wrapping_add(a[j]);
        if s == sum {
            return true;
        }
        if s < sum {
            i += 1
        } else {
            j -= 1
        }
    }
    false
}

// Expect: symbolic-max
#[no_mangle]
pub fn one_or_two(t: &[i8]) -> usize {
    let (mut i, mut k) = (0, 0);
    while i < t.len() {
        i += if t[i] < 0 { 2 } else { 1 };
        k += 1
    }
    k
}

// Expect: max 32
#[no_mangle]
pub fn heap_left(n: u32) {
    let mut i = 0u32;
    while i < n {
        unsafe { r#use(i as usize) };
        i = i.wrapping_mul(2).wrapping_add(1)
    }
}

// Expect: max 64
#[no_mangle]
pub fn heap_up(a: &mut [i32], mut i: usize) {
    if i >= a.len() {
        return;
    }
    while i > 0 && a[(i - 1) / 2] < a[i] {
        a.swap(i, (i - 1) / 2);
        i = (i - 1) / 2
    }
}

// Expect: exact
#[no_mangle]
pub fn first_set(x: u32) -> u32 {
    for i in 0..32 {
        if x & (1 << i) != 0 {
            return i;
        }
        unsafe { r#use(i as usize) }
    }
    32
}

// Expect: exact
#[no_mangle]
pub fn last_set(x: u64) -> u32 {
    for i in (0..64).rev() {
        if x >> i & 1 != 0 {
            return i;
        }
        unsafe { r#use(i as usize) }
    }
    64
}

// Expect: exact
#[no_mangle]
pub fn retry(mut n: usize) {
    while n != 0 {
        if unsafe { more() } {
            continue;
        }
        n -= 1;
        unsafe { r#use(n) }
    }
}

// Expect: counted
#[no_mangle]
pub fn range(a: i32, b: i32, s: i32) {
    let mut i = a;
    while if s > 0 { i < b } else { i > b } {
        unsafe { r#use(i as usize) };
        i += s
    }
}
