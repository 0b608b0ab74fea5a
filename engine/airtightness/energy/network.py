"""The coefficients of a house's heat balance, from a small neural network.

The network sees the house as it is, and never the work that is planned, so it cannot undo what
`balance` guarantees. It only scales a first guess from geometry and insulation.
"""

from collections.abc import Mapping
from typing import NamedTuple

from engine.airtightness.energy import balance
from engine.airtightness.energy.balance import Array, Balance, Plant, Saving

Weights = Mapping[str, Array]
LAYERS = ("first", "second", "third")
OUTPUTS = {
    "losses": 5, "gains": 1, "efficiency": 2, "base": 3, "design": 1, "bare_rsi": 3, "exponent": 5,
    "new_windows": 1, "tightened": 4, "pump_share": 4, "pump_cop": 3, "energy_spread": 2,
    "design_spread": 2, "below": 7, "above": 7, "central_pump": 1,
}  # fmt: skip
"""The network's outputs, with how many there are of each."""

# Where the outputs start from: round medians of NRCan's archetypes.
_APPLIANCES_GJ, _HOT_WATER_GJ, _BARE_RSI = 28.0, 22.0, (0.2, 0.2, 1.0)
_MOST_GAINS, _MOST_TIGHTENED = 0.6, 0.25
"""Limits that keep the demand above zero, and the four parts from stopping all of the air."""
_COP_RANGE = (1.2, 4.5)


class House(NamedTuple):
    """Houses as the network and the balance read them."""

    inputs: Array
    region: Array
    area: Array
    """Like `region`, a row of a table of weights; 0 if it is not known."""
    losses_gj: Array
    design_kw: Array
    """Like `losses_gj`, the first guess."""
    rsi: Array
    burner: Array
    """A row of the table of weights for burners."""
    efficiency: Array
    burns: Array
    has_pump: Array


class Work(NamedTuple):
    """What is done to each house. Flags are 1 or 0."""

    rsi: Array
    """Afterwards, and never below the house's."""
    new_windows: Array
    window_share: Array
    """The windows' U-value afterwards over that before."""
    ach50_share: Array
    by_the_way: Array
    """No airtightness is set for afterwards, so the work tightens the house as it usually does."""
    from_estimate: Array
    """An airtightness is set for afterwards, and that before is only an estimate."""
    new_heating: Array
    same_fuel: Array
    burner: Array
    efficiency: Array
    burns: Array
    new_pump: Array
    ground_source: Array


def hidden(weights: Weights, house: House) -> Array:
    xp = house.inputs.__array_namespace__()
    places = weights["regions"][house.region], weights["areas"][house.area]
    layer = xp.concat([house.inputs, *places], axis=1)
    for name in LAYERS:
        layer = xp.maximum(layer @ weights[name] + weights[f"{name}_bias"], 0)
    return layer


def outputs(weights: Weights, last_layer: Array) -> dict[str, Array]:
    every, start, named = last_layer @ weights["last"] + weights["last_bias"], 0, {}
    for name, count in OUTPUTS.items():
        named[name] = every[:, start : start + count]
        start += count
    return named


def _exp(value: Array) -> Array:
    return value.__array_namespace__().exp(value)


def _logistic(value: Array) -> Array:
    return (1 + value.__array_namespace__().tanh(value / 2)) / 2


def _efficiency(usual: Array, burns: Array, shift: Array) -> Array:
    """A burner's, moved on the scale of its odds so that it stays below 100 %."""
    odds = usual / (1 - usual * burns) * _exp(shift)
    return burns * odds / (1 + odds) + (1 - burns)


def _cop(output: Array) -> Array:
    return _COP_RANGE[0] + (_COP_RANGE[1] - _COP_RANGE[0]) * _logistic(output)


