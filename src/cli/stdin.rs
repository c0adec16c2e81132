//! Decides where a command's input comes from.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::Path;

use super::Outcome;
use super::output::refuse;

pub enum Input {
    Stream {
        name: String,
        bytes: Box<dyn BufRead>,
    },
    /// Standard input is a terminal or the null device: a person wants to see the samples.
    Absent,
    /// Standard input is a pipe with no bytes. Whatever reads the output must not get a sample's.
    EmptyPipe,
}

#[derive(PartialEq)]
enum Kind {
    Device,
    #[cfg(unix)]
    File,
    Pipe,
}

#[cfg(unix)]
fn kind_of_stdin() -> Kind {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    let metadata =
        io::stdin().as_fd().try_clone_to_owned().and_then(|stdin| File::from(stdin).metadata());
    match (metadata, std::fs::metadata("/dev/null")) {
        (Ok(stdin), _) if stdin.is_file() => Kind::File,
        (Ok(stdin), Ok(null)) if stdin.rdev() == null.rdev() => Kind::Device,
        _ => Kind::Pipe,
    }
}

#[cfg(not(unix))]
fn kind_of_stdin() -> Kind {
    Kind::Pipe
}

fn buffered(bytes: impl Read + 'static) -> Box<dyn BufRead> {
    Box::new(BufReader::with_capacity(1 << 16, bytes))
}

impl Input {
    /// `path` is a file or `-`. Without one, standard input is used if it has anything to give.
    pub fn open(path: Option<&Path>) -> Outcome<Self> {
        if let Some(path) = path.filter(|path| *path != Path::new("-")) {
            let file = File::open(path).map_err(|error| {
                refuse(format_args!("cannot read `{}`: {error}", path.display()))
            })?;
            return Ok(Self::Stream { name: path.display().to_string(), bytes: buffered(file) });
        }
        let mut bytes = buffered(io::stdin());
        let kind = kind_of_stdin();
        Ok(match path {
            None if io::stdin().is_terminal() || kind == Kind::Device => Self::Absent,
            None if kind == Kind::Pipe && bytes.fill_buf().is_ok_and(<[u8]>::is_empty) => {
                Self::EmptyPipe
            }
            _ => Self::Stream { name: "standard input".to_owned(), bytes },
        })
    }
}
