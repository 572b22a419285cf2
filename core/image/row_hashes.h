// Hashing the rows of a band while it is in cache.
#pragma once

#include "core/image/image.h"
#include "core/simd/isa.h"

// Sets hashes[band->top + y] to the XXH3-64 of each row y.
typedef void HashRows(size_t row_bytes, const Band *band, uint64_t *hashes);
ISA_DECLARE(HashRows, hash_rows);
