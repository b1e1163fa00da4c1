//! The `kopsdex` program.

// Start-up is mostly small allocations and first touches of memory, which this makes much cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kopsdex::run()
}
