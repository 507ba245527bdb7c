// A stream inside a lambda: a chain of stages that is built from its API calls and becomes one loop.
#pragma once

#include "compiler/evaluate/evaluator.h"

typedef struct InnerStream InnerStream;

// Receives each value, in the loop.
typedef struct Sink {
    void (*accept)(Evaluator *evaluator, struct Sink *sink, Value *value);
    const InnerStream *stream; // that it reads, or for a stage, that it makes
    struct Sink *next;
    Value *function;
    Value *variables[4];
    Join stop; // paths that need no more values
} Sink;

struct InnerStream {
    JavaType type;
    void (*produce)(Evaluator *evaluator, const InnerStream *stream, Sink *sink);
    InnerStream *upstream;
    const struct Stage *stage;
    Value *operands[3];
    Value *limit;
    Value *version;   // of a list, when the stream was made
    bool keeps_size;  // each value from upstream gives one
    bool adds_values; // or several
    bool is_closed;
    LIST(const Block *) uses;
};

// inner_stream.c
// Builds the loop, and goes on after it or where the sink stops it.
void stream_drain(Evaluator *evaluator, const InnerStream *stream, Sink *sink);
// Ends the path at the sink's `stop` unless the condition holds.
void stop_unless(Evaluator *evaluator, Sink *sink, Value *condition);
// As a long. NULL if it is known only afterwards.
Value *stream_size(Evaluator *evaluator, const InnerStream *stream);
// Calls a function of java.util.function, which takes the one or two values and gives a `result`.
Value *call_function(Evaluator *evaluator, Value *function, JavaType result, Value *first, Value *second);

// inner_terminals.c
Value *stream_to_array(Evaluator *evaluator, const InnerStream *stream);
Value *call_terminal(Evaluator *evaluator, const InnerStream *stream, const Call *call);
