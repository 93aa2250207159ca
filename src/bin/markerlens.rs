#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    markerlens::cli::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
