//! Prints a report, for people or as JSON.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use engine::definition::or_default;
use engine::fetch::{Run, RunState};
use engine::notes::{Note, NoteCode};
use engine::report::Report;
use engine::tables::TableChange;
use engine::wording::{count, grouped};

#[derive(Clone, Copy)]
pub enum Output {
    Text,
    Json,
}

impl Output {
    pub fn new(json: bool) -> Self {
        if json { Self::Json } else { Self::Text }
    }

    /// Prints the report and its notes, and gives the exit status that it calls for.
    pub fn print(self, files: &[impl AsRef<Path>], report: &Report) -> Result<ExitCode> {
        let file = &match files {
            [only] => only.as_ref().display().to_string(),
            _ => format!("A batch of {}", count(files.len(), "file")),
        };
        let refusal = match report.held {
            Some(_) if report.checks().next().is_some() => {
                "is held. Nothing was saved. Add --yes to confirm what the checks found"
            }
            Some(_) => "is held. Nothing was saved",
            None if report
                .problems
                .iter()
                .any(|own| own.code == NoteCode::LoadFailed) =>
            {
                "failed"
            }
            None => "is refused. Nothing was saved",
        };
        self.write(
            report,
            &summary(file, report),
            &format!("{file} {refusal}."),
        )
    }

    /// As JSON it is the load's report, with the run's own `run`, `date`, `state` and `address`.
    pub fn print_run(self, run: Run) -> Result<()> {
        let name = format!("{} for {}", run.loader_code, run.date);
        let report = match (run.report, run.state) {
            (Some(report), _) => report,
            (None, RunState::Unchanged) => Report::default(),
            (None, state) => Report::refusal(*super::failure(or_default(&run.error, state.name()))),
        };
        match self {
            Self::Json => {
                let mut line = serde_json::to_value(&report)?;
                (line["run"], line["date"]) = (run.number.into(), run.date.to_string().into());
                (line["state"], line["address"]) = (run.state.name().into(), run.address.into());
                let _ = print_notes(&report);
                writeln!(std::io::stdout(), "{line}")?;
            }
            Self::Text if run.state == RunState::Unchanged => {
                writeln!(std::io::stdout(), "{name} is unchanged.")?
            }
            Self::Text if run.state == RunState::Held => {
                let _ = print_notes(&report);
                eprintln!("{name} is held. Nothing was saved.");
            }
            Self::Text => _ = self.print(&[name], &report)?,
        }
        Ok(())
    }

    pub fn print_undo(self, load: i32, report: &Report) -> Result<ExitCode> {
        let (records, details) = match report.tables.len() {
            0 if report.graph.is_some() => ("a graph".to_owned(), report.reversal()),
            0 => (count(report.records, "record"), report.changes.summary()),
            tables => (count(tables, "table"), report.reversal()),
        };
        let done = match report.load {
            Some(own) => format!("Load {own} undid load {load}, and changed {records}."),
            None => format!("Undoing load {load} would change {records}."),
        };
        self.write(report, &format!("{done}\n{details}"), "Nothing was undone.")
    }

    fn write(self, report: &Report, summary: &str, refusal: &str) -> Result<ExitCode> {
        let status = print_notes(report);
        let mut out = std::io::stdout().lock();
        match self {
            Self::Json => writeln!(out, "{}", serde_json::to_string(report)?)?,
            Self::Text if report.problems.is_empty() => writeln!(out, "{summary}")?,
            Self::Text => eprintln!("{refusal}"),
        }
        Ok(status)
    }
}

fn table_summary(report: &Report) -> String {
    let line = |own: &TableChange| match own.load {
        Some(load) => format!("Load {load} of {} saved {}.", own.file_name, own.summary()),
        None => format!("{} would put {}.", own.file_name, own.summary()),
    };
    let load_id = report
        .load_id
        .iter()
        .filter(|_| report.load.is_some())
        .map(|own| format!("Its load id is {own}."));
    let rejected = (report.rejected > 0)
        .then(|| format!("Rows with a bad cell: {}.", grouped(report.rejected)));
    report
        .tables
        .iter()
        .map(line)
        .chain(load_id)
        .chain(rejected)
        .collect::<Vec<_>>()
        .join("\n")
}

fn summary(file: &str, report: &Report) -> String {
    if !report.tables.is_empty() {
        return table_summary(report);
    }
    let made = match report.load {
        Some(load) => format!("Load {load} of {file} saved {}", report.summary()),
        None => format!("{file} would make {}", report.summary()),
    };
    if report.graph.is_some() {
        return made;
    }
    let changes = report.changes;
    let changes = [
        (changes.new, "new"),
        (changes.revised, "revised"),
        (changes.unchanged, "unchanged"),
        (changes.absent, "absent"),
    ];
    format!(
        "{made}\nEvents: {}. {} not used.",
        changes
            .map(|(number, word)| format!("{} {word}", grouped(number)))
            .join(", "),
        count(report.unused_numbers, "number cell"),
    )
}

/// Prints the notes to standard error, and gives the exit status that they call for.
pub fn print_notes(report: &Report) -> ExitCode {
    for (level, notes) in [
        ("Left out", &report.left_out),
        ("Warning", &report.warnings),
        ("Problem", &report.problems),
    ] {
        for note in notes {
            eprintln!("{level}{}: {}", whereabouts(note), note.message);
            for answer in &note.answers {
                eprintln!("  For “{}”, set {}", answer.label, answer.change.setting());
            }
        }
    }
    if report.problems.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn whereabouts(note: &Note) -> String {
    let (Some(sheet), Some(cell)) = (&note.sheet, &note.cell) else {
        return String::new();
    };
    match note.count {
        1 => format!(" at {sheet}!{cell}"),
        count => format!(" at {sheet}!{cell} and {} more", grouped(count - 1)),
    }
}
