// A parallel stream, read into what the compiler needs. The source and the stages are a chain of live
// objects, so they compile like any other code; the JDK's tasks and terminal operations are not compiled.
#pragma once

#include "compiler/world.h"

// What becomes of the values that reach the end of the chain. The stub knows these numbers.
typedef enum {
    TERMINAL_EACH,    // they go to the plan's function, if it has one
    TERMINAL_COLLECT, // they go to the host in order, through the plan's function if it has one
    TERMINAL_FIND,    // the first goes to the host
    // The rest fold them into one jw_total.
    TERMINAL_COUNT,
    TERMINAL_SUM,
    TERMINAL_STATISTICS,
    TERMINAL_REDUCE // with the plan's function
} Terminal;

typedef struct {
    JavaType element; // int or long: a number in a range, or an index
    JavaType output;
    Terminal terminal;
    bool commutes;     // the order of a fold makes no difference
    bool has_identity; // for a reduction to start from
    int64_t identity;
    bool may_chain;      // its thread is no virtual one, which could move between calls
    bool has_stages;     // so it may pay to collect the values if the function cannot be compiled
    bool expands;        // an element may have several outputs
    JavaObject head;     // accepts each element
    JavaObject function; // or NULL

    const struct SampledLoop *loop; // for a survey: the one element runs this, and there is no head
} Plan;

static inline bool terminal_folds(Terminal terminal) {
    return terminal >= TERMINAL_COUNT;
}

// Whether its function adds to each value what a collector would work out from it.
static inline bool plan_has_keys(const Plan *plan) {
    return plan->terminal == TERMINAL_COLLECT && plan->function;
}

// Gives the plan references of its own, made from those that it has. Release it even if this fails.
static inline bool plan_convert(Plan *plan, JavaObject (*convert)(JavaObject)) {
    bool has_function = plan->function;
    plan->head = convert(plan->head);
    plan->function = has_function ? convert(plan->function) : NULL;
    return plan->head && has_function == (plan->function != NULL);
}

static inline void plan_release(const Plan *plan, const World *world) {
    world->release(plan->head);
    world->release(plan->function);
}
