//! `explain` on files, folders and archives.

use crate::support::{Machine, SEED_CHAIN, archive};

#[test]
fn every_way_of_naming_a_log_gives_the_same_answer() {
    let machine = Machine::new();
    let expected = machine.run(&["explain", SEED_CHAIN]).ok();
    let packed = archive::of(&[("i-0a/run.log", SEED_CHAIN.as_bytes())]);
    machine.write("dump/run.log", SEED_CHAIN);
    machine.write("dump/tool", b"\x7fELF\x02\x01\x01\0\0\0");
    machine.write("dump.tgz", &packed);
    machine.write("empty", "");
    for arguments in [
        &["explain", "dump/run.log"][..],
        &["explain", "--file", "dump"],
        &["explain", "--file", "empty", "dump.tgz"],
        &["explain", "-f", "dump", "-f", "dump/run.log"],
        &["dump.tgz"],
    ] {
        assert_eq!(machine.run(arguments).ok(), expected, "{arguments:?}");
    }
    assert_eq!(machine.pipe(&packed, &["explain"]).ok(), expected);
    assert!(machine.run(&["search", "dump"]).ok().contains('\t'));
}

#[test]
fn what_cannot_be_read_is_named() {
    let machine = Machine::new();
    machine.write("tool", b"\x7fELF\x02\x01\x01\0\0\0");
    machine.write("run.log", SEED_CHAIN);
    machine.write("bomb", archive::announcing(3 << 30));
    machine.run(&["explain", "tool"]).fails_with("tool is binary");
    machine.run(&["explain", "bomb"]).fails_with("decompression bomb");
    machine.pipe(b"\x28\xb5\x2f\xfd", &["explain"]).fails_with("`zstd -dc`");
    let both = machine.run(&["explain", "--file", "tool", "run.log"]);
    assert!(both.code == 0 && both.err.contains("warning: tool is binary"), "{both:?}");
}

#[test]
fn utf16_without_a_byte_order_mark_is_still_decoded() {
    let machine = Machine::new();
    let bytes: Vec<u8> = SEED_CHAIN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    machine.write("run.log", bytes);
    assert_eq!(machine.run(&["run.log"]).ok(), machine.run(&["explain", SEED_CHAIN]).ok());
}
