// What stands in for the shaders that come with Unity, which a material names by number.
#pragma once

#include "core/unity/keywords.h"
#include "core/unity/project/material.h"

typedef struct {
    long long file_id;
    const char *effect;   // one of ours that draws a plain material of it, or NULL
    const char *stand_in; // the built-in file that draws any
    const char *keywords[3];
    const char *state; // JSON: values for the stand-in, over the material's; or NULL
    int queue;         // 0 for the stand-in's own
} BuiltInShader;

// NULL for one that is not supported.
const BuiltInShader *built_in_shader(long long file_id);

// A parameter of `effect`, and the property that it is taken from.
typedef struct {
    const char *parameter, *property;
    MatKind kind;
} PlainValue;

enum { MAX_PLAIN_VALUES = 12 };

// What `effect` takes from the material: how many values, or 0 if it cannot draw it.
int built_in_plain_values(const BuiltInShader *shader, const UnityMaterial *material,
                          const Keywords *keywords, PlainValue values[MAX_PLAIN_VALUES]);
