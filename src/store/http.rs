//! GET with timeouts, a bounded retry, progress and a size limit. Proxies come from the usual
//! variables and certificates from the system.

use std::io::{self, Read};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use jiff::Timestamp;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use super::{Progress, Watcher, proxy, rate_limit};
use crate::text::age;

const ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(400);
/// A server that asks for more is not waited for.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For the server to send anything at all.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(20);
const TOTAL_TIMEOUT: Duration = Duration::from_secs(30 * 60);
pub const MAX_REDIRECTS: u32 = 5;

/// The value of `variable`, or else `default`, without a trailing slash.
pub fn base_url(variable: &str, default: &str) -> String {
    let chosen = std::env::var(variable).ok().filter(|url| !url.trim().is_empty());
    chosen.as_deref().unwrap_or(default).trim().trim_end_matches('/').into()
}

pub fn is_web_address(text: &str) -> bool {
    ["http://", "https://"].iter().any(|scheme| {
        text.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    })
}

/// The address without any user name and password, for messages.
pub fn shown(url: &str) -> String {
    match url
        .split_once("://")
        .and_then(|(scheme, rest)| Some((scheme, rest.split('/').next()?.rfind('@')?, rest)))
    {
        Some((scheme, at, rest)) => format!("{scheme}://{}", &rest[at + 1..]),
        None => url.into(),
    }
}

/// `None` for 404. With no `redirects` allowed, a redirect is returned as it is.
pub fn get(url: &str, redirects: u32) -> Result<Option<Response<Body>>> {
    follow(url, redirects, "identity")
}

/// As [`get`] and [`download`], for text, which is worth compressing. ureq's own gzip is not used:
/// it would also unpack a .tar.gz that a mirror labels `Content-Encoding: gzip`.
pub fn get_text<'a>(
    url: &str,
    limit: u64,
    watcher: Watcher<'a>,
) -> Result<Option<impl Read + use<'a>>> {
    let Some(response) = follow(url, MAX_REDIRECTS, "gzip")? else { return Ok(None) };
    let encoding = response.headers().get("content-encoding");
    let is_gzip = encoding.is_some_and(|name| name.as_bytes().eq_ignore_ascii_case(b"gzip"));
    let sent = download(response, limit, watcher)?;
    let body: Box<dyn Read> =
        if is_gzip { Box::new(MultiGzDecoder::new(sent)) } else { Box::new(sent) };
    Ok(Some(Download { body, bytes: 0, total: None, limit, watcher: &|_| Ok(()) }))
}

/// Redirects are followed here, since each address may have another proxy.
fn follow(url: &str, redirects: u32, encoding: &str) -> Result<Option<Response<Body>>> {
    let mut next = Url::parse(url);
    for _ in 0..=redirects {
        let target = next.ok().filter(|target| is_web_address(target.as_str()));
        let target = target
            .with_context(|| format!("{} does not lead to an http or https address", shown(url)))?;
        let Some(response) = request(&target, encoding)? else { return Ok(None) };
        let location = response.headers().get("location").and_then(|value| value.to_str().ok());
        match location.filter(|_| redirects > 0 && response.status().is_redirection()) {
            Some(location) => next = target.join(location),
            None => return Ok(Some(response)),
        }
    }
    bail!("{} leads through more than {redirects} redirects; check the address", shown(url))
}

fn request(url: &Url, encoding: &str) -> Result<Option<Response<Body>>> {
    let (address, agent) = (shown(url.as_str()), agent_for(url)?);
    let mut attempt = 1;
    loop {
        let is_last = attempt == ATTEMPTS;
        let mut pause = FIRST_PAUSE * attempt;
        match agent.get(url.as_str()).header("accept-encoding", encoding).call() {
            Ok(response) => {
                let status = response.status();
                let asked = rate_limit::asked_pause(response.headers(), Timestamp::now());
                pause = match (status.as_u16(), asked) {
                    (404, _) => return Ok(None),
                    (200..=399, _) => return Ok(Some(response)),
                    (403 | 429 | 500.., Some(asked)) => asked,
                    (429 | 500.., None) => pause,
                    _ => bail!("{address} answered {status}; check the address and any proxy"),
                };
                ensure!(
                    pause <= LONGEST_PAUSE,
                    "{address} answered {status} and asks for a pause; try again in about {}",
                    age(pause.as_secs())
                );
                ensure!(!is_last, "{address} answered {status} {ATTEMPTS} times; try again later");
            }
            Err(ureq::Error::Io(_) | ureq::Error::ConnectionFailed | ureq::Error::HostNotFound)
                if !is_last => {}
            Err(error) => {
                let suspect = agent.config().proxy().map_or_else(
                    || "the network and HTTPS_PROXY".into(),
                    |proxy| format!("the proxy at {}:{}", proxy.host(), proxy.port()),
                );
                return Err(error).context(format!("cannot fetch {address} (check {suspect})"));
            }
        }
        std::thread::sleep(pause);
        attempt += 1;
    }
}

fn agent_for(url: &Url) -> Result<Agent> {
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(proxy::for_address(url, |name| std::env::var(name).ok())?)
        .user_agent(concat!("kopsdex/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(SILENCE_TIMEOUT))
        .timeout_global(Some(TOTAL_TIMEOUT))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
    Ok(config.build().new_agent())
}

/// A response's body, which reports its progress and fails past `limit` bytes.
pub struct Download<'a, R> {
    body: R,
    bytes: u64,
    total: Option<u64>,
    limit: u64,
    watcher: Watcher<'a>,
}

pub fn download(
    response: Response<Body>,
    limit: u64,
    watcher: Watcher<'_>,
) -> Result<Download<'_, impl Read + use<>>> {
    let total = response.body().content_length();
    ensure!(total.is_none_or(|total| total <= limit), over_limit(limit));
    Ok(Download { body: response.into_body().into_reader(), bytes: 0, total, limit, watcher })
}

fn over_limit(limit: u64) -> String {
    format!("the download is over the limit of {} MiB; check the address", limit >> 20)
}

impl<R: Read> Read for Download<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.body.read(buffer)?;
        self.bytes += length as u64;
        if self.bytes > self.limit {
            return Err(io::Error::other(over_limit(self.limit)));
        }
        (self.watcher)(Progress::Downloaded { bytes: self.bytes, total: self.total })
            .map_err(io::Error::other)?;
        Ok(length)
    }
}
