// Mimalloc reuses large blocks and asks for huge pages, which avoids most page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    moveweave::cli::run(std::env::args_os()).into()
}
