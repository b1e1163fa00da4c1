//! What kopsdex knows of clouds, programs and the look of their lines. All of it is data in
//! `assets/`; these are its types.

pub mod clouds;
pub mod marks;
pub mod programs;
pub mod rules;
pub mod suspects;
pub mod wildcard;
pub mod wording;

/// Reads a file of `assets/knowledge`. The tests read each, so none that ships is malformed.
macro_rules! asset {
    ($name:literal) => {
        std::sync::LazyLock::new(|| {
            let path = concat!("assets/knowledge/", $name);
            let json =
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/knowledge/", $name));
            serde_json::from_str(json).expect(path)
        })
    };
}
pub(crate) use asset;
