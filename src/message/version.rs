//! kops version names. Tags before 1.18 may lack the `v`; both spellings mean the same.

use semver::Version;

/// `v1.30.4` for `1.30.4`; a branch or a commit stays as it is.
pub fn canonical(name: &str) -> String {
    let name = name.trim();
    if release(name).is_some() && !name.starts_with('v') { format!("v{name}") } else { name.into() }
}

/// The git refs that may hold the version, the likelier first.
pub fn spellings(name: &str) -> Vec<String> {
    let Some((major, minor, _)) = release(name) else { return vec![name.trim().into()] };
    let with_v = canonical(name);
    let bare = with_v[1..].to_owned();
    if (major, minor) < (1, 17) { vec![bare, with_v] } else { vec![with_v, bare] }
}

/// The version that a tag's name stands for.
pub fn parse(name: &str) -> Option<Version> {
    let name = name.trim();
    Version::parse(name.strip_prefix('v').unwrap_or(name)).ok()
}

/// Major, minor and patch number; a pre-release suffix is ignored.
pub fn release(name: &str) -> Option<(u64, u64, u64)> {
    parse(name).map(|version| (version.major, version.minor, version.patch))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_spellings_are_one_version() {
        assert_eq!(canonical("1.17.0-alpha.1"), "v1.17.0-alpha.1");
        assert_eq!(canonical("release-1.30"), "release-1.30");
        assert_eq!(spellings("v1.8.1"), ["1.8.1", "v1.8.1"]);
        assert_eq!(spellings("1.30.4"), ["v1.30.4", "1.30.4"]);
    }
}
