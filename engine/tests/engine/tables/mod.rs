//! Files as the rows of tables. Each test gives a file and a loader, and reads the rows as text.

mod definitions;
mod dropped;
mod nested;
mod schedules;
mod typed;

use sheetloom_engine::definition::Definition;
use sheetloom_engine::notes::{Note, NoteCode};
use sheetloom_engine::report::Report;
use sheetloom_engine::tables::{Datum, FilePlan, Job, Sink, Stop, Target};

#[derive(Default)]
pub struct Made {
    pub targets: Vec<Target>,
    /// For each table, its rows with `|` between their values and `-` for none.
    pub tables: Vec<Vec<String>>,
    pub report: Report,
}

impl Sink for Made {
    fn row(&mut self, table: usize, _: u32, values: &[Datum<'_>]) -> std::io::Result<()> {
        let columns = self.targets[table].columns.iter().zip(values);
        let own = columns.filter(|own| own.0.name != "load_id");
        let texts: Vec<_> = own
            .map(|own| own.1.text().unwrap_or("-".to_owned()))
            .collect();
        self.tables[table].push(texts.join("|"));
        Ok(())
    }
}

/// What a loader, or a file definition, makes of a file.
pub fn make(yaml: &str, file_name: &str, content: impl AsRef<[u8]>) -> Made {
    made_by(
        &Definition::from_yaml(yaml.as_bytes()).unwrap(),
        file_name,
        content.as_ref(),
    )
}

pub fn made_by(definition: &Definition, file_name: &str, source: &[u8]) -> Made {
    let mut made = Made::default();
    let run = |made: &mut Made| {
        let mut plan = FilePlan::new(&Job {
            is_preview: true,
            ..Job::alone(&source, file_name, definition)
        })?;
        (made.targets, made.tables) = (plan.targets.clone(), vec![Vec::new(); plan.targets.len()]);
        made.report.note(plan.notes.clone());
        plan.run(&source, made)
    };
    match run(&mut made) {
        Ok(outcome) => made.report.note(outcome.notes),
        Err(Stop::Refused(problem)) => made.report.problems.push(*problem),
        Err(Stop::Failed(error)) => panic!("{error}"),
    }
    made
}

/// What a table loader with these settings, written on one line, makes of a file.
pub fn drop(settings: &str, content: impl AsRef<[u8]>) -> Made {
    make(
        &format!("code: T\ntable: {{name: t, {settings}}}"),
        "t.csv",
        content,
    )
}

impl Made {
    #[track_caller]
    pub fn rows_of(&self, table: usize) -> &[String] {
        assert_eq!(self.report.problems, []);
        &self.tables[table]
    }

    #[track_caller]
    pub fn rows(&self) -> &[String] {
        self.rows_of(0)
    }

    /// As in `id:Text amount:Decimal`.
    pub fn columns_of(&self, table: usize) -> String {
        let own = self.targets[table]
            .columns
            .iter()
            .filter(|own| own.name != "load_id");
        own.map(|own| format!("{}:{:?}", own.name, own.kind.kind))
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn columns(&self) -> String {
        self.columns_of(0)
    }

    /// Its one problem, which has this code and these words.
    #[track_caller]
    pub fn refuses(&self, code: NoteCode, words: &str) -> &Note {
        match &self.report.problems[..] {
            [only] if only.code == code && only.message.contains(words) => only,
            problems => panic!("no {code:?} with {words:?} in {problems:#?}"),
        }
    }

    pub fn checks(&self) -> Vec<&str> {
        self.report
            .checks()
            .map(|own| own.message.as_str())
            .collect()
    }
}
