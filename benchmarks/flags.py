"""How often the flags on written ESDs fire on DeScript's real ones, and on those of another scenario.

Run: python benchmarks/flags.py [--shared FOLDER].
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from scriptloom.annotation.collection import flag_measures
from scriptloom.engine.files.source import read_path
from scriptloom.engine.scripts.formats.esds import read_esds

ROOT = Path(__file__).resolve().parent.parent
ESDS_EACH = 25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    files = sorted(parser.parse_args().shared.glob("data/descript/esds/second_esd/*.xml"))
    if not files:
        parser.error("DeScript's ESDs are missing; name the corpora's folder with --shared")
    lists = {
        scenario.name: [[step.text for step in esd.steps] for esd in scenario.esds[:ESDS_EACH]]
        for scenario in read_esds(map(read_path, files)).value
    }
    rng, flagged = random.Random(0), Counter[str]()
    for name, esds in lists.items():
        for index, steps in enumerate(esds):
            earlier = esds[:index]
            stray = rng.choice(lists[rng.choice([other for other in lists if other != name])])
            shares = [flag_measures.copied_share(steps, other) for other in earlier]
            flagged["Real, as a copy"] += max(shares, default=0) >= flag_measures.COPIED_SHARE
            flagged["Real, for repeated lines"] += flag_measures.repeated_step(steps) is not None
            flagged["Real, as off topic"] += flag_measures.is_off_topic(steps, name, earlier)
            flagged["Of another scenario, as off topic"] += flag_measures.is_off_topic(stray, name, earlier)
    total = sum(map(len, lists.values()))
    print(f"{total} ESDs of {len(lists)} scenarios")
    for measure, count in flagged.items():
        print(f"{measure}: {count / total:.1%}")


if __name__ == "__main__":
    main()
