#include "runtime/identities.h"

#include "base/macros.h"
#include "base/os_memory.h"

bool identities_reserve(Identities *identities, size_t more) {
    size_t needed = (identities->count + more) * 3 / 2 + 1;
    if (needed <= identities->capacity) return true;
    Identities larger = {.capacity = MAX(needed, 4 * identities->capacity), .count = identities->count};
    larger.places = os_allocate_table(larger.capacity * sizeof(Identity));
    if (!larger.places) return false;
    for (const Identity *old = identities->places; old != identities->places + identities->capacity; old++)
        if (old->region) *identities_find(&larger, old->hash, old->domain) = *old;
    identities_free(identities);
    *identities = larger;
    return true;
}

void identities_free(Identities *identities) {
    os_free_table(identities->places, identities->capacity * sizeof(Identity));
    *identities = (Identities){0};
}
