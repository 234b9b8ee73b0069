//! A relume demo: waves made in a vertex shader.
