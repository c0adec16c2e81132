//! Writes files whole or not at all, and over an existing one only when told to.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::Outcome;
use super::output::refuse;

/// The `--force` flag of every command that writes files.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Overwrite {
    /// Replace files that exist already
    #[arg(long)]
    pub force: bool,
}

impl Overwrite {
    /// Refuses now what `write` would refuse later, so that no long work is lost.
    pub fn check(self, path: &Path) -> Outcome<()> {
        let name = path.display();
        if path.is_dir() {
            Err(refuse(format_args!("`{name}` is a folder, and a file's name is needed")))
        } else if !self.force && path.symlink_metadata().is_ok() && !is_stream(path) {
            Err(refuse(format_args!("`{name}` exists already; `--force` replaces it")))
        } else {
            Ok(())
        }
    }

    /// Makes missing folders. A file that is replaced keeps its permissions and links to it.
    pub fn write(self, path: &Path, contents: impl AsRef<[u8]>) -> Outcome<()> {
        self.write_with_mode(path, contents.as_ref(), 0o666)
    }

    /// As `write`, for a script.
    pub fn write_executable(self, path: &Path, contents: impl AsRef<[u8]>) -> Outcome<()> {
        self.write_with_mode(path, contents.as_ref(), 0o777)
    }

    fn write_with_mode(self, path: &Path, contents: &[u8], mode: u32) -> Outcome<()> {
        self.check(path)?;
        let written = match is_stream(path) {
            true => fs::write(path, contents),
            false => self.rename_into_place(path, contents, mode),
        };
        written.map_err(|error| refuse(format_args!("cannot write `{}`: {error}", path.display())))
    }

    fn rename_into_place(self, path: &Path, contents: &[u8], mode: u32) -> io::Result<()> {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = temporary_file(folder, mode)?;
        file.write_all(contents)?;
        if let Ok(old) = path.metadata() {
            if old.permissions().readonly() {
                return Err(ErrorKind::PermissionDenied.into());
            }
            file.as_file().set_permissions(old.permissions())?;
            file.as_file().sync_all()?;
        }
        let renamed = if self.force { file.persist(&path) } else { file.persist_noclobber(&path) };
        renamed.map(drop).map_err(|failure| failure.error)
    }
}

/// A device or a pipe, such as `/dev/stdout`: it holds nothing to lose, and must not be replaced.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

#[cfg(unix)]
fn temporary_file(folder: &Path, mode: u32) -> io::Result<tempfile::NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;
    tempfile::Builder::new().permissions(fs::Permissions::from_mode(mode)).tempfile_in(folder)
}

#[cfg(not(unix))]
fn temporary_file(folder: &Path, _mode: u32) -> io::Result<tempfile::NamedTempFile> {
    tempfile::NamedTempFile::new_in(folder)
}
