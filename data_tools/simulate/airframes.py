"""Random drones and aircraft. Each is about 1 across."""

import numpy as np
from numpy.random import Generator

from data_tools.simulate.mesh import Material, Mesh, blob, both_sides, circle, disc, joined, tube, wing

BODY, LIMB, ENGINE, TRIM, BLUR, LAMP = Material
UP = np.array([0, 0, 1.0])


def multirotor(random: Generator, arms: int | None = None) -> Mesh:
    """From bare racing frames to moulded shells and heavy lifters."""
    between = random.uniform
    arms = arms or int(random.choice([4, 6, 8], p=[0.76, 0.2, 0.04]))
    turn = (np.arange(arms) + 0.5) * 2 * np.pi / arms
    reach, shell = between(0.32, 0.42), random.random() < 0.4
    tips = (
        reach * np.column_stack([np.cos(turn) * between(0.8, 1.1), np.sin(turn), 0 * turn])
        + between(-0.02, random.choice([0.07, 0.07, 0.14])) * UP
    )
    half_width = between(0.07, 0.13) if shell else between(0.045, 0.11)
    body = np.array([half_width * between(1, 1.3 if shell else 2.4), half_width, between(0.03, 0.085)])
    parts = [blob((0, 0, 0), body, BODY, between(0.4, 1))]
    arm_radii = (between(0.035, 0.065), between(0.02, 0.032)) if shell else (between(0.008, 0.024),) * 2
    rotor = min(between(0.7, 0.97) * reach * np.sin(np.pi / arms), 0.26)
    motor, root = between(0.018, 0.035), random.choice([0, 0, 0.8]) * body[0]
    guarded, motor_top = random.random() < 0.12, between(0.025, 0.06) * UP
    guard = random.choice([0.007, 0.007, 0.022])  # a wire, or a duct
    for tip in tips:
        parts += [
            tube([(root * np.sign(tip[0]), 0, 0), tip], arm_radii, BODY if shell else LIMB),
            tube([tip - 0.01 * UP, tip + motor_top], motor, ENGINE),
            disc(tip + motor_top, rotor, BLUR),
        ]
        if guarded:
            parts.append(tube(tip + motor_top + 1.05 * rotor * circle(10)[[*range(10), 0]], guard, TRIM))
    return joined(parts + _legs(random, tips, body) + _payload(random, body))


def _legs(random: Generator, tips: np.ndarray, body: np.ndarray) -> list[Mesh]:
    between = random.uniform
    drop, spread, length, thickness = (
        between(0.14, 0.3),
        between(0.09, 0.2),
        between(0.07, 0.17),
        between(0.006, 0.015),
    )
    match random.choice(["loops", "skids", "stubs", "stilts", "none"], p=[0.25, 0.15, 0.25, 0.15, 0.2]):
        case "loops":
            half = np.array(
                [(0.7 * length, 0.7 * body[1], 0), (length, 0.9 * spread, -drop / 2), (length, spread, -drop)]
            )
            return [both_sides(tube([*half, *half[::-1] * (-1, 1, 1)], thickness, BODY))]
        case "skids":
            strut = tube([(0, body[1] / 2, 0), (0, spread, -drop)], thickness, TRIM)
            return [
                both_sides(
                    strut,
                    tube([(-1.3 * length, spread, -drop), (1.3 * length, spread, -drop)], thickness, TRIM),
                )
            ]
        case "stubs":
            return [tube([tip, tip - 0.45 * drop * UP], (1.6 * thickness, thickness), LIMB) for tip in tips]
        case "stilts":
            return [tube([0.3 * tip, 0.55 * tip - 0.8 * drop * UP], thickness, TRIM) for tip in tips]
    return []


def _payload(random: Generator, body: np.ndarray) -> list[Mesh]:
    parts = []
    if random.random() < 0.65:  # a gimbal with its camera
        size = random.uniform(0.025, 0.06)
        at = np.array([random.uniform(0, 0.8) * body[0], 0, -body[2] - size * random.uniform(0.3, 1.6)])
        parts += [tube([at * (1, 1, 0), at], 0.012, TRIM), blob(at, (size, size, 0.85 * size), TRIM, 0.6)]
    if random.random() < 0.3:  # a battery
        parts.append(blob(random.choice([-1, 1]) * body[2] * UP, body * (0.9, 0.5, 0.7), ENGINE, 0.3))
    if random.random() < 0.15:  # a satellite antenna
        top = np.array([-body[0] / 2, 0, body[2] + random.uniform(0.06, 0.14)])
        parts += [tube([top * (1, 1, 0), top], 0.005, TRIM), blob(top, (0.03, 0.03, 0.01), TRIM)]
    return parts


