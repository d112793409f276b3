//! The files that are loaded together, and what a load of them starts from.

use engine::dates::Zone;
use engine::definition::{Definition, Input, LoadMode, Makes};
use engine::notes::{Note, NoteCode};
use engine::tables::{Matched, awaited, input_for};
use store::held::{self, Held};
use store::loaders::{self, LoaderId};
use store::{Transaction, tables};

use crate::access::checked_name;
use crate::{Actor, Error, File, LoadRequest, Result, Service};

/// One more file of a batch.
#[derive(Clone)]
pub struct Sent {
    pub file: File,
    pub name: String,
    /// Whoever sent it earlier, for one that has been held.
    pub(crate) author: Option<String>,
}

impl Sent {
    pub fn new(file: File, name: String) -> Self {
        Self {
            file,
            name,
            author: None,
        }
    }
}

/// What only some loads have.
#[derive(Clone, Default)]
pub struct Batch {
    /// For a source, the other files of the same drop or command.
    pub others: Vec<Sent>,
    /// For a table loader. With none, one is made up.
    pub load_id: Option<String>,
    /// The files that the same SFTP connection has had loaded already.
    pub delivered: Vec<String>,
    /// Whether its upload ended as one does that is broken off.
    pub may_be_cut: bool,
}

impl Batch {
    fn typed_id(&self) -> Option<&str> {
        self.load_id.as_deref().filter(|own| !own.trim().is_empty())
    }
}

/// A request, with what the database adds to it.
pub(super) struct Work {
    pub definition: Definition,
    pub loader: Option<LoaderId>,
    /// In the order in which they are loaded: first those that have waited.
    pub files: Vec<Sent>,
    pub waited: usize,
    /// The held loads that those come from.
    pub waiting: Vec<Held>,
    /// The patterns of the required files that are still missing.
    pub awaits: Vec<String>,
    /// For a table loader, and whether no load has had it yet.
    pub load_id: Option<(String, bool)>,
    /// The load id of an earlier file that this one may be a correction of.
    pub namesake: Option<String>,
    /// Changes whenever what the load would do may have.
    pub digest: String,
}

fn held_files(held: &Held) -> impl Iterator<Item = Sent> {
    let first = Sent {
        author: Some(held.shown.author.clone()),
        ..Sent::new(File::Draft(held.file.clone()), held.shown.file_name.clone())
    };
    [first].into_iter().chain(other_files(held))
}

pub(crate) fn other_files(held: &Held) -> impl Iterator<Item = Sent> {
    let sent = |own: &held::HeldFile| Sent {
        author: Some(own.author.clone()),
        ..Sent::new(File::Draft(own.file.clone()), own.name.clone())
    };
    held.batch.others.iter().map(sent)
}

/// A loader's file that leaves its columns open means those that its earlier loads have settled.
pub(crate) fn inherit(definition: &mut Definition, saved: Option<Definition>) {
    let pair = definition
        .table
        .as_mut()
        .zip(saved.and_then(|own| own.table));
    if let Some((own, saved)) =
        pair.filter(|(own, saved)| own.columns.is_empty() && own.table() == saved.table())
    {
        (own.dates, own.decimal, own.wide) = (
            own.dates.or(saved.dates),
            own.decimal.or(saved.decimal),
            own.wide.or(saved.wide),
        );
        own.columns = saved.columns;
    }
}

fn load_id(request: &LoadRequest, used: &[String]) -> Result<(String, bool)> {
    if let Some(typed) = request.batch.typed_id() {
        let id = checked_name(typed, "a load id")?.to_owned();
        return Ok((id.clone(), !used.contains(&id)));
    }
    let zone = Zone::named(&request.definition.time_zone).unwrap_or_default();
    let time = zone
        .at(crate::now().timestamp_millis())
        .local()
        .format("%Y-%m-%d-%H%M")
        .to_string();
    let mut ids = [time.clone()]
        .into_iter()
        .chain((2..).map(|number| format!("{time}-{number}")));
    Ok((
        ids.find(|own| !used.contains(own)).unwrap_or_default(),
        true,
    ))
}

/// Where loads overwrite and no load id is given, that of the last file with the same name. Fetched
/// files may all have one name, and so have those that were sent with none.
pub(crate) async fn namesake(
    transaction: &Transaction,
    request: &LoadRequest,
) -> Result<Option<String>> {
    let is_named = request.definition.source.is_none() && request.file_name.contains('.');
    match &request.definition.table {
        Some(own)
            if own.mode == LoadMode::Overwrite
                && is_named
                && request.batch.typed_id().is_none() =>
        {
            let (table, name) = (own.table().to_string(), request.file_name.replace('\0', ""));
            Ok(tables::load_id_of(transaction, &table, &name).await?)
        }
        _ => Ok(None),
    }
}

