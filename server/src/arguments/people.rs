//! The commands that give access.

use clap::{Args, Subcommand};
use engine::access::Role;
use engine::definition::Code;

use super::{origin, roles};

#[derive(Subcommand)]
pub enum People {
    /// Prints everyone, with their role
    List,
    /// Prints a one-time link with which someone new chooses a password
    Invite {
        #[command(flatten)]
        link: Link,
        #[arg(long, default_value = "viewer", value_parser = roles())]
        role: Role,
    },
    /// Forgets someone's password, ends their sessions and prints a new link
    Reset(Link),
    /// Gives someone another role
    Role {
        name: String,
        #[arg(value_parser = roles())]
        role: Role,
    },
    /// Shuts someone out, with their tokens
    Disable { name: String },
    /// Lets someone in again
    Enable { name: String },
}

#[derive(Args)]
pub struct Link {
    /// An email address, or any short name
    pub name: String,
    /// The address that the link begins with
    #[arg(long, env = "SHEETLOOM_PUBLIC_URL", value_parser = origin)]
    #[arg(default_value = "http://127.0.0.1:3000")]
    pub public_url: String,
}

#[derive(Subcommand)]
pub enum Tokens {
    /// Prints everyone's tokens, without their secrets
    List,
    /// Prints a new token, this once
    Make {
        /// What it is for
        label: String,
        /// The person that it acts for
        #[arg(long)]
        owner: String,
        #[arg(long, default_value = "viewer", value_parser = roles())]
        role: Role,
        /// The one loader that it reaches
        #[arg(long)]
        loader: Option<Code>,
    },
    /// Ends the token with this number
    Revoke { number: i32 },
}

#[derive(Subcommand)]
pub enum SqlLogin {
    /// Prints the address of a new login, with its password. Made again, it gets a new password
    Make {
        name: String,
        /// A restricted loader that it sees too. Give it once for each
        #[arg(long)]
        loader: Vec<Code>,
        /// The loopback port of the private database [default: the first free one from 5433]
        #[arg(long, value_parser = clap::value_parser!(u16).range(1024..))]
        port: Option<u16>,
    },
    Delete {
        name: String,
    },
}

#[derive(Subcommand)]
pub enum SftpUsers {
    List {
        loader: Code,
    },
    /// Makes a user, or replaces how one signs in. With no key, it prints a new password
    Make {
        loader: Code,
        name: String,
        /// A file with a public key. Give it once for each
        #[arg(long)]
        key: Vec<std::path::PathBuf>,
    },
    Delete {
        loader: Code,
        name: String,
    },
}
