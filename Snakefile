# results/NAME/              an example's data, decision, tables and figure
# results/example1..3/       Goutis and Robert; spanos/ and t_test/ for Spanos
# results/simulations/       means with standard errors, pooled from shards/
# results/figures/           every figure, as PNG and PDF
# results/provenance/, logs/ each job's command, settings and checksums, and what it printed
# results/audit-trail/       the report's pages for tables, jobs and code
# results/claims.csv, manifest.json, walkthrough.ipynb, report.html


include: "workflow/rules/common.smk"  # Reads and checks config/config.yaml.
include: "workflow/rules/library.smk"
include: "workflow/rules/examples.smk"
include: "workflow/rules/simulations.smk"
include: "workflow/rules/goutis_robert.smk"
include: "workflow/rules/spanos.smk"
include: "workflow/rules/audit.smk"


rule all:
    default_target: True
    input:
        rules.library.output,
        COMPUTED,
        rules.report.output,


onstart:
    housekeeping.clear_leftovers([*COMPUTED, *EXAMPLE_LOGS])


onsuccess:
    housekeeping.clear_failures(MAY_FAIL)


onerror:
    housekeeping.clear_failures(MAY_FAIL)
    housekeeping.clear_unfounded(RECORDS)
    housekeeping.remove([rules.report.output.page, rules.report.output.manifest])
