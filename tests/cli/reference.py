"""The effects' formulas in double precision, on rays cast at the plane y = 0.

Nothing here is shared with the renderer: there are no triangles, no fixed point and no polynomials.
"""

import io

import numpy as np
from PIL import Image

TO_LIGHT = -np.array([-0.3214, -0.766, 0.5567]) / np.linalg.norm([-0.3214, -0.766, 0.5567])
FLOOR_LIT = 0.2 + TO_LIGHT[1]


def unit(vector):
    return np.asarray(vector, float) / np.linalg.norm(vector)


def mix(a, b, share):
    return a + (b - a) * share


def floor(size, effect, **rest):
    """A square in the plane y = 0, whose uv is (x, z) / size + 1/2."""
    return {"mesh": "quad", "rotation": [90, 0, 0], "scale": [size, size, 1], "effect": effect,
            **rest}


def from_above(half_height):
    return {"position": [0, 10, 0], "look_at": [0, 0, 0], "ortho_size": half_height}


def floor_points(scene, offset=(0.5, 0.5)):
    """Where the ray through each pixel meets y = 0. The offset is from the pixel's top left."""
    camera, (width, height) = scene["camera"], scene["size"]
    eye = np.array(camera["position"], float)
    forward = unit(np.array(camera["look_at"]) - eye)
    right = unit(np.cross([0, 1, 0] if abs(forward[1]) < 1 else [0, 0, 1], forward))
    x, y = np.meshgrid(np.arange(width) + offset[0], np.arange(height) + offset[1])
    across = ((2 * x - width) / height)[..., None] * right
    across = across + (1 - 2 * y / height)[..., None] * np.cross(forward, right)
    if "ortho_size" in camera:
        origin, ray = eye + camera["ortho_size"] * across, forward + 0 * across
    else:
        origin, ray = eye + 0 * across, forward + np.tan(np.radians(camera["fov"] / 2)) * across
    return origin - ray * (origin[..., 1] / ray[..., 1])[..., None]


def floor_uv(points, size):
    return points[..., [0, 2]] / size + 0.5


