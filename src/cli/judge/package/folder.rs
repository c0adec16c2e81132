//! The package's folder on the disk. Updating it replaces what gridrule wrote, and keeps the rest.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::REPLACED;
use super::adopt::adopt;
use super::ledger::{LEDGER, Ledger};
use super::merge::{merge, record_keys};
use crate::cli::Outcome;
use crate::cli::files::{self, NewFile, Overwrite};
use crate::cli::judge::program::files_in;
use crate::cli::judge::unreadable;
use crate::cli::output::{refuse, say};
use crate::judge::package::File;

pub struct Folder {
    pub root: PathBuf,
    ledger: Ledger,
    /// Files that count as gridrule's on weak evidence. A copy is kept when one goes.
    doubtful: BTreeSet<String>,
    /// Every file, from the root and with `/` between its folders.
    pub paths: BTreeSet<String>,
}

/// All that a package should hold.
#[derive(Default)]
pub struct Update {
    pub files: Vec<File>,
    /// A person's files, which go from the first path to the second.
    pub moves: Vec<(String, String)>,
    /// Nothing whose path starts with one of these is removed.
    pub spared: Vec<String>,
    /// The inputs that were found because a wrong solution fails on them.
    pub killers: Vec<String>,
}

pub fn relative(path: &Path, root: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).join("/")
}

fn is_answer(path: &str) -> bool {
    path.starts_with("data/") && path.ends_with(".ans")
}

fn killer_entry(path: &str) -> String {
    format!("{path}#kills")
}

impl Folder {
    pub fn open(root: &Path) -> Outcome<Self> {
        let files = if root.is_dir() { files_in(root)? } else { Vec::new() };
        let paths: BTreeSet<String> = files.iter().map(|path| relative(path, root)).collect();
        let (ledger, doubtful) = if paths.contains(LEDGER) {
            let path = root.join(LEDGER);
            (Ledger::parse(&fs::read_to_string(&path).map_err(unreadable(&path))?), BTreeSet::new())
        } else {
            adopt(root)
        };
        Ok(Self { root: root.to_owned(), ledger, doubtful, paths })
    }

    /// `None` if there is no such file.
    pub fn read(&self, path: &str) -> Outcome<Option<Vec<u8>>> {
        let path = self.root.join(path);
        if path.is_file() { fs::read(&path).map(Some).map_err(unreadable(&path)) } else { Ok(None) }
    }

    /// Whether gridrule wrote the file, and nobody has changed it since.
    pub fn is_generated(&self, path: &str) -> Outcome<bool> {
        let is_known = self.ledger.mentions(path);
        Ok(is_known && self.read(path)?.is_some_and(|contents| self.ledger.wrote(path, &contents)))
    }

    /// The path and the text of each of `Update::killers` that nobody has changed.
    pub fn killers(&self) -> Outcome<Vec<(&str, String)>> {
        let mut killers = Vec::new();
        for path in self.paths.iter().filter(|path| self.ledger.mentions(&killer_entry(path))) {
            let input = self.read(path)?.filter(|input| self.ledger.wrote(path, input));
            killers.extend(
                input.map(|own| (path.as_str(), String::from_utf8_lossy(&own).into_owned())),
            );
        }
        Ok(killers)
    }

    /// Nothing is removed until all new files are in place.
    pub fn update(&self, update: Update, overwrite: Overwrite) -> Outcome<()> {
        let mut ledger = Ledger::default();
        let mut gone = self.stale(&update, &mut ledger)?;
        let mut files = Vec::new();
        for file in update.files {
            overwrite.check(&self.root.join(&file.path))?;
            if update.killers.contains(&file.path) {
                ledger.record(&killer_entry(&file.path), &file.contents);
            }
            files.extend(self.reconcile(file, &mut ledger)?);
        }
        for (from, to) in update.moves {
            if !is_answer(&from) {
                files.push(File::text(to, self.read(&from)?.unwrap_or_default()));
            }
            gone.push(from);
        }
        let copies = self.copies(files.iter().map(|file| &file.path).chain(&gone))?;
        if !copies.is_empty() {
            say(format_args!(
                "note: this package had no `{LEDGER}`, so `{REPLACED}/` keeps what was replaced"
            ));
        }
        files.extend(copies);
        files.push(File::text(LEDGER, ledger.text()));
        let new_files = files.iter().map(|file| NewFile {
            path: self.root.join(&file.path),
            contents: &file.contents,
            is_executable: file.is_executable,
        });
        overwrite.write_together(&new_files.collect_vec())?;
        let _writing = files::pause();
        gone.iter().try_for_each(|path| self.remove(path))
    }

