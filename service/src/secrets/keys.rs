//! The key file. It is read at each use, so a running server follows a change of key.

use std::io::{self, Write};
use std::path::Path;

use aes_gcm::aead::{Aead, Payload};
use aes_gcm::{Aes256Gcm, KeyInit};
use engine::fetch::SecretSummary;
use store::fetching::secrets::Sealed;

use crate::access::fill_at_random;
use crate::{Error, Result};

const NONCE: usize = 12;

/// A key on each line, in hexadecimal. The first seals, and any opens.
pub(super) struct Keys(Vec<[u8; 32]>);

/// What a value is sealed together with.
fn bound(about: &SecretSummary) -> String {
    format!("{}\n{}", about.record, about.hosts.join("\n"))
}

impl Keys {
    pub fn read(path: &Path) -> Result<Self> {
        let text = match std::fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            text => text?,
        };
        let keys = text
            .split_whitespace()
            .map(|own| hex::FromHex::from_hex(own).ok())
            .collect::<Option<_>>();
        keys.map(Self).ok_or_else(|| {
            Error::WrongSetting(
                "The key file of secrets must hold 64 hexadecimal digits.".to_owned(),
            )
        })
    }

    pub fn read_or_make(path: &Path) -> Result<Self> {
        match Self::read(path)? {
            keys if keys.0.is_empty() => keys
                .with_new()
                .and_then(|own| own.write(path).map(|()| own)),
            keys => Ok(keys),
        }
    }

    pub fn with_new(mut self) -> Result<Self> {
        self.0.insert(0, [0; 32]);
        fill_at_random(&mut self.0[0])?;
        Ok(self)
    }

    pub fn newest(mut self) -> Self {
        self.0.truncate(1);
        self
    }

    /// Whole or not at all, and for its owner alone.
    pub fn write(&self, path: &Path) -> Result<()> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        self.0
            .iter()
            .try_for_each(|own| writeln!(file, "{}", hex::encode(own)))?;
        file.as_file().sync_all()?;
        file.persist(&path).map_err(|own| own.error)?;
        Ok(std::fs::File::open(folder)?.sync_all()?)
    }

    pub fn seal(&self, about: &SecretSummary, value: &str) -> Result<Vec<u8>> {
        let (mut nonce, bound) = ([0; NONCE], bound(about));
        fill_at_random(&mut nonce)?;
        let payload = Payload {
            msg: value.as_bytes(),
            aad: bound.as_bytes(),
        };
        let sealed = Aes256Gcm::new(&self.0[0].into()).encrypt(&nonce.into(), payload);
        Ok([
            &nonce[..],
            &sealed.map_err(|_| io::Error::other("a secret was not sealed"))?,
        ]
        .concat())
    }

    pub fn open(&self, secret: &Sealed) -> Result<String> {
        let bound = bound(&secret.about);
        let open = |key: &[u8; 32]| {
            let (nonce, msg) = secret.sealed.split_first_chunk::<NONCE>()?;
            let payload = Payload {
                msg,
                aad: bound.as_bytes(),
            };
            String::from_utf8(
                Aes256Gcm::new(key.into())
                    .decrypt(nonce.into(), payload)
                    .ok()?,
            )
            .ok()
        };
        self.0.iter().find_map(open).ok_or_else(|| {
            Error::WrongSetting(format!(
                "The secret {} was set with another key than this server's. Give every server the \
                 same key file, or set the value again.",
                secret.about.record
            ))
        })
    }
}
