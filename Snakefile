# results/NAME/            an example's clean data, decision, tables and figure
# results/example1..3/     Goutis and Robert; spanos/ and t_test/ for Spanos
# results/simulations/     means with standard errors, pooled from shards/
# results/figures/         every figure, as PNG and PDF
# results/recipes/, logs/  each job's settings and checksums, and what it printed
# results/claims.csv, manifest.json, walkthrough.ipynb, report.html


include: "workflow/rules/common.smk"  # Reads and checks config/config.yaml.
include: "workflow/rules/examples.smk"
include: "workflow/rules/simulations.smk"
include: "workflow/rules/goutis_robert.smk"
include: "workflow/rules/spanos.smk"
include: "workflow/rules/audit.smk"


rule all:
    default_target: True
    input:
        [file for job in plan.resolve(rules) for file in job.outputs],
