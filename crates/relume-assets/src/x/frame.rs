//! The top level of a file, and its hierarchy of frames.

use glam::Mat4;
use rustc_hash::FxHashSet;

use super::animation::AnimationReader;
use super::parser::{Lexer, Object, Parser, text};
use super::{Frame, Instance, Scene};
use crate::error::{ErrorKind, Result};

/// The most vertices that a file may show, counting a mesh once for each frame that refers to it.
pub const MAX_SHOWN_VERTICES: u64 = 1 << 27;

/// Skipping these would lose geometry or motion without a word.
const UNSUPPORTED: [&str; 3] = ["PatchMesh", "PatchMesh9", "CompressedAnimationSet"];

const IN_FILE: &[&str] = &[
    "Frame",
    "Mesh",
    "AnimationSet",
    "Animation",
    "AnimTicksPerSecond",
    UNSUPPORTED[0],
    UNSUPPORTED[1],
    UNSUPPORTED[2],
];
const IN_FRAME: &[&str] = &["Frame", "Mesh", "FrameTransformMatrix", UNSUPPORTED[0], UNSUPPORTED[1]];

impl<'a, L: Lexer<'a>> Parser<'a, L> {
    pub fn scene(mut self) -> Result<Scene> {
        let mut animations = AnimationReader::default();
        self.children(IN_FILE, |parser, object| match object {
            _ if object.is("AnimationSet") => animations.set(parser, object),
            _ if object.is("Animation") => animations.loose_animation(parser),
            _ if object.is("AnimTicksPerSecond") => animations.ticks_per_second(parser),
            _ => parser.place(object, None),
        })?;
        self.scene.animation_sets = animations.into_sets();

        // A mesh that is declared outside all frames, so that frames can refer to it, is shown only in them.
        let in_frames = self.scene.instances.iter().filter(|instance| instance.frame.is_some());
        let in_frames: FxHashSet<_> = in_frames.map(|instance| instance.mesh).collect();
        self.scene.instances.retain(|instance| instance.frame.is_some() || !in_frames.contains(&instance.mesh));
        let shown = self.scene.instances.iter().map(|instance| self.scene.meshes[instance.mesh].positions.len() as u64);
        if shown.sum::<u64>() > MAX_SHOWN_VERTICES {
            let message = format!("the file's frames show more than {MAX_SHOWN_VERTICES} vertices");
            return Err(self.error(ErrorKind::TooLarge(message)));
        }
        Ok(self.scene)
    }

    /// Reads a frame or a mesh, and puts it in `parent`.
    pub fn place(&mut self, object: Object<'a>, parent: Option<usize>) -> Result<()> {
        if let Some(template) = UNSUPPORTED.iter().find(|template| object.is(template)) {
            return Err(self.error(ErrorKind::Unsupported(format!("the template `{template}`"))));
        }
        if object.is("Frame") { self.frame(object, parent) } else { self.instance(object, parent) }
    }

    fn frame(&mut self, object: Object<'a>, parent: Option<usize>) -> Result<()> {
        let frame = self.scene.frames.len();
        self.scene.frames.push(Frame { name: text(object.name), parent, transform: Mat4::IDENTITY });
        self.children(IN_FRAME, |parser, child| {
            if !child.is("FrameTransformMatrix") {
                return parser.place(child, Some(frame));
            }
            parser.scene.frames[frame].transform = parser.matrix()?;
            parser.finish()
        })
    }

    fn instance(&mut self, object: Object<'a>, frame: Option<usize>) -> Result<()> {
        let mesh = match self.meshes.get(&object.id).copied() {
            Some(mesh) if object.is_reference => mesh,
            Some(mesh) => self.skip().map(|()| mesh)?,
            None => {
                let mesh = self.mesh(object)?;
                self.meshes.insert(object.id, self.scene.meshes.len());
                self.scene.meshes.push(mesh);
                self.scene.meshes.len() - 1
            }
        };
        self.scene.instances.push(Instance { mesh, frame });
        Ok(())
    }
}
