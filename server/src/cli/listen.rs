//! The socket and the signals of `serve` and `demo`.

use anyhow::{Result, anyhow};
use std::{
    io::{self, ErrorKind},
    net::{SocketAddr, ToSocketAddrs},
};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};

#[derive(clap::Args)]
pub struct Listen {
    /// The address to listen on; port 0 takes any free port
    #[arg(long = "listen", value_name = "ADDR", default_value = "127.0.0.1:3000", value_parser = parse_address)]
    pub address: SocketAddr,
}

impl Listen {
    pub async fn bind(&self) -> Result<TcpListener> {
        let address = self.address;
        TcpListener::bind(address).await.map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::AddrInUse => format!("port {} is already in use", address.port()),
                _ => error.to_string(),
            };
            anyhow!("Cannot listen on {address}: {cause}. Choose another address, such as `--listen 127.0.0.1:0`.")
        })
    }
}

fn parse_address(typed: &str) -> Result<SocketAddr, &'static str> {
    let addresses = typed.to_socket_addrs().into_iter().flatten();
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or("write a host and a port, such as 127.0.0.1:3000")
}

/// Completes at Ctrl-C or SIGTERM. Both are caught from this call on, not only once the future is polled.
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
