//! The thread that saves searches, since waiting for the disk would hold up a key.

use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use crate::store::{DataFolder, queries};

/// Dropping it waits for what is still to be written.
pub struct QueryWriter(Option<(Sender<String>, JoinHandle<()>)>);

impl QueryWriter {
    pub fn new(folder: DataFolder) -> Self {
        let (sender, queries) = mpsc::channel::<String>();
        // In a read-only data folder they can still be recalled until the browser closes.
        let write = move || queries.iter().for_each(|query| drop(queries::add(&folder, &query)));
        Self(Some((sender, std::thread::spawn(write))))
    }

    pub fn add(&self, query: String) {
        let _ = self.0.as_ref().map(|(sender, _)| sender.send(query));
    }
}

impl Drop for QueryWriter {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
