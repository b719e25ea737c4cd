mod benches;
mod closures;
mod export;
mod fidelity;
mod heat;
mod look;
mod physics;
mod staging;
