// Reads an index as a sum of multiples of other values, with one call's sizes.
#pragma once

#include "compiler/ranges.h"

enum {
    MAX_TERMS = 16
};

typedef struct {
    const Value *value;
    int32_t factor; // modulo 2^32, like the index itself
} Term;

typedef struct {
    int32_t constant;
    Term terms[MAX_TERMS];
    int count, visits;
} Sum;

// False if it is too intricate.
bool sum_of(const Ranges *ranges, const Value *index, Sum *sum);
// Likewise.
bool add_multiple(const Ranges *ranges, Sum *sum, const Value *value, int32_t factor);
int32_t factor_of(const Sum *sum, const Value *value);
// Whether the term is fixed for the element, and the other sum has it too.
bool is_shared_with(const Term *term, const Sum *other);

#define EACH_TERM(term, sum) for (const Term *term = (sum)->terms; term < (sum)->terms + (sum)->count; term++)
