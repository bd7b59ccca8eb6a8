//! The one way to write a user's file: whole or not at all, and through a link, a pipe or a device.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path};

use atomic_write_file::AtomicWriteFile;

/// Replaces an ordinary file in one step, so that a failure leaves what was there.
pub(crate) fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    write_file_with(path, |file| file.write_all(bytes.as_ref()))
}

/// As [`write_file`], for what is too large to hold in memory.
pub(crate) fn write_file_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    match replacement(path)? {
        Some(mut file) => write(&mut file).and_then(|()| file.commit()),
        None => write(&mut fs::File::create(path)?),
    }
}

/// Writes a new file, and any folders that it needs. Returns false, and changes nothing, if the name is taken.
pub(crate) fn create_file(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    match fs::File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        file => file?.write_all(bytes.as_ref()).map(|()| true),
    }
}

/// Fails if [`write_file`] could not write there. It changes nothing, and opens no pipe.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    replacement(path)?.map_or(Ok(()), AtomicWriteFile::discard)
}

/// The absolute path of the file that writing to `path` would change or make, past every link.
pub(crate) fn real_path(path: &Path) -> io::Result<path::PathBuf> {
    match path.canonicalize() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let path = path::absolute(path)?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
            match path.read_link() {
                Ok(target) => real_path(&folder.join(target)),
                Err(_) => Ok(folder.canonicalize()?.join(name)),
            }
        }
        found => found,
    }
}

/// The temporary file that will take the place of `path`, or `None` if it must be written where it is.
fn replacement(path: &Path) -> io::Result<Option<AtomicWriteFile>> {
    let existing = fs::metadata(path).ok();
    if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
        return Err(io::Error::other("it names a folder"));
    }
    match &existing {
        Some(metadata) if !metadata.is_file() => return Ok(None),
        // Renaming over a file would ignore its being read-only.
        Some(metadata) if metadata.permissions().readonly() => return Err(io::Error::other("the file is read-only")),
        _ => (),
    }
    match AtomicWriteFile::open(real_path(path)?) {
        // The file may be writable though its folder is not.
        Err(error) if error.kind() == ErrorKind::PermissionDenied && existing.is_some() => {
            fs::File::options().append(true).open(path).map(|_| None)
        }
        opened => opened.map(Some),
    }
}
