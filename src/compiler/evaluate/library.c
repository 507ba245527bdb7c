// The JDK's methods whose bytecode is missing, or would not do on a device, and what is done instead.
#include "base/pattern.h"
#include "compiler/evaluate/evaluator.h"

#include <math.h>
#include <string.h>

static Value *do_nothing(Evaluator *evaluator, Call *call) {
    (void)evaluator, (void)call;
    return NULL;
}

static Value *mirror_of(Evaluator *evaluator, Region *region, Value *reference, void *context) {
    (void)reference, (void)context;
    if (region->lambda) return build_exit(evaluator, REASON_OUTSIDE, "the class of a lambda");
    return read_literal(evaluator, region->type->handle);
}

// Most calls only check for null, as javac does for a method reference.
static Value *get_class(Evaluator *evaluator, Call *call) {
    return for_each_class(evaluator, call->arguments[0], mirror_of, NULL);
}

static Value *random_bits(Evaluator *evaluator, Call *call) {
    (void)call;
    return build(evaluator, (Value){.op = OP_RANDOM, .type = TYPE_LONG}, NULL, NULL);
}

static Value *random_fraction(Evaluator *evaluator, Call *call) {
    Value *bits =
        build_op(evaluator, OP_USHR, TYPE_LONG, random_bits(evaluator, call), build_int(evaluator, 11));
    return build_op(evaluator, OP_MUL, TYPE_DOUBLE, build_conversion(evaluator, bits, TYPE_DOUBLE),
                    value_constant(evaluator->graph, TYPE_DOUBLE, double_to_bits(0x1p-53)));
}

static Value *math(Evaluator *evaluator, const char *name, Value *argument) {
    return call_static(evaluator, (MemberName){"java.lang.Math", name, "(D)D"}, &argument, 1);
}

static Value *times(Evaluator *evaluator, double factor, Value *value) {
    return build_op(evaluator, OP_MUL, TYPE_DOUBLE,
                    value_constant(evaluator->graph, TYPE_DOUBLE, double_to_bits(factor)), value);
}

// ThreadLocalRandom inherits a method that locks it. No one can tell its numbers from Box and Muller's.
static Value *next_gaussian(Evaluator *evaluator, Call *call) {
    EACH (region, call->arguments[0]->targets.regions) {
        if (strcmp((*region)->type->name, "java.util.concurrent.ThreadLocalRandom") == 0) continue;
        if (!is_all_fresh(call->arguments[0])) return build_exit(evaluator, REASON_SHARED_RANDOM, NULL);
        return call_bytecode(evaluator, call);
    }
    Value *logarithm = math(evaluator, "log1p", times(evaluator, -1, random_fraction(evaluator, call)));
    Value *radius = math(evaluator, "sqrt", times(evaluator, -2, logarithm));
    return build_op(evaluator, OP_MUL, TYPE_DOUBLE, radius,
                    math(evaluator, "cos", times(evaluator, 2 * M_PI, random_fraction(evaluator, call))));
}

static Value *thread_local_random(Evaluator *evaluator, Call *call) {
    (void)call;
    return read_named_static(evaluator, "Ljava/util/concurrent/ThreadLocalRandom;", "instance");
}

// A generator that was given no seed mixes the time into a random one.
static Value *nano_time(Evaluator *evaluator, Call *call) {
    (void)call;
    if (evaluator->frame && strcmp(current_class(evaluator)->name, "java.util.Random") == 0)
        return build_long(evaluator, 0);
    return build_exit(evaluator, REASON_NATIVE, "java.lang.System.nanoTime");
}

#define ATOMIC "java.util.concurrent.atomic."
#define UNSAFE "jdk.internal.misc.Unsafe"

