#include "compiler/reasons.h"

static const struct {
    const char *construct, *remedy;
} WORDS[] = {
#define X(name, construct, remedy) {construct, remedy},
    REASONS(X)
#undef X
};

const Position *position_in_users_code(const Position *position) {
    for (const Position *at = position; at; at = at->caller)
        if (at->method->owner->is_users) return at;
    return position;
}

// The method that the user's code called, on the way to `inner`.
static const JavaMethod *called_from(const Position *outer, const Position *inner) {
    while (inner->caller != outer) inner = inner->caller;
    return inner->method;
}

void reason_describe(const Reason *reason, Error *sentence) {
    fail(sentence, WORDS[reason->kind].construct, reason->subject);
    const Position *place = position_in_users_code(reason->position);
    if (!place) {
        fail(sentence, "the lambda %s; %s", sentence->text, WORDS[reason->kind].remedy);
        return;
    }
    if (place != reason->position) {
        const JavaMethod *callee = called_from(place, reason->position);
        fail(sentence, "calls %s.%s, which %s", callee->owner->name, callee->name, sentence->text);
    }
    const JavaClass *owner = place->method->owner;
    fail(sentence, "%s.%s (%s:%d) %s; %s", owner->name, place->method->name,
         owner->source_file ? owner->source_file : "unknown source", place->line, sentence->text,
         WORDS[reason->kind].remedy);
}
