mod advice;
mod dating;
mod lookups;
mod tiny_clone;

use super::Release;

fn release(name: &str) -> Release {
    Release::named(name).unwrap()
}
