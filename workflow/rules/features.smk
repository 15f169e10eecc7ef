rule features:
    """Describe the samples, clean and noisy."""
    input:
        data=rules.data.output.receipt,
        job=job("features"),
    output:
        receipt=JOBS + "/{experiment}/features.json",
    log:
        JOBS + "/{experiment}/features.log",
    threads: THREADS
    resources:
        mem_mb=8000,
        runtime=240,
    message:
        "{wildcards.experiment}: describing the samples"
    shell:
        script("features.py")
