"""Random birds and insects, about 1 across."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from data_tools.simulate.mesh import Material, Mesh, blob, both_sides, joined, wing

BODY, LIMB, ENGINE, TRIM, BLUR, _ = Material
STATIONS = np.linspace(0, 0.5, 7)  # along one wing


def bird(random: Generator) -> Callable[[float], Mesh]:
    """Its mesh at a time in seconds. Some beat their wings all the time, some glide, and most do both."""
    between = random.uniform
    chord, wrist, sweep = between(0.1, 0.26), between(0.18, 0.26), between(0, 0.7)
    out = STATIONS / 0.5
    chords = chord * (1 - between(0.5, 0.95) * out ** between(2, 5))
    fronts = 0.07 + between(0, 0.25) * np.minimum(STATIONS, wrist) - sweep * np.maximum(STATIONS - wrist, 0)
    length, girth = between(0.13, 0.24), between(0.033, 0.07)
    tail = between(0.08, 0.22)
    trunk = joined(
        [
            blob((0, 0, -0.01), (length, girth, girth), ENGINE),
            blob(
                (length * between(0.9, 1.3), 0, 0), (between(0.05, 0.1), 0.55 * girth, 0.55 * girth), ENGINE
            ),
            both_sides(
                wing(
                    [(-0.6 * length, 0, 0), (-0.6 * length - 0.8 * tail, between(0.02, 0.1), 0)],
                    (tail, 0.2 * tail),
                    LIMB,
                )
            ),
        ]
    )
    bent = np.zeros((len(STATIONS), 3))
    bent[:, 0], bent[:, 1] = fronts, STATIONS
    flat = joined([wing(bent[:-1], chords[:-1], LIMB, 0.16), wing(bent[-2:], chords[-2:], TRIM)])
    hertz, stroke, phase = between(2.2, 9), between(0.45, 1.05), between(0, 100)
    lift, droop = between(0, 0.4), between(-0.45, 0.1)  # of the inner and the outer wing, in a glide
    gliding, spell_hertz = random.choice([-2, 0, 2], p=[0.45, 0.35, 0.2]), between(0.2, 0.7)

    def at(time: float) -> Mesh:
        effort = stroke * np.clip(0.5 + 3 * (np.sin(2 * np.pi * spell_hertz * time + phase) - gliding), 0, 1)
        beat = 2 * np.pi * hertz * time + phase
        inner, outer = (
            lift + effort * np.sin(beat),
            droop + 1.25 * effort * np.sin(beat - 0.7),
        )  # the tips lag
        fold = 0.45 * effort * max(np.cos(beat), 0)  # on the upstroke
        x, y, z = np.moveaxis(flat.corners, 2, 0)
        arm, hand = np.minimum(y, wrist), np.maximum(y - wrist, 0)
        reach = arm * np.exp(1j * inner) + hand * (1 - fold) * np.exp(1j * outer)
        posed = np.stack([x - fold * hand, reach.real, z + reach.imag], axis=2)
        return joined([trunk, both_sides(Mesh(posed, flat.materials))])

    return at


def insect(random: Generator) -> Mesh:
    girth = random.uniform(0.07, 0.17)
    wings = both_sides(blob((0.05, 0.25, 0.1), (random.uniform(0.1, 0.2), 0.25, 0.15), BLUR))
    return joined(
        [
            blob((-0.15, 0, -0.04), (0.3, girth, girth), BODY),
            blob((0.2, 0, 0), (0.15, girth, girth), BODY),
            wings,
        ]
    )
