//! The constants that shaders read: one memory, in which each stage has a file of registers.

use std::ops::Range;

use glam::Mat4;

/// Four words: a register, or a row of a matrix.
pub(crate) type Row = [u32; 4];

/// The float registers of a stage.
pub(crate) const FLOAT_REGISTERS: u32 = 4096;
/// The integer registers follow them, and as many boolean ones follow those.
pub(crate) const INT_REGISTERS: u32 = 16;
pub(crate) const FILE_ROWS: u32 = FLOAT_REGISTERS + 2 * INT_REGISTERS;
/// The fixed-function file starts with the 256 world matrices.
pub(crate) const WORLD_ROWS: u32 = 256 * 4;
/// The rest of the fixed-function file, which `fixed` lays out.
pub(crate) const FIXED_ROWS: u32 = 256;

/// A part of the memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum File {
    Vertex,
    Pixel,
    /// What both fixed-function stages read.
    Fixed,
}

impl File {
    /// Where one of its registers lies in the memory.
    pub(crate) const fn address(self, register: u32) -> u32 {
        self as u32 * FILE_ROWS + register
    }
}

/// A rough set of addresses, which fits a word so that a draw can ask "has anything of mine changed" at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Regions(u64);

impl Regions {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u64::MAX);

    /// The regions that hold some addresses. Low registers, where small constants lie, are told apart best.
    #[inline]
    pub(crate) const fn of(addresses: Range<u32>) -> Self {
        const fn region(address: u32) -> u32 {
            const fn capped(register: u32, last: u32) -> u32 {
                if register / 4 < last { register / 4 } else { last }
            }
            let register = address % FILE_ROWS;
            match address / FILE_ROWS {
                0 => capped(register, 39),
                1 => 40 + capped(register, 20),
                _ if register < WORLD_ROWS => 61 + capped(register, 1),
                _ => 63,
            }
        }
        if addresses.start >= addresses.end {
            return Self::NONE;
        }
        Self((u64::MAX << region(addresses.start)) & (u64::MAX >> (63 - region(addresses.end - 1))))
    }

    #[inline(always)]
    pub(crate) const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub(crate) const fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

const MEMORY_ROWS: usize = File::Fixed.address(WORLD_ROWS + FIXED_ROWS) as usize;

pub(crate) struct Registers {
    memory: Box<[Row; MEMORY_ROWS]>,
    /// What has been written since the last draw.
    pub(crate) changed: Regions,
}

impl Registers {
    pub(crate) fn new() -> Self {
        let memory = vec![[0; 4]; MEMORY_ROWS].try_into().expect("the length is the array's");
        let mut registers = Self { memory, changed: Regions::ALL };
        (0..=u8::MAX).for_each(|index| registers.set_world(index, &Mat4::IDENTITY));
        registers
    }

    #[inline(always)]
    pub(crate) fn read(&self, addresses: Range<u32>) -> &[Row] {
        &self.memory[addresses.start as usize..addresses.end as usize]
    }

    #[inline(always)]
    pub(crate) fn matrix(&self, address: u32) -> &[Row; 4] {
        self.memory[address as usize..address as usize + 4].as_array().expect("it has four rows")
    }

    /// Writes rows whose regions the caller has worked out beforehand.
    #[inline(always)]
    pub(crate) fn write_in(&mut self, regions: Regions, address: u32, rows: &[Row]) {
        let target = &mut self.memory[address as usize..address as usize + rows.len()];
        // A copy of a known length is a few moves, and one of any length is a call.
        match rows.len() {
            4 => target[..4].copy_from_slice(&rows[..4]),
            1 => target[0] = rows[0],
            _ => target.copy_from_slice(rows),
        }
        self.changed.add(regions);
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, address: u32, rows: &[Row]) {
        self.write_in(Regions::of(address..address + rows.len() as u32), address, rows);
    }

    pub(crate) fn world(&self, index: u8) -> Mat4 {
        bytemuck::cast(*self.matrix(File::Fixed.address(4 * u32::from(index))))
    }

    #[inline(always)]
    pub(crate) fn set_world(&mut self, index: u8, matrix: &Mat4) {
        self.write(File::Fixed.address(4 * u32::from(index)), &bytemuck::cast::<_, [Row; 4]>(*matrix));
    }
}
