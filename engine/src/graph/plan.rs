//! What a workbook states, with its mistakes.

use foldhash::HashSet;
use indexmap::map::Entry;

use super::headers::{Action, Headers};
use super::settings::Settings;
use super::sheets::{SheetReader, data_sheets, top_of, unmerged};
use super::statements::Statement;
use super::{Class, Facts, HEADERS_SHEET, Held, Names, Slot, Statements, Word, Words};
use crate::address::Place;
use crate::names::{fold, quoted};
use crate::notes::{Note, NoteCode, Notes};
use crate::read::Workbook;
use crate::tables::Reader;

pub struct GraphPlan {
    pub graph: String,
    pub statements: Statements,
    pub names: Names,
    pub sheets: Vec<String>,
    pub notes: Notes,
    /// Each later cell that needs a node which only an earlier one has asked for.
    needing: Vec<(Word, Place)>,
}

impl GraphPlan {
    /// Every mistake that the workbook has by itself is among its notes.
    ///
    /// # Errors
    /// When a sheet cannot be read, or there is no Headers or no data.
    pub fn new(workbook: &Workbook, graph: &str) -> Result<Self, Box<Note>> {
        let missing = |what| {
            Note::new(
                NoteCode::MissingSheet,
                format!("A graph's workbook needs {what}."),
            )
        };
        let headers = workbook
            .find(HEADERS_SHEET)
            .ok_or_else(|| missing("a sheet named Headers"))?;
        let headers = workbook.sheet(headers).map_err(Note::from)?;
        let sheets: Vec<_> = data_sheets(workbook)
            .collect::<Result<_, _>>()
            .map_err(Note::from)?;
        if sheets.is_empty() {
            return Err(missing("a sheet whose first heading is NODE or DELETE").into());
        }
        let copies: Vec<_> = sheets.iter().map(|own| unmerged(workbook, own)).collect();
        let sheets = copies
            .iter()
            .zip(sheets)
            .map(|(copy, own)| copy.as_ref().unwrap_or(own));
        let sheets: Vec<_> = sheets.map(|own| (own, top_of(own))).collect();
        let mut notes = Notes::new(workbook.names());
        let settings = Settings::read(workbook, &mut notes);
        if let Some((other, place)) = settings.graph.filter(|own| own.0 != graph) {
            let message = format!(
                "The workbook is for the graph {}, and its loader for {}.",
                quoted(&other),
                quoted(graph)
            );
            notes.say(NoteCode::WrongSetting, place, message);
        }
        let tops = || sheets.iter().filter_map(|own| Some((own.0, own.1?)));
        let used: HashSet<_> = tops()
            .flat_map(|own| own.1.row.cells())
            .map(|own| fold(&own.1.text()))
            .collect();
        let headers = Headers::read(headers, |heading| used.contains(&fold(heading)), &mut notes);
        for (sheet, _) in sheets.iter().filter(|own| own.1.is_none()) {
            let message = format!(
                "The first heading on the sheet {} must be NODE or DELETE.",
                quoted(&sheet.name)
            );
            notes.say(NoteCode::NoNodeColumn, sheet.place(0, 0), message);
        }
        for (sheet, _) in tops().filter(|own| workbook.is_hidden(own.0.index)) {
            let message = format!(
                "The sheet {} is hidden, and is loaded like the others.",
                quoted(&sheet.name)
            );
            notes.say(NoteCode::HiddenSheet, sheet.place(0, 0), message);
        }
        let mut plan = Self {
            graph: graph.to_owned(),
            statements: Statements::default(),
            names: settings.names,
            sheets: workbook.names(),
            notes,
            needing: Vec::new(),
        };
        plan.statements.all.reserve(
            tops()
                .flat_map(|own| own.0.all_rows())
                .map(|own| own.len())
                .sum(),
        );
        let reader = &mut Reader::of_texts(settings.dates, settings.decimal);
        // Nodes are made first, so that the order of the sheets does not count.
        for headers in [None, Some(&headers)] {
            for (sheet, top) in tops() {
                let mut own = SheetReader {
                    plan: &mut plan,
                    reader,
                    sheet,
                    top,
                };
                match headers {
                    None => own.read_nodes(),
                    Some(headers) => own.read_values(headers),
                }
            }
        }
        Ok(plan)
    }

