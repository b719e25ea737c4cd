//! Posed meshes and a camera in; colour, depth and ids out.
