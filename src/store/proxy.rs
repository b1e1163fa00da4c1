//! Which proxy an address goes through. ureq's own reading of the variables ignores the scheme,
//! and most forms of `NO_PROXY`.

use std::net::IpAddr;

use anyhow::{Context, Result};
use ipnet::IpNet;
use ureq::Proxy;
use url::Url;

/// As curl: the scheme's own variable, else `ALL_PROXY`; lower case first.
pub fn for_address(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let setting = |name: &str| {
        [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
            let value = variable(&name).filter(|value| !value.trim().is_empty())?;
            Some((name, value))
        })
    };
    let (_, exceptions) = setting("no_proxy").unwrap_or_default();
    if exceptions.split([',', ' ', '\t']).any(|entry| excepts(&entry.to_lowercase(), url)) {
        return Ok(None);
    }
    let chosen = setting(&format!("{}_proxy", url.scheme())).or_else(|| setting("all_proxy"));
    let proxy = chosen.map(|(name, value)| {
        // The value is not shown, as it may hold a password.
        Proxy::new(value.trim()).with_context(|| {
            format!("{name} is not a proxy's address; use http://HOST:PORT or socks5h://HOST:PORT")
        })
    });
    proxy.transpose()
}

fn excepts(entry: &str, url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']', '.']);
    let address = host.parse::<IpAddr>().ok();
    if let Ok(network) = entry.parse::<IpNet>().or(entry.parse::<IpAddr>().map(IpNet::from)) {
        return address.is_some_and(|address| network.contains(&address));
    }
    // A port is Go's addition, and so is found wherever kops is used.
    let (name, port) = entry
        .rsplit_once(':')
        .and_then(|(name, port)| Some((name, Some(port.parse::<u16>().ok()?))))
        .unwrap_or((entry, None));
    let name = name.trim_matches(['[', ']']);
    let domain = name.trim_start_matches('*').trim_matches('.');
    let is_subdomain = host.strip_suffix(domain).is_some_and(|start| start.ends_with('.'));
    let is_prefix = name.strip_suffix('*').is_some_and(|start| host.starts_with(start));
    (host == domain || is_prefix || (is_subdomain && address.is_none()))
        && (port.is_none() || port == url.port_or_known_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn host_of(url: &str, variables: &[(&str, &str)]) -> Option<String> {
        let variable =
            |name: &str| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into());
        for_address(&url.parse().unwrap(), variable).unwrap().map(|proxy| proxy.host().into())
    }

    #[test]
    fn the_schemes_own_variable_comes_first() {
        let all = [("https_proxy", "a:1"), ("HTTPS_PROXY", "b:1"), ("ALL_PROXY", "c:1")];
        for (from, expected) in ["a", "b", "c"].into_iter().enumerate() {
            assert_eq!(host_of("https://example.com", &all[from..]).unwrap(), expected);
        }
        assert_eq!(host_of("https://example.com", &[("HTTP_PROXY", "a:1")]), None);
        assert_eq!(host_of("http://example.com", &all[..2]), None);
    }

    #[test]
    fn no_proxy_takes_domains_networks_and_ports() {
        for (url, exceptions, is_direct) in [
            ("https://a.example.com", "other, Example.com", true),
            ("https://example.com", "other .example.com", true),
            ("https://a.example.com", "*.example.com", true),
            ("https://badexample.com", "example.com,,", false),
            ("https://example.com", "example.com:443", true),
            ("https://example.com:8443", "example.com:443", false),
            ("https://example.com", "*", true),
            ("https://192.0.2.7", "192.0.2.0/24", true),
            ("https://192.0.2.7", "192.0.*", true),
            ("https://192.0.2.7", "192.0.2.8/30,2.7", false),
            ("https://[2001:db8::1]", "2001:db8::/32", true),
            ("https://[::1]", "::1", true),
            ("https://[::1]:8443", "[::1]:8443", true),
        ] {
            let host = host_of(url, &[("ALL_PROXY", "a:1"), ("NO_PROXY", exceptions)]);
            assert_eq!(host.is_none(), is_direct, "{url} {exceptions}");
        }
    }
}
