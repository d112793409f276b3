use chrono::NaiveDate;
use clap::{Args, Subcommand};

#[derive(Args)]
pub struct Run {
    /// A saved loader's code, or a YAML file, which becomes the next version if it differs
    #[arg(long)]
    pub loader: String,
    /// The date to load [default: today, in the loader's zone]
    #[arg(long)]
    pub date: Option<NaiveDate>,
    /// Also load each date after it, up to this one
    #[arg(long, requires = "date")]
    pub until: Option<NaiveDate>,
    /// Print the file that the first three sets make, and save nothing
    #[arg(long, conflicts_with_all = ["until", "json"])]
    pub sample: bool,
    /// Print a line of JSON for each date
    #[arg(long)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Secrets {
    /// Prints each record with its hosts, and never a value
    List,
    /// Takes a record's value from standard input
    Set {
        record: String,
        /// A host that it may be sent to, such as api.example.org. Give it once for each
        #[arg(long, required = true)]
        host: Vec<String>,
    },
    Delete {
        record: String,
    },
    /// Seals all secrets with a new key, which replaces the one in the key file
    ChangeKey,
}
