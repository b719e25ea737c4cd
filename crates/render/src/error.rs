//! What can be wrong with a mesh or a texture.

/// Why a mesh or a texture could not be built.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a mesh of {vertices} vertices was given {given} {what}")]
    AttributeCount { what: &'static str, given: usize, vertices: usize },
    #[error("triangle {triangle} uses vertex {index}, but the mesh has {vertices} vertices")]
    IndexOutOfRange { triangle: usize, index: u32, vertices: usize },
    #[error("the {what} of vertex {vertex} is not finite")]
    NotFinite { what: &'static str, vertex: usize },
    #[error("a texture's sides are 1 to {max} texels long, not {width} by {height}")]
    TextureSize { width: u32, height: u32, max: u32 },
    #[error("a texture of {width} by {height} texels was given {given} texels")]
    TexelCount { width: u32, height: u32, given: usize },
}
