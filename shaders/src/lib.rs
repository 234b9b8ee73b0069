//! The effects of relume's demos, in WGSL and as .fx.
