KEYS = [each.key for each in plan.experiments]
MODELS = [each.key for each in plan.experiments if each.task == "classify"]
SECTIONS = expand("figures/{key}.zip", key=KEYS) + expand("model/{key}.zip", key=MODELS)


rule figures:
    """Draw one experiment's section."""
    input:
        findings="evaluate/{key}.zip",
    output:
        section="figures/{key}.zip",
    log:
        "logs/figures-{key}.log",
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        experiment=experiment,
    message:
        "{params.experiment.name}: drawing"
    script:
        "../scripts/figures.py"


rule report:
    """Join the sections into one page."""
    input:
        sections=SECTIONS,
    output:
        page=f"report/{plan.key}.html",
    log:
        "logs/report.log",
    localrule: True
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        plan=lambda wildcards: plan,
    message:
        "Writing the report"
    script:
        "../scripts/report.py"


rule publish:
    """Copy the results to the output folder, and fail if any work did."""
    input:
        page=rules.report.output.page,
        results=expand("evaluate/{key}.zip", key=KEYS) + SECTIONS,
        receipts=[f"features/{each.features_key}.json" for each in plan.experiments]
        + expand("train/{job}.json", job=plan.jobs()),
        refits=expand("model/{key}.json", key=MODELS),
    output:
        receipt=f"published/{plan.key}",
    log:
        "logs/publish.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        plan=lambda wildcards: plan,
    message:
        "Publishing the results"
    script:
        "../scripts/publish.py"
