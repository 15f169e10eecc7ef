# A workflow profile: `snakemake --workflow-profile slurm`, or `patrec run --slurm`.
executor: slurm
jobs: 50
latency-wait: 60
# As in the default profile, which this one replaces.
scheduler: greedy
rerun-triggers: [mtime, input]
nolock: true
rerun-incomplete: true
keep-going: true
quiet: [host, reason]
