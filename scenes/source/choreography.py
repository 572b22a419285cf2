"""The dancer's clips. The dances take one step for each beat of the track, and all three loop."""

from typing import Callable, Sequence

import numpy as np

from dancer import ANKLE_HEIGHT, HIP_HEIGHT, LEG_X, SIDES, SKELETON
from modelling import Array, turn
from music import STEP
from rigging import Clip, Pose, smoothstep, spline

X, Y, Z = range(3)
BEAT = 4 * STEP  # seconds
KEYS_A_BEAT = 12
WALK_SPEED = 1.2  # units a second, at which the feet do not slide

# Where a hand is, from its shoulder: outward, up and forward.
HIP, LOW, WIDE, SKY = (0.03, -0.33, 0.03), (0.3, -0.38, 0.06), (0.49, 0.04, 0.08), (0.27, 0.43, 0.05)
CROWN, CLAP, ACROSS, GUARD = (-0.06, 0.44, 0.06), (-0.12, 0.02, 0.3), (-0.24, -0.2, 0.26), (0.14, 0.02, 0.24)
SWEEP = (0.33, -0.08, 0.33)

# One beat: x and z of the left foot and of the right, then the left hand and the right.
Step = tuple[tuple[float, float], tuple[float, float], Sequence[float], Sequence[float]]

GROOVE: list[Step] = [
    ((0.24, 0), (-0.24, 0), WIDE, WIDE), ((0.24, 0), (0.09, -0.1), CLAP, CLAP),
    ((0.24, 0), (-0.24, 0), WIDE, WIDE), ((-0.09, -0.1), (-0.24, 0), CLAP, CLAP),
    ((0.24, 0), (-0.24, 0), GUARD, LOW), ((0.24, 0), (0.09, -0.1), SKY, HIP),
    ((0.24, 0), (-0.24, 0), LOW, GUARD), ((-0.09, -0.1), (-0.24, 0), HIP, SKY)]

SOLO: list[Step] = [
    ((0.2, 0), (-0.2, 0), SKY, HIP), ((0.2, 0), (-0.2, 0.06), ACROSS, HIP),
    ((0.2, 0), (-0.2, 0), SKY, HIP), ((0.2, 0), (0.26, -0.24), WIDE, SWEEP),
    ((0.2, 0), (-0.2, 0), HIP, SKY), ((0.2, 0.06), (-0.2, 0), HIP, ACROSS),
    ((0.2, 0), (-0.2, 0), HIP, SKY), ((0.02, 0), (-0.2, -0.2), WIDE, SWEEP),
    ((0.02, 0), (-0.26, -0.26), SWEEP, WIDE), ((0.02, 0), (-0.04, 0.06), CROWN, WIDE),
    ((0.02, 0), (-0.04, 0.06), CROWN, CROWN), ((0.02, 0), (-0.04, 0.06), SKY, SKY),
    ((0.02, 0), (-0.4, 0.05), SKY, LOW), ((0.2, 0), (-0.2, 0), GUARD, GUARD),
    ((0.2, 0), (-0.2, 0), SKY, SKY), ((0.2, 0), (-0.2, 0), GUARD, LOW)]
PIROUETTE = (8, 12)  # the beats between which the soloist turns twice


def place_leg(pose: Pose, side: str, ankle: Array, facing: Array, pitch: float, turn_out: float) -> None:
    outward = facing @ turn(SIDES[side] * turn_out, Y)
    pose.reach(SKELETON, [f"{side} thigh", f"{side} shin", f"{side} foot"], ankle, outward[:, Z], 1)
    pose.turns[f"{side} foot"] = outward @ turn(pitch, X)


def place_arm(pose: Pose, side: str, hand: Array, elbow: Sequence[float], wrist: float) -> None:
    frame = pose.turns["chest"] * [SIDES[side], 1, 1]
    limb = [f"{side} arm", f"{side} forearm", f"{side} hand"]
    pose.reach(SKELETON, limb, pose.place_of(SKELETON, limb[0]) + frame @ hand, frame @ np.array(elbow), -1)
    pose.turns[limb[2]] = pose.turns[limb[1]] @ turn(SIDES[side] * wrist, Z)


def trail(pose: Pose, facing: Array, sideways: Callable[[float], float], lift: float) -> None:
    """Lets the skirt and the hair swing. `sideways` gives an angle for how late they follow."""
    pose.turns["skirt"] = facing @ turn(0.4 * sideways(0.5), Z)
    pose.turns["ponytail"] = facing @ turn(sideways(0.6), Z) @ turn(8 + lift, X)
    pose.turns["ponytail tip"] = facing @ turn(1.7 * sideways(1), Z) @ turn(4 + 1.3 * lift, X)


def foot_at(steps: Sequence[Step], which: int, beat: float) -> Array:
    """A foot rests just after each beat, and lands on the next."""
    start, end = (np.array(steps[(int(beat) + i) % len(steps)][which]) for i in (0, 1))
    share = smoothstep(0.2, 1, beat % 1)
    x, z = start + (end - start) * share
    return np.array([x, 0.3 * min(float(np.linalg.norm(end - start)), 0.3) * np.sin(np.pi * share), z])


