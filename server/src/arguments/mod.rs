mod fetching;
mod people;
pub mod serve;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand};
use engine::access::Role;
use engine::definition::{Code, LoadMode};
use engine::history::AsOf;
use engine::series::SeriesKey;
use service::GraphFormat;
use service::export::Format;

pub use self::fetching::{Run, Secrets};
pub use self::people::{People, SftpUsers, SqlLogin, Tokens};
pub use self::serve::Serve;

/// Loads workbooks into Postgres, and shows what they change.
#[derive(Parser)]
#[command(
    name = "sheetloom",
    version,
    after_help = "DATABASE_URL chooses the database. Without it, a private one in \
                  SHEETLOOM_DATA_DIR is used.\nExit status: 0 done, 1 refused or failed, 2 wrong \
                  usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serves the web app. This is also what no command means
    Serve(Box<Serve>),
    /// Prints a loader as YAML, worked out from a file
    Detect(Detect),
    /// Shows what a file would make and change, and saves nothing
    Preview(Preview),
    /// Loads files, each in a transaction of its own. A source's files are one batch
    Load(Load),
    /// Fetches a loader's URL or runs its script, waits through any retries, and loads
    Run(Run),
    /// Prints stored values, ordered by record, list, time, event and field, or a table's rows
    Export(Export),
    /// Prints series, worked out from what is stored
    Series(Series),
    /// Lists the loaded tables, each with its rows and its loader
    Tables {
        #[arg(long)]
        loader: Option<Code>,
    },
    /// Prints a graph or, with no name, lists them
    Graph(Graph),
    /// Reverses a load, as a new load
    Undo {
        load: i32,
        /// Say what it would do, and save nothing
        #[arg(long)]
        preview: bool,
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
    },
    /// Removes a load's file and values for good, from history too
    Purge {
        load: i32,
        /// Confirm that this cannot be undone
        #[arg(long, required = true)]
        yes: bool,
    },
    /// Lists, invites, resets and disables people
    #[command(subcommand)]
    People(People),
    /// Shows a loader and its data only to administrators and chosen people
    Restrict {
        loader: Code,
        people: Vec<String>,
        /// Show it to everyone who has signed in again
        #[arg(long, conflicts_with = "people")]
        lift: bool,
    },
    /// Lists, makes and revokes tokens for the API
    #[command(subcommand)]
    Tokens(Tokens),
    /// Makes and deletes read-only logins for BI tools
    #[command(subcommand)]
    SqlLogin(SqlLogin),
    /// Lists, makes and deletes the users who send a loader files by SFTP
    #[command(subcommand)]
    SftpUsers(SftpUsers),
    /// Lists, sets and deletes the secrets that loaders send, and changes their key
    #[command(subcommand)]
    Secrets(Secrets),
    /// Saves everything to one file, with pg_dump
    Backup { file: PathBuf },
    /// Restores a backup into an empty database
    Restore { file: PathBuf },
    /// Prints a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Writes the manual pages into a folder
    Manual { folder: PathBuf },
}

impl Command {
    /// Every command, with its help.
    pub fn all() -> clap::Command {
        Arguments::command()
    }

    /// What this process was asked to do.
    pub fn given() -> Self {
        let serve = || Self::Serve(Serve::parse_from(["sheetloom"]).into());
        Arguments::parse().command.unwrap_or_else(serve)
    }
}

#[derive(Args)]
pub struct Detect {
    pub file: PathBuf,
    /// The sheet to read [default: the one with the most values]
    #[arg(long)]
    pub sheet: Option<String>,
    /// The loader's code [default: from the file's name]
    #[arg(long)]
    pub code: Option<Code>,
    /// Make a loader for a SQL table, and not for records
    #[arg(long)]
    pub table: bool,
    /// Make a file definition, as JSON and XML always get
    #[arg(long, conflicts_with_all = ["table", "sheet"])]
    pub input: bool,
}

#[derive(Args)]
pub struct Preview {
    pub file: PathBuf,
    /// A saved loader's code, or a YAML file [default: worked out from the file]
    #[arg(long)]
    pub loader: Option<String>,
    /// The sheet to read the values from
    #[arg(long)]
    pub sheet: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    /// Print every value, or every row of a table, as CSV
    #[arg(long, conflicts_with = "json")]
    pub values: bool,
    /// The table whose rows to print, where a file fills several [default: the first]
    #[arg(long, requires = "values")]
    pub table: Option<String>,
    /// Print as CSV the rows that have a bad cell, each with its line and its reason
    #[arg(long, conflicts_with_all = ["json", "values"], requires = "loader")]
    pub rejected: bool,
    #[command(flatten)]
    pub into: IntoTable,
}

