//! Refuses an undo that would leave a series in two units. Nothing says by how much to convert a
//! value, so the refusal names the load to undo first.

use engine::compare::Changes;
use engine::history::LoadKind;
use engine::notes::NoteCode;
use store::Transaction;
use store::history::{LoadedFile, files_beside};

use crate::Result;
use crate::error::refusal;

fn changed_units(file: &LoadedFile) -> bool {
    let is_of_units = |code| matches!(code, NoteCode::UnitChanged | NoteCode::SeriesRescaled);
    file.report.checks().any(|own| is_of_units(own.code))
}

/// `changes` are what the undo or redo of the load `target` comes to.
pub(crate) async fn check_units(
    transaction: &Transaction,
    (kind, target): (LoadKind, i32),
    changes: Changes,
) -> Result<()> {
    if changes.new + changes.revised == 0 {
        return Ok(());
    }
    let files = files_beside(transaction, target).await?;
    let later = files.iter().rev().take_while(|own| own.number > target);
    let mut later = later.filter(|own| own.undone_by.is_none()).peekable();
    let last = later.peek().map(|own| own.number);
    let turns = || files.iter().filter(|own| changed_units(own));
    // A load that followed a change stands for it, once that change is undone.
    let undone = turns().find(|own| own.number < target && own.undone_by > Some(target));
    let own = turns().find(|own| own.number == target).or(undone);
    let (turn, first) = match (own.zip(last), undone, later.find(|own| changed_units(own))) {
        (_, Some(turn), _) if kind == LoadKind::Redo => (turn, turn.undone_by.unwrap_or_default()),
        (Some(found), ..) if changes.revised > 0 => found,
        (.., Some(turn)) if changes.new > 0 => (turn, turn.number),
        _ => return Ok(()),
    };
    refusal(format!(
        "Load {} changed a unit or a scale, so this would mix two in one series. Undo load \
         {first} first.",
        turn.number
    ))
}