def balance_of(weights: Weights, house: House, out: Mapping[str, Array]) -> Balance:
    shift = weights["burners"][house.burner] + out["efficiency"][:, 0]
    plant = Plant(
        _efficiency(house.efficiency, house.burns, shift),
        house.burns,
        house.has_pump * _logistic(out["pump_share"][:, 0]),
        _cop(out["pump_cop"][:, 0]),
    )
    appliances, hot_water, on_fuel = out["base"].T
    hot_water_gj = _HOT_WATER_GJ * _exp(hot_water)
    fuel_gj = hot_water_gj * _logistic(on_fuel) * house.burns
    return Balance(
        house.losses_gj * _exp(out["losses"]),
        _MOST_GAINS * _logistic(out["gains"][:, 0]),
        plant,
        fuel_gj,
        _APPLIANCES_GJ * _exp(appliances) + hot_water_gj - fuel_gj,
    )


def design_heat_loss_kw(house: House, out: Mapping[str, Array]) -> Array:
    return house.design_kw * _exp(out["design"][:, 0])


def saving_of(
    weights: Weights, house: House, out: Mapping[str, Array], now: Balance, work: Work
) -> Saving:
    xp = house.inputs.__array_namespace__()
    exponents = 2 * _logistic(out["exponent"])
    bare_rsi = xp.asarray(_BARE_RSI) * _exp(out["bare_rsi"])
    insulated = balance.insulated_share(house.rsi, work.rsi, bare_rsi, exponents[:, :3])
    like_for_like = 1 - work.new_windows * _logistic(out["new_windows"][:, 0] - 2)
    windows = like_for_like * work.window_share ** exponents[:, 3]
    air = work.ach50_share ** exponents[:, 4]
    remaining = xp.concat([insulated, windows[:, None], air[:, None]], axis=1)
    usual = _MOST_TIGHTENED * _logistic(out["tightened"]) * work.by_the_way[:, None]
    tightened = xp.concat([usual * (1 - remaining[:, :4]), xp.zeros_like(usual[:, :1])], axis=1)
    return balance.saving(now, remaining, tightened, _plant_after(weights, out, now.plant, work))


def _plant_after(weights: Weights, out: Mapping[str, Array], now: Plant, work: Work) -> Plant:
    xp = work.burns.__array_namespace__()
    shift = weights["burners"][work.burner] + out["efficiency"][:, 1]
    new = _efficiency(work.efficiency, work.burns, shift)
    new = xp.maximum(new, now.efficiency * work.same_fuel)
    burns = xp.where(work.new_heating > 0, work.burns, now.burns)
    _, with_fuel, with_electricity, from_ground = _logistic(out["pump_share"]).T
    from_air = xp.where(burns > 0, with_fuel, with_electricity)
    share = xp.where(work.ground_source > 0, from_ground, from_air)
    # A pump that comes with a new system is usually central, and heats more of the house.
    share += (1 - share) * work.new_heating * _logistic(out["central_pump"][:, 0] - 1)
    cop = _cop(xp.where(work.ground_source > 0, out["pump_cop"][:, 2], out["pump_cop"][:, 1]))
    return Plant(
        xp.where(work.new_heating > 0, new, now.efficiency),
        burns,
        xp.where(work.new_pump > 0, share, now.pump_share),
        xp.where(work.new_pump > 0, cop, now.pump_cop),
    )


def log_spreads(out: Mapping[str, Array], name: str) -> Array:
    """How far the 80 % range of a logarithm reaches below and above, a column each."""
    return 0.1 * _exp(out[f"{name}_spread"])


def saving_errors_gj(
    out: Mapping[str, Array], now: Balance, by_measure_gj: Array, from_estimate: Array
) -> tuple[Array, Array]:
    """Below and above. Sealing to a target from an estimate is as uncertain as the whole loss."""
    xp = by_measure_gj.__array_namespace__()
    air_gj = now.plant.energy_for(now.losses_gj[:, balance.AIR]) * from_estimate
    sizes = xp.concat([by_measure_gj, air_gj[:, None]], axis=1)
    below, above = (
        balance.saving_error_gj(sizes, now.energy_gj, 0.2 * _exp(out[side]))
        for side in ("below", "above")
    )
    return below, above
