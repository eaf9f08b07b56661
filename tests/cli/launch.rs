//! Being started as several ranks, as the launchers' variables say it. No MPI is needed.

use crate::run::{Folder, Ran};

#[test]
fn a_command_that_cannot_share_its_work_says_so_and_writes_nothing() {
    let folder = Folder::new();
    let run = |arguments: &str, [ranks, rank]: [&str; 2], count| {
        Ran::of(folder.command(arguments).env(ranks, count).env(rank, "0"), b"")
    };
    for variables in [
        ["OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"],
        ["PMI_SIZE", "PMI_RANK"],
        ["SLURM_STEP_NUM_TASKS", "SLURM_PROCID"],
    ] {
        run("grundy 4x4 -o g.csv", variables, "3").ends(2, "started as 3 ranks, but only tables");
        #[cfg(not(feature = "mpi"))]
        run("tables 4x4", variables, "3").ends(2, "--features mpi");
        assert!(folder.files("").is_empty());
        assert_eq!(run("grundy 4x4 --alone", variables, "3").out, folder.out("grundy 4x4"));
        assert_eq!(run("grundy 4x4", variables, "1").out, folder.out("grundy 4x4"));
    }
    // A batch script is one process, however many tasks its job has.
    run("tables 4x4", ["SLURM_NTASKS", "SLURM_PROCID"], "3").ends(0, "wrote");
}

#[test]
fn an_interactive_shell_runs_and_a_bare_rank_is_noticed() {
    let folder = Folder::new();
    let run = |variables: &[(&str, &str)]| {
        Ran::of(folder.command("grundy 4x4").envs(variables.iter().copied()), b"")
    };
    let shell = [("SLURM_STEP_NUM_TASKS", "4"), ("SLURM_PROCID", "0"), ("SLURM_PTY_PORT", "35000")];
    assert_eq!(run(&shell).ends(0, "").out, folder.out("grundy 4x4"));
    run(&[("PMIX_RANK", "0")]).ends(0, "warning: started as rank 0");
    assert_eq!(run(&[("PALS_RANKID", "2")]).ends(2, "started as rank 2").out, "");
}

#[test]
fn tasks_that_work_alone_divide_the_memory_of_their_machine() {
    let variables = [("PMI_SIZE", "100000"), ("PMI_RANK", "0"), ("MPI_LOCALNRANKS", "100000")];
    Ran::of(Folder::new().command("openings 20x20 --alone").envs(variables), b"").ends(3, "memory");
}

#[cfg(target_os = "linux")]
#[test]
fn a_script_that_is_launched_from_an_interactive_shell_is_not_alone() {
    let variables = [("SLURM_STEP_NUM_TASKS", "3"), ("SLURM_PROCID", "0"), ("SLURM_PTY_PORT", "1")];
    let script = "export SLURM_TASK_PID=$$; $0 grundy 2x2; exit $?";
    let folder = Folder::new();
    let mut task = folder.program("sh");
    Ran::of(task.args(["-c", script, crate::run::CHOMP]).envs(variables), b"").ends(2, "3 ranks");
}
