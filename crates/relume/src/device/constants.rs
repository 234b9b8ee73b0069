//! The registers of shaders that run without an effect.

use glam::{IVec4, Vec4};

use crate::Device;
use crate::state::{Change, FLOAT_REGISTERS, File, INT_REGISTERS, Row};

/// The registers of one type within a stage's file.
#[derive(Clone, Copy)]
struct Bank {
    name: &'static str,
    first: u32,
    count: u32,
}

const FLOATS: Bank = Bank { name: "float register", first: 0, count: FLOAT_REGISTERS };
const INTS: Bank = Bank { name: "integer register", first: FLOAT_REGISTERS, count: INT_REGISTERS };
const BOOLS: Bank = Bank { name: "boolean register", first: INTS.first + INT_REGISTERS, count: INT_REGISTERS };

macro_rules! constants {
    ($($file:ident $stage:literal { $($set:ident $get:ident $alias:literal;)* })*) => {
        impl Device {$(
            constants!(@stage $file $stage $($set $get $alias)*);
        )*}
    };
    (@stage $file:ident $stage:literal $set_f:ident $get_f:ident $f:literal $set_i:ident $get_i:ident $i:literal $set_b:ident $get_b:ident $b:literal) => {
        #[doc = concat!("Sets the ", $stage, " stage's `c` registers from `start` on. There are 4,096.")]
        #[doc(alias = $f)]
        #[inline]
        pub fn $set_f(&mut self, start: u32, values: &[Vec4]) {
            self.set_registers(File::$file, FLOATS, start, bytemuck::cast_slice(values));
        }

        #[doc = concat!("One of the ", $stage, " stage's `c` registers, or zeros past the last.")]
        pub fn $get_f(&self, register: u32) -> Vec4 {
            bytemuck::cast(self.register(File::$file, FLOATS, register))
        }

        #[doc = concat!("Sets the ", $stage, " stage's `i` registers from `start` on. There are 16.")]
        #[doc(alias = $i)]
        pub fn $set_i(&mut self, start: u32, values: &[IVec4]) {
            self.set_registers(File::$file, INTS, start, bytemuck::cast_slice(values));
        }

        #[doc = concat!("One of the ", $stage, " stage's `i` registers, or zeros past the last.")]
        pub fn $get_i(&self, register: u32) -> IVec4 {
            bytemuck::cast(self.register(File::$file, INTS, register))
        }

        #[doc = concat!("Sets the ", $stage, " stage's `b` registers from `start` on. There are 16.")]
        #[doc(alias = $b)]
        pub fn $set_b(&mut self, start: u32, values: &[bool]) {
            let rows: smallvec::SmallVec<Row, 16> = values.iter().map(|&value| [value.into(); 4]).collect();
            self.set_registers(File::$file, BOOLS, start, &rows);
        }

        #[doc = concat!("One of the ", $stage, " stage's `b` registers, or false past the last.")]
        pub fn $get_b(&self, register: u32) -> bool {
            self.register(File::$file, BOOLS, register)[0] != 0
        }
    };
}

constants! {
    Vertex "vertex" {
        set_vertex_shader_constant_f get_vertex_shader_constant_f "SetVertexShaderConstantF";
        set_vertex_shader_constant_i get_vertex_shader_constant_i "SetVertexShaderConstantI";
        set_vertex_shader_constant_b get_vertex_shader_constant_b "SetVertexShaderConstantB";
    }
    Pixel "pixel" {
        set_pixel_shader_constant_f get_pixel_shader_constant_f "SetPixelShaderConstantF";
        set_pixel_shader_constant_i get_pixel_shader_constant_i "SetPixelShaderConstantI";
        set_pixel_shader_constant_b get_pixel_shader_constant_b "SetPixelShaderConstantB";
    }
}

impl Device {
    #[inline(always)]
    fn set_registers(&mut self, file: File, bank: Bank, start: u32, rows: &[Row]) {
        let Some(last) = rows.len().checked_sub(1) else { return };
        if !self.exists(bank.name, start.saturating_add(last.try_into().unwrap_or(u32::MAX)), bank.count as usize) {
            return;
        }
        self.constants_in_use = true;
        self.write_registers(file.address(bank.first + start), rows);
    }

    #[inline(always)]
    pub(super) fn write_registers(&mut self, address: u32, rows: &[Row]) {
        match &mut self.recording {
            None => self.state.registers.write(address, rows),
            Some(recording) => {
                (address..).zip(rows).for_each(|(address, &row)| recording.add(Change::Constant(address, row)))
            }
        }
    }

    fn register(&self, file: File, bank: Bank, register: u32) -> Row {
        let read = |address: u32| self.state.registers.read(address..address + 1)[0];
        if register < bank.count { read(file.address(bank.first + register)) } else { Row::default() }
    }
}
