mod export;
mod look;
mod physics;
mod staging;
