from pathlib import Path

from .plain import rate

SPECIES = Path(__file__).with_name("species.txt").read_text(encoding="utf-8").split()


def height(species, years):
    if species not in SPECIES:
        raise ValueError(species)
    return sum(rate(year) for year in range(years))
