# Every job depends on this one, so an edit to any code, or another version of a package, reruns
# them all. The files catch an edit by its timestamp, and their checksum one that has none.

CODE = sorted(
    path
    for path in [*Path("src").rglob("[!.]*"), *Path("workflow/scripts").rglob("[!.]*")]
    if path.is_file() and "__pycache__" not in path.parts
)
LIBRARY = "results/provenance/library.json"


rule library:
    input:
        script="workflow/scripts/library.py",
        code=CODE,
        project="pyproject.toml",
        pins="requirements.lock",
    output:
        checksums=LIBRARY,
        # Without its own records, Snakemake cannot see that params have changed. If they are
        # deleted, this goes with them, and everything is computed again.
        witness=touch(".snakemake/testimator"),
    log:
        "results/logs/library.log",
    conda:
        ENVIRONMENT
    params:
        code=joint_checksum([*CODE, "pyproject.toml", "requirements.lock"]),
        packages=list(versions().items()),
    shell:
        "python {input.script} --project {input.project} --code {input.code:q}"
        " --checksums {output.checksums} &> {log}"