    pub(super) fn state(&mut self, slot: Slot, new: Statement) {
        let first = match self.statements.all.entry(slot) {
            Entry::Vacant(free) => {
                free.insert(new);
                return;
            }
            Entry::Occupied(taken) => taken.into_mut(),
        };
        let agrees = first.removes == new.removes
            && (new.removes || first.held(0).has_value_of(&new.held(0)));
        if agrees {
            first.replaces |= new.replaces;
            first.is_required &= new.is_required;
            self.needing
                .extend(first.is_required.then_some((slot.node, new.place)));
            return;
        }
        let (first, words) = (*first, &self.statements.words);
        let said = |own: &Statement| match slot.class {
            _ if own.removes => "deleted".to_owned(),
            Class::Attribute if first.value == new.value => format!("a {}", own.datatype.name()),
            Class::Attribute => quoted(words.text(own.value)),
            _ => "kept".to_owned(),
        };
        let sheet = first
            .place
            .sheet()
            .and_then(|at| self.sheets.get(at))
            .map_or("", String::as_str);
        let message = || {
            format!(
                "{} is {} here, but {} at {sheet}!{}.",
                subject(slot, words),
                said(&new),
                said(&first),
                first.place
            )
        };
        self.notes.add(
            NoteCode::RowsDisagree,
            words.text(slot.key),
            new.place,
            message,
        );
    }

    pub(super) fn refer_to(&mut self, node: Word, place: Place, may_create: bool) {
        let statement = Statement::new(
            Action::Create,
            Held {
                place,
                ..Held::default()
            },
        );
        self.state(
            Slot::of_node(node),
            Statement {
                is_required: !may_create,
                ..statement
            },
        );
    }

    /// Its own notes, with those on what it finds stored. `words` are its own, and more.
    pub(super) fn check(&self, stored: &Facts, words: &Words) -> Notes {
        let mut notes = self.notes.clone();
        let all = &self.statements.all;
        let again = self.needing.iter().filter_map(|&(node, place)| {
            let (slot, first) = all.get_key_value(&Slot::of_node(node))?;
            Some((slot, Statement { place, ..*first }))
        });
        for (slot, statement) in all.iter().map(|own| (own.0, *own.1)).chain(again) {
            let (held, new) = (stored.get(slot), statement.held(0));
            let code = match held {
                None if statement.is_required => NoteCode::MissingTarget,
                None if statement.removes => NoteCode::NothingToDelete,
                Some(old)
                    if !statement.removes && !statement.replaces && !old.has_value_of(&new) =>
                {
                    NoteCode::ValueDiffers
                }
                _ => continue,
            };
            let told = |own: &Held| {
                format!(
                    "the {} {}",
                    own.datatype.name(),
                    quoted(words.text(own.value))
                )
            };
            let message = || {
                let subject = subject(*slot, words);
                match held {
                    Some(old) => format!(
                        "{subject} is stored as {}, and is {} here. To replace it, put TRUE in \
                         column E of its row on Headers.",
                        told(old),
                        told(&new)
                    ),
                    None if statement.removes => format!("{subject} is not there to be deleted."),
                    None => format!(
                        "{subject} does not exist. Add it to a NODE column, or put TRUE in \
                         column F of its relation on Headers."
                    ),
                }
            };
            let group = match code {
                NoteCode::MissingTarget => words.text(slot.node).to_owned(),
                _ => statement.place.column().to_string(),
            };
            notes.add(code, &group, statement.place, message);
        }
        notes
    }
}

fn subject(slot: Slot, words: &Words) -> String {
    let [node, key, target] = [slot.node, slot.key, slot.target].map(|own| quoted(words.text(own)));
    match slot.class {
        Class::Node => format!("The node {node}"),
        Class::Attribute => format!("The attribute {key} of {node}"),
        Class::Relation => format!("The relation {key} from {node} to {target}"),
    }
}
