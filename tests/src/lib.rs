//! Plays Direct3D 9 programs written as JSON on relume, and compares the pictures.
