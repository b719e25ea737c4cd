mod benches;
mod closures;
mod export;
mod heat;
mod look;
mod physics;
mod staging;
