//! Who a call is made for, and what they may do.

mod passwords;
mod people;
mod signing_in;
mod tokens;

use engine::access::Role;
use store::Transaction;
use store::access::passes::{self, Kind, Pass};
use store::access::people::{Account, PersonId};
use store::access::{Sight, audit};

pub use self::signing_in::Identity;
use crate::{Error, Result};

pub const SESSION_DAYS: i64 = passes::SESSION_DAYS;

#[derive(Clone, Debug)]
pub struct Actor {
    name: String,
    /// `None` for someone who has not signed in.
    role: Option<Role>,
    person: Option<PersonId>,
    door: Door,
    pub(crate) sight: Sight,
}

#[derive(Clone, Debug, PartialEq)]
enum Door {
    Page,
    Command,
    Sftp,
    Run,
    /// With its label.
    Token(String),
}

impl Actor {
    pub fn nobody() -> Self {
        Self {
            name: String::new(),
            role: None,
            person: None,
            door: Door::Page,
            sight: Sight::default(),
        }
    }

    /// A user of the machine, who has the database's own authority.
    pub fn of_command(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            role: Some(Role::Administrator),
            door: Door::Command,
            ..Self::nobody()
        }
    }

    /// An SFTP user, who only loads files.
    pub(crate) fn of_sftp(user: &str, sight: Sight) -> Self {
        Self {
            name: format!("{user} (SFTP)"),
            role: Some(Role::Uploader),
            door: Door::Sftp,
            sight,
            person: None,
        }
    }

    /// A run, which loads in the name of whoever asked for it.
    pub(crate) fn of_run(author: &str, role: Role, sight: Sight) -> Self {
        Self {
            name: author.to_owned(),
            role: Some(role),
            door: Door::Run,
            sight,
            person: None,
        }
    }

    /// Only for the audit of someone who is just signing in.
    fn of_account(account: &Account) -> Self {
        Self {
            name: account.person.name.clone(),
            person: Some(account.id),
            ..Self::nobody()
        }
    }

    /// The same actor, who sees the data as a load left it, and changes nothing.
    pub(crate) fn looking_at(&self, load: i32, time: chrono::DateTime<chrono::Utc>) -> Self {
        Self {
            role: self.role.min(Some(Role::Viewer)),
            sight: self.sight.as_of(load, time),
            ..self.clone()
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn role(&self) -> Option<Role> {
        self.role
    }

    /// # Errors
    /// Unless the actor has this role or a higher one.
    pub fn needs(&self, needed: Role) -> Result<()> {
        match self.role.ok_or(Error::NotSignedIn)? {
            role if role >= needed => Ok(()),
            role => Err(Error::Forbidden(format!(
                "This needs the role {}, and yours is {}.",
                needed.name(),
                role.name()
            ))),
        }
    }

    /// For what belongs to no one loader.
    pub(crate) fn needs_all_loaders(&self, needed: Role) -> Result<()> {
        self.needs(needed)?;
        if self.sight.is_of_one_loader() {
            return Err(Error::Forbidden(
                "This token reaches only its own loader.".to_owned(),
            ));
        }
        Ok(())
    }

    /// For what gives access: a leaked token must not make more.
    pub(crate) fn needs_no_token(&self, needed: Role) -> Result<()> {
        self.needs(needed)?;
        match self.door {
            Door::Token(_) => Err(Error::Forbidden("A token cannot do this.".to_owned())),
            _ => Ok(()),
        }
    }

    pub(crate) fn needs_command(&self) -> Result<()> {
        match self.door {
            Door::Command => Ok(()),
            _ => Err(Error::Forbidden("Only a command can do this.".to_owned())),
        }
    }

    /// Adds a sentence to the audit list, which stands or falls with its transaction.
    pub(crate) async fn audit(&self, transaction: &Transaction, action: &str) -> Result<()> {
        let door = match &self.door {
            Door::Page => "page".to_owned(),
            Door::Command => "command".to_owned(),
            Door::Sftp => "SFTP".to_owned(),
            Door::Run => "run".to_owned(),
            Door::Token(label) => format!("token {label}"),
        };
        Ok(audit::insert(transaction, &self.name, &door, action).await?)
    }

    pub(crate) async fn commit(&self, transaction: Transaction, action: &str) -> Result<()> {
        self.audit(&transaction, action).await?;
        Ok(transaction.commit().await?)
    }
}

pub(crate) fn fill_at_random(bytes: &mut [u8]) -> Result<()> {
    Ok(getrandom::fill(bytes).map_err(|error| std::io::Error::other(error.to_string()))?)
}

/// 192 random bits, in hexadecimal.
pub(crate) fn new_secret() -> Result<String> {
    let mut bytes = [0; 24];
    fill_at_random(&mut bytes)?;
    Ok(hex::encode(bytes))
}

/// Saves a pass, and gives the secret, which can never be had again.
async fn issue(transaction: &Transaction, kind: Kind, pass: Pass) -> Result<String> {
    // A scanner for leaked secrets can tell a token by its start.
    let start = if kind == Kind::Token {
        "sheetloom_"
    } else {
        ""
    };
    let secret = format!("{start}{}", new_secret()?);
    passes::insert(transaction, kind, &secret, pass).await?;
    Ok(secret)
}

/// A name, a label or a key, as it is saved.
pub(crate) fn checked_name<'a>(text: &'a str, what: &str) -> Result<&'a str> {
    let text = text.trim();
    if !(1..=254).contains(&text.chars().count()) || text.contains(char::is_control) {
        return Err(Error::WrongSetting(format!(
            "Give {what} of 1 to 254 characters, on one line."
        )));
    }
    Ok(text)
}
