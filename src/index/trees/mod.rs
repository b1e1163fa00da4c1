//! Reading a source tree from a folder, a git clone or a `.tar.gz`, without changing any of them.

pub mod archive;
pub mod folder;
pub mod git;
mod intake;

pub use intake::{FileSink, MAX_FILE_BYTES, SourceFile};
