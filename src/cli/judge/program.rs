//! Builds somebody's program from its source, as a judge would.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use walkdir::WalkDir;

use super::process::{self, Ending, Limits};
use super::{block, unreadable};
use crate::cli::Outcome;
use crate::cli::output::refuse;
use crate::cli::report::printable;

const COMPILER_LIMITS: Limits = Limits { time: Duration::from_secs(300), bytes: 32 << 20 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Python,
    Rust,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "c" => Self::C,
            "cc" | "cpp" | "cxx" | "c++" | "C" => Self::Cpp,
            "py" | "py3" => Self::Python,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    /// The compiler and its flags, which come after the sources. `None` for Python.
    pub fn compiler(self) -> Option<(&'static str, &'static [&'static str])> {
        match self {
            Self::C => Some(("cc", &["-O2", "-std=gnu17", "-lm"])),
            Self::Cpp => Some(("c++", &["-O2", "-std=gnu++20"])),
            Self::Rust => Some(("rustc", &["-O", "--edition", "2021", "--crate-name", "solution"])),
            Self::Python => None,
        }
    }
}

pub struct Program {
    /// The program and its arguments.
    pub words: Vec<OsString>,
    /// Holds what was built.
    _scratch: Option<TempDir>,
}

/// Whether a file or a folder is left by an editor, a file manager or Python.
pub fn is_litter(name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.') || name.ends_with('~') || name == "__pycache__"
}

/// The files in and below a folder, sorted. A file stands for itself.
pub fn files_in(path: &Path) -> Outcome<Vec<PathBuf>> {
    files_by(WalkDir::new(path), path)
}

/// The same, also below links to folders. A link that leads nowhere is an error.
pub fn linked_files_in(path: &Path) -> Outcome<Vec<PathBuf>> {
    files_by(WalkDir::new(path).follow_links(true), path)
}

fn files_by(walk: WalkDir, path: &Path) -> Outcome<Vec<PathBuf>> {
    let entries = walk.sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name())) {
        let entry = entry.map_err(|error| {
            let place = error.path().unwrap_or(path).to_owned();
            unreadable(&place)(error.into())
        })?;
        if entry.path().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

impl Program {
    pub fn installed(words: Vec<OsString>) -> Self {
        Self { words, _scratch: None }
    }

    /// Builds a source file, a folder of them, or a folder with a `build` or a `run` script.
    /// `None` if there is no source in a known language.
    pub fn build(path: &Path) -> Outcome<Option<Self>> {
        let path = &std::path::absolute(path).map_err(unreadable(path))?;
        let files = files_in(path)?;
        let scratch = tempfile::tempdir()
            .map_err(|error| refuse(format_args!("cannot make a temporary folder: {error}")))?;
        let built = scratch.path().join("run");
        let words = if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
            copy(path, &files, scratch.path())?;
            let script = "cd \"$0\" && { [ ! -f build ] || { chmod +x build && ./build; }; } && chmod +x run";
            compile(path, &["sh".into(), "-c".into(), script.into(), scratch.path().into()])?;
            vec![built.into()]
        } else {
            let Some(language) = files.iter().find_map(|file| Language::of(file)) else {
                return Ok(None);
            };
            let mut sources: Vec<PathBuf> =
                files.into_iter().filter(|file| Language::of(file) == Some(language)).collect();
            if matches!(language, Language::Python | Language::Rust) {
                let is_main = |file: &PathBuf| {
                    file.file_stem().is_some_and(|stem| stem == "main" || stem == "__main__")
                };
                sources =
                    vec![sources.iter().find(|file| is_main(file)).unwrap_or(&sources[0]).clone()];
            }
            let sources = sources.into_iter().map(OsString::from);
            match language.compiler() {
                Some((compiler, flags)) => {
                    let mut words: Vec<OsString> = vec![compiler.into()];
                    words.extend(sources.chain(flags.iter().map(OsString::from)));
                    words.extend(["-o".into(), built.clone().into()]);
                    compile(path, &words)?;
                    vec![built.into()]
                }
                None => ["python3".into(), "-B".into()].into_iter().chain(sources).collect(),
            }
        };
        Ok(Some(Self { words, _scratch: Some(scratch) }))
    }
}

fn copy(from: &Path, files: &[PathBuf], to: &Path) -> Outcome<()> {
    for file in files {
        let copy = to.join(file.strip_prefix(from).unwrap_or(file));
        fs::create_dir_all(copy.parent().unwrap_or(to))
            .and_then(|()| fs::copy(file, &copy))
            .map_err(unreadable(file))?;
    }
    Ok(())
}

fn compile(source: &Path, words: &[OsString]) -> Outcome<()> {
    let finished = process::run(words, b"", COMPILER_LIMITS)?;
    if matches!(finished.ending, Ending::Exited(status) if status.success()) {
        return Ok(());
    }
    let errors = block("the compiler says", &String::from_utf8_lossy(&finished.errors), printable);
    Err(refuse(format_args!("`{}` does not build\n{errors}", source.display())))
}
