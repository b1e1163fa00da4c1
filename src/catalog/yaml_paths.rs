//! Field paths as kops prints them, and as the user's v1alpha2 YAML has them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The path in the user's YAML for a field path that kops printed.
pub fn v1alpha2_path(printed: &str) -> String {
    static RENAMED: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../../assets/v1alpha2-fields.json")).unwrap_or_default()
    });
    // An instance group's errors may begin with its name.
    let path = printed
        .find(".spec.")
        .filter(|_| !printed.starts_with("spec."))
        .map_or(printed, |at| &printed[at + 1..]);
    let renamed =
        RENAMED.iter().filter_map(|(from, to)| Some((from.len(), rename(path, from, to)?)));
    renamed.max().map_or_else(|| path.into(), |(_, path)| path)
}

/// `[]` in `from` stands for any index, which is carried over to `to`.
fn rename(path: &str, from: &str, to: &str) -> Option<String> {
    let (mut rest, mut renamed) = (path, to.to_owned());
    for (turn, step) in from.split("[]").enumerate() {
        if turn > 0 {
            let (index, after) = rest.strip_prefix('[')?.split_once(']')?;
            (rest, renamed) = (after, renamed.replacen("[]", &format!("[{index}]"), 1));
        }
        rest = rest.strip_prefix(step)?;
    }
    (rest.is_empty() || rest.starts_with(['.', '['])).then(|| renamed + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_fields_as_the_yaml_has_them() {
        assert_eq!(v1alpha2_path("spec.networking.subnets[2].cidr"), "spec.subnets[2].cidr");
        assert_eq!(v1alpha2_path("nodes-a.spec.rootVolume.type"), "spec.rootVolumeType");
        assert_eq!(v1alpha2_path("spec.networking.subnetsX"), "spec.networking.subnetsX");
    }
}
