mod account;
mod bench;
mod commands;
mod experience;
mod programs;
