//! `qvs GAMEDIR [ROOTDIR]`, which is `rulekeeper qvs run` under the name that hosts' scripts call.

#[global_allocator]
static ALLOCATOR: rulekeeper::cli::CountingAllocator = rulekeeper::cli::CountingAllocator;

fn main() -> std::process::ExitCode {
    let command = ["rulekeeper", "qvs", "run"].map(std::ffi::OsString::from);
    rulekeeper::cli::main(command.into_iter().chain(std::env::args_os().skip(1)))
}
