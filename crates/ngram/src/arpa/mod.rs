//! The ARPA text format. Files are read and written in chunks, and are never in memory as a whole.

mod entries;
mod levels;
mod read;
mod write;

pub use read::Reader;
pub use write::Writer;
