//! Tells from the environment whether an MPI launcher started this process.

use std::env;

/// Set to anything but `0`, this makes a process run alone, whoever started it.
pub(super) const OPT_OUT: &str = "COUNTERFOLD_NO_MPI";

/// The variables that hold the rank and the number of ranks: Open MPI's, those of launchers that
/// speak PMI (MPICH, Intel MPI, `srun --mpi=pmi2`), and those of `srun --mpi=pmix`.
const VARIABLES: [(&str, &str); 3] = [
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("PMIX_RANK", "SLURM_STEP_NUM_TASKS"),
];

pub(super) struct Launch {
    pub rank: usize,
    pub ranks: usize,
}

/// The launch, if it is of more than one rank.
pub(super) fn detect() -> Option<Launch> {
    if env::var_os(OPT_OUT).is_some_and(|value| !value.is_empty() && value != "0") {
        return None;
    }
    let number = |name| env::var(name).ok()?.parse().ok();
    let launch = |(rank, ranks)| Some(Launch { rank: number(rank)?, ranks: number(ranks)? });
    VARIABLES.into_iter().find_map(launch).filter(|launch| launch.ranks > 1)
}