    /// What to write for a wanted file. `None` if the file on the disk stays as it is.
    fn reconcile(&self, mut file: File, ledger: &mut Ledger) -> Outcome<Option<File>> {
        let path = file.path.clone();
        let old = self.read(&path)?;
        let is_yaml = path.ends_with(".yaml") && !path.starts_with("submissions/");
        if is_yaml {
            record_keys(ledger, &path, &String::from_utf8_lossy(&file.contents), |_| true);
        }
        // A person's file that happens to be the wanted one stays theirs.
        if old.as_ref() != Some(&file.contents) || self.ledger.mentions(&path) {
            ledger.record(&path, &file.contents);
        }
        let Some(old) = old else { return Ok(Some(file)) };
        if old != file.contents && !is_answer(&path) && !self.ledger.wrote(&path, &old) {
            let (Ok(theirs), true) = (str::from_utf8(&old), is_yaml) else {
                if !self.ledger.wrote(&path, &file.contents) {
                    say(format_args!("note: kept your `{path}`, which may need an update"));
                }
                return Ok(None);
            };
            let ours = String::from_utf8_lossy(&file.contents);
            let (merged, conflicts) = merge(&path, theirs, &ours, &self.ledger);
            for key in conflicts {
                say(format_args!("note: kept your `{key}` in `{path}`, which may need an update"));
            }
            file.contents = merged.into_bytes();
        }
        Ok((old != file.contents).then_some(file))
    }

    /// The generated files that are no longer wanted. The spared ones stay in the ledger.
    fn stale(&self, update: &Update, ledger: &mut Ledger) -> Outcome<Vec<String>> {
        let wanted: BTreeSet<&str> = update.files.iter().map(|file| file.path.as_str()).collect();
        let mut stale = Vec::new();
        for path in self.paths.iter().filter(|path| !wanted.contains(path.as_str())) {
            let input = path.strip_suffix(".ans").map(|stem| format!("{stem}.in"));
            if update.spared.iter().any(|start| path.starts_with(start)) {
                // A test that a person has taken over is theirs from now on.
                if !path.starts_with("data/") {
                    ledger.carry(&self.ledger, path);
                }
            } else if self.is_generated(path)?
                || input.map_or(Ok(false), |input| self.is_generated(&input))?
            {
                stale.push(path.clone());
            } else if path.starts_with("data/")
                && path.ends_with(".yaml")
                && self.ledger.mentions(path)
            {
                say(format_args!(
                    "warning: kept your `{path}`, but its subtask is gone; remove it, or a judge counts its points"
                ));
                ledger.carry(&self.ledger, path);
            }
        }
        Ok(stale)
    }

    /// Copies of those of the paths that are doubtful.
    fn copies<'p>(&self, paths: impl Iterator<Item = &'p String>) -> Outcome<Vec<File>> {
        let mut copies = Vec::new();
        for path in paths.filter(|path| self.doubtful.contains(*path)) {
            copies
                .extend(self.read(path)?.map(|old| File::text(format!("{REPLACED}/{path}"), old)));
        }
        Ok(copies)
    }

    /// Removes a file, and the folders that this leaves empty.
    fn remove(&self, path: &str) -> Outcome<()> {
        let whole = self.root.join(path);
        if let Err(error) = fs::remove_file(&whole)
            && whole.exists()
        {
            return Err(refuse(format_args!("cannot remove `{}`: {error}", whole.display())));
        }
        let mut folders = Path::new(path).ancestors().skip(1).filter(|folder| *folder != "");
        _ = folders.try_for_each(|folder| fs::remove_dir(self.root.join(folder)));
        Ok(())
    }
}
