"""The dancer's body: 1.75 high, in a dress whose skirt a morph target flares."""

from typing import Sequence

import numpy as np

from modelling import Array
from rigging import Figure, Skeleton, Surface, smoothstep, spline

SIDES = {"left": 1, "right": -1}  # the sign of x
HIP_HEIGHT, ANKLE_HEIGHT = 0.98, 0.08
ARM_X, LEG_X = 0.155, 0.075


def make_skeleton() -> Skeleton:
    joints: list[tuple[str, str | None, Sequence[float]]] = [
        ("hips", None, (0, HIP_HEIGHT, 0)), ("skirt", "hips", (0, 1.08, 0)),
        ("waist", "hips", (0, 1.1, 0)), ("chest", "waist", (0, 1.24, 0)), ("head", "chest", (0, 1.52, 0)),
        ("ponytail", "head", (0, 1.71, -0.115)), ("ponytail tip", "ponytail", (0, 1.53, -0.16))]
    for side, sign in SIDES.items():
        arm, leg = sign * ARM_X, sign * LEG_X
        joints += [(f"{side} arm", "chest", (arm, 1.405, 0)), (f"{side} forearm", f"{side} arm", (arm, 1.135, 0)),
                   (f"{side} hand", f"{side} forearm", (arm, 0.895, 0)),
                   (f"{side} thigh", "hips", (leg, 0.94, 0)), (f"{side} shin", f"{side} thigh", (leg, 0.51, 0)),
                   (f"{side} foot", f"{side} shin", (leg, ANKLE_HEIGHT, 0))]
    return {name: (parent, np.array(place, float)) for name, parent, place in joints}


SKELETON = make_skeleton()
TIP = 0.001  # the radius that closes a tube


def loft(rings: Sequence[Sequence[float]], x: float = 0, sides: int = 12, steps: int = 2) -> Array:
    """A smooth tube through rings of (height, half width, half depth, z), listed from the bottom."""
    places = np.linspace(0, len(rings) - 1, steps * (len(rings) - 1) + 1)
    y, width, depth, z = spline(rings, places).T[..., None]
    angles = np.arange(sides) * 2 * np.pi / sides
    return np.stack(np.broadcast_arrays(x + width * np.sin(angles), y, z + depth * np.cos(angles)), axis=-1)


