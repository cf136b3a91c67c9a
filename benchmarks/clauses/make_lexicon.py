"""Make the shipped table of noun classes, verbs and set phrases from WordNet 3.0 (Debian's `wordnet-base`).

python benchmarks/clauses/make_lexicon.py /usr/share/wordnet
"""

import argparse
import gzip
import json
from collections import defaultdict
from functools import cache
from pathlib import Path

TABLE = Path(__file__).parents[2] / "scriptloom/engine/clauses/data/lexicon.json.gz"
# The first of these above a noun's commonest sense is its class. The order settles senses under several.
ROOTS = {
    "person": ("person", "spiritual_being", "imaginary_being", "operator"),
    "animal": ("animal",),
    "group": ("group", "people"),
    "possession": ("possession",),
    "act": ("act",),
    "entity": ("physical_entity",),
    "abstraction": ("abstraction",),
}
SENSE_OF_ROOT = {"act": 1, "possession": 1, "abstraction": 5, "operator": 1}


def rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if not line.startswith(" ")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path)
    folder = parser.parse_args().wordnet

    senses = {row[0]: row[-int(row[2]) :] for row in rows(folder / "index.noun")}
    parents = {
        row[0]: [row[index + 1] for index, field in enumerate(row[: row.index("|")]) if field in ("@", "@i")]
        for row in rows(folder / "data.noun")
    }

    @cache
    def above(sense: str) -> frozenset[str]:
        return frozenset({sense}).union(*map(above, parents[sense]))

    roots = {name: {senses[word][SENSE_OF_ROOT.get(word, 0)] for word in ROOTS[name]} for name in ROOTS}
    table = defaultdict(list)
    for noun, (commonest, *_) in sorted(senses.items()):
        if noun.isalpha() and len(noun) > 1:
            table[next((name for name in roots if roots[name] & above(commonest)), None)].append(noun)
    lexicon = {
        "nouns": {name: " ".join(table[name]) for name in ROOTS},
        "verbs": " ".join(row[0] for row in rows(folder / "index.verb") if row[0].isalpha()),
        "phrases": " ".join(
            noun for noun in senses if noun.count("_") == 1 and noun.replace("_", "").isalpha()
        ),
    }
    content = json.dumps(lexicon)
    TABLE.write_bytes(gzip.compress(content.encode(), mtime=0))
    print({name: len(table[name]) for name in ROOTS})


if __name__ == "__main__":
    main()
