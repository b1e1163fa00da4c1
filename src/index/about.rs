//! What an index says of itself in its header.

use serde::{Deserialize, Serialize};

use crate::knowledge::programs::KOPS;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct About {
    #[serde(default = "kops")]
    pub program: String,
    pub version: String,
    pub commit: Option<String>,
    /// Seconds since the Unix epoch.
    pub built_at: u64,
    pub sites: usize,
}

fn kops() -> String {
    KOPS.into()
}
