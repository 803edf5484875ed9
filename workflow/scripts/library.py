"""Note the checksum of every file of code, and the versions of the packages."""

import compileall
import py_compile
import tomllib

from testimator.pipeline import SOURCE, provenance
from testimator.pipeline.step import Step, run

INPUTS = {
    "project": "pyproject.toml",
    "code": "The library's modules and the scripts",
}
OUTPUTS = {
    "checksums": "The checksums and versions",
}


def main(step: Step) -> None:
    # Python and Numba take their compiled code for current on the word of a timestamp.
    mode = py_compile.PycInvalidationMode.CHECKED_HASH
    compileall.compile_dir(SOURCE, quiet=2, force=True, invalidation_mode=mode)
    for path in list(SOURCE.rglob("__pycache__/*.nb[ci]")):
        path.unlink(missing_ok=True)

    project = tomllib.loads(step.file("project").read_text(encoding="utf-8"))["project"]
    packages = provenance.versions()
    about = {
        "version": project["version"],
        "code_sha256": provenance.joint_checksum(step.files("code")),
        "python": packages.pop("python"),
        "packages": packages,
        "files": provenance.checksums(step.files("code")),
    }
    step.save("checksums", about, by=None)


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
