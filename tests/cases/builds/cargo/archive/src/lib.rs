#[no_mangle]
pub extern "C" fn brightened(size: usize) -> u32 {
    let mut grid = kernels::Grid::new(size);
    grid.brighten(size);
    grid.sum()
}
