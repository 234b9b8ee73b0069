//! Giving a program's uniform blocks and samplers their bindings, where wgpu 31 leaves them all at 0.
//!
//! On Linux, wgpu asks for OpenGL 3.3, and NVIDIA's driver gives exactly that. GLSL 3.30 cannot state a binding, so it
//! must be set after linking. wgpu skips that whenever it finds `GL_ARB_compute_shader`, which that driver has (see
//! `SHADER_BINDING_LAYOUT` in wgpu-hal). `MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330` shows the same.

#![allow(unsafe_code, reason = "wgpu has no safe way to reach a program")]

use std::num::NonZeroU32;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use glow::{Context, HasContext, NativeProgram};

use super::Gpu;

/// Drivers number their programs from 1, and this is the greatest number that has been seen.
static LAST_PROGRAM: AtomicU32 = AtomicU32::new(0);

/// Makes a pipeline, and binds the program that wgpu links for it, if that is new. `textures` are the bindings of group
/// 1 that wgpu puts on the texture units, in order.
pub(super) fn with_bindings<T>(gpu: &Gpu, textures: &[u32], create: impl FnOnce() -> T) -> T {
    // wgpu does not tell which program a pipeline has.
    let before = with_context(gpu, programs);
    let pipeline = create();
    with_context(gpu, |gl| {
        let new = programs(gl).into_iter().filter(|program| before.binary_search(program).is_err());
        new.for_each(|program| bind(gl, NativeProgram(program), textures));
    });
    pipeline
}

fn with_context<T: Default>(gpu: &Gpu, work: impl FnOnce(&Context) -> T) -> T {
    // SAFETY: the device is not destroyed through this handle.
    let device = unsafe { gpu.device.as_hal::<wgpu::hal::api::Gles>() };
    device.map_or_else(T::default, |device| work(&device.context().lock()))
}

fn programs(gl: &Context) -> Vec<NonZeroU32> {
    // SAFETY: wgpu's lock keeps the context current, and the only object that is changed is made here.
    unsafe {
        if let Ok(next) = gl.create_program() {
            LAST_PROGRAM.fetch_max(next.0.get(), Relaxed);
            gl.delete_program(next);
        }
        // The two shaders that a program was linked from leave free numbers just below it.
        let numbers = (1..LAST_PROGRAM.load(Relaxed) + 8).filter_map(NonZeroU32::new);
        let programs: Vec<_> = numbers.filter(|&number| gl.is_program(NativeProgram(number))).collect();
        LAST_PROGRAM.fetch_max(programs.last().map_or(0, |last| last.get()), Relaxed);
        programs
    }
}

fn bind(gl: &Context, program: NativeProgram, textures: &[u32]) {
    // SAFETY: the context is current, and the program is alive. wgpu sets its own program in each pass.
    unsafe {
        gl.use_program(Some(program));
        for index in 0..gl.get_active_uniforms(program) {
            let Some(uniform) = gl.get_active_uniform(program, index) else { continue };
            match group_and_binding(&uniform.name) {
                Some([0, binding]) => {
                    let block = gl.get_active_uniforms_parameter(program, &[index], glow::UNIFORM_BLOCK_INDEX)[0];
                    gl.uniform_block_binding(program, block as u32, binding);
                }
                Some([_, binding]) => {
                    let unit = textures.iter().take_while(|&&other| other < binding).count();
                    gl.uniform_1_i32(gl.get_uniform_location(program, &uniform.name).as_ref(), unit as i32);
                }
                None => {}
            }
        }
        gl.use_program(None);
    }
}

/// naga's names are like `_group_1_binding_4_fs`.
fn group_and_binding(name: &str) -> Option<[u32; 2]> {
    let (group, rest) = name.strip_prefix("_group_")?.split_once("_binding_")?;
    Some([group.parse().ok()?, rest.split_once('_')?.0.parse().ok()?])
}
