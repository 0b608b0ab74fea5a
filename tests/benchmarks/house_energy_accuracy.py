"""Energy, losses, savings and air change beside HOT2000's, on houses that were never fitted."""

import numpy as np
from harness import DATA, show


def energy():
    import house_energy
    import house_energy_data as data

    from engine.airtightness.energy.model import bundled_energy_model

    model = bundled_energy_model()
    for evidence in (
        house_energy.accuracy(model, data.read(DATA).held_out),
        house_energy.archetype_accuracy(model, data.read_archetypes(DATA)[1]),
    ):
        print(evidence.title, evidence.headers, *evidence.table().rows(), sep="\n")


def new_homes():
    """The range is set on this sample, so each half is scored with the other half's setting."""
    import energuide

    from engine.airtightness.estimate.training import fit_new_home_range
    from engine.airtightness.model import bundled_model
    from engine.inputs.frames import Remarks

    model, homes, inside = bundled_model(), energuide.read_new_homes(DATA), []
    homes = model.places.locate(homes.assign(test_year=homes["year_built"]), Remarks(len(homes)))
    for half in (0, 1):
        fit_new_home_range(model, homes[homes.index % 2 != half])
        scored = homes[homes.index % 2 == half]
        found = model.estimate(scored)
        inside += list((found.low <= scored["ach50"]) & (scored["ach50"] <= found.high))
    show(f"{len(homes)} new homes inside the 80 % range", f"{100 * np.mean(inside):.0f} %", "80 %")


if __name__ == "__main__":
    energy()
    new_homes()
