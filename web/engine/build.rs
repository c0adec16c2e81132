//! Tells the linker how the module's memory and table may grow.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // No single request can take the browser's tab down.
        println!("cargo::rustc-link-arg=--max-memory={}", 1 << 30);
        // Compiled functions are added to the table.
        println!("cargo::rustc-link-arg=--growable-table");
    }
}