def fixed_wing_drone(random: Generator) -> Mesh:
    """A flying wing with fins at its tips, or a pod between twin booms."""
    between = random.uniform
    if random.random() < 0.6:
        sweep, root, tip = between(0.15, 0.32), between(0.28, 0.45), between(0.1, 0.16)
        end = np.array([0.2 - sweep, 0.5, 0])
        half = [
            wing([np.array([0.2, 0, 0]), end], (root, tip), LIMB, 0.14),
            wing([end, end + np.array([-0.05, 0, 0.09])], (tip, 0.07), TRIM),
        ]
        return joined(
            [
                both_sides(*half),
                blob((0.05, 0, 0), (0.18, 0.06, 0.04), BODY),
                blob((0.2 - root, 0, 0), (0.03,) * 3, ENGINE),
            ]
        )
    chord, boom, tail = between(0.09, 0.14), between(0.1, 0.16), between(0.32, 0.42)
    half = [
        wing([(0.06, 0, 0.03), (0.06, 0.5, 0.04)], (chord, 0.8 * chord), LIMB),
        tube([(0.15, boom, 0.02), (-tail, boom, 0.02)], 0.009, TRIM),
        wing([(0.06 - tail, boom, 0.02), (0.06 - tail, 0, between(0.03, 0.13))], (0.07, 0.07), LIMB),
    ]
    return joined(
        [
            both_sides(*half),
            blob((0.08, 0, 0), (0.17, 0.045, 0.045), BODY),
            blob((-0.1, 0, 0), (0.025,) * 3, ENGINE),
        ]
    )


def airplane(random: Generator) -> Mesh:
    """An airliner, or a light plane with straight wings."""
    between, jet = random.uniform, random.random() < 0.55
    length, radius = (
        (between(0.45, 0.58), between(0.04, 0.058)) if jet else (between(0.33, 0.42), between(0.045, 0.06))
    )
    sweep, height = (
        (between(0.15, 0.28), -0.5 * radius)
        if jet
        else (between(0, 0.03), random.choice([-0.7, 0.9]) * radius)
    )
    stations = np.array(
        [(1, 0, -0.2), (0.85, 0, 0), (0.6, 0, 0), (-0.45 if jet else 0, 0, 0), (-1, 0, 0.5)]
    ) * (length, 0, radius)
    front = 0.12 if jet else 0.18
    half = [
        wing(
            [(front, 0, height), (front - sweep, 0.5, height + between(0.01, 0.06 if height < 0 else 0.025))],
            (0.2, 0.045) if jet else (0.14, 0.1),
            LIMB,
            between(0.1, 0.2),
        ),
        wing([(0.12 - length, 0, 0.02), (0.12 - length - sweep / 2.5, 0.17, 0.03)], (0.1, 0.05), LIMB),
    ]
    for out in [0.16, 0.3][: int(random.choice([1, 1, 1, 2])) * jet]:
        at = np.array([front - 2 * sweep * out, out, height - 0.025])
        half.append(tube([at + np.array([0.06, 0, 0]), at - np.array([0.04, 0, 0])], 0.026, ENGINE))
    if height > 0:
        half.append(tube([(0.12, 0, -radius), (0.12, between(0.15, 0.26), height)], 0.005, LIMB))  # a strut
    if random.random() < (0.5 if jet else 0.85):  # with its wheels down, and at times its lights on
        floor = -radius - between(0.035, 0.06)
        for wheel in np.array([(-0.03, between(0.08, 0.11), floor), (0.7 * length, 0, floor)]):
            half += [tube([wheel * (1, 1, 0.3), wheel], 0.006, TRIM), blob(wheel, (0.017,) * 3, TRIM)]
        lamp = (length, 0, -0.6 * radius) if random.random() < 0.6 else (front, between(0.06, 0.25), height)
        half += [blob(lamp, (between(0.02, 0.07),) * 3, LAMP)] * (random.random() < 0.5)
    fin = wing(
        [(0.18 - length, 0, 0), (0.13 - length - sweep / 2, 0, between(0.14, 0.22))], (0.16, 0.06), TRIM
    )
    return joined([tube(stations, radius * np.array([0.15, 0.75, 1, 1, 0.2]), BODY), fin, both_sides(*half)])


def helicopter(random: Generator) -> Mesh:
    between = random.uniform
    cabin, tail = (
        np.array([between(0.18, 0.27), between(0.06, 0.09), between(0.075, 0.11)]),
        between(0.5, 0.62),
    )
    mast = (cabin[2] + between(0.05, 0.08)) * UP
    low = -cabin[2] - 0.04
    skid = [
        tube([(0.18, 0.09, low), (-0.1, 0.09, low)], 0.006, TRIM),
        tube([(0, 0.04, 0), (0, 0.09, low)], 0.006, TRIM),
    ]
    parts = [
        blob((0.04, 0, 0), cabin, BODY, between(0.7, 1)),
        blob((-0.04, 0, cabin[2]), (0.11, 0.045, 0.035), ENGINE),
        tube([(-0.1, 0, 0.02), (-tail, 0, 0.05)], (between(0.03, 0.05), 0.013), BODY),
        wing([(0.06 - tail, 0, 0), (-tail, 0, between(0.13, 0.19))], (0.08, 0.05), TRIM),
        tube([0 * mast, mast], 0.012, TRIM),
        disc(mast, between(0.45, 0.52), BLUR, cone=0.04),
    ]
    return joined(parts + [both_sides(*skid)] * (random.random() < 0.6))
