WALKTHROUGH = "workflow/notebooks/walkthrough.ipynb"
WALKTHROUGH_DATA = sorted({*re.findall(r"examples/\w+/\w+\.csv", Path(WALKTHROUGH).read_text())})
TEMPLATES = sorted(path for path in Path("workflow/report").rglob("[!.]*") if path.is_file())
SHOWN = ["Snakefile", CONFIG, *sorted(Path("workflow/rules").glob("*.smk"))]

# A new step joins one of these lists: the ledger reads the first, and the report both.
EVIDENCE = [
    *rules.derivation.output,
    *rules.example1.output,
    *rules.example2.output,
    *rules.example3.output,
    *rules.series.output,
    *rules.t_test.output,
    *rules.pool.output,
]
OTHER_RESULTS = [
    *rules.goutis_robert_figures.output,
    *rules.spanos_figures.output,
    *rules.behaviour_figures.output,
    *rules.poisson_draws.output,
    *(file for s, n in SHARDS for file in expand(rules.simulate.output, study=s, shard=n)),
]


rule claims:
    input:
        script="workflow/scripts/claims.py",
        evidence=[file for file in EVIDENCE if file.endswith(".csv")],
        stated=expand("results/{name}/example.json", name=EXAMPLES),
        library=LIBRARY,
    output:
        table=report("results/claims.csv", caption="../report/claims.rst", category="Claims"),
        text="results/claims.md",
        record="results/provenance/claims.json",
    log:
        "results/logs/claims.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings(*config),
    shell:
        "python {input.script} --settings {params.settings:q} --evidence {input.evidence}"
        " --stated {input.stated:q} --table {output.table}"
        " --text {output.text} --record {output.record} &> {log}"


rule notebook:
    input:
        script="workflow/scripts/notebook.py",
        notebook=WALKTHROUGH,
        data=WALKTHROUGH_DATA,
        library=LIBRARY,
    output:
        executed="results/walkthrough.ipynb",
        record="results/provenance/notebook.json",
    log:
        "results/logs/notebook.log",
    priority: 9
    conda:
        ENVIRONMENT
    params:
        checksum=joint_checksum([WALKTHROUGH, *WALKTHROUGH_DATA]),
    shell:
        "python {input.script} --notebook {input.notebook} --executed {output.executed}"
        " --record {output.record} &> {log} || touch {output}"


# The notebook reads shipped examples, which a user may edit or delete.
if all(Path(file).is_file() for file in WALKTHROUGH_DATA):
    MAY_FAIL[rules.notebook.output.record] = list(rules.notebook.output)

COMPUTED = [*EVIDENCE, *OTHER_RESULTS, *rules.claims.output]
COMPUTED += [file for outputs in MAY_FAIL.values() for file in outputs]
RECORDS = [file for file in COMPUTED if file.startswith("results/provenance/")]


# Colouring the code is most of the report's work, and no new example calls for it again.
rule listings:
    input:
        script="workflow/scripts/listings.py",
        code=[file for file in CODE if file.suffix == ".py"],
        library=LIBRARY,
    output:
        html="results/provenance/listings.json",
    log:
        "results/logs/listings.log",
    conda:
        ENVIRONMENT
    shell:
        "python {input.script} --code {input.code:q} --html {output.html} &> {log}"


rule report:
    input:
        script="workflow/scripts/report.py",
        template="workflow/report/report.html",
        claims=rules.claims.output.table,
        listings=rules.listings.output.html,
        records=RECORDS,
        results=sorted(set(COMPUTED) - set(RECORDS)),
        templates=TEMPLATES,
        shown=SHOWN,
        library=LIBRARY,
    output:
        manifest="results/manifest.json",
        page="results/report.html",
        trail=directory("results/audit-trail"),
    log:
        "results/logs/report.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: json.dumps({"refused": REFUSED}),
        checksum=joint_checksum([*TEMPLATES, *SHOWN]),
    shell:
        "python {input.script} --settings {params.settings:q} --template {input.template}"
        " --library {input.library} --claims {input.claims} --records {input.records:q}"
        " --shown {input.shown} --manifest {output.manifest} --page {output.page}"
        " --listings {input.listings} --trail {output.trail} &> {log}"
