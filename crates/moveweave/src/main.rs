fn main() -> std::process::ExitCode {
    moveweave::cli::run(std::env::args_os()).into()
}
