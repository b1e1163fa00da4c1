//! The outer format: ErrLookup's flat record, as files hold it and `export` prints it.

mod object;
mod reader;
mod record;

pub use object::parse_one;
pub use reader::{Origin, RecordSet};
pub use record::{BugFields, CauseFields, Place, Record, SCHEMA_VERSION, place_label};
