// XXH3 is compiled in, once for each instruction set: the shared library uses only SSE2.
#include "core/image/row_hashes.h"

#include "core/simd/lanes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

void LANES_NAME(hash_rows)(size_t row_bytes, const Band *band, uint64_t *hashes) {
    for (int y = 0; y < band->rows; y++)
        hashes[band->top + y] = XXH3_64bits(band->pixels + y * band->stride, row_bytes);
}
