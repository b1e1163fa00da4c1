//! Gathers which releases have each name.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::history::releases::Releases;
use crate::history::table::{Kind, Writer};

#[derive(Default)]
pub struct Names {
    plain: BTreeMap<(Kind, String), Releases>,
    listed: BTreeMap<(Kind, String), BTreeMap<String, Releases>>,
}

impl Names {
    pub fn add(&mut self, kind: Kind, name: &str, releases: Releases) {
        *self.plain.entry((kind, name.into())).or_default() |= releases;
    }

    /// For a name that leads to a list of items, each with releases of its own.
    pub fn add_item(&mut self, kind: Kind, name: &str, item: &str, releases: Releases) {
        let items = self.listed.entry((kind, name.into())).or_default();
        *items.entry(item.into()).or_default() |= releases;
    }

    pub fn write(&self, table: &mut Writer) -> Result<()> {
        for ((kind, name), releases) in &self.plain {
            table.put(*kind, name, releases)?;
        }
        for ((kind, name), items) in &self.listed {
            table.put(*kind, name, &Vec::from_iter(items))?;
        }
        Ok(())
    }
}
