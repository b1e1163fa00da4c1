//! `kopsdex mcp`

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::arguments::{Arguments, Command};
use super::loading::load;
use super::outcome::Outcome;
use super::output::say;
use crate::store::layers::CatalogRequest;

/// With more words after it, the word is an ordinary search.
pub fn or_search(mut arguments: Arguments) -> Arguments {
    if let Some(Command::Mcp { words }) = &mut arguments.command
        && !words.is_empty()
    {
        arguments.query.push("mcp".into());
        arguments.query.append(words);
        arguments.command = None;
    }
    arguments
}

pub fn run(request: &CatalogRequest) -> Result<Outcome> {
    // A mistyped --kops or --data shows in the client's log now, not in every answer.
    load(request)?;
    if io::stdin().is_terminal() {
        say("waiting for an MCP client on standard input; Ctrl-D ends it");
    }
    crate::mcp::serve(request.clone()).map(|()| Outcome::Found)
}
