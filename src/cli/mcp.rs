//! `kopsdex mcp`

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::loading::load;
use super::outcome::Outcome;
use super::output::say;
use crate::store::layers::CatalogRequest;

pub fn run(request: &CatalogRequest) -> Result<Outcome> {
    // A mistyped --kops or --data shows in the client's log now, not in every answer.
    load(request)?;
    if io::stdin().is_terminal() {
        say("waiting for an MCP client on standard input; Ctrl-D ends it");
    }
    crate::mcp::serve(request.clone()).map(|()| Outcome::Found)
}
