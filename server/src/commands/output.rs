//! Prints a report, for people or as JSON.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use engine::notes::Note;
use engine::report::Report;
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
    pub fn print(self, file: &Path, report: &Report) -> Result<ExitCode> {
        let refusal = match report.held {
            Some(_) if report.checks().next().is_some() => {
                "is held. Nothing was saved. Add --yes to confirm what the checks found"
            }
            Some(_) => "is held. Nothing was saved",
            None => "is refused. Nothing was saved",
        };
        self.write(
            report,
            &summary(file, report),
            &format!("{} {refusal}.", file.display()),
        )
    }

    pub fn print_undo(self, load: i32, report: &Report) -> Result<ExitCode> {
        let records = count(report.records, "record");
        let done = match report.load {
            Some(own) => format!("Load {own} undid load {load}, and changed {records}."),
            None => format!("Undoing load {load} would change {records}."),
        };
        self.write(
            report,
            &format!("{done}\n{}", report.changes.summary()),
            "Nothing was undone.",
        )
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

fn summary(file: &Path, report: &Report) -> String {
    let changes = report.changes;
    let changes = [
        (changes.new, "new"),
        (changes.revised, "revised"),
        (changes.unchanged, "unchanged"),
        (changes.absent, "absent"),
    ];
    format!(
        "{} {} {}\nEvents: {}. {} not used.",
        report
            .load
            .map_or(file.display().to_string(), |load| format!(
                "Load {load} of {}",
                file.display()
            )),
        if report.load.is_some() {
            "saved"
        } else {
            "would make"
        },
        report.summary(),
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
