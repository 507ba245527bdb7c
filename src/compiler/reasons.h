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
    X(LOCK, "takes a lock", "let each element write its own array element instead")                         \
    X(SYNCHRONIZED, "calls the synchronized method %s",                                                     \
      "let each element write its own array element instead")                                               \
    X(VOLATILE, "uses the volatile field %s", "read it into a local variable before the stream")            \
    X(NATIVE, "calls the native method %s", "move that call out of the stream")                             \
    X(FIELD_WRITE, "writes the field %s", "let each element write its own array element instead")           \
    X(ALLOCATION, "creates a new %s", "keep its parts in local variables, or create it before the stream")  \
    X(OBJECT_ARRAY, "uses an element of an array of arrays or objects", "use one flat array of primitives") \
    X(OBJECT_CONSTANT, "uses a string or class constant", "move that out of the stream")                    \
    X(DYNAMIC_CALL, "joins strings, or creates a lambda", "move that out of the stream")                    \
    X(RECURSION, "recurses deeply in %s", "write it as a loop")                                             \
    X(ENDLESS, "loops without end", "give the loop an end")                                                 \
    X(ODD_BYTECODE, "has bytecode that jwarp does not read (%s)", "compile it with a current compiler")     \
    X(TOO_LARGE, "is too large to compile (%s)", "split the work into several streams")                     \
    X(RACE, "lets several elements write the same place in an array",                                       \
      "let each element write its own place, and combine them afterwards")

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
} Reason;

// The innermost place that the user wrote, or else the position itself.
const Position *position_in_users_code(const Position *position);

// One sentence that names the user's class, method and line, the construct and what to change.
void reason_describe(const Reason *reason, Error *sentence);
