"""Writes Unity's files for tests: shaders, materials and .meta files."""

import hashlib

import numpy as np

FLAT_CAMERA = {"position": [0, 0, -5], "ortho_size": 0.5, "near": 1, "far": 9}
BUILT_IN = "0000000000000000f000000000000000"

VERTEX = """
struct Varyings { float4 position : SV_POSITION; float2 uv : TEXCOORD0; };
Varyings vert(appdata_base v) {
    Varyings o = {UnityObjectToClipPos(v.vertex), v.texcoord.xy};
    return o;
}
"""


def program(code, vertex=VERTEX):
    return f'CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n#include "UnityCG.cginc"\n{vertex}\n{code}\nENDCG'


def color_pass(expression, state="", declarations=""):
    return f"Pass {{ {state}\n{program(f'{declarations} float4 frag(Varyings i) : SV_Target {{ return {expression}; }}')}\n}}"


def shader(body, properties="", name="Test", after=""):
    return f'Shader "{name}" {{\nProperties {{ {properties} }}\nSubShader {{\n{body}\n}}\n{after}\n}}\n'


def surface(options, code, properties="", state="", after=""):
    return shader(f"{state}\nCGPROGRAM\n#pragma surface surf {options}\n{code}\nENDCG", properties, after=after)


def card(effect, z=0, **keys):
    """A quad that fills the flat camera's view."""
    return {"mesh": "quad", "position": [0, 0, z], "effect": effect, **keys}


def flat_scene(*objects, size=(1, 1), **keys):
    return {"size": list(size), "depth": 16, "antialias": "none", "background": [0, 0, 0], "camera": FLAT_CAMERA,
            "objects": list(objects), **keys}


def colors(sonarfx, scene, *options, time=0):
    """A 16-bit scene's picture, from 0 to 1."""
    return sonarfx.picture(scene, *options, time=time) / 65535


def middle(sonarfx, scene, *options, time=0):
    picture = colors(sonarfx, scene, *options, time=time)
    return picture[len(picture) // 2, picture.shape[1] // 2]


def close(found, wanted, within=0.003):
    return np.abs(np.asarray(found)[:len(wanted)] - wanted).max() <= within


def probe(sonarfx, expressions, declarations="", properties="", state="", effect=None, item=None, time=0, **keys):
    """The values of float4 expressions, from -32 to 32, in a fragment at an object's own origin."""
    chosen = "".join(f"if (column == {i}) value = {expression};\n" for i, expression in enumerate(expressions))
    code = f"""{declarations}
        float4 vert(float4 corner : POSITION) : SV_POSITION {{ return float4(2 * corner.xy, 0, 1); }}
        float4 frag(float4 pixel : SV_POSITION) : SV_Target {{
            int column = pixel.x, row = 4 - pixel.y;
            float4 value = 0;
            {chosen}
            return value[row] / 64 + 0.5;
        }}"""
    sonarfx.write("probe.shader", shader(f"Pass {{ Cull Off {state}\n{program(code, '')}\n}}", properties))
    probed = {**card({"type": "probe.shader", **(effect or {})}), **(item or {})}
    picture = colors(sonarfx, flat_scene(probed, size=(len(expressions), 4), **keys), time=time)[..., 0].T
    if keys.get("color_space") == "linear":
        picture = decode(picture)
    return dict(zip(expressions, (picture - 0.5) * 64))


def decode(encoded):
    encoded = np.asarray(encoded, float)
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def mismatches(found, wanted):
    return {name: (found[name].round(3).tolist(), value) for name, value in wanted.items()
            if not close(found[name], np.broadcast_to(value, 4) if np.isscalar(value) else value)}


# ---- Projects

def guid(path):
    return hashlib.md5(path.encode()).hexdigest()


def asset(sonarfx, path, content, importer=""):
    """Writes a file and its .meta, and returns a reference to it."""
    sonarfx.write(path, content)
    sonarfx.write(f"{path}.meta", f"fileFormatVersion: 2\nguid: {guid(path)}\n{importer}")
    return f"{{fileID: 4800000, guid: {guid(path)}, type: 3}}"


def built_in(number):
    return f"{{fileID: {number}, guid: {BUILT_IN}, type: 0}}"


def entries(values, layout):
    forms = {"data": "      data:\n        first:\n          name: {}\n        second:{}\n",
             "pairs": "    - first:\n        name: {}\n      second:{}\n",
             "named": "    - {}:{}\n"}
    return "\n" + "".join(forms[layout].format(*entry) for entry in values.items()) if values else " []\n"


def material(shader_reference, floats=None, vectors=None, textures=None, layout="named", more="", saved=""):
    """`textures` gives each name a reference, and optionally its tiling and offset."""
    def texture(reference, x=1, y=1, right=0, up=0):
        lines = [f"m_Texture: {reference}", f"m_Scale: {{x: {x}, y: {y}}}", f"m_Offset: {{x: {right}, y: {up}}}"]
        return "".join(f"\n          {line}" for line in lines)

    return ("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!21 &2100000\nMaterial:\n  serializedVersion: 6\n"
            f"  m_Name: Test\n  m_Shader: {shader_reference}\n{more}  m_SavedProperties:\n{saved}"
            "    m_TexEnvs:" + entries({name: texture(*value) for name, value in (textures or {}).items()}, layout) +
            "    m_Floats:" + entries({name: f" {value}" for name, value in (floats or {}).items()}, layout) +
            "    m_Colors:" + entries({name: " {{r: {}, g: {}, b: {}, a: {}}}".format(*value)
                                       for name, value in (vectors or {}).items()}, layout))
