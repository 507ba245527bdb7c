// Finds the objects that a census has met already, by their identity hashes. Two objects may share a hash,
// so what it finds is only a candidate.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t hash;
    int32_t row;
    uint16_t region; // 0 while the place is free
    uint16_t domain; // objects of different domains are never taken for the same
} Identity;

typedef struct {
    Identity *places;
    size_t capacity, count;
} Identities;

bool identities_reserve(Identities *identities, size_t more);
void identities_free(Identities *identities);

static inline Identity *identities_home(const Identities *identities, uint32_t hash) {
    return &identities->places[(uint64_t)(hash * 0x9e3779b9U) * identities->capacity >> 32];
}

// Returns the place of its like, or a free one.
static inline Identity *identities_find(const Identities *identities, uint32_t hash, uint16_t domain) {
    Identity *place = identities_home(identities, hash);
    while (place->region && (place->hash != hash || place->domain != domain))
        if (++place == identities->places + identities->capacity) place = identities->places;
    return place;
}
