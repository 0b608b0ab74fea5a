"""Fitting the network behind a house's heat balance to HOT2000's results.

It needs JAX and Optax, which the app itself does not: pip install jax optax
"""

import sys
from typing import NamedTuple

import jax  # type: ignore[import-not-found]
import jax.numpy as jnp  # type: ignore[import-not-found]
import numpy as np
import optax  # type: ignore[import-not-found]

from engine.airtightness.energy import network
from engine.airtightness.energy.balance import Array
from engine.airtightness.energy.inputs import BURNER_ROWS
from engine.airtightness.energy.network import House, Weights, Work

_WIDTHS = (256, 160, 96)
_REGION_WIDTH, _AREA_WIDTH = 12, 20
_BATCH, _PEAK_RATE, _DECAY = 1024, 4e-3, 0.06
_TAIL = 0.1
"""The share of houses below the 80 % range, and above it."""
_TO_FIRST_GUESS = 5e-4
"""Totals cannot tell the parts apart, so each coefficient is held near its physical value."""
_PHYSICAL = ("losses", "gains", "efficiency", "bare_rsi", "exponent")


class Outcome(NamedTuple):
    """HOT2000's figures."""

    energy_gj: Array
    electricity_gj: Array
    design_kw: Array
    energy_after_gj: Array
    electricity_after_gj: Array
    fuel_known: Array
    ach50_share: Array
    """As tested, also where the form has only an estimate of the ACH50 before."""


Examples = tuple[House, Work, Outcome]


def _start(house: House, regions: int, areas: int, random: np.random.Generator) -> Weights:
    weights = {
        "regions": random.normal(0, 0.1, (regions, _REGION_WIDTH)),
        "areas": np.zeros((areas, _AREA_WIDTH)),
        "burners": np.zeros(len(BURNER_ROWS) + 1),
    }
    before = house.inputs.shape[1] + _REGION_WIDTH + _AREA_WIDTH
    for name, width in zip(network.LAYERS, _WIDTHS, strict=True):
        weights[name] = random.normal(0, np.sqrt(2 / before), (before, width))
        weights[f"{name}_bias"], before = np.zeros(width), width
    count = sum(network.OUTPUTS.values())
    weights |= {"last": np.zeros((before, count)), "last_bias": np.zeros(count)}
    return {name: jnp.asarray(one, jnp.float32) for name, one in weights.items()}


def _absolute(error: Array) -> Array:
    """Rounded near zero, so that the steps settle."""
    return jnp.sqrt(error**2 + 0.01**2)


def _pinball(error: Array, below: Array, above: Array) -> Array:
    """Least when a tenth of the errors lie beyond each end (Koenker and Bassett, 1978)."""
    error = jax.lax.stop_gradient(error)
    beyond = jnp.maximum(-error - below, 0) + jnp.maximum(error - above, 0)
    return _TAIL * (below + above) + beyond


def _loss(weights: Weights, examples: Examples) -> Array:
    house, work, real = examples
    out = network.outputs(weights, network.hidden(weights, house))
    now = network.balance_of(weights, house, out)
    # An estimated start is noise in the ACH50's share, which would teach that sealing saves little.
    saved = network.saving_of(weights, house, out, now, work._replace(ach50_share=real.ach50_share))
    served = network.saving_of(weights, house, out, now, work)
    energy = jnp.log(real.energy_gj / now.energy_gj)
    design = jnp.log(real.design_kw / network.design_heat_loss_kw(house, out))
    share = 1 - real.energy_after_gj / real.energy_gj - saved.total_gj / now.energy_gj
    electricity_after = saved.plant.electricity_for(saved.demand_gj) + now.other_electricity_gj
    fuels = _absolute(now.electricity_gj / now.energy_gj - real.electricity_gj / real.energy_gj)
    fuels += _absolute(
        electricity_after / now.energy_gj - real.electricity_after_gj / real.energy_gj
    )
    fixed, by_measure = jax.lax.stop_gradient((now, served.by_measure_gj))
    below, above = network.saving_errors_gj(out, fixed, by_measure, work.from_estimate)
    missed = real.energy_gj - real.energy_after_gj - served.total_gj
    ranges = (
        _pinball(energy, *network.log_spreads(out, "energy").T)
        + _pinball(design, *network.log_spreads(out, "design").T)
        + _pinball(missed, below, above) / fixed.energy_gj
    )
    astray = sum((out[name] ** 2).sum(axis=1) for name in _PHYSICAL)
    astray += (out["base"][:, :2] ** 2).sum(axis=1) + (weights["burners"] ** 2).mean()
    errors = 1.5 * _absolute(energy) + _absolute(design) + 2.5 * _absolute(share)
    return (errors + 0.2 * fuels * real.fuel_known + ranges + _TO_FIRST_GUESS * astray).mean()


def fit(
    examples: Examples, regions: int, areas: int, epochs: int, seed: int
) -> dict[str, np.ndarray]:
    random, count = np.random.default_rng(seed), len(examples[0].inputs)
    examples = jax.tree.map(
        lambda one: one.astype(np.int32 if one.dtype.kind == "i" else np.float32, copy=False),
        examples,
    )
    weights, steps = _start(examples[0], regions, areas, random), count // _BATCH
    rate = optax.cosine_onecycle_schedule(epochs * steps, _PEAK_RATE, pct_start=0.05)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adamw(rate, weight_decay=_DECAY))
    state = optimiser.init(weights)

    def step(weights: Weights, state: Array, batch: Examples) -> tuple[Weights, Array, Array]:
        loss, slopes = jax.value_and_grad(_loss)(weights, batch)
        change, state = optimiser.update(slopes, state, weights)
        return optax.apply_updates(weights, change), state, loss

    compiled = jax.jit(step)
    for epoch in range(epochs):
        losses = []
        for rows in random.permutation(count)[: steps * _BATCH].reshape(steps, _BATCH):
            batch = jax.tree.map(lambda one, rows=rows: one[rows], examples)
            weights, state, loss = compiled(weights, state, batch)
            losses.append(float(loss))
        print(f"Pass {epoch + 1} of {epochs}: {np.mean(losses):.4f}", file=sys.stderr, flush=True)
    return {name: np.asarray(one, float) for name, one in weights.items()}
