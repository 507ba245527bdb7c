// One call of a parallel stream. The JVM and the device take turns at its elements; each element takes
// effect once. Only the calling thread uses these.
#pragma once

#include "runtime/stream_site.h"

typedef struct StreamCall StreamCall;

// What the JVM does next. The stub knows these numbers.
typedef enum {
    TURN_NONE,         // the call is complete
    TURN_WHOLE,        // the whole stream, in its own way
    TURN_RANGES,       // all of stream_ranges
    TURN_INTERRUPTIBLE // stream_ranges from the start, until stream_should_stop
} Turn;

StreamSite *stream_site_new(void);
// Counts a call whose pipeline cannot be read into a plan. `why` is a constant.
void stream_decline(StreamSite *site, const char *why);

// Takes over the plan's references. NULL leaves the whole call to the JVM.
StreamCall *stream_begin(StreamSite *site, Plan plan, Range elements);
// Does the device's part, if it has one now. `done` counts the elements of the JVM's last turn.
Turn stream_next(StreamCall *call, int64_t done);
const Range *stream_ranges(const StreamCall *call, size_t *count);
// `done` counts the elements that this turn has finished so far.
bool stream_should_stop(StreamCall *call, int64_t done);
void stream_end(StreamCall *call);
