//! Passwords, by argon2id with the library's settings.

use std::io;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use engine::access::SHORTEST_PASSWORD;
use store::access::attempts;
use store::access::people::{self, Account};
use tokio::task::spawn_blocking;

use crate::{Error, Result, Service};

const LONGEST_PASSWORD: usize = 1000;

fn hash(password: &str) -> io::Result<String> {
    let hash = Argon2::default().hash_password(password.as_bytes());
    hash.map(|own| own.to_string())
        .map_err(|error| io::Error::other(error.to_string()))
}

fn is_right(password: &str, stored: Option<&str>) -> bool {
    match stored.and_then(|own| PasswordHash::new(own).ok()) {
        Some(stored) => Argon2::default()
            .verify_password(password.as_bytes(), &stored)
            .is_ok(),
        // The time of the answer must not tell which names exist.
        None => {
            drop(hash(password));
            false
        }
    }
}

impl Service {
    pub(super) async fn hash_new_password(&self, password: &str) -> Result<String> {
        if !(SHORTEST_PASSWORD..=LONGEST_PASSWORD).contains(&password.chars().count()) {
            return Err(Error::WrongSetting(format!(
                "Choose a password of {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters."
            )));
        }
        let (_turn, password) = (self.turns.passwords.acquire().await, password.to_owned());
        Ok(spawn_blocking(move || hash(&password)).await??)
    }

    /// The account that has this name and password.
    pub(super) async fn check_password(&self, name: &str, password: &str) -> Result<Account> {
        let connection = self.store.connection();
        let account = people::named(connection, name).await?;
        let name = account
            .as_ref()
            .map_or(name, |own| &own.person.name)
            .to_owned();
        if let Some(seconds) = attempts::count(connection, &name).await? {
            return Err(Error::TooSoon(seconds));
        }
        let (_turn, password) = (self.turns.passwords.acquire().await, password.to_owned());
        let stored = account.as_ref().and_then(|own| own.password.clone());
        let is_right = spawn_blocking(move || is_right(&password, stored.as_deref())).await?;
        let account = account.filter(|_| is_right).ok_or(Error::WrongPassword)?;
        attempts::forget(connection, &name).await?;
        Ok(account)
    }
}
