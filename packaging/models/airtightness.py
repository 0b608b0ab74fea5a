"""Rebuild the bundled airtightness model: python packaging/models/airtightness.py DATA_FOLDER"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import energuide
from airtightness_card import write_card

from engine.airtightness.estimate import training
from engine.airtightness.model import BUNDLED
from engine.inputs.frames import Remarks
from engine.learning.model_file import save_model


def build(folder: Path, output: Path, settings: training.Settings) -> None:
    houses, archetypes = energuide.read_houses(folder), energuide.read_archetypes(folder)
    medians = energuide.read_new_home_medians(folder)
    model = training.train(
        houses.fitted,
        energuide.cities(houses.fitted),
        settings,
        lambda _, step: print(step, file=sys.stderr),
    )
    located, audited = (
        model.places.locate(part.fitted, Remarks(len(part.fitted))) for part in (houses, archetypes)
    )
    training.fit_extras(model, audited)
    training.fit_as_built(model, located, medians)
    homes = energuide.read_new_homes(folder)
    training.fit_new_home_range(model, model.places.locate(homes, Remarks(len(homes))))
    card = write_card(model, houses, located, archetypes, medians)
    save_model(replace(model.file, card=card), output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds energuide_houses.parquet and the others")
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED)
    parser.add_argument("--seed", type=int, default=training.Settings.seed)
    options = parser.parse_args()
    build(options.folder, options.output, training.Settings(seed=options.seed))


if __name__ == "__main__":
    main()
