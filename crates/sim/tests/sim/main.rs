mod export;
mod look;
mod staging;
