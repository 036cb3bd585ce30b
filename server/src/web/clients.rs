//! Which address a request comes from, as far as that can be known.

use axum::http::{HeaderMap, header::HOST, uri::Authority};
use desk::{rate_limits::Proxies, shop::is_loopback};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Client {
    At(IpAddr),
    /// One of the many behind a proxy. Counting them together would let one lock out the rest.
    BehindProxy,
}

pub struct Clients {
    pub trusted: Proxies,
    /// The shop has a public address, which the desk cannot serve without a proxy.
    pub expects_proxy: bool,
}

impl Clients {
    pub fn identify(&self, peer: IpAddr, headers: &HeaderMap) -> Client {
        let peer = peer.to_canonical();
        if self.trusted.contains(peer) {
            return self.forwarded_for(headers).map_or(Client::BehindProxy, |client| Client::At(subscriber(client)));
        }
        let is_proxy =
            self.expects_proxy || if peer.is_loopback() { !came_directly(headers) } else { is_forwarded(headers) };
        if is_proxy && is_nearby(peer) { Client::BehindProxy } else { Client::At(subscriber(peer)) }
    }

    /// Each proxy adds its caller at the end, so whatever stands before the last stranger is the stranger's own claim.
    fn forwarded_for(&self, headers: &HeaderMap) -> Option<IpAddr> {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut client = None;
        for hop in lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b',')) {
            let hop = str::from_utf8(hop).ok()?.trim();
            let hop = hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip())).ok()?.to_canonical();
            client = Some(hop);
            if !self.trusted.contains(hop) {
                break;
            }
        }
        client
    }
}

/// A tunnel, a proxy or a rebound DNS name also arrives from loopback, but shows in the headers.
pub fn came_directly(headers: &HeaderMap) -> bool {
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    !is_forwarded(headers) && host.is_some_and(|host| is_loopback(host.host()))
}

fn is_forwarded(headers: &HeaderMap) -> bool {
    headers.keys().map(|name| name.as_str()).any(|name| {
        name == "via"
            || name.contains("forwarded")
            || ["-real-ip", "client-ip", "-connecting-ip"].iter().any(|end| name.ends_with(end))
    })
}

/// On this machine, in its containers or on its private network.
fn is_nearby(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => v4.is_loopback() || v4.is_private() || v4.is_link_local(),
        IpAddr::V6(v6) => v6.is_loopback() || v6.is_unique_local() || v6.is_unicast_link_local(),
    }
}

/// One IPv6 subscriber has a whole /64 to pick from.
fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORWARDED: &str = "x-forwarded-for";

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
    }

    fn direct(pairs: &[(&'static str, &str)]) -> bool {
        came_directly(&headers(pairs))
    }

    fn client(expects_proxy: bool, peer: &str, pairs: &[(&'static str, &str)]) -> String {
        let clients = Clients { trusted: "10.0.0.0/24".parse().unwrap(), expects_proxy };
        match clients.identify(peer.parse().unwrap(), &headers(pairs)) {
            Client::At(address) => address.to_string(),
            Client::BehindProxy => "unknown".to_owned(),
        }
    }

    #[test]
    fn only_what_a_trusted_proxy_added_is_believed() {
        for (peer, forwarded, expected) in [
            ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
            ("10.0.0.1", "198.51.100.7", "198.51.100.7"),
            ("::ffff:10.0.0.1", "203.0.113.9, 198.51.100.7:5000, 10.0.0.2", "198.51.100.7"),
            ("10.0.0.1", "no address, 198.51.100.7", "198.51.100.7"),
            ("10.0.0.1", "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
            ("10.0.0.1", "hidden", "unknown"),
        ] {
            assert_eq!(client(true, peer, &[(FORWARDED, forwarded)]), expected, "{peer} {forwarded}");
        }
        assert_eq!(client(true, "10.0.0.1", &[(FORWARDED, "203.0.113.9"), (FORWARDED, "192.0.2.1")]), "192.0.2.1");
    }

    #[test]
    fn the_visitors_of_a_nearby_proxy_that_nobody_named_are_not_counted_as_one() {
        assert_eq!(client(false, "127.0.0.1", &[("host", "localhost")]), "127.0.0.1");
        assert_eq!(client(false, "192.168.1.5", &[("host", "desk.example")]), "192.168.1.5");
        assert_eq!(client(true, "127.0.0.1", &[("host", "localhost")]), "unknown");
        assert_eq!(client(false, "127.0.0.1", &[("host", "desk.example")]), "unknown");
        assert_eq!(client(false, "172.17.0.1", &[(FORWARDED, "198.51.100.7")]), "unknown");
    }

    #[test]
    fn only_a_loopback_host_is_local() {
        for host in ["localhost:8080", "127.0.0.1", "[::1]:8080"] {
            assert!(direct(&[("host", host)]), "{host}");
        }
        for host in ["shop.example", "localhost.shop.example", "127.0.0.1.shop.example", "192.0.2.7:8080", ""] {
            assert!(!direct(&[("host", host)]), "{host}");
        }
        assert!(!direct(&[]));
    }

    #[test]
    fn any_sign_of_a_proxy_makes_a_request_remote() {
        for name in ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via", "cf-connecting-ip"] {
            assert!(!direct(&[("host", "localhost"), (name, "127.0.0.1")]), "{name}");
        }
    }
}
