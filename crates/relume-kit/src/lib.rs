//! What D3DX gave, for relume: maths, shapes, meshes, textures, fonts, sprites and animation.
