//! An HTTP server that can also answer badly, which is why it writes the bytes itself.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

const SOCKS_VERSION: u8 = 5;

#[derive(Clone)]
pub struct Reply {
    bytes: Vec<u8>,
    stays_open: bool,
}

impl Reply {
    pub fn new(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Self {
        let head = format!("HTTP/1.1 {status} X\r\nConnection: close\r\n{headers}\r\n");
        Self { bytes: [head.as_bytes(), body.as_ref()].concat(), stays_open: false }
    }

    /// With no length, as GitHub sends archives.
    pub fn ok(body: impl AsRef<[u8]>) -> Self {
        Self::new(200, "", body)
    }

    pub fn redirect(path: &str) -> Self {
        Self::new(302, &format!("Location: {path}\r\nContent-Length: 0\r\n"), "")
    }

    /// The start of a body whose rest never comes.
    pub fn stalling(start: &[u8]) -> Self {
        Self { stays_open: true, ..Self::ok(start) }
    }
}

#[derive(Default)]
struct Shared {
    replies: HashMap<String, Vec<Reply>>,
    requests: Vec<String>,
    last_head: String,
    abandoned: usize,
}

pub struct Server {
    pub url: String,
    shared: Arc<Mutex<Shared>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            shared: Arc::default(),
        };
        let shared = server.shared.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || answer(&stream, &shared));
            }
        });
        server
    }

    /// The replies come in turn, and the last one from then on.
    pub fn serve(&self, path: &str, replies: impl Into<Vec<Reply>>) {
        self.shared.lock().unwrap().replies.insert(path.into(), replies.into());
    }

    /// How many stalled replies the client has given up on.
    pub fn abandoned(&self) -> usize {
        self.shared.lock().unwrap().abandoned
    }

    /// The latest request's lines, in lower case.
    pub fn last_head(&self) -> String {
        self.shared.lock().unwrap().last_head.clone()
    }

    /// The targets asked for so far.
    pub fn requests(&self) -> Vec<String> {
        self.shared.lock().unwrap().requests.clone()
    }
}

/// The handshake of RFC 1928. Returns the host asked for, which is never connected to.
fn accept_socks(mut stream: &TcpStream) -> Option<String> {
    let mut reader = stream;
    let mut take = |length: u8| {
        let mut bytes = vec![0; length.into()];
        reader.read_exact(&mut bytes).ok().map(|()| bytes)
    };
    let methods = take(2)?[1];
    take(methods)?;
    stream.write_all(&[SOCKS_VERSION, 0]).ok()?;
    let host = match take(4)?[3] {
        1 => format!("{:?}", take(4)?),
        _ => take(1).and_then(|length| String::from_utf8(take(length[0])?).ok())?,
    };
    take(2)?;
    stream.write_all(&[SOCKS_VERSION, 0, 0, 1, 0, 0, 0, 0, 0, 0]).ok()?;
    Some(host)
}

fn answer(mut stream: &TcpStream, shared: &Mutex<Shared>) -> Option<()> {
    let mut first = [0];
    if stream.peek(&mut first).ok()? == 1 && first == [SOCKS_VERSION] {
        let target = accept_socks(stream)?;
        shared.lock().unwrap().requests.push(format!("SOCKS {target}"));
    }
    let head: Vec<String> = BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let target = head.first()?.split(' ').nth(1)?;
    shared.lock().unwrap().requests.push(target.into());
    shared.lock().unwrap().last_head = head.join("\n").to_lowercase();
    // As a proxy it forwards nothing, but answers the tunnelled request itself.
    if head[0].starts_with("CONNECT") {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok()?;
        return answer(stream, shared);
    }
    let reply = match shared.lock().unwrap().replies.get_mut(target) {
        Some(replies) if replies.len() > 1 => replies.remove(0),
        Some(replies) => replies[0].clone(),
        None => Reply::new(404, "", ""),
    };
    stream.write_all(&reply.bytes).ok()?;
    reply.stays_open.then(|| {
        let _ = stream.read(&mut [0]);
        shared.lock().unwrap().abandoned += 1;
    })
}
