// Finds the word that a misspelt one was probably meant to be.
#pragma once

// Begin with {.word = misspelt}, offer every candidate, and read `nearest`.
typedef struct {
    const char *word;
    const char *nearest; // NULL while nothing has come close
    int distance;
} Spelling;

void spelling_offer(Spelling *spelling, const char *candidate);

// Offers each word of a list that ends with NULL, or is NULL.
void spelling_offer_all(Spelling *spelling, const char *const *candidates);
