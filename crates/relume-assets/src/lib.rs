//! Readers for .x meshes, .dds textures and images, without a GPU.
