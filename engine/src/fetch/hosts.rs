//! Which addresses a loader may reach.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_special = matches!(
        address.octets(),
        // This network; shared among a provider's customers; protocols; benchmarks; reserved.
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..] | [240..=255, ..]
    );
    let is_local = address.is_private() || address.is_loopback() || address.is_link_local();
    !(is_special || is_local || address.is_multicast() || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let within =
        |high: u16, low: u16| is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        // These three carry an IPv4 address: mapped, translated and tunnelled.
        [0, 0, 0, 0, 0, 0xFFFF, high, low]
        | [0x64, 0xFF9B, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => within(high, low),
        [0x2001, ..0x200 | 0xDB8, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

/// Whether an address is on the internet, and not on this machine or a network beside it.
pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(own) => is_public_v4(own),
        IpAddr::V6(own) => is_public_v6(own),
    }
}

/// The hosts that may be reached though they are not public.
#[derive(Clone, Debug, Default)]
pub struct AllowedHosts(Vec<String>);

impl AllowedHosts {
    /// Names or addresses with commas between them, each with a port or for all ports.
    pub fn new(list: &str) -> Self {
        let written = |own: &str| {
            own.parse::<Ipv6Addr>()
                .map_or_else(|_| own.to_lowercase(), |own| format!("[{own}]"))
        };
        Self(
            list.split(',')
                .map(str::trim)
                .filter(|own| !own.is_empty())
                .map(written)
                .collect(),
        )
    }

    /// `host` is as a URL has it.
    pub fn lists(&self, host: &str, port: u16) -> bool {
        self.0
            .iter()
            .any(|own| own == host || *own == format!("{host}:{port}"))
    }

    /// For an address that a name has turned out to stand for.
    pub fn admits(&self, address: IpAddr) -> bool {
        let written = if address.is_ipv6() {
            format!("[{address}]")
        } else {
            address.to_string()
        };
        is_public(address) || self.0.contains(&written)
    }
}
