"""Copy the results out."""

from patrec.experiment import steps

steps.run(
    "publish",
    snakemake.log[0],
    plan=snakemake.params.plan,
    report=snakemake.input.page,
    results=snakemake.input.results,
    receipts=snakemake.input.receipts,
    refits=snakemake.input.refits,
    into=snakemake.output.receipt,
)
