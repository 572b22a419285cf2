// [Attribute] _Name ("Label", Type) = default
#include "core/unity/shaderlab/properties.h"

#include <ctype.h>

// Each argument is made of words, which are joined as they are in a keyword.
static bool read_choices(Scanner *scanner, LabProperty *property) {
    property->choice_count = 0;
    if (!scanner_accept(scanner, "("))
        return true;
    while (!scanner_accept(scanner, ")")) {
        if (property->choice_count == LAB_MAX_CHOICES)
            return scanner_fail(scanner, scanner->token.line, "there are over %d keywords",
                                LAB_MAX_CHOICES);
        const char *choice = scanner_text(scanner, LAB_WORD, "a keyword");
        for (int words = 1; choice && scanner->token.kind == LAB_WORD && words < 8; words++) {
            const char *more = scanner_text(scanner, LAB_WORD, "a keyword");
            choice =
                more ? arena_format(scanner->arena, scanner->error, "%s_%s", choice, more) : NULL;
        }
        if (!choice)
            return false;
        property->choices[property->choice_count++] = choice;
        scanner_accept(scanner, ",");
    }
    return true;
}

// Most attributes only arrange Unity's inspector.
static bool read_attribute(Scanner *scanner, LabProperty *property) {
    static const char *const drawers[] = {"Toggle",
                                          "ToggleOff",
                                          "KeywordEnum",
                                          "MaterialToggle",
                                          "MaterialToggleOff",
                                          "MaterialKeywordEnum",
                                          NULL};
    Scanner inside = *scanner;
    scanner_advance(&inside);
    property->is_hdr |= scanner_sees(&inside, "HDR");
    property->is_gamma |= scanner_sees(&inside, "Gamma");
    property->is_normal_map |= scanner_sees(&inside, "Normal");
    const int drawer = scanner_accept_any(&inside, drawers);
    if (drawer >= 0)
        property->drawer = DRAWER_TOGGLE + drawer % 3;
    return (drawer < 0 || read_choices(&inside, property)) && scanner_skip_group(scanner, "[", "]");
}

static bool read_type(Scanner *scanner, LabProperty *property) {
    static const char *const names[] = {"Float",   "Int",       "Integer", "Color", "Vector",
                                        "2D",      "Rect",      "Any",     "Cube",  "3D",
                                        "2DArray", "CubeArray", NULL};
    static const LabType types[] = {LAB_NUMBER,        LAB_NUMBER,        LAB_NUMBER,
                                    LAB_COLOR,         LAB_VECTOR,        LAB_TEXTURE,
                                    LAB_TEXTURE,       LAB_TEXTURE,       LAB_CUBE,
                                    LAB_OTHER_TEXTURE, LAB_OTHER_TEXTURE, LAB_OTHER_TEXTURE};
    if ((property->has_range = scanner_accept(scanner, "Range")))
        return scanner_expect(scanner, "(") && scanner_number(scanner, &property->range[0]) &&
               scanner_expect(scanner, ",") && scanner_number(scanner, &property->range[1]) &&
               scanner_expect(scanner, ")");
    const int type = scanner_accept_any(scanner, names);
    if (type < 0)
        return scanner_reject(scanner, "a property's type, such as Float, Color or 2D");
    property->type = types[type];
    return true;
}

static bool read_default(Scanner *scanner, LabProperty *property) {
    if (property->type >= LAB_TEXTURE)
        return (property->picture = scanner_text(scanner, LAB_STRING, "a texture's default")) &&
               (!scanner_sees(scanner, "{") || scanner_skip_group(scanner, "{", "}"));
    if (property->type == LAB_NUMBER)
        return scanner_number(scanner, property->value);
    property->value[3] = 1;
    bool ok = scanner_expect(scanner, "(") && scanner_number(scanner, property->value);
    for (int i = 1; ok && i < 4 && scanner_accept(scanner, ","); i++)
        ok = scanner_number(scanner, &property->value[i]);
    return ok && scanner_expect(scanner, ")");
}

static bool read_property(Scanner *scanner, LabProperty *property) {
    while (scanner_sees(scanner, "["))
        if (!read_attribute(scanner, property))
            return false;
    property->line = scanner->token.line;
    if (!isalpha((unsigned char)*scanner->token.text) && *scanner->token.text != '_')
        return scanner_reject(scanner, "a property's name");
    return (property->name = scanner_text(scanner, LAB_WORD, "a property's name")) &&
           scanner_expect(scanner, "(") &&
           (property->label = scanner_text(scanner, LAB_STRING, "a label in quotes")) &&
           scanner_expect(scanner, ",") && read_type(scanner, property) &&
           scanner_expect(scanner, ")") && scanner_expect(scanner, "=") &&
           read_default(scanner, property);
}

bool read_properties(Scanner *scanner, ShaderLab *lab) {
    if (lab->properties)
        return scanner_fail(scanner, scanner->token.line, "there is a second Properties block");
    if (!scanner_expect(scanner, "{"))
        return false;
    LabProperty **end = &lab->properties;
    for (int count = 0; !scanner_accept(scanner, "}"); count++) {
        if (count == LAB_MAX_PROPERTIES)
            return scanner_fail(scanner, scanner->token.line, "over the limit of %d properties",
                                LAB_MAX_PROPERTIES);
        LabProperty *property = arena_new(scanner->arena, 1, sizeof *property, scanner->error);
        if (!property || !read_property(scanner, property))
            return false;
        if (!shaderlab_property(lab, property->name)) {
            *end = property;
            end = &property->next;
        }
    }
    return true;
}
