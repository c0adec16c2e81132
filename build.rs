//! Embeds every file in `scenarios/` as a built-in.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=scenarios");
    let mut entries = Vec::new();
    for entry in fs::read_dir("scenarios")? {
        if let Some(name) = entry?.file_name().to_str().and_then(|file| file.strip_suffix(".gr")) {
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/{name}.gr")"#);
            entries.push(format!("({name:?}, include_str!({path})),"));
        }
    }
    entries.sort();
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("built_ins.rs"), format!("&[{}]", entries.concat()))
}
