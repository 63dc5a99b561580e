//! Writing a file so that it is never seen half written.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Writes beside `path`, and takes its place only once all of it is on the disk. If the program is
/// killed on the way, or `write` fails, whatever was at `path` is untouched. Makes the folder if need be.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // A link is written through, not replaced.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("this is not a plain file"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made by hand, because tempfile's own files are private to their owner.
    let mut part = tempfile::Builder::new().suffix(".part").make_in(folder, |path| File::create_new(path))?;
    write(part.as_file_mut())?;
    part.as_file().sync_all()?;
    part.persist(path).map(drop).map_err(|failure| failure.error)
}
