"""Looking at a model from the front, where a picture's right and up are the file's +x and +y."""

import numpy as np

BLUE = [0, 0, 255]  # the background

# Its rows run from the top, so a square that wears it looks like it.
SWATCH = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 255, 255], [255, 255, 0]]])


def front_view(mesh, reach=1, pixels=16, behind=False, scene=None, **keys):
    """It shows from -reach to reach each way, in flat white light."""
    return {"size": [pixels, pixels], "antialias": "none", "background": [0, 0, 1],
            "ambient": [1, 1, 1], "lights": [],
            "camera": {"position": [0, 0, -50 if behind else 50], "ortho_size": reach},
            "objects": [{"mesh": mesh, **keys}], **(scene or {})}


def saved(sonarfx, model):
    """A file's name, for either that or a Gltf."""
    return model if isinstance(model, str) else sonarfx.write("model.glb", model.glb()).name


def quarters(sonarfx, model, **keys):
    """The colours at the middle of the four quarters of the square from -1 to 1."""
    return sonarfx.picture(front_view(saved(sonarfx, model), **keys))[4::8, 4::8, :3]


def colour(sonarfx, model, **keys):
    """Of a model that fills that square with one."""
    [only] = np.unique(quarters(sonarfx, model, **keys).reshape(-1, 3), axis=0)
    return only.tolist()


def outline(sonarfx, model, time=0, reach=4, **keys):
    """The left, bottom, right and top of what is drawn, in the file's units, to 1/128 of `reach`."""
    picture = sonarfx.picture(front_view(saved(sonarfx, model), reach, 256, **keys), time=time)
    rows, columns = np.nonzero((picture[..., :3] != BLUE).any(axis=2))
    edges = [columns.min() - 128, 127 - rows.max(), columns.max() - 127, 128 - rows.min()]
    return [edge * reach / 128 for edge in edges]


def refusal(sonarfx, model, command="check", **keys):
    sonarfx.write("scene.json", front_view(saved(sonarfx, model), **keys))
    return sonarfx(command, "scene.json", status=2).stderr
