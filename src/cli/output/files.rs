//! Writes files whole or not at all, and leaves no other behind, however the process ends.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::cli::work::interrupt;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// What a path leads to, once its symbolic links are followed.
pub enum Target {
    /// A file, which need not exist yet.
    File(PathBuf),
    /// A device, a pipe, or a descriptor such as `/dev/fd/3`. A rename would replace it, or the log behind it.
    Stream,
}

pub fn target(path: &Path) -> io::Result<Target> {
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        let real_folder = fs::canonicalize(folder(&path))?;
        if real_folder.ends_with("fd") && (real_folder.starts_with("/proc") || real_folder.starts_with("/dev")) {
            return Ok(Target::Stream);
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => path = real_folder.join(fs::read_link(&path)?),
            Ok(found) if !found.is_file() => return Ok(Target::Stream),
            // A rename asks only the folder's leave, so the file's own is asked here.
            Ok(found) if found.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            Ok(_) => return File::options().append(true).open(&path).map(|_| Target::File(path)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Target::File(path)),
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// A file with no name, in which to gather what is to become `target`. It vanishes with the process.
pub fn draft(target: &Path) -> io::Result<File> {
    tempfile::tempfile_in(folder(target))
}

/// Puts a file in place of `target`, with its permissions.
pub fn replace(target: &Path, contents: impl Read) -> io::Result<()> {
    let _signals = interrupt::defer_all();
    let staged = stage(target, contents)?;
    if let Ok(replaced) = fs::metadata(target) {
        staged.as_file().set_permissions(replaced.permissions())?;
    }
    staged.persist(target).map(drop).map_err(|failure| failure.error)
}

/// Writes a file that must not exist yet.
pub fn create(target: &Path, contents: impl Read) -> io::Result<()> {
    let _signals = interrupt::defer_all();
    stage(target, contents)?.persist_noclobber(target).map(drop).map_err(|failure| failure.error)
}

fn stage(target: &Path, mut contents: impl Read) -> io::Result<NamedTempFile> {
    // Made by `File`, so that it has a new file's permissions and not a private one's.
    let mut staged = tempfile::Builder::new().make_in(folder(target), |path| File::create_new(path))?;
    io::copy(&mut contents, staged.as_file_mut())?;
    Ok(staged)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
