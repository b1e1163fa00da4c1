//! GET with timeouts, a bounded retry, progress and a size limit. Proxies come from the usual
//! variables and certificates from the system.

use std::io::{self, Read};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::{Progress, Watcher};

const ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(400);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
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
    let address = shown(url);
    ensure!(is_web_address(url), "{address} is not an http or https address");
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(redirects)
        .user_agent(concat!("kopsdex/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(SILENCE_TIMEOUT))
        .timeout_global(Some(TOTAL_TIMEOUT))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
    let agent = config.build().new_agent();
    let mut attempt = 1;
    loop {
        let is_last = attempt == ATTEMPTS;
        let mut pause = FIRST_PAUSE * attempt;
        match agent.get(url).call() {
            Ok(response) => match response.status().as_u16() {
                404 => return Ok(None),
                200..=399 => return Ok(Some(response)),
                429 | 500.. if !is_last => pause = asked_pause(&response).unwrap_or(pause),
                429 | 500.. => {
                    bail!(
                        "{address} answered {} {ATTEMPTS} times; try again later",
                        response.status()
                    )
                }
                _ => bail!(
                    "{address} answered {}; check the address and any proxy",
                    response.status()
                ),
            },
            Err(ureq::Error::Io(_) | ureq::Error::ConnectionFailed | ureq::Error::HostNotFound)
                if !is_last => {}
            Err(error) => {
                return Err(error).with_context(|| {
                    format!("cannot fetch {address} (check the network and HTTPS_PROXY)")
                });
            }
        }
        std::thread::sleep(pause.min(LONGEST_PAUSE));
        attempt += 1;
    }
}

fn asked_pause(response: &Response<Body>) -> Option<Duration> {
    Some(Duration::from_secs(response.headers().get("retry-after")?.to_str().ok()?.parse().ok()?))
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