def egg(centre: Sequence[float], radii: Sequence[float], sides: int = 12) -> Array:
    angles = np.linspace(0.02, np.pi - 0.02, sides // 2 + 3)
    return loft([(centre[1] - radii[1] * np.cos(a), radii[0] * np.sin(a), radii[2] * np.sin(a), centre[2])
                 for a in angles], centre[0], sides, 1)


def bound(material: str, points: Array, joints: Sequence[str], blend: float = 0.04) -> Surface:
    """Each joint after the first takes over within `blend` of its own height."""
    weights, rest = {}, np.ones(points.shape[:2])
    for joint, following in zip(joints, joints[1:]):
        height = SKELETON[following][1][1]
        reach = blend * np.sign(height - SKELETON[joint][1][1])
        passed = smoothstep(height - reach, height + reach, points[..., 1])
        weights[joint], rest = rest * (1 - passed), rest * passed
    return Surface(material, points, {**weights, joints[-1]: rest})


def skirt(material: str, rings: Sequence[Sequence[float]]) -> Surface:
    points = loft(rings, sides=48, steps=2)
    drop = np.clip((1.1 - points[..., 1:2]) / 0.36, 0, 1)
    points *= 1 + 0.07 * drop * np.cos(np.arange(48) * np.pi / 2)[:, None] * [1, 0, 1]  # pleats
    swing = smoothstep(0, 0.5, drop[..., 0])
    flare = drop * (points * [0.55, 0, 0.6] + [0, 0.24, 0])
    return Surface(material, points, {"hips": 1 - swing, "skirt": swing}, flare)


def torso() -> list[Surface]:
    spine = ["hips", "waist", "chest", "head"]
    bodice = [(0.86, TIP, TIP, 0), (0.89, 0.11, 0.07, 0), (0.98, 0.128, 0.09, -0.005), (1.1, 0.087, 0.066, 0),
              (1.2, 0.103, 0.076, 0.004), (1.29, 0.124, 0.1, 0.016), (1.355, 0.128, 0.086, 0.008)]
    shoulders = [(1.33, 0.12, 0.085, 0.008), (1.4, 0.143, 0.064, 0), (1.44, 0.115, 0.048, -0.004),
                 (1.468, 0.042, 0.038, -0.004), (1.51, 0.032, 0.034, 0), (1.58, 0.032, 0.034, 0.004)]
    hem = (0.77, 0.285, 0.265, 0)
    return [bound("dress", loft(bodice, sides=16), spine, 0.07), bound("skin", loft(shoulders, sides=16), spine),
            skirt("dress", [hem, (0.88, 0.225, 0.2, 0), (1, 0.155, 0.125, 0), (1.1, 0.088, 0.067, 0)]),
            skirt("trim", [(0.74, 0.3, 0.281, 0), hem]),
            bound("trim", loft([(1.08, 0.1, 0.078, 0), (1.1, 0.096, 0.075, 0), (1.125, 0.09, 0.07, 0)], sides=16, steps=1),
                  spine, 0.07)]


def head() -> list[Surface]:
    face = [(1.515, TIP, TIP, 0.04), (1.527, 0.032, 0.034, 0.036), (1.565, 0.066, 0.072, 0.016),
            (1.625, 0.08, 0.088, 0.008), (1.69, 0.07, 0.078, 0.004), (1.725, TIP, TIP, 0)]
    hair = [(1.55, TIP, TIP, -0.04), (1.57, 0.06, 0.05, -0.035), (1.62, 0.087, 0.078, -0.026),
            (1.68, 0.088, 0.101, -0.004), (1.728, 0.06, 0.072, -0.004), (1.75, TIP, TIP, -0.006)]
    tail = [(1.3, TIP, TIP, -0.15), (1.4, 0.022, 0.02, -0.15), (1.53, 0.044, 0.04, -0.16),
            (1.66, 0.042, 0.042, -0.15), (1.725, 0.028, 0.034, -0.125), (1.742, TIP, TIP, -0.11)]
    return [bound("skin", loft(face, sides=16), ["head"]), bound("hair", loft(hair, sides=16), ["head"]),
            *(bound("hair", egg((sign * 0.032, 1.618, 0.085), (0.009, 0.014, 0.006), 6), ["head"])
              for sign in SIDES.values()),
            bound("trim", egg((0, 1.715, -0.092), (0.034, 0.034, 0.016), 8), ["head"]),
            bound("hair", loft(tail, sides=10), ["ponytail", "ponytail tip"], 0.1)]


def limbs(side: str) -> list[Surface]:
    arm = [(0.755, TIP, TIP, 0), (0.78, 0.008, 0.02, 0), (0.84, 0.014, 0.032, 0), (0.895, 0.016, 0.02, 0),
           (1.06, 0.029, 0.03, 0), (1.135, 0.026, 0.027, 0), (1.21, 0.031, 0.033, 0), (1.39, 0.037, 0.038, 0)]
    leg = [(0.36, 0.044, 0.048, -0.008), (0.45, 0.043, 0.046, -0.002), (0.51, 0.043, 0.046, 0.004),
           (0.58, 0.049, 0.053, 0.003), (0.8, 0.07, 0.076, 0), (0.96, 0.055, 0.07, 0)]
    boot = [(0, TIP, TIP, 0.045), (0.003, 0.036, 0.1, 0.05), (0.03, 0.037, 0.098, 0.047),
            (0.075, 0.029, 0.048, 0.006), (0.14, 0.027, 0.031, -0.003), (0.28, 0.041, 0.046, -0.008),
            (0.385, 0.05, 0.055, -0.008)]
    arm_joints = [f"{side} {joint}" for joint in ("arm", "forearm", "hand")]
    leg_joints = [f"{side} {joint}" for joint in ("thigh", "shin", "foot")]
    sign = SIDES[side]
    return [bound("skin", loft(arm, sign * ARM_X, 10), arm_joints, 0.035),
            bound("dress", egg((sign * ARM_X, 1.39, 0), (0.05, 0.064, 0.052)), arm_joints[:1]),
            bound("skin", loft(leg, sign * LEG_X), leg_joints), bound("dress", loft(boot, sign * LEG_X), leg_joints, 0.03)]


def dancer() -> Figure:
    figure = Figure("dancer", SKELETON)
    surfaces = [*torso(), *head(), *limbs("left"), *limbs("right")]
    figure.add_material("dress", "#ff3d8b", surfaces, doubleSided=True)
    figure.add_material("trim", "#ffe3f0", surfaces, doubleSided=True, emissiveFactor=[0.5, 0.35, 0.45])
    figure.add_material("skin", "#f2c0a4", surfaces)
    figure.add_material("hair", "#4a2f66", surfaces)
    return figure
