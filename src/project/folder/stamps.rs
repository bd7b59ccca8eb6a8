//! A cheap look at whether files may have changed, for file systems that send no events.

use std::fs::Metadata;
use std::path::PathBuf;
use std::time::SystemTime;

/// What the file system says of each of some files and folders. A folder's stamp changes with its list of files.
#[derive(Default, PartialEq)]
pub(crate) struct Stamps(Vec<Option<Stamp>>);

#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode and when it last changed, which a copy cannot keep as it can `modified`.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamps {
    pub fn of(paths: &[PathBuf]) -> Self {
        Self(paths.iter().map(|path| path.metadata().ok().map(Stamp::from)).collect())
    }
}

impl From<Metadata> for Stamp {
    fn from(metadata: Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}
