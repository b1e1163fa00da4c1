//! Facts about an error message that every other module shares: its verbs, its identity and
//! the part of kops that its file belongs to.

pub mod identity;
pub mod pattern;
pub mod scope;
pub mod strength;
pub mod verbs;
pub mod version;

use serde::{Deserialize, Serialize};

/// How bad a record or a finding is. Ordered from mildest to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Reported in passing.
    Info,
    /// kops carried on.
    Warning,
    /// The operation failed.
    Error,
    /// The process ended on the spot: a panic or a fatal log line.
    Critical,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::Critical => "critical",
        })
    }
}

/// What a finding is to the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// A fault in its own right.
    Root,
    /// A consequence of another fault.
    Symptom,
    /// Harmless, or passed by itself.
    Noise,
}

/// The road by which a message reaches the operator. Indexes store the variant's position, so
/// new variants go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SiteKind {
    /// An error value, which callers may wrap.
    Error,
    /// An error value whose library appends `: ` and the inner error.
    Wrap,
    /// The detail of a Kubernetes field error.
    Field,
    /// A field error with no wording of kops's own.
    BareField,
    /// A row of `kops validate cluster`.
    Validation,
    Log,
    /// A structured log line, whose error stands in a field of its own.
    StructuredLog,
    Print,
    Panic,
}

impl SiteKind {
    /// Whether the text can stand inside another message.
    pub fn is_wrappable(self) -> bool {
        !matches!(self, Self::Log | Self::StructuredLog | Self::Print | Self::Panic)
    }

    /// ErrLookup's `errorType`.
    pub fn error_type(self) -> &'static str {
        match self {
            Self::Error | Self::Wrap => "exception",
            Self::Field | Self::BareField | Self::Validation => "validation",
            Self::Log | Self::StructuredLog | Self::Print => "console",
            Self::Panic => "panic",
        }
    }
}
