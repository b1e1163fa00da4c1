//! One tagged release, stable or not.

use std::fmt;
use std::sync::LazyLock;

use semver::Version;

use super::table::{Kind, SHIPPED};
use crate::message::version;

struct Tag {
    tag: &'static str,
    commit: &'static str,
    name: String,
    version: Version,
}

static TAGS: LazyLock<Vec<Tag>> = LazyLock::new(|| {
    let stored: Vec<(&str, &str)> = SHIPPED.get(Kind::Tags, "").unwrap_or_default();
    let read = |(tag, commit)| {
        let version = version::parse(tag)?;
        Some(Tag { tag, commit, name: format!("v{version}"), version })
    };
    stored.into_iter().map_while(read).collect()
});

/// Ordered by version. Displayed without the `v`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(pub(super) u16);

impl Release {
    /// Oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (0..TAGS.len() as u16).map(Self)
    }

    /// The newest stable release.
    pub fn newest() -> Self {
        Self::all().rfind(|release| release.is_stable()).unwrap_or(Self(0))
    }

    /// `v1.28.3`, `1.28.3`, or `1.28` for that minor's last release.
    pub fn named(name: &str) -> Option<Self> {
        if let Some(version) = version::parse(name) {
            let position = TAGS.binary_search_by(|tag| tag.version.cmp_precedence(&version));
            return position.ok().map(|position| Self(position as u16));
        }
        let first = version::parse(&format!("{}.0", name.trim()))?;
        Self::all().rfind(|release| release.minor() == (first.major, first.minor))
    }

    /// As GitHub spells it: old tags lack the `v`.
    pub fn tag(self) -> &'static str {
        self.stored().tag
    }

    /// Always with the `v`.
    pub fn name(self) -> &'static str {
        &self.stored().name
    }

    pub fn version(self) -> &'static Version {
        &self.stored().version
    }

    /// The major and the minor number.
    pub fn minor(self) -> (u64, u64) {
        (self.version().major, self.version().minor)
    }

    pub fn commit(self) -> &'static str {
        self.stored().commit
    }

    pub fn is_stable(self) -> bool {
        self.version().pre.is_empty()
    }

    fn stored(self) -> &'static Tag {
        &TAGS[usize::from(self.0)]
    }
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.version().fmt(out)
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
