//! The record of a `tables` run: what was asked, how it was solved, and what was written.

use std::time::Duration;

use serde_json::{Map, Value, json};

use crate::engines::Settings;
use crate::survey::{BoardSurvey, Survey};
use crate::tables::Verification;

pub struct WrittenFile {
    pub name: String,
    pub lines: u64,
    pub blake3: String,
}

fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

pub fn manifest(
    survey: &Survey,
    samples: &[Verification],
    settings: &Settings,
    arguments: &[String],
    time: Duration,
    files: &[WrittenFile],
) -> Value {
    let file = |file: &WrittenFile| {
        (file.name.clone(), json!({"lines": file.lines, "blake3": file.blake3}))
    };
    json!({
        "program": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "commit": option_env!("CHOMP_COMMIT"),
        "arguments": arguments,
        "conventions": {
            "poison": "row 1, column 1",
            "move": "(row, col) eats every cell with row >= row and column >= col",
            "position": "row lengths, poison row first",
            "empty_board": "N; counted in positions, never in p_positions",
        },
        "threads": settings.threads,
        "instruction_set": settings.tuning.instruction_set().to_string(),
        "seconds": seconds(time),
        "boards": survey.boards.iter().map(|each| board(each, samples)).collect::<Vec<_>>(),
        "files": files.iter().map(file).collect::<Map<_, _>>(),
        "ranks": settings.processes,
    })
}

fn board(survey: &BoardSurvey, samples: &[Verification]) -> Value {
    let whole = survey.rectangle(survey.board);
    let run = &survey.run;
    let mut record = json!({
        "board": survey.board.to_string(),
        "positions": survey.board.positions(),
        "p_positions": whole.map(|whole| whole.p_positions),
        "swept_as": run.swept.to_string(),
        "way": run.way.name,
        "least_head_lengths": null,
        "seconds": seconds(run.time),
        "head_columns": run.way.head_columns,
    });
    for (key, detail) in &run.way.details {
        record[key] = detail.clone();
    }
    if let Some(digest) = survey.digest {
        record["digest"] = digest.to_string().into();
    }
    if let Some(sample) = samples.iter().find(|sample| sample.board == survey.board) {
        record["verified"] = sample.detail.as_str().into();
    }
    record
}
