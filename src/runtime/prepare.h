// Gets a stream site ready for a call like this one, on the background thread: compiles it and, if the call
// would gain, starts the device, builds the kernel and reserves memory.
#pragma once

#include "runtime/assessment.h"

// Gets ready for the rest of this call, and for the whole of the next. `variant` is the one that fits it, if
// any. Does nothing if that is being prepared already. Needs the site's mutex.
void prepare_soon(StreamSite *site, Variant *variant, Portion rest, Range whole, Depth depth);
// Takes the next step, compiling or building, and waits for it.
bool prepare_now(StreamSite *site, Portion portion);
// Only compiles. For the background thread.
void prepare_variant(StreamSite *site, Portion portion);
