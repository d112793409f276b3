//! The client for a URL. It connects only to addresses that it has itself found to be allowed, so a
//! name cannot stand for one address when it is checked and for another when it is used.

use std::time::Duration;

use engine::fetch::AllowedHosts;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, Url};

use crate::Outside;

const TO_CONNECT: Duration = Duration::from_secs(15);
const TO_HEAR_MORE: Duration = Duration::from_secs(60);
const TO_FINISH: Duration = Duration::from_secs(600);

#[derive(Debug, thiserror::Error)]
#[error(
    "{0} is a private, loopback or link-local address. To allow it, list it in \
     SHEETLOOM_ALLOW_HOSTS."
)]
pub(super) struct NotAllowed(String);

struct Resolver(AllowedHosts);

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let allowed = self.0.clone();
        Box::pin(async move {
            let mut found: Vec<_> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            found.retain(|own| allowed.admits(own.ip()));
            match found.is_empty() {
                true => Err(NotAllowed(name.as_str().to_owned()).into()),
                false => Ok(Box::new(found.into_iter()) as Addrs),
            }
        })
    }
}

impl Outside {
    pub(super) fn client_for(&self, url: &Url) -> Result<Client, String> {
        let Some((host, port)) = url
            .host_str()
            .zip(url.port_or_known_default())
            .filter(|_| ["http", "https"].contains(&url.scheme()))
        else {
            return Err("Only http and https are fetched.".to_owned());
        };
        let is_listed = self.allowed_hosts.lists(host, port);
        // An address in the URL itself never reaches the resolver.
        if !is_listed
            && host
                .trim_matches(['[', ']'])
                .parse()
                .is_ok_and(|own| !self.allowed_hosts.admits(own))
        {
            return Err(NotAllowed(host.to_owned()).to_string());
        }
        let known = &self.clients[usize::from(is_listed)];
        if let Some(client) = known.get() {
            return Ok(client.clone());
        }
        // A proxy would resolve names itself, past the check.
        let builder = crate::http_client()
            .no_proxy()
            .connect_timeout(TO_CONNECT)
            .read_timeout(TO_HEAR_MORE)
            .timeout(TO_FINISH);
        let builder = if is_listed {
            builder
        } else {
            builder.dns_resolver(Resolver(self.allowed_hosts.clone()))
        };
        let client = builder
            .build()
            .map_err(|error| format!("No connection can be made: {error}."))?;
        Ok(known.get_or_init(|| client).clone())
    }
}
