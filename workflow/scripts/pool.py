"""Pool the shards of every study into means with standard errors."""

from testimator.pipeline.step import Step, run
from testimator.saving import read_json
from testimator.simulation import tally


def main(step: Step) -> None:
    for name, table in tally.pool(map(read_json, step.inputs)).items():
        step.save(f"{name}.csv", table)


if __name__ == "__main__":
    run(main)
