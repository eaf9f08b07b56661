//! Showing a job's plan and progress: a bar on a terminal, and lines in a log.

use std::time::{Duration, Instant};

use bytesize::ByteSize;
use indicatif::{FormattedDuration, HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::runtime::Resumption;
use crate::{Stage, Status};

const BAR_AFTER: Duration = Duration::from_millis(300);
const BAR_STEPS: u64 = 1000;
/// A shorter job shows neither its plan nor a line of progress.
const LONG_JOB: Duration = Duration::from_secs(5);
const MOST_BETWEEN_LINES: Duration = Duration::from_secs(60);
const MOST_STAGES_SHOWN: usize = 20;

/// What is known of the current job, and what has been shown of it.
#[derive(Default)]
pub(super) struct Display {
    /// The stages that have not been shown.
    stages: Vec<Stage>,
    planned_seconds: f64,
    /// The last status, and when it came.
    status: Option<(Status, Instant)>,
    last_line: Duration,
    bar: Option<ProgressBar>,
}

fn about(seconds: f64) -> HumanDuration {
    HumanDuration(Duration::try_from_secs_f64(seconds.max(1.0)).unwrap_or(Duration::MAX))
}

impl Display {
    pub fn plan(&mut self, stage: &Stage) {
        self.planned_seconds += stage.seconds;
        // A list of positions can have a stage for each.
        if stage.seconds > 0.01 || self.stages.is_empty() {
            self.stages.push(stage.clone());
        }
    }

    pub fn update(&mut self, status: &Status) {
        self.status = Some((status.clone(), Instant::now()));
    }

    /// What a second run would do, if that is known.
    pub fn how_to_go_on(&self) -> Option<String> {
        let (Status { task, resumption, .. }, _) = self.status.as_ref()?;
        Some(match resumption {
            Resumption::StartsOver => format!("{task} starts over when the command is run again"),
            Resumption::NeedsStore => {
                "with --store DIR a run can go on from where it stopped".into()
            }
            Resumption::IsStored => {
                "finished levels are in the store, so the same command goes on from there".into()
            }
        })
    }

    /// Takes the bar off the screen, until it is next shown.
    pub fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// The lines that are due. A terminal gets a bar in place of lines of progress, if `may_draw`.
    pub fn show(&mut self, memory: Option<u64>, may_draw: bool) -> Vec<String> {
        let Some((status, heard)) = &self.status else { return Vec::new() };
        let since = heard.elapsed();
        // As when a machine of a cluster is cut off.
        let is_stuck = since > status.left.max(2 * LONG_JOB);
        let status = Status {
            elapsed: status.elapsed + since,
            left: status.left.saturating_sub(since),
            ..status.clone()
        };
        let is_long = status.elapsed.max(about(self.planned_seconds).0) >= LONG_JOB;
        let mut lines = if is_long { self.plan_lines() } else { Vec::new() };
        let left = about(status.left.as_secs_f64());
        if ProgressDrawTarget::stderr().is_hidden() {
            if status.elapsed >= self.last_line + self.last_line.clamp(LONG_JOB, MOST_BETWEEN_LINES)
            {
                self.last_line = status.elapsed;
                let memory = memory
                    .map_or(String::new(), |x| format!("{} in use, ", ByteSize(x).display().si()));
                let task = status.task;
                let percent = (100.0 * status.share).floor();
                let elapsed = FormattedDuration(status.elapsed);
                let outlook = match is_stuck {
                    true => format!("no progress for {}", HumanDuration(since)),
                    false => format!("about {left} left"),
                };
                lines.push(match status.is_open_ended {
                    true => format!("{task}: {elapsed} elapsed, {memory}no estimate is possible"),
                    false => format!(
                        "{task}: {percent}% of the job, {elapsed} elapsed, {memory}{outlook}"
                    ),
                });
            }
        } else if may_draw && status.elapsed >= BAR_AFTER && lines.is_empty() {
            let template = match status.is_open_ended {
                true => "{msg}",
                false => "{msg} {wide_bar} {percent}%, {prefix} left",
            };
            let style = ProgressStyle::with_template(template);
            let bar = self.bar.get_or_insert_with(|| ProgressBar::new(BAR_STEPS));
            bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            bar.set_message(status.task);
            bar.set_prefix(left.to_string());
            bar.set_position((status.share * BAR_STEPS as f64) as u64);
        } else {
            self.clear();
        }
        lines
    }

    fn plan_lines(&mut self) -> Vec<String> {
        let all: f64 = self.stages.iter().map(|stage| stage.seconds).sum();
        let stages =
            self.stages.drain(..).filter(|stage| stage.seconds >= 0.01 * self.planned_seconds);
        let line = |Stage { task, method, seconds, memory_bytes, .. }| {
            let what = format!("{task} {method}");
            let memory = ByteSize(memory_bytes).display().si();
            format!("plan: {}; estimated at {} and {memory}", what.trim_end(), about(seconds))
        };
        let mut lines: Vec<_> = stages.take(MOST_STAGES_SHOWN).map(line).collect();
        if lines.len() > 1 {
            lines.push(format!("plan: estimated at {} in all", about(all)));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_job_starts_with_its_plan_and_a_short_one_says_nothing() {
        let shown = |seconds| {
            let mut display = Display::default();
            let task = "solving 9x9".to_owned();
            display.plan(&Stage {
                task: task.clone(),
                method: "by lists".into(),
                seconds,
                memory_bytes: 2_000_000,
                resumption: Resumption::StartsOver,
            });
            display.update(&Status {
                task,
                share: 0.0,
                elapsed: Duration::ZERO,
                left: Duration::ZERO,
                is_open_ended: false,
                resumption: Resumption::StartsOver,
            });
            [display.show(None, false), display.show(None, false)].concat()
        };
        assert_eq!(
            shown(600.0),
            ["plan: solving 9x9 by lists; estimated at 10 minutes and 2.0 MB"]
        );
        assert!(shown(1.0).is_empty());
    }
}
