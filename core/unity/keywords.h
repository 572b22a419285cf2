// The keywords that choose a shader's variant.
#pragma once

#include "core/base/names.h"
#include "core/unity/hlsl/pragmas.h"
#include "core/unity/shaderlab/shaderlab.h"

enum { MAX_KEYWORDS = 1024 };

// A word that begins with this is no keyword, but a LightMode whose passes a material turns off.
enum { DISABLED_PASS = '-' };

// Its words are not its own. Release it with free(keywords.items).
typedef LIST(const char *) Keywords;

bool keywords_have(const Keywords *keywords, const char *word);

// `light_mode` may be NULL.
bool keywords_disable(const Keywords *keywords, const char *light_mode);

// Turns one on or off.
bool keywords_set(Keywords *keywords, const char *word, bool is_on, Error *error);

// The `index`th keyword that a property's drawer controls, in the arena; "" after the last.
const char *drawer_keyword(const LabProperty *property, int index, Arena *arena, Error *error);

// Does what Unity's inspector does when the property is given this value.
bool keywords_follow(Keywords *keywords, const LabProperty *property, double value, Arena *arena,
                     Error *error);

// Adds the macros that a program has with these keywords: one of each of its sets at most.
bool keywords_define(const Keywords *keywords, const Pragmas *pragmas, Names *macros, Error *error);
