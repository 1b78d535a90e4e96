use std::hint::black_box;
use std::panic::catch_unwind;

struct Noisy;

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("unwound");
    }
}

fn main() {
    let mut grid = kernels::Grid::new(black_box(100));
    grid.brighten(black_box(100));
    println!("sum {} from C {}", grid.sum(), kernels::from_c(macros::seven!()));
    println!("configured {} loud {} avx {}", cfg!(configured), cfg!(feature = "loud"), cfg!(target_feature = "avx"));
    let _ = catch_unwind(move || {
        let _noisy = Noisy;
        grid.brighten(black_box(101));
    });
}

#[test]
fn a_grid_is_brightened() {
    let mut grid = kernels::Grid::new(black_box(40));
    grid.brighten(black_box(30));
    assert_eq!(grid.sum(), 90);
}
