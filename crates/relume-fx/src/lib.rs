//! Direct3D effects without a GPU: relume's WGSL effect format and an HLSL translator.
