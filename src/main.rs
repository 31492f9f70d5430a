//! The `solve` command.

fn main() -> std::process::ExitCode {
    puzzlespec::cli::main()
}
