//! Text in; lines with level, time, header and fields out. It knows nothing of the catalog.

mod cleaner;
mod header;
mod line;
mod panes;
mod prefixes;
mod shapes;
pub mod skim;
mod splitter;
mod structured;
mod time;

pub use cleaner::Cleaner;
pub use line::{Header, Line, Shape, WRAP_WIDTHS};
pub use splitter::{LineSplitter, RawLine};
pub use time::Time;
