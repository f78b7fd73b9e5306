//! The `rulekeeper` command.

#[global_allocator]
static ALLOCATOR: rulekeeper::cli::CountingAllocator = rulekeeper::cli::CountingAllocator;

fn main() -> std::process::ExitCode {
    rulekeeper::cli::main(std::env::args_os())
}
