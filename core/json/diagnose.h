// Explains why text is not JSON, which cJSON cannot.
#pragma once

#include "core/json/tokens.h"

// Takes a tokenizer at the start of the text. Fails with the first fault, as
// "name:line:column: cause", and succeeds if there is none.
bool json_diagnose(Tokenizer tokenizer, const char *name);
