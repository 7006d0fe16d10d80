//! Listens on loopback until Ctrl-C.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::middleware;

use super::guard::{self, Guard};
use super::{Review, routes};
use crate::exec;

pub struct Server {
    listener: TcpListener,
    guard: Arc<Guard>,
}

impl Server {
    /// With port 0 the system picks a free one.
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
        listener.set_nonblocking(true)?;
        Ok(Self { guard: Arc::new(Guard::new(listener.local_addr()?.port())?), listener })
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    pub fn one_time_address(&self) -> String {
        self.guard.one_time_address()
    }

    /// Work that has begun, such as a save, is finished before this returns.
    pub fn serve(self, review: Arc<Review>) -> Result<()> {
        let routes = routes::all(&self.guard.key, review);
        let routes = routes.layer(middleware::from_fn_with_state(self.guard, guard::check));
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            tokio::spawn(axum::serve(listener, routes).into_future());
            while !exec::interrupted() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            Ok(())
        })
    }
}