/// Whether a file makes needless one of its name that waits. Incremental files may all have one
/// name.
async fn supersedes(service: &Service, inputs: &[Input], [new, old]: [&Sent; 2]) -> Result<bool> {
    let replaces = |own: Matched| own.is_full || inputs[own.input].file_name_column_is_key;
    Ok(new.name == old.name
        && (input_for(inputs, &new.name).is_ok_and(replaces)
            || service.hash(&new.file).await?.0 == service.hash(&old.file).await?.0))
}

impl Work {
    /// `held` is the number of the held load that the request confirms.
    pub async fn new(
        service: &Service,
        transaction: &Transaction,
        actor: &Actor,
        request: &LoadRequest,
        held: Option<i32>,
    ) -> Result<Self> {
        let (mut definition, code) = (request.definition.clone(), &request.definition.code);
        let loader = loaders::id(transaction, code).await?;
        let saved = loaders::find(transaction, &actor.sight, code).await?;
        // Any other request brings its own settings.
        let version = held.and(saved.as_ref().map(|own| own.version));
        inherit(&mut definition, saved.map(|own| own.definition));
        let mut own = vec![Sent::new(request.file.clone(), request.file_name.clone())];
        own.extend(request.batch.others.iter().cloned());
        own.iter_mut()
            .for_each(|sent| sent.name.retain(|own| own != '\0'));
        let mut work = Self {
            loader,
            files: own,
            waited: 0,
            waiting: Vec::new(),
            awaits: Vec::new(),
            load_id: None,
            namesake: None,
            digest: String::new(),
            definition,
        };
        match request.definition.makes() {
            Makes::Source(_) if request.batch.load_id.is_some() => {
                return Err(Error::WrongSetting(
                    "Only a table loader takes a load id.".to_owned(),
                ));
            }
            Makes::Source(inputs) => {
                let mut waiting = held::all(transaction, &actor.sight).await?;
                waiting.retain(|own| {
                    own.shown.loader_code == code.as_str()
                        && !own.batch.awaits.is_empty()
                        && Some(own.shown.number) != held
                });
                // A full file would take away the rows of an incremental one before it.
                if held.is_none() {
                    work.files.sort_by_key(|own| {
                        input_for(inputs, &own.name).is_ok_and(|own| !own.is_full)
                    });
                }
                let mut waited = Vec::new();
                for old in waiting.iter().rev().flat_map(held_files) {
                    let mut is_resent = false;
                    for new in &work.files {
                        is_resent |= supersedes(service, inputs, [new, &old]).await?;
                    }
                    waited.extend((!is_resent).then_some(old));
                }
                (work.waited, work.waiting) = (waited.len(), waiting);
                work.files.splice(0..0, waited);
                let names = work
                    .files
                    .iter()
                    .map(|own| &own.name)
                    .chain(&request.batch.delivered);
                work.awaits = awaited(inputs, names.map(String::as_str));
            }
            _ if work.files.len() > 1 => {
                return Err(Error::WrongSetting(
                    "A table loader takes one file at a time.".to_owned(),
                ));
            }
            _ => {
                let used = tables::load_ids(transaction, loader).await?;
                work.load_id = Some(load_id(request, &used)?);
                if loader.is_some() {
                    work.namesake = namesake(transaction, request).await?;
                }
            }
        }
        let names: Vec<_> = work.files.iter().map(|own| &own.name).collect();
        work.digest = format!(
            "{} {names:?} {version:?}",
            tables::last_write(transaction, loader).await?
        );
        Ok(work)
    }

    /// That one of its own files is a full one, and takes the place of another such.
    pub fn clash(&self) -> Option<Note> {
        let (inputs, files) = (self.definition.inputs.as_ref()?, &self.files[self.waited..]);
        let full = |own: &Sent| input_for(inputs, &own.name).ok().filter(|own| own.is_full);
        let (first, second) = files.iter().enumerate().find_map(|(at, first)| {
            let input = full(first)?;
            Some((
                first,
                files[at + 1..]
                    .iter()
                    .find(|own| full(own) == Some(input))?,
            ))
        })?;
        let message = format!(
            "{} and {} are full files of one input, so the second removes the rows of the first.",
            first.name, second.name
        );
        Some(Note::new(NoteCode::RowsGo, message))
    }

    /// That a required file is missing.
    pub fn wait(&self) -> Option<Note> {
        let patterns: Vec<_> = self
            .awaits
            .iter()
            .map(|own| engine::names::quoted(own))
            .collect();
        let message = format!(
            "The batch lacks a required file, and waits for {}.",
            patterns.join(" and ")
        );
        (!patterns.is_empty()).then(|| Note::new(NoteCode::FileAwaited, message))
    }
}
