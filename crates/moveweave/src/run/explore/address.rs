//! The address at which the explorer listens, and the opening of that address in a browser.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use etcetera::BaseStrategy;

use super::token;
use crate::error::require;
use crate::{Error, ErrorKind, ExploreOptions};

/// A bound port, and the web addresses that lead to it.
pub struct ExplorerAddress {
    pub listener: TcpListener,
    /// The URL path under which everything is served.
    pub root: String,
    pub url: String,
    pub network_urls: Vec<String>,
}

impl ExplorerAddress {
    pub fn bind(options: &ExploreOptions) -> Result<Self, Error> {
        let host = options.host.as_deref().filter(|&host| host != "localhost");
        let host = host.map_or(Ok(Ipv4Addr::LOCALHOST.into()), str::parse::<IpAddr>);
        let host = host.map_err(|_| Error::usage("`host` takes an IP address, such as 0.0.0.0"))?;
        let token = match options.token.as_deref() {
            None if host != Ipv4Addr::LOCALHOST => token::for_one_run()?,
            chosen => token::chosen_or_saved(chosen)?,
        };
        require(
            host == Ipv4Addr::LOCALHOST || !token.is_empty(),
            "any `host` other than 127.0.0.1 needs a `token`, or others could read the games",
        )?;

        let listener = TcpListener::bind((host, options.port)).map_err(|error| {
            let message = match error.kind() {
                io::ErrorKind::AddrNotAvailable => {
                    format!("`host`: {host} is not an address of this computer")
                }
                _ => format!(
                    "port {} cannot be used: {error}; choose another with `port`",
                    options.port
                ),
            };
            Error::new(ErrorKind::Io, message)
        })?;
        let root = if token.is_empty() { "/".into() } else { format!("/{token}/") };
        let port = listener.local_addr()?.port();
        let url_at = |ip| format!("http://{}{root}", SocketAddr::new(ip, port));

        let (own, others) = match host {
            _ if !host.is_unspecified() => (host, vec![host]),
            IpAddr::V4(_) => (Ipv4Addr::LOCALHOST.into(), addresses_of_this_computer(true)?),
            IpAddr::V6(_) => (Ipv6Addr::LOCALHOST.into(), addresses_of_this_computer(false)?),
        };
        let network_urls = others.into_iter().filter(|ip| !ip.is_loopback()).map(url_at).collect();
        Ok(Self { url: url_at(own), network_urls, listener, root })
    }
}

fn addresses_of_this_computer(are_ipv4: bool) -> io::Result<Vec<IpAddr>> {
    let all = if_addrs::get_if_addrs()?.into_iter().map(|interface| interface.ip());
    Ok(all.filter(|ip| ip.is_ipv4() == are_ipv4).collect())
}

/// Opens an explorer's address in the user's browser.
///
/// Other users of the computer can read a program's arguments. So the browser is not given the
/// address with its token, but a private file that leads there.
pub fn open_in_browser(url: &str) -> Result<(), Error> {
    let open = || {
        let folders = etcetera::choose_base_strategy().map_err(io::Error::other)?;
        // Each address has its own file, since two explorers may start together.
        let port = url.rsplit(':').next().and_then(|end| end.split('/').next()).unwrap_or_default();
        let file = folders.cache_dir().join(format!("moveweave/explorer-{port}.html"));
        let page = format!(r#"<!doctype html><meta http-equiv="refresh" content="0;url={url}">"#);
        token::save_privately(&file, &page)?;
        open::that_detached(file)
    };
    open().map_err(|error| {
        Error::new(ErrorKind::Io, format!("a browser could not be opened: {error}"))
    })
}
