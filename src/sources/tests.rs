use std::io::{self, Cursor, Read, Write};
use std::num::NonZero;
use std::path::PathBuf;

use proptest::prelude::*;
use tempfile::TempDir;

use super::limits::{LIMITS, Limits};
use super::workers::in_turn;
use super::*;

type Members<'a> = &'a [(&'a str, &'a [u8])];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar(members: Members) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, content) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        builder.append_data(&mut header, name, *content).unwrap();
    }
    let mut link = tar::Header::new_gnu();
    link.set_entry_type(tar::EntryType::Symlink);
    link.set_size(0);
    builder.append_link(&mut link, "link", "../plain").unwrap();
    builder.into_inner().unwrap()
}

fn zip(members: Members) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (name, content) in members {
        writer.start_file(*name, options).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.add_symlink("link", "../plain", options).unwrap();
    writer.finish().unwrap().into_inner()
}

fn numbered(lines: u64) -> String {
    (1..=lines).map(|number| format!("é {number}\r\n")).collect()
}

struct Folder(TempDir);

impl Folder {
    fn of(files: Members) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, content) in files {
            std::fs::write(folder.path(name), content).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Each source as `name=text`, then each warning; or the error.
    fn read(&self, name: &str) -> Vec<String> {
        let mut seen = Vec::new();
        let reading = Reading {
            paths: &[self.path(name)],
            standard_input: &mut io::empty(),
            workers: NonZero::new(3).unwrap(),
            progress: &|_| {},
        };
        let each = |source: Source| source.name.clone() + "=" + &source.collect::<String>();
        match reading.run(each, |text| seen.push(text)) {
            Ok(warnings) => seen.extend(warnings),
            Err(error) => seen = vec![format!("{error:#}")],
        }
        let prefix = self.path("").display().to_string();
        seen.iter().map(|text| text.replace(&prefix, "")).collect()
    }

    fn within(&self, limits: Limits) -> String {
        let sink: unpack::Sink = &mut |_, text| text.for_each(drop);
        format!("{:?}", in_turn(&[self.path("")], &mut io::empty(), limits, None, sink))
    }
}

#[test]
fn archives_are_told_by_content_and_opened_inside_each_other() {
    let rotated = [gzip(b"one "), gzip(b"two")].concat();
    let inner = zip(&[("z", b"last"), ("n/syslog.1", &rotated)]);
    let outer = gzip(&tar(&[("./i-0a/kubelet.log", b"up"), ("inner", &inner)]));
    let folder = Folder::of(&[("plain", b"text"), ("dump.txt", &outer), ("fake.gz", b"no")]);
    let expected = [
        "dump.txt/i-0a/kubelet.log=up",
        "dump.txt/inner/n/syslog.1=one two",
        "dump.txt/inner/z=last",
        "fake.gz=no",
        "plain=text",
    ];
    assert_eq!(folder.read(""), expected);
}

#[test]
fn a_cut_member_is_named_and_the_rest_is_read() {
    let log = numbered(20_000);
    let members: Members = &[("a", b"whole"), ("b", log.as_bytes())];
    for whole in [tar(members), gzip(&tar(members)), zip(members)] {
        let seen = Folder::of(&[("cut", &whole[..whole.len() / 2]), ("next", b"x")]).read("");
        assert_eq!((&*seen[0], &*seen[2]), ("cut/a=whole", "next=x"));
        assert!(seen[1].starts_with("cut/b=é 1\r\n") && seen[1].contains("é 5000\r\n"));
        assert!(seen[3].starts_with("cut/b is cut short"), "{:?}", &seen[3..]);
    }
}

#[test]
fn a_wrong_checksum_after_a_tar_is_named() {
    let mut archive = gzip(&tar(&[("a", b"text")]));
    *archive.iter_mut().nth_back(5).unwrap() ^= 1;
    assert!(Folder::of(&[("d", &archive)]).read("d")[1].contains("checksum"));
}

#[test]
fn a_binary_file_is_passed_over_unless_it_is_named() {
    let binary: Vec<u8> = (0..=255).collect();
    let folder = Folder::of(&[("bin", &binary), ("crashed", b"up\0\0\0up"), ("x", b"\xfd7zXZ\0")]);
    let xz = "x is compressed with xz; pipe it in with `xz -dc`";
    assert_eq!(folder.read(""), ["crashed=up\0\0\0up", xz]);
    assert!(folder.read("bin")[0].starts_with("nothing could be read: bin is binary"));
}

#[cfg(unix)]
#[test]
fn loops_and_pipes_in_a_folder_are_not_opened_and_a_linked_file_counts_once() {
    let folder = Folder::of(&[("a", b"text")]);
    std::os::unix::fs::symlink(".", folder.path("loop")).unwrap();
    std::os::unix::fs::symlink("a", folder.path("same")).unwrap();
    std::process::Command::new("mkfifo").arg(folder.path("fifo")).status().unwrap();
    assert_eq!(folder.read(""), ["a=text", "loop is a link to a folder; name it to have it read"]);
}

