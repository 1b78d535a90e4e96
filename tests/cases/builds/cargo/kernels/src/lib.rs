/// ```
/// assert_eq!(kernels::Grid::new(5).sum() + kernels::from_c(1), 2);
/// ```
pub struct Grid {
    cells: Box<Vec<u8>>,
}

impl Grid {
    pub fn new(size: usize) -> Grid {
        Grid { cells: Box::new(vec![0; size]) }
    }

    #[inline(never)]
    pub fn brighten(&mut self, count: usize) {
        for i in 0..count {
            self.cells[i] = self.cells[i].wrapping_add(3);
        }
    }

    pub fn sum(&self) -> u32 {
        self.cells.iter().map(|&cell| u32::from(cell)).sum()
    }
}

extern "C" {
    fn twice(n: u32) -> u32;
}

pub fn from_c(n: u32) -> u32 {
    unsafe { twice(n) }
}

/// Only C calls this.
#[no_mangle]
extern "C" fn add(a: u32, b: u32) -> u32 {
    a + b
}
