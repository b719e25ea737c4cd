use std::process::ExitCode;

fn main() -> ExitCode {
    labwright::cli::main(std::env::args_os().collect()).into()
}
