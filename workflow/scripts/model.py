"""Refit and save one experiment's selected model."""

from patrec.experiment import steps

steps.run(
    "model",
    snakemake.log[0],
    experiment=snakemake.params.experiment,
    findings=snakemake.input.findings,
    into=snakemake.output.section,
    receipt=snakemake.output.receipt,
    threads=snakemake.threads,
)
