"""Solid things that move and are neither drone, bird nor aircraft. Each is about 1 across."""

from numpy.random import Generator
from scipy.spatial.transform import Rotation

from data_tools.simulate.mesh import Material, Mesh, blob, both_sides, joined, tube


def vehicle(random: Generator) -> Mesh:
    """A car or a van, tipped, since cameras also look down on roads."""
    between = random.uniform
    half_width, cabin = between(0.16, 0.22), between(0.22, 0.38)
    wheels = [blob((x, half_width, -0.08), (0.07, 0.025, 0.07), Material.ENGINE) for x in (-0.3, 0.3)]
    parts = [
        blob((0, 0, 0), (0.5, half_width, between(0.06, 0.1)), Material.BODY, between(0.2, 0.5)),
        blob((-0.06, 0, 0.1), (cabin, 0.9 * half_width, 0.07), Material.TRIM, 0.5),
        blob((-0.08, 0, 0.16), (0.7 * cabin, 0.8 * half_width, 0.02), Material.BODY, 0.3),
        both_sides(*wheels),
    ]
    tip = random.choice([0, between(-1.5, 1.5)]), between(-1.5, 1.5)
    return _turned(joined(parts), Rotation.from_euler("yx", tip))


def debris(random: Generator) -> Mesh:
    """A few lumps, as of a balloon, a bag or a leaf, at times on a string."""
    parts = [
        blob(random.normal(0, 0.13, 3), random.uniform(0.12, 0.42, 3), material, random.uniform(0.3, 1.2))
        for material in (Material.BODY, Material.LIMB, Material.TRIM)[: random.integers(1, 4)]
    ]
    parts += [tube([(0, 0, 0), (0.05, 0, -0.7)], 0.008, Material.TRIM)] * (random.random() < 0.25)
    return _turned(joined(parts), Rotation.from_rotvec(random.normal(0, 0.5, 3)))


def _turned(mesh: Mesh, rotation: Rotation) -> Mesh:
    return mesh._replace(corners=mesh.corners @ rotation.as_matrix().T)
