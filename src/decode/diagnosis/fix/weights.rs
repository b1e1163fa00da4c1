//! How much of an error each kind of advice explains, on the scale of a cause's specificity.

pub const TEAM: i32 = 1000;
pub const KNOWN_BUG: i32 = 200;
/// Added where the user's release is known to have the bug.
pub const RELEASE_HAS_BUG: i32 = 20;
/// A bug that the text fits, but that more often is something else.
pub const POSSIBLE_BUG: i32 = 1;
/// Such a bug, where a fair share of the releases that fit have it.
pub const PLAUSIBLE_BUG: i32 = 29;
/// What a mechanism has worked out for this very name.
pub const MECHANISM: i32 = 70;
/// Only which commands take a flag: a cause that was written for that flag says more.
pub const FLAG_OWNER: i32 = 29;
pub const CRASH: i32 = 40;

/// The innermost message, if it says what is wrong by itself.
pub const OWN_REASON: i32 = 30;
/// Such a message further out.
pub const OUTER_REASON: i32 = 20;
/// The innermost message, if it only says what kops was doing.
pub const WRAPPER: i32 = 14;
pub const OUTER_WRAPPER: i32 = 6;
pub const WEAK_WORDING: i32 = -6;
pub const APPROXIMATE: i32 = -12;

/// A case of a message whose regex fits the whole error.
pub const MESSAGE_CASE: i32 = 44;
/// Added to a cause for a case whose regex fits.
pub const CAUSE_CASE: i32 = 10;
/// Added to a cause that matches all of the foreign text, and in proportion for less.
pub const FULL_COVERAGE: i32 = 4;
/// Below this, advice says no more than what kind of error it is.
pub const GENERIC_BELOW: i32 = 20;
