//! The tables that `build.rs` compiles from `assets/`, read in place.

use std::borrow::Cow;

use serde::de::value::{Error, StrDeserializer};

use super::columns::Column;

/// Borrowed from a table, or else read from a file.
pub type Text = Cow<'static, str>;

pub struct Table {
    /// Every cell, column by column.
    text: &'static str,
    /// Where each cell begins and the last ends, as little-endian `u32`.
    offsets: &'static [u8],
}

macro_rules! compiled {
    ($name:literal) => {
        Table {
            text: include_str!(concat!(env!("OUT_DIR"), "/", $name, ".text")),
            offsets: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".offsets")),
        }
    };
}

pub static MESSAGES: Table = compiled!("messages");
pub static CAUSES: Table = compiled!("causes");
pub static BUGS: Table = compiled!("bugs");

#[derive(Clone, Copy)]
pub struct Row {
    table: &'static Table,
    number: usize,
}

impl Table {
    fn row_count(&self) -> usize {
        self.offsets.len() / size_of::<u32>() / Column::ALL.len()
    }

    pub fn rows(&'static self) -> impl ExactSizeIterator<Item = Row> + Clone {
        (0..self.row_count()).map(move |number| Row { table: self, number })
    }
}

impl Row {
    pub fn get(self, column: Column) -> &'static str {
        let cell = column as usize * self.table.row_count() + self.number;
        let offset = |cell: usize| u32::from_le_bytes(self.table.offsets.as_chunks().0[cell]);
        &self.table.text[offset(cell) as usize..offset(cell + 1) as usize]
    }

    pub fn text(self, column: Column) -> Text {
        self.get(column).into()
    }

    /// A number or a truth value.
    pub fn value<T: std::str::FromStr>(self, column: Column) -> Option<T> {
        self.get(column).parse().ok()
    }

    pub fn variant<T: serde::de::DeserializeOwned>(self, column: Column) -> Option<T> {
        let name = Some(self.get(column)).filter(|name| !name.is_empty())?;
        T::deserialize(StrDeserializer::<Error>::new(name)).ok()
    }
}
