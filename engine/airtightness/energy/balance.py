"""A house's yearly heat balance, before and after work on it.

Heat leaves through five parts, the sun and the people make up some of it, and the heating system
supplies the rest. Each measure can only lower its own part's loss, so a saving is zero for no
change, never less for more, and the parts add up. The fitting differentiates these same functions,
so they take any array library's arrays.
"""

from typing import Any, NamedTuple

Array = Any
"""One value, or one row, for each house."""

PARTS = ("ceiling", "walls", "foundation", "windows_doors", "air")
INSULATED = slice(0, 3)
AIR = PARTS.index("air")
_LEAST_DEMAND = 0.05
"""However deep the retrofit, this share of the heating remains for the coldest nights."""
_RANGE_EXPONENT = 0.7
"""A saving's error grows more slowly than the saving, as small jobs are the least alike."""


class Plant(NamedTuple):
    """A heating system, which a heat pump may help."""

    efficiency: Array
    burns: Array
    """1 for a fuel and 0 for electricity."""
    pump_share: Array
    pump_cop: Array

    def fuel_for(self, heat_gj: Array) -> Array:
        return heat_gj * (1 - self.pump_share) / self.efficiency * self.burns

    def electricity_for(self, heat_gj: Array) -> Array:
        resistance = (1 - self.pump_share) / self.efficiency * (1 - self.burns)
        return heat_gj * (resistance + self.pump_share / self.pump_cop)

    def energy_for(self, heat_gj: Array) -> Array:
        return self.fuel_for(heat_gj) + self.electricity_for(heat_gj)


class Balance(NamedTuple):
    """A house as it is. Energies are GJ a year."""

    losses_gj: Array
    """A column for each of PARTS."""
    gains_share: Array
    """The share of the losses that the sun, the people and the appliances make up."""
    plant: Plant
    other_fuel_gj: Array
    other_electricity_gj: Array
    """Like `other_fuel_gj`: hot water, lights, appliances and cooling."""

    @property
    def demand_gj(self) -> Array:
        return self.losses_gj.sum(axis=1) * (1 - self.gains_share)

    @property
    def fuel_gj(self) -> Array:
        return self.plant.fuel_for(self.demand_gj) + self.other_fuel_gj

    @property
    def electricity_gj(self) -> Array:
        return self.plant.electricity_for(self.demand_gj) + self.other_electricity_gj

    @property
    def energy_gj(self) -> Array:
        return self.fuel_gj + self.electricity_gj


class Saving(NamedTuple):
    """What a package of work saves. Energies are GJ a year."""

    heat_gj: Array
    """A column for each of PARTS."""
    plant: Plant
    """After the work."""
    demand_gj: Array
    """After the work."""
    total_gj: Array
    by_measure_gj: Array
    """Each of PARTS alone, and then the heating system alone."""


def insulated_share(rsi: Array, rsi_after: Array, bare_rsi: Array, exponent: Array) -> Array:
    """The share of a part's loss that remains. Conduction falls as the resistance rises, and
    `bare_rsi` is in series with it: air films, concrete or soil. An exponent below 1 allows for
    thermal bridges, and for the area that was not reached."""
    return ((rsi + bare_rsi) / (rsi_after + bare_rsi)) ** exponent


def saving(house: Balance, remaining: Array, tightened: Array, plant: Plant) -> Saving:
    """`remaining` is the share of each part's loss that the work leaves. `tightened` is the share
    of the air's loss that work on each part stops by the way; it is credited to that part."""
    xp = house.losses_gj.__array_namespace__()
    heat = house.losses_gj * (1 - remaining) + house.losses_gj[:, AIR, None] * tightened
    most = (1 - _LEAST_DEMAND) * house.demand_gj
    heat = heat * (most / xp.maximum(heat.sum(axis=1), most))[:, None]
    demand = house.demand_gj - heat.sum(axis=1)
    heating = house.plant.energy_for(house.demand_gj)
    by_plant = heating - plant.energy_for(house.demand_gj)
    by_part = heat * house.plant.energy_for(1.0)[:, None]
    return Saving(
        heat,
        plant,
        demand,
        heating - plant.energy_for(demand),
        xp.concat([by_part, by_plant[:, None]], axis=1),
    )


def saving_error_gj(by_measure_gj: Array, energy_gj: Array, spreads: Array) -> Array:
    """How far a saving's range reaches on one side. The measures' errors are independent."""
    shares = abs(by_measure_gj) / energy_gj[:, None]
    squares = (spreads * shares**_RANGE_EXPONENT) ** 2
    # The smallest number keeps the slope of the root finite for the fitting.
    return energy_gj * (squares.sum(axis=1) + 1e-20) ** 0.5
