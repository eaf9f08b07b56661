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