#[test]
fn each_limit_is_named() {
    let spaces = vec![b' '; 1 << 20];
    let members: Members = &[("a", &spaces), ("b", b"x")];
    for packed in [gzip(&spaces), gzip(&tar(members)), zip(members)] {
        let folder = Folder::of(&[("d", &packed)]);
        assert_eq!(folder.within(LIMITS), "Ok([])");
        assert!(folder.within(Limits { free_bytes: 0, ..LIMITS }).contains("decompression bomb"));
        assert!(folder.within(Limits { unpacked_bytes: 9_000, ..LIMITS }).contains("GiB"));
    }
    let folder = Folder::of(&[("d", &tar(&[("z", &zip(members))]))]);
    assert!(folder.within(Limits { entries: 2, ..LIMITS }).contains("limit of 2 files"));
    assert!(folder.within(Limits { layers: 1, ..LIMITS }).contains("d/z is packed over 1 layers"));
    assert!(folder.within(Limits { held_zip_bytes: 9, ..LIMITS }).contains("d/z is a zip of over"));
}

#[test]
fn many_sources_come_back_in_order_and_may_be_left_early() {
    let names: Vec<String> = (100..300).map(|number| number.to_string()).collect();
    let long = vec![b'x'; 12 << 20];
    let mut members: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &b"x"[..])).collect();
    members[0].1 = &long;
    let (mut seen, bytes) = (Vec::new(), std::cell::Cell::new(0));
    let reading = Reading {
        paths: &["-".into()],
        standard_input: &mut &tar(&members)[..],
        workers: NonZero::new(2).unwrap(),
        progress: &|progress| bytes.set(progress.bytes),
    };
    let each = |source: Source| source.name.replace("(standard input)/", "");
    assert_eq!(reading.run(each, |name| seen.push(name)).unwrap(), [""; 0]);
    assert_eq!(seen, names);
    assert!(bytes.get() < 12 << 20);
}

#[test]
#[should_panic = "a scoped thread panicked"]
fn a_panic_of_every_worker_ends_the_reading() {
    let reading = Reading {
        paths: &["-".into()],
        standard_input: &mut &tar(&[("a", &b"x"[..]); 30])[..],
        workers: NonZero::<usize>::MIN,
        progress: &|_| {},
    };
    let _ = reading.run(|_| panic!("asked to"), |()| {});
}

#[test]
fn an_excerpt_is_found_by_the_sources_name() {
    let log = gzip(numbered(100_000).as_bytes());
    let folder = Folder::of(&[("d", &tar(&[("a", b"other"), ("n/a.gz", &log)]))]);
    let name = folder.path("d/n/a.gz").display().to_string();
    let lines = excerpt::read(&name, 99_999..=100_005).unwrap();
    assert_eq!(lines, [(99_999, "é 99999".into()), (100_000, "é 100000".into())]);
    assert!(excerpt::read(&(name + "x"), 1..=1).is_err());
}

#[test]
fn a_pipe_may_hold_utf16_invalid_bytes_or_gzip() {
    let utf16: Vec<u8> = "\u{feff}héllo".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: Members =
        &[("héllo", &utf16), ("a\u{fffd}b", b"a\xffb"), ("héllo", &gzip(&utf16)), ("a", b"a")];
    for (expected, bytes) in cases {
        let mut text = String::new();
        follow(*bytes, |piece| text += piece).unwrap();
        assert_eq!(text, *expected);
    }
}

#[test]
fn a_live_pipes_text_arrives_before_the_next_write() {
    let (reader, mut writer) = io::pipe().unwrap();
    writer.write_all(b"Error: x\n").unwrap();
    let (mut writer, mut text) = (Some(writer), String::new());
    let each = |piece: &str| {
        text += piece;
        writer.take_if(|_| text.ends_with('\n'));
    };
    follow(reader, each).unwrap();
    assert_eq!(text, "Error: x\n");
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn text_is_whole_wherever_reads_end(text in "\\PC{0,40}", at in 0..160usize) {
        let (first, second) = text.as_bytes().split_at(at.min(text.len()));
        let mut seen = String::new();
        follow(first.chain(second), |piece| seen += piece).unwrap();
        prop_assert_eq!(seen, text);
    }

    #[test]
    fn a_damaged_archive_spares_its_neighbour(kind in 0..3usize, at: usize, byte: u8) {
        let members: Members = &[("a", b"text"), ("b", &gzip(b"more"))];
        let mut archive = [tar(members), gzip(&tar(members)), zip(members)][kind].clone();
        let at = at % archive.len();
        archive[at] = byte;
        let seen = Folder::of(&[("d", &archive), ("next", b"x")]).read("");
        prop_assert!(seen.contains(&"next=x".into()) || seen[0].contains("bomb"), "{seen:?}");
    }
}