def png_bytes(pixels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def smooth_texels(seed, side=32, low=0.0):
    """Tileable RGBA waves, top row first."""
    rng = np.random.default_rng(seed)
    x, y = np.meshgrid(*[np.arange(side) * 2 * np.pi / side] * 2)
    waves = [np.sin(rng.integers(1, 3) * x + rng.uniform(0, 6)) * np.sin(y + rng.uniform(0, 6))
             for _ in range(4)]
    return np.round(255 * mix(low, 1, 0.5 + 0.5 * np.dstack(waves))).astype(np.uint8)


class Texture:
    """OpenGL's sampling, with the level of detail taken from each 2x2 quad."""

    def __init__(self, texels, tiling=(1, 1), offset=(0, 0), wrap="repeat", filter="trilinear"):
        self.levels = [texels[::-1] / 255]
        self.tiling, self.offset, self.wrap, self.filter = tiling, offset, wrap, filter
        while filter == "trilinear" and len(self.levels[-1]) > 1:
            half = len(self.levels[-1]) // 2
            self.levels.append(self.levels[-1].reshape(half, 2, half, 2, 4).mean((1, 3)))

    def tiled(self, uv):
        return uv * self.tiling + self.offset

    def texel(self, level, place):
        side, place = len(level), place.astype(int)
        if self.wrap == "mirror":
            place = np.minimum(place % (2 * side), -(place + 1) % (2 * side))
        place = place % side if self.wrap == "repeat" else place.clip(0, side - 1)
        return level[place[..., 1], place[..., 0]]

    def bilinear(self, level, at):
        place = at * len(level) - 0.5
        corner, share = np.floor(place), place % 1
        rows = [mix(self.texel(level, corner + (0, y)), self.texel(level, corner + (1, y)),
                    share[..., :1]) for y in (0, 1)]
        return mix(*rows, share[..., 1:])

    def at(self, at):
        side = len(self.levels[0])
        if self.filter == "nearest":
            return self.texel(self.levels[0], np.floor(at * side))
        steps = [np.linalg.norm(other - at[::2, ::2], axis=2) for other in (at[::2, 1::2], at[1::2, ::2])]
        longer = np.maximum(*steps).repeat(2, 0).repeat(2, 1) * side
        detail = np.log2(np.maximum(longer, 1)).clip(0, len(self.levels) - 1)[..., None]
        return sum(np.maximum(1 - abs(detail - index), 0) * self.bilinear(level, at)
                   for index, level in enumerate(self.levels))

    def __call__(self, uv):
        return self.at(self.tiled(uv))


def sonar_glow(s, points, t):
    if s["mode"] == "spherical":
        distance = np.linalg.norm(points - s["origin"], axis=-1)
    else:
        distance = points @ unit(s["direction"])
    phase = ((distance - s["speed"] * t) / s["interval"]) % 1
    wave = (phase ** s["exponent"] + (1 - phase) ** (4 * s["exponent"])) / 2
    return np.multiply(s["wave_color"], s["amplitude"] * wave[..., None]) + s["add_color"]


def ripple_margin(s, gradient, noise, uv, t):
    """At least 0 where the ripple is drawn."""
    a, scroll = gradient.tiled(uv), t * np.array(s["speed"])
    ring = gradient.at(a + scroll)[..., 0] * (1 - a[..., 1] if s["edge_fade"] else 1)
    return ring - (1 - noise.at(noise.tiled(uv) + scroll)[..., 0]) - s["threshold"]


def honeycomb(p, scale):
    cell = np.array([0.692, 0.4]) * scale

    def hexagon(p):
        q = abs(p % cell - cell / 2)
        return np.maximum(q[..., 0] + 0.57735 * q[..., 1], 1.1547 * q[..., 1]) - 0.22 * scale

    return np.minimum(hexagon(p), hexagon(p + cell / 2))


def stage_color(s, points, t):
    """Without the mirror."""
    p = (points - s["center"])[..., [0, 2]]
    r, spectra = np.linalg.norm(p, axis=-1), np.array(s["spectra"])
    d = abs(r - s["ring_drift"] * t) / s["ring_stride"]
    k = np.floor(d)
    place, speed = ((43758.5453 * np.sin(a)) % 1 for a in (k, k * k))
    thickness = mix(s["ring_thickness_min"], s["ring_thickness_max"], np.linalg.norm(spectra))
    gap = max(1 - thickness, 0.01)
    across = np.maximum((1 - abs(2 * (d % 1) - 1) - gap) / gap, 0)
    turn = np.arctan2(p[..., 1], p[..., 0]) / 6.28318 + 0.5 + place
    turn += t * mix(s["ring_speed_min"], s["ring_speed_max"], speed)
    trail = np.maximum(0.3 - turn % 1, 0) * across
    pulse = np.maximum((r - s["pulse_speed"] * t) % s["pulse_outer"] - s["pulse_inner"], 0)
    grid = (honeycomb(p, s["grid_scale"]) > 0) * (0.1 * FLOOR_LIT + pulse * s["grid_emission"])
    return trail[..., None] * (0.5 + spectra[:3] * s["ring_emission"]) + grid[..., None] * s["grid_color"]


TAPS = np.array([(0, 0), (0.108, -0.955), (-0.475, -0.842), (0.724, -0.657), (-0.023, 0.796),
                 (-0.831, -0.702), (0.324, 0.258), (0.319, -0.222), (-0.363, -0.731)])


def ocean_color(s, tex, uv, t):
    w, pure, beta = s["water_speed"] * t / 20, s["pure"], s["glint"]
    a = 0.5 + 0.5 * np.sin(s["swell_frequency"] * np.linalg.norm(uv, axis=2) - s["swell_speed"] * t)
    m = tex["map"].at(tex["map"].tiled(uv) + t * np.array(s["map_flow"]))
    b = tex["bump"].tiled(uv)
    turned = np.dstack([1 - b[..., 1], b[..., 0]])

    def normal(shift):
        return (tex["bump"].at(b + shift + (0.5 * w, 0)) + tex["bump"].at(turned + shift + (0.3 * w, 0)) - 1)[..., :3]

    shift = s["refract"] * normal(0)[..., :2]
    light = np.maximum(normal(shift).sum(2) / np.sqrt(3), 0)[..., None]
    c = mix(tex["light"](uv), tex["dark"](uv), mix(m[..., 1], m[..., 0], a)[..., None])
    c = mix(c, np.array(s["pure_color"]), pure) * (1.2, 1.2, 1.2, 1)
    gamma = m[..., 2] * a * (1 - 0.8 * pure) + 0.8 * beta * m[..., 3] * (1 - a * (1 - pure))
    c += np.minimum(0.2, np.maximum(gamma * mix(beta, 1, pure), 0) ** 5)[..., None]
    c[..., :3] *= 1 + s["strength"] * light
    if "depth" in tex:
        d, noise = tex["depth"](uv)[..., 3:], tex["noise"](uv)[..., :1]
        c[..., :3] *= 1 + light * (1 - np.minimum(1, 2 * d))
        e = 1 - np.minimum(d, s["foam_depth"]) / s["foam_depth"]
        for delay in (0, s["wave_delta"]):
            surge = np.sin(s["wave_speed"] * t / 20 + delay + noise * s["noise_range"])
            at = np.dstack([e + s["wave_range"] * surge, np.ones_like(e)]) + shift
            c[..., :3] += e * noise * (1 - surge) / 2 * tex["wave"](at)[..., :3]
        c[..., 3:] = np.minimum(1, 1.5 * d)
    return c * (1, 1, 1, s["alpha"])
