//! The `counterfold` command.

fn main() -> std::process::ExitCode {
    counterfold::cli::main()
}
