//! Tells from the environment whether an MPI launcher started this process.

/// Set to anything but `0`, this makes a process run alone, whoever started it.
pub(super) const OPT_OUT: &str = "COUNTERFOLD_NO_MPI";

/// Slurm sets this for the tasks of `srun`, and not for a batch script.
const SLURM_TASKS: &str = "SLURM_STEP_NUM_TASKS";

/// The variables that hold the rank and the number of ranks. Slurm's come last, since other
/// launchers start their helpers through `srun` and the ranks inherit them.
const VARIABLES: [(&str, Option<&str>); 6] = [
    ("OMPI_COMM_WORLD_RANK", Some("OMPI_COMM_WORLD_SIZE")),
    ("MV2_COMM_WORLD_RANK", Some("MV2_COMM_WORLD_SIZE")),
    // MPICH, Intel MPI and `srun --mpi=pmi2`; and then MPICH with `-pmi-port`.
    ("PMI_RANK", Some("PMI_SIZE")),
    ("PMI_ID", None),
    ("PMIX_RANK", Some(SLURM_TASKS)),
    ("SLURM_PROCID", Some(SLURM_TASKS)),
];

pub(super) struct Launch {
    pub rank: usize,
    /// `None` if only the MPI library can tell.
    pub ranks: Option<usize>,
}

/// The launch, unless it is known to be of one rank.
pub(super) fn detect() -> Option<Launch> {
    if std::env::var_os(OPT_OUT).is_some_and(|value| !value.is_empty() && value != "0") {
        return None;
    }
    let number = |name: &str| std::env::var(name).ok()?.parse::<usize>().ok();
    let (variable, rank, ranks) =
        VARIABLES.into_iter().find_map(|(rank, ranks)| Some((rank, number(rank)?, ranks)))?;
    let ranks = ranks.and_then(number).filter(|&ranks| ranks > rank);
    let is_batch_script = variable == "SLURM_PROCID" && rank == 0 && ranks.is_none();
    (ranks != Some(1) && !is_batch_script).then_some(Launch { rank, ranks })
}
