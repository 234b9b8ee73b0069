//! The calls on vertex and index data.

use relume::{BufferDesc, DeclType, DeclUsage, Pool, VertexDeclaration, VertexElement, WriteMode};

use super::Player;
use crate::Result;
use crate::value::{Word, known};

impl Player<'_> {
    pub(super) fn create_vertex_buffer(
        &mut self,
        id: String,
        usage: &Word,
        pool: Option<String>,
        words: &[u32],
    ) -> Result<()> {
        let (size, pool) = (size_of_val(words).try_into()?, super::pool(pool, usage)?);
        let desc = BufferDesc { label: &id, size, pool, dynamic: usage.has("DYNAMIC") };
        let buffer = self.device.create_empty_vertex_buffer(&desc)?;
        self.device.write_vertex_buffer(&buffer, 0, words, WriteMode::Plain)?;
        self.vertex_buffers.add(id, buffer);
        Ok(())
    }

    pub(super) fn create_index_buffer(&mut self, id: String, format: &str, indices: &[u32]) -> Result<()> {
        let buffer = match format {
            "INDEX32" => self.device.create_index_buffer(indices, Pool::Managed)?,
            "INDEX16" => {
                let narrow = indices.iter().map(|&index| u16::try_from(index)).collect::<Result<Vec<_>, _>>()?;
                self.device.create_index_buffer(&narrow, Pool::Managed)?
            }
            _ => return Err(format!("`{format}` is neither INDEX16 nor INDEX32").into()),
        };
        self.index_buffers.add(id, buffer);
        Ok(())
    }
}

pub(super) fn write_mode(flags: &Word) -> WriteMode {
    match (flags.has("DISCARD"), flags.has("NOOVERWRITE")) {
        (_, true) => WriteMode::NoOverwrite,
        (true, false) => WriteMode::Discard,
        (false, false) => WriteMode::Plain,
    }
}

pub(super) fn declaration(elements: Vec<(u32, u32, String, String, u32)>) -> Result<VertexDeclaration> {
    let elements = elements.into_iter().map(|(stream, offset, decl_type, usage, index)| {
        let (decl_type, usage) = (known(&decl_type, DeclType::from_name)?, known(&usage, DeclUsage::from_name)?);
        Ok(VertexElement::new(stream, offset, decl_type, usage, index))
    });
    Ok(VertexDeclaration::new(elements.collect::<Result<Vec<_>>>()?)?)
}
