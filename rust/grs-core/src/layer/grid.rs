//! Sorts positions into the cells of the ground, in linear time.

use crate::{Position, Space};

/// An odd number that spreads the grid's columns over the slots. It is 2^32 over the golden ratio.
const STRIDE: u64 = 0x9e37_79b9;

/// A square of the ground. Height is ignored, and 2D and 3D have no cell in common.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub is_flat: bool,
    pub x: i64,
    pub y: i64,
}

impl Cell {
    pub fn of(Position { space, point: [x, y, z] }: Position, width: f64) -> Self {
        let is_flat = space == Space::Flat;
        let depth = if is_flat { y } else { z };
        Self { is_flat, x: (x / width).floor() as i64, y: (depth / width).floor() as i64 }
    }

    /// Neighbours in a column get neighbouring slots, which a hash map would scatter in memory.
    #[inline(always)]
    fn slot(self, slots: usize) -> usize {
        let mixed = (self.x as u64).wrapping_mul(STRIDE).wrapping_add(self.y as u64);
        mixed as usize & (slots - 1)
    }
}

#[derive(Clone)]
pub struct Grid {
    /// Where each slot starts in `filed`, and then where the last one ends.
    starts: Vec<u32>,
    /// Each cell with its index, sorted by slot, cell and index.
    filed: Vec<(Cell, u32)>,
}

impl Grid {
    pub fn new(cells: &[Cell]) -> Self {
        let slots = (2 * cells.len()).next_power_of_two();
        let mut starts = vec![0; slots + 1];
        cells.iter().for_each(|cell| starts[cell.slot(slots)] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut filed = vec![(Cell::default(), 0); cells.len()];
        for (index, &cell) in cells.iter().enumerate().rev() {
            let start = &mut starts[cell.slot(slots)];
            *start -= 1;
            filed[*start as usize] = (cell, index as u32);
        }
        let shared = filed.chunk_by_mut(|a, b| a.0.slot(slots) == b.0.slot(slots));
        shared.filter(|it| it.len() > 1).for_each(<[_]>::sort_unstable);
        Self { starts, filed }
    }

    /// Returns each index at which [`Self::new`] was given this cell, lowest first.
    #[inline]
    pub fn get(&self, cell: Cell) -> &[(Cell, u32)] {
        let slot = cell.slot(self.starts.len() - 1);
        match &self.filed[self.starts[slot] as usize..self.starts[slot + 1] as usize] {
            all @ [(first, _), .., (last, _)] if *first != cell || *last != cell => {
                &all[all.partition_point(|it| it.0 < cell)..all.partition_point(|it| it.0 <= cell)]
            }
            [(only, _)] if *only != cell => &[],
            all => all,
        }
    }
}
