mod handling;
mod pouring;
mod programs;
mod rig;
