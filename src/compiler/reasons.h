// Every reason for which an element, or a whole site, is left to the JVM.
#pragma once

#include "base/error.h"
#include "compiler/world.h"

// name, what the code does (%s is the subject), what to change
#define REASONS(X)                                                                                          \
    X(NULL_POINTER, "uses a null reference", "make sure that it is not null")                               \
    X(OUT_OF_BOUNDS, "indexes outside an array", "keep the index inside the array")                         \
    X(DIVISION_BY_ZERO, "divides an integer by zero", "test the divisor first")                             \
    X(BAD_CAST, "casts an object that is no %s", "test with instanceof first")                              \
    X(THROW, "throws an exception", "use exceptions for rare cases only")                                   \
    X(NOT_READY, "uses %s, which the JVM has not initialised yet", "use that class once before the stream") \
    X(LOCK, "takes a lock", "let each element return its result, or write its own array element")           \
    X(SYNCHRONIZED, "calls the synchronized method %s",                                                     \
      "let each element return its result, or write its own array element")                                 \
    X(VOLATILE, "uses the volatile field %s", "read it into a local variable before the stream")            \
    X(NATIVE, "calls the native method %s", "move that call out of the stream")                             \
    X(OUTSIDE, "uses %s, which runs on the JVM only", "do that for few elements, or after the stream")      \
    X(TEXT, "builds a string", "do that for few elements, or after the stream")                             \
    X(FIELD_WRITE, "writes the field %s, which all elements share",                                         \
      "let each element return its result, or write its own array element")                                 \
    X(SHARED_ATOMIC, "needs the current value of a shared %s",                                              \
      "only add to it, and read it after the stream")                                                       \
    X(SHARED_RANDOM, "draws from a Random that the elements share",                                         \
      "use ThreadLocalRandom, or a generator for each element")                                             \
    X(BY_CHANCE, "gives an element to the JVM depending on a random number, which the JVM would draw anew", \
      "seed a generator from the element's number")                                                         \
    X(DYNAMIC_CALL, "makes a dynamic call through %s", "write that method or statement out")                \
    X(COVERAGE, "is measured by JaCoCo", "name its class in JaCoCo's excludes")                             \
    X(INNER_STREAM, "uses %s on a stream inside the lambda", "write that stream as a loop")                 \
    X(KEEPS_LAMBDA, "keeps a lambda or a stream that it has made", "keep an object of a named class")       \
    X(FINALIZER, "creates a %s, which has a finalizer", "remove its finalize method")                       \
    X(RAW_MEMORY, "uses memory in a way that jwarp does not follow (%s)",                                   \
      "use aligned, absolute get and put on a buffer or segment that the lambda captures")                  \
    X(GOES_ON, "%s after it has passed a value on",                                                         \
      "make a new object for each value, or end in a forEach that can move")                                \
    X(OPERATOR, "does more than arithmetic in the operator of a reduction", "move the rest into a map")     \
    X(GROUPING, "of its reduce may give another result in parallel",                                        \
      "use sum, min or max, or one associative operation and its identity")                                 \
    X(RECURSION, "recurses too deeply in %s", "write it as a loop")                                         \
    X(NO_ROOM, "needs too much memory for %s", "allocate less in each element, or reuse it")                \
    X(MANY_OBJECTS, "reaches too many objects, or objects of too many classes",                             \
      "keep the data in arrays of primitives")                                                              \
    X(ENDLESS, "loops without end", "give the loop an end")                                                 \
    X(ODD_BYTECODE, "has bytecode that jwarp does not read (%s)", "compile it with a current compiler")     \
    X(TOO_LARGE, "is too large to compile (%s)", "split the work into several streams")                     \
    X(RACE, "lets several elements write the same place",                                                   \
      "let each element write its own place, or add to an atomic")

typedef enum {
#define X(name, construct, remedy) REASON_##name,
    REASONS(X)
#undef X
} ReasonKind;

// A place in the Java source, with the calls that were inlined to reach it.
typedef struct Position {
    const JavaMethod *method;
    int line; // 0 if unknown
    const struct Position *caller;
} Position;

typedef struct {
    ReasonKind kind;
    const char *subject;
    const Position *position;
    bool by_chance; // whether an element gets here depends on a random number
    int rival; // of a class that is not ready: the exit of a path beside it that no class will mend, or 0
} Reason;

// An exception, as opposed to something that the JVM does and then goes on from.
static inline bool reason_is_fault(ReasonKind kind) {
    return kind <= REASON_THROW;
}

// The innermost place that the user wrote, or else the position itself.
const Position *position_in_users_code(const Position *position);

// One sentence that names the user's class, method and line, the construct and what to change.
void reason_describe(const Reason *reason, Error *sentence);
void reason_describe_in_loop(const Reason *reason, Error *sentence);
