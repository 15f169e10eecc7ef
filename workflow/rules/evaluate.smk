rule evaluate:
    """Decide, score and select."""
    input:
        jobs=lambda wildcards: expand("train/{job}.json", job=experiment(wildcards).jobs),
    output:
        findings="evaluate/{key}.zip",
    log:
        "logs/evaluate-{key}.log",
    resources:
        mem_mb=8000,
        runtime=30,
    params:
        experiment=experiment,
    message:
        "{params.experiment.name}: scoring"
    script:
        "../scripts/evaluate.py"


rule model:
    """Refit the selected classifier on all the data, and measure its learning curve."""
    input:
        findings="evaluate/{key}.zip",
    output:
        section="model/{key}.zip",
        receipt="model/{key}.json",
    log:
        "logs/model-{key}.log",
    resources:
        mem_mb=8000,
        runtime=240,
    params:
        experiment=experiment,
    message:
        "{params.experiment.name}: saving the model"
    script:
        "../scripts/model.py"
