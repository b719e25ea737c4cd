mod knowledge;
mod searching;
