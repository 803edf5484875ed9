"""Pool the shards of every study into means with standard errors."""

from testimator.pipeline.step import Step, run
from testimator.saving import read_json
from testimator.simulation import tally

INPUTS = {
    "shards": "From simulate.py",
}
OUTPUTS = {
    "tables": "Each named after a table of some study, such as t_test.csv",
}


def main(step: Step) -> None:
    shards = {path.as_posix(): read_json(path) for path in step.files("shards")}
    tables = tally.pool(shard["sums"] for shard in shards.values())
    for path in step.files("tables"):
        own = [
            file
            for file, shard in shards.items()
            if any(row[0] == path.stem for row in shard["sums"])
        ]
        title = f"Simulated means and their standard errors: {path.stem.replace('_', ' ')}"
        step.write(path, tables[path.stem], shards[own[0]]["study"], title, own)


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
