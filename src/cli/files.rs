//! Writes files whole or not at all, and over an existing one only when told to.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{NamedTempFile, TempPath};

use super::output::refuse;
use super::{Outcome, Status};

/// The `--force` flag of every command that writes files.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Overwrite {
    /// Replace files that exist already
    #[arg(long)]
    pub force: bool,
}

pub struct NewFile<'c> {
    pub path: PathBuf,
    pub contents: &'c [u8],
    pub is_executable: bool,
}

impl<'c> NewFile<'c> {
    pub fn plain(path: PathBuf, contents: &'c [u8]) -> Self {
        Self { path, contents, is_executable: false }
    }
}

/// Waits for the files that are being written, and keeps others from being begun.
pub fn pause() -> MutexGuard<'static, ()> {
    static WRITING: Mutex<()> = Mutex::new(());
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a write past `ulimit -f` an error like a full disk's, where it would end the process.
pub fn survive_the_size_limit() {
    #[cfg(unix)]
    {
        let unread = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
        _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, unread);
    }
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
        self.write_together(&[NewFile::plain(path.to_owned(), contents.as_ref())])
    }

    /// As `write`, for files that belong together: none is put in place until all are on the disk.
    pub fn write_together(self, files: &[NewFile]) -> Outcome<()> {
        files.iter().try_for_each(|file| self.check(&file.path))?;
        let (streams, files): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| is_stream(&file.path));
        for stream in streams {
            fs::write(&stream.path, stream.contents).map_err(unwritable(&stream.path))?;
        }
        let _writing = pause();
        let drafts = files.iter().map(|file| draft(file).map_err(unwritable(&file.path)));
        for (draft, path) in drafts.collect::<Outcome<Vec<_>>>()? {
            let renamed =
                if self.force { draft.persist(&path) } else { draft.persist_noclobber(&path) };
            renamed.map_err(|failure| unwritable(&path)(failure.error))?;
        }
        Ok(())
    }
}

/// Refuses to write over a file that the command itself reads, even with `--force`.
pub fn check_apart<'p>(path: &Path, sources: impl IntoIterator<Item = &'p Path>) -> Outcome<()> {
    let Some(target) = path.canonicalize().ok().filter(|target| target.is_file()) else {
        return Ok(());
    };
    if sources.into_iter().any(|source| source.canonicalize().is_ok_and(|own| own == target)) {
        let name = path.display();
        return Err(refuse(format_args!(
            "`{name}` is read by this command, so it is not replaced"
        )));
    }
    Ok(())
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Status {
    move |error| refuse(format_args!("cannot write `{}`: {error}", path.display()))
}

/// The contents under a temporary name, and the path beside it that they are for.
fn draft(file: &NewFile) -> io::Result<(TempPath, PathBuf)> {
    let path = file.path.canonicalize().unwrap_or_else(|_| file.path.clone());
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = temporary_file(folder, if file.is_executable { 0o777 } else { 0o666 })?;
    draft.as_file_mut().write_all(file.contents)?;
    if let Ok(old) = path.metadata() {
        if old.permissions().readonly() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only an administrator can give a file away, and anyone else becomes its owner.
            _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        }
        draft.as_file().set_permissions(old.permissions())?;
        draft.as_file().sync_all()?;
    }
    Ok((draft.into_temp_path(), path))
}

/// A device or a pipe, such as `/dev/stdout`: it holds nothing to lose, and must not be replaced.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

#[cfg(unix)]
fn temporary_file(folder: &Path, mode: u32) -> io::Result<NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;
    tempfile::Builder::new().permissions(fs::Permissions::from_mode(mode)).tempfile_in(folder)
}

#[cfg(not(unix))]
fn temporary_file(folder: &Path, _mode: u32) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
}