def dance(steps: Sequence[Step], beat: float, spin: float = 0, rise: float = 0) -> Pose:
    """`spin` is in degrees. At a `rise` of 1 she stands on her left toes, with the right leg drawn up."""
    facing, grounded = turn(spin, Y), 1 - rise
    centres = [[(left[0] + right[0]) / 2] for left, right, *_ in steps]

    def sway(delay: float) -> float:
        return float(grounded * np.sin(np.pi * (beat - delay) / 2))

    dip = grounded * (0.045 + 0.028 * np.cos(2 * np.pi * (beat - 0.08)))
    across = grounded * spline(centres, beat, closed=True)[0] + 0.05 * sway(0) - 0.03 * rise
    pose = Pose(facing @ [across, HIP_HEIGHT - dip + 0.07 * rise, 0], morph=0.6 * rise + 2 * (0.073 - dip) * grounded)
    pose.turns["hips"] = facing @ turn(12 * sway(0.1), Y) @ turn(9 * sway(0), Z)
    pose.turns["waist"] = facing @ turn(16 * sway(0.2), Y) @ turn(-2 * sway(0.1), Z) @ turn(-3, X)
    pose.turns["chest"] = facing @ turn(20 * sway(0.3), Y) @ turn(-9 * sway(0.15), Z) @ turn(90 * dip - 8, X)
    pose.turns["head"] = facing @ turn(12 * sway(0.2), Y) @ turn(7 * sway(0.5), Z) @ turn(150 * dip - 9, X)
    trail(pose, facing, lambda delay: 22 * sway(delay) + 25 * rise * delay, 45 * rise + 120 * dip)

    # The hands hurry between poses and linger in them.
    eased = beat - 0.1 * np.sin(2 * np.pi * beat)
    for which, side in enumerate(SIDES):
        foot = foot_at(steps, which, beat)
        heel = max(rise, float(smoothstep(0.02, 0.2, -foot[Z])), 6 * foot[Y])
        foot[Y] += ANKLE_HEIGHT + 0.075 * heel + (0.36 * rise if side == "right" else 0)
        place_leg(pose, side, facing @ foot, facing, 42 * heel, 9 + (52 * rise if side == "right" else 0))
        hands = [step[2 + which] for step in steps]
        hand = spline(hands, eased, closed=True)
        flick = hand[Y] - spline(hands, eased - 0.15, closed=True)[Y]
        place_arm(pose, side, hand, (1, -0.7 + 2 * min(hand[Y], 0) ** 2, -0.9), float(np.clip(8 - 200 * flick, -35, 35)))
    return pose


def solo(share: float) -> Pose:
    beat, (start, end) = share * len(SOLO), PIROUETTE
    rise = smoothstep(start, start + 0.8, beat) * smoothstep(end, end - 0.8, beat)
    return dance(SOLO, beat, 720 * float(smoothstep(start, end, beat)), float(rise))


def stride(share: float) -> tuple[Array, float]:
    """An ankle's place and the foot's pitch, from the moment at which its heel lands."""
    stance = 0.58
    if share < stance:
        z, lift = WALK_SPEED * (stance / 2 - share), 0.0
    else:
        swing = (share - stance) / (1 - stance)
        z = WALK_SPEED * (stance / 2 - share + float(smoothstep(0, 1, swing)))
        lift = 0.05 * np.sin(np.pi * swing)
    heel = float(smoothstep(0.36, 0.62, share) * smoothstep(0.95, 0.62, share))
    toes = float(smoothstep(0.12, 0, share) + smoothstep(0.8, 1, share))
    return np.array([0, ANKLE_HEIGHT + lift + 0.095 * heel + 0.012 * toes, z + 0.05 * heel - 0.04]), 48 * heel - 16 * toes


def walk(share: float) -> Pose:
    """Two steps in one second, on the spot."""
    def swing(delay: float) -> float:
        return float(np.cos(2 * np.pi * (share - delay)))

    bob = np.cos(4 * np.pi * (share - 0.02))
    pose = Pose(np.array([0.016 * swing(0.27), HIP_HEIGHT - 0.016 - 0.017 * bob, 0]), morph=0.12 + 0.04 * bob)
    pose.turns["hips"] = turn(-9 * swing(0), Y) @ turn(4 * swing(0.2), Z)
    pose.turns["waist"] = turn(2, X)
    pose.turns["chest"] = turn(7 * swing(0.03), Y) @ turn(-2 * swing(0.25), Z)
    pose.turns["head"] = turn(bob, X)
    trail(pose, np.eye(3), lambda delay: 9 * swing(0.2 + 0.3 * delay), 4 + 4 * bob)
    for side, sign in SIDES.items():
        ankle, pitch = stride((share + (sign < 0) / 2) % 1)
        place_leg(pose, side, ankle + [0.8 * sign * LEG_X, 0, 0], np.eye(3), pitch, 5)
        forward = -sign * swing(0.05)
        place_arm(pose, side, np.array([0.15, -0.45 + 0.025 * forward + 0.025 * forward ** 2, 0.04 + 0.17 * forward]),
                  (0.2, 0, -1), 8)
    return pose


def standing() -> Pose:
    pose = Pose(np.array([0, HIP_HEIGHT - 0.004, 0]), {"chest": np.eye(3)})
    for side, sign in SIDES.items():
        place_leg(pose, side, np.array([sign * LEG_X, ANKLE_HEIGHT, 0]), np.eye(3), 0, 10)
        place_arm(pose, side, np.array([0.22, -0.45, 0.03]), (0.3, 0, -1), 12)
    return pose


CLIPS = {
    "solo": Clip(len(SOLO) * BEAT, len(SOLO) * KEYS_A_BEAT, solo),
    "groove": Clip(len(GROOVE) * BEAT, len(GROOVE) * KEYS_A_BEAT, lambda share: dance(GROOVE, share * len(GROOVE))),
    "walk": Clip(1, 30, walk),
}