// Names and descriptors are patterns, in which * is any text.
static const struct {
    const char *owner, *name, *descriptor;
    Handler *handler;
} HANDLERS[] = {
    {"java.util.stream.JwarpStreamOutlet", "accept", "*", call_outlet},
    {"java.util.stream.JwarpStreamOutlet", "cancellationRequested", "*", call_outlet_is_settled},
    {"java.util.stream.JwarpStreamStore", "nextElement", "*", call_element_number},

    {"java.lang.Object", "getClass", "*", get_class},
    {"java.lang.Object", "clone", "*", call_clone},
    {"java.lang.System", "arraycopy", "*", call_arraycopy},
    {"java.util.Arrays", "copyOf", "(\\[L*Ljava/lang/Class;)*", call_typed_copy},
    {"java.util.Arrays", "copyOfRange", "(\\[L*Ljava/lang/Class;)*", call_typed_copy},
    {"java.util.Arrays", "sort", "(\\[[BCSIJFD]*", call_sort},
    {"java.util.Arrays", "parallelSort", "(\\[[BCSIJFD]*", call_sort},
    {"java.util.Arrays", "stream", "*", call_array_stream},
    {"java.util.Collection", "*[sS]tream", "()*", call_collection_stream},

    {"java.lang.Math", "random", "*", random_fraction},
    {"java.lang.StrictMath", "random", "*", random_fraction},
    {"java.util.concurrent.ThreadLocalRandom", "current", "*", thread_local_random},
    {"java.util.concurrent.ThreadLocalRandom", "nextSeed", "*", random_bits},
    {"java.util.Random", "nextGaussian", "()D", next_gaussian},
    {"java.util.Random", "seedUniquifier", "*", random_bits},
    {"java.lang.System", "nanoTime", "*", nano_time},

    {ATOMIC "AtomicInteger", "*And*", "*", call_atomic},
    {ATOMIC "AtomicLong", "*And*", "*", call_atomic},
    {ATOMIC "AtomicIntegerArray", "*And*", "*", call_atomic},
    {ATOMIC "AtomicLongArray", "*And*", "*", call_atomic},
    {ATOMIC "LongAdder", "add", "*", call_atomic},
    {ATOMIC "DoubleAdder", "add", "*", call_atomic},
    {UNSAFE, "compareAndSet[IL]*", "*", call_unsafe_on_atomic},
    {UNSAFE, "get[IL]*Volatile", "*", call_unsafe_on_atomic},

    {UNSAFE, "*Fence", "*", do_nothing},
    {UNSAFE, "get[BCSILFD]*", "(" OBJECT "J)?", call_unsafe_access},
    {UNSAFE, "put[BCSILFD]*", "(" OBJECT "J?)V", call_unsafe_access},
    {"java.lang.foreign.MemorySegment", "[gs]et*", "(*/ValueLayout$Of*", call_segment_access},
    {"jdk.internal.foreign.AbstractMemorySegmentImpl", "[gs]et*", "(*/ValueLayout$Of*", call_segment_access},
};

Handler *find_handler(MemberName method) {
    for (size_t row = 0; row < COUNT_OF(HANDLERS); row++)
        if (strcmp(HANDLERS[row].owner, method.owner) == 0 &&
            matches_pattern(HANDLERS[row].name, method.name) &&
            matches_pattern(HANDLERS[row].descriptor, method.descriptor))
            return HANDLERS[row].handler;
    return NULL;
}

// These would end in a lock or a native method, but only after much code that can never run here.
static const struct {
    const char *owner, *name;
    ReasonKind reason;
} OUTSIDE[] = {
    {"java.lang.StringBu*", "*", REASON_TEXT},
    {"java.lang.String", "format*", REASON_TEXT},
    {"java.lang.String", "valueOf", REASON_TEXT},
    {"java.lang.[BDFILS]*", "to*String", REASON_TEXT},
    {"java.util.Formatter", "*", REASON_TEXT},
    {"java.text.*", "*", REASON_TEXT},
    {"java.lang.Throwable", "*", REASON_THROW},
    {"java.lang.Thread*", "*", REASON_OUTSIDE},
    {"java.lang.invoke.*", "*", REASON_OUTSIDE},
    {"java.lang.reflect.*", "*", REASON_OUTSIDE},
    {"java.io.*", "*", REASON_OUTSIDE},
    {"java.net.*", "*", REASON_OUTSIDE},
    {"java.nio.[cf][hi]*", "*", REASON_OUTSIDE},
    {"java.util.concurrent.locks.*", "*", REASON_LOCK},
    {"java.util.logging.*", "*", REASON_OUTSIDE},
    {"java.util.regex.*", "*", REASON_OUTSIDE},
    {"java.util.stream.StreamSupport", "*", REASON_OUTSIDE},
};

bool exit_if_outside(Evaluator *evaluator, const char *owner, const char *name) {
    for (size_t row = 0; row < COUNT_OF(OUTSIDE) && strncmp(owner, "java.", 5) == 0; row++) {
        if (!matches_pattern(OUTSIDE[row].owner, owner) ||
            !matches_pattern(OUTSIDE[row].name, name ? name : ""))
            continue;
        build_exit(evaluator, OUTSIDE[row].reason, owner);
        return true;
    }
    return false;
}
