// cJSON parses the text's tokens. Only if that fails is the text read again, to say why.
#include "core/json/json.h"

#include <assert.h>
#include <stdlib.h>

#include "core/base/limits.h"
#include "core/json/diagnose.h"
#include "core/os/file.h"

// The tokens alone, as strict JSON that ends with a NUL. Literals stay apart, as "1 2" is not 12.
static bool join_tokens(Tokenizer tokenizer, Bytes *strict) {
    while (tokenizer_next(&tokenizer) && tokenizer.token.kind != TOKEN_UNKNOWN) {
        const Token token = tokenizer.token;
        if (token.kind == TOKEN_END)
            return list_append(strict, 0, tokenizer.error);
        if (!list_extend(strict, token.text, token.length, tokenizer.error) ||
            (token.kind == TOKEN_LITERAL && !list_append(strict, ' ', tokenizer.error)))
            return false;
    }
    return false;
}

cJSON *json_parse(const char *text, size_t size, const char *name, const JsonRules *rules,
                  Error *error) {
    assert(text[size] == 0);
    const Tokenizer start = {.at = text + text_byte_order_mark_size(text, size),
                             .end = text + size,
                             .rules = rules,
                             .error = error};
    Bytes strict = {0};
    cJSON *json = join_tokens(start, &strict)
                      ? cJSON_ParseWithLengthOpts((char *)strict.items, strict.count, NULL, true)
                      : NULL;
    free(strict.items);
    if (!json && json_diagnose(start, name))
        (void)fail_memory(error); // the only other way to fail
    return json;
}

cJSON *json_parse_file(const char *path, const JsonRules *rules, Error *error) {
    Bytes text = {0};
    cJSON *json = file_read(path, LIMIT_JSON_BYTES, &text, error)
                      ? json_parse((const char *)text.items, text.count, path, rules, error)
                      : NULL;
    free(text.items);
    return json;
}