#[derive(Args)]
pub struct Load {
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// A saved loader's code, or a YAML file, which becomes the next version if it differs
    #[arg(long)]
    pub loader: String,
    /// Confirm a load that a check would hold
    #[arg(long)]
    pub yes: bool,
    /// Print a line of JSON for each file, or for a source's batch
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub into: IntoTable,
}

#[derive(Args)]
#[command(next_help_heading = "For a table loader")]
pub struct IntoTable {
    /// What the rows are marked with [default: a new one, from the time]
    #[arg(long)]
    pub load_id: Option<String>,
    /// What becomes of the rows that are there. A load saves it as the loader's setting
    #[arg(long, value_parser = modes())]
    pub mode: Option<LoadMode>,
}

#[derive(Args)]
pub struct Export {
    /// Only the record with this _id
    #[arg(long)]
    pub record: Option<String>,
    /// Only the records that this loader feeds
    #[arg(long)]
    pub loader: Option<Code>,
    /// The rows of this table, written schema.table
    #[arg(long, conflicts_with_all = ["record", "loader", "as_of", "wide"])]
    pub table: Option<String>,
    /// Only its rows where this holds, such as amount>=5 or name~smith. Give it once for each
    #[arg(long, requires = "table")]
    pub filter: Vec<String>,
    /// The column to sort them by, after a - for the largest first
    #[arg(long, requires = "table", allow_hyphen_values = true)]
    pub sort: Option<String>,
    #[command(flatten)]
    pub form: Form,
}

#[derive(Args)]
pub struct Series {
    /// One gives the columns time and value. Several give a row for each value, with its series
    #[arg(required = true, value_name = "RECORD:SERIES")]
    pub keys: Vec<SeriesKey>,
    #[command(flatten)]
    pub form: Form,
    /// Give even one series the columns series, time, value, units and incomplete
    #[arg(long, conflicts_with = "wide")]
    pub long: bool,
}

#[derive(Args)]
pub struct Graph {
    pub name: Option<String>,
    #[arg(long, default_value = "turtle", value_parser = graph_formats(), requires = "name")]
    pub format: GraphFormat,
    /// The graph just after this load, or at this date or time
    #[arg(long, value_name = "LOAD", requires = "name")]
    pub as_of: Option<AsOf>,
}

#[derive(Args)]
pub struct Form {
    /// The data just after this load, or at this date or time
    #[arg(long, value_name = "LOAD")]
    pub as_of: Option<AsOf>,
    #[arg(long, default_value = "csv", value_parser = formats())]
    pub format: Format,
    /// Print a row for each time, and a column for each series
    #[arg(long)]
    pub wide: bool,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let names = PossibleValuesParser::new(Format::ALL.map(|own| own.1));
    names.try_map(|name| Format::named(&name).ok_or("no such format"))
}

fn graph_formats() -> impl TypedValueParser<Value = GraphFormat> {
    let named = |name: String| {
        GraphFormat::ALL
            .iter()
            .find(|own| own.1 == name)
            .map(|own| own.0)
            .ok_or("no such format")
    };
    PossibleValuesParser::new(GraphFormat::ALL.map(|own| own.1)).try_map(named)
}

fn modes() -> impl TypedValueParser<Value = LoadMode> {
    let named = |name: String| {
        LoadMode::ALL
            .iter()
            .find(|own| own.1 == name)
            .map(|own| own.0)
    };
    PossibleValuesParser::new(LoadMode::ALL.map(|own| own.1))
        .try_map(move |name| named(name).ok_or("no such mode"))
}

fn roles() -> impl TypedValueParser<Value = Role> {
    let names = PossibleValuesParser::new(Role::ALL.map(Role::name));
    names.try_map(|name| Role::named(&name).ok_or("no such role"))
}

/// An address with no path, as a browser writes it in the header `Origin`.
fn origin(text: &str) -> Result<String, &'static str> {
    let is_web = |own: &url::Url| matches!(own.scheme(), "http" | "https") && own.path() == "/";
    let url = url::Url::parse(text).ok().filter(is_web);
    let url = url.ok_or("write it as https://sheetloom.example.org, with no path")?;
    Ok(url.origin().ascii_serialization())
}
