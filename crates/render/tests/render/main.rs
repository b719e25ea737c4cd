//! The renderer, through its public interface.

mod bad_input;
mod coverage;
mod depth;
mod frames;
mod shadows;
mod shapes;
mod shortcuts;
mod stage;
mod still_life;
mod surfaces;
mod textures;
