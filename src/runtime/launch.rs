//! Noticing, with or without MPI, that a launcher started this process as one of several.

/// The variables for the number of processes and for this one, of Open MPI, MPICH and Slurm's
/// `srun`. `SLURM_NTASKS` would not do: the one process of a batch script has it too.
const OPEN_MPI: [&str; 2] = ["OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"];
const MPICH: [&str; 2] = ["PMI_SIZE", "PMI_RANK"];
const SLURM: [&str; 2] = ["SLURM_STEP_NUM_TASKS", "SLURM_PROCID"];
/// PMIx and Cray's PALS number the processes, and do not say how many there are.
const NUMBER_ALONE: [&str; 2] = ["PMIX_RANK", "PALS_RANKID"];
/// The number of processes on this machine.
const LOCAL: [&str; 3] = ["OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Launch {
    /// `None` if the launcher does not say.
    pub processes: Option<usize>,
    pub process: usize,
    /// How many of them share this machine's memory, as far as is known.
    pub on_this_machine: usize,
}

impl Launch {
    /// `None` for a single process.
    pub fn detect() -> Option<Self> {
        Self::from_variables(|name| std::env::var(name).ok(), is_task_without_terminal)
    }

    fn from_variables(
        variable: impl Fn(&str) -> Option<String>,
        is_script: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let number = |name: &str| variable(name)?.parse::<usize>().ok();
        // `srun --pty bash` gives its shell the variables of task 0, and every command typed there
        // inherits them. With a further `srun`, the task is this process or a script around it.
        let is_launched = |task: usize| task == std::process::id() as usize || is_script(task);
        let is_typed = variable("SLURM_PTY_PORT").is_some()
            && number(SLURM[1]).is_none_or(|process| process == 0)
            && !number("SLURM_TASK_PID").is_some_and(is_launched);
        let launchers: &[_] = match is_typed {
            false => &[OPEN_MPI, MPICH, SLURM],
            true if number("MPI_LOCALNRANKS").is_some() => &[OPEN_MPI, MPICH],
            true => &[OPEN_MPI],
        };
        let counted =
            launchers.iter().find_map(|[all, own]| Some((Some(number(all)?), number(own)?)));
        let numbered = NUMBER_ALONE.into_iter().find_map(number).filter(|_| !is_typed);
        let (processes, process) = counted.or(numbered.map(|process| (None, process)))?;
        let of_slurm = || {
            tasks_on_node(
                &variable("SLURM_STEP_TASKS_PER_NODE")?,
                number("SLURM_NODEID").unwrap_or(0),
            )
        };
        let on_this_machine =
            LOCAL.into_iter().find_map(number).or_else(of_slurm).unwrap_or(1).max(1);
        (processes != Some(1)).then_some(Self { processes, process, on_this_machine })
    }

    /// Process 0 of an unknown number may be the only one.
    pub fn is_surely_one_of_several(self) -> bool {
        self.processes.is_some() || self.process > 0 || self.on_this_machine > 1
    }
}

/// Slurm writes `4(x2),3` for two machines with four tasks and one with three.
fn tasks_on_node(list: &str, node: usize) -> Option<usize> {
    let run = |text: &str| {
        let (tasks, times) = text.trim_end_matches(')').split_once("(x").unwrap_or((text, "1"));
        Some(std::iter::repeat_n(tasks.parse().ok()?, times.parse().ok()?))
    };
    list.split(',').map_while(run).flatten().nth(node)
}

/// Only with `--pty` does `srun` give a task a terminal. A process without Slurm's variables is no
/// task: the number is then that of another container or machine.
fn is_task_without_terminal(process: usize) -> bool {
    let variables = std::fs::read(format!("/proc/{process}/environ")).unwrap_or_default();
    let is_task = variables.split(|&byte| byte == 0).any(|x| x.starts_with(b"SLURM_PROCID="));
    let input = std::fs::read_link(format!("/proc/{process}/fd/0"));
    is_task && input.is_ok_and(|input| !input.starts_with("/dev/pts"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCRIPT: usize = 99_999_999;

    fn detect(variables: &str) -> Option<(Option<usize>, usize, usize)> {
        let pairs: Vec<_> = variables.split(' ').filter_map(|pair| pair.split_once('=')).collect();
        let variable = |name: &str| pairs.iter().find(|x| x.0 == name).map(|x| x.1.into());
        let launch = Launch::from_variables(variable, |task| task == SCRIPT)?;
        Some((launch.processes, launch.process, launch.on_this_machine))
    }

    #[test]
    fn a_command_typed_in_an_interactive_step_is_alone_and_one_launched_from_there_is_not() {
        let shell = "SLURM_PTY_PORT=4000 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_TASK_PID=0 PMI_SIZE=4 PMI_RANK=0 PMIX_RANK=0";
        assert_eq!(detect(shell), None);
        let own = std::process::id();
        for (launcher, expected) in [
            (&format!("SLURM_TASK_PID={own} SLURM_STEP_TASKS_PER_NODE=2(x2)")[..], (Some(4), 0, 2)),
            (&format!("SLURM_TASK_PID={SCRIPT}"), (Some(4), 0, 1)),
            ("SLURM_PROCID=3 PMI_RANK=3", (Some(4), 3, 1)),
            ("OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=1", (Some(2), 1, 1)),
            ("PMI_SIZE=3 MPI_LOCALNRANKS=3", (Some(3), 0, 3)),
        ] {
            assert_eq!(detect(&format!("{launcher} {shell}")), Some(expected), "{launcher}");
        }
    }

    #[test]
    fn each_machine_has_its_own_number_of_tasks() {
        for (node, tasks) in [(0, 1), (1, 7), (2, 7), (3, 2)] {
            let step = "SLURM_STEP_NUM_TASKS=17 SLURM_PROCID=0 SLURM_STEP_TASKS_PER_NODE=1,7(x2),2";
            assert_eq!(detect(&format!("{step} SLURM_NODEID={node}")), Some((Some(17), 0, tasks)));
        }
    }

    #[test]
    fn a_number_alone_is_noticed_unless_the_count_is_known_to_be_one() {
        assert_eq!(detect("PALS_RANKID=2"), Some((None, 2, 1)));
        assert_eq!(detect("PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0"), None);
    }
}
