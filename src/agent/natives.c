// The native methods of the stubs in java/hooks. Sites and calls pass through Java as addresses.
#include "agent/jvm.h"
#include "runtime/engine.h"
#include "runtime/sort.h"
#include "runtime/stream.h"

// The JVM finds these by name. Registering them would make it print a warning.
#define NATIVE(Result, name, ...)                                             \
    JNIEXPORT Result JNICALL Java_##name(__attribute__((unused)) JNIEnv *jni, \
                                         __attribute__((unused)) jclass stub, ##__VA_ARGS__)

static void *pointer(jlong address) {
    return (void *)(intptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

NATIVE(jboolean, jdk_internal_misc_JwarpMemory_countsEveryCall) {
    return engine.options.report != NULL;
}

NATIVE(jlong, java_util_JwarpSorts_newSite, jchar descriptor) {
    return (intptr_t)sort_site_new(type_of_descriptor((char)descriptor));
}

NATIVE(jint, java_util_JwarpSorts_sortOnDevice, jlong site, jobject array, jint first, jint count,
       jboolean parallel) {
    JavaObject keys = JVM_WORLD.retain((JavaObject)array);
    SortOutcome outcome =
        keys ? sort_offer(pointer(site), keys, (size_t)first, (size_t)count, parallel) : SORT_ON_JVM;
    JVM_WORLD.release(keys);
    return outcome;
}

NATIVE(void, java_util_JwarpSorts_measured, jlong site, jint count, jboolean parallel, jlong nanos) {
    sort_measured(pointer(site), (size_t)count, parallel, nanos);
}

NATIVE(jlong, java_util_stream_JwarpStreams_newSite) {
    return (intptr_t)stream_site_new();
}

NATIVE(void, java_util_stream_JwarpStreams_decline, jlong site) {
    stream_decline(pointer(site),
                   "only range(...).parallel().forEach(...) and Arrays.parallelSetAll can move; "
                   "write the stream as one of these");
}

NATIVE(jlong, java_util_stream_JwarpStreams_begin, jlong site, jobject action, jboolean of_longs, jlong first,
       jlong count) {
    Plan plan = {of_longs ? TYPE_LONG : TYPE_INT, JVM_WORLD.retain((JavaObject)action)};
    return (intptr_t)stream_begin(pointer(site), plan, (Range){first, first + (count - 1)});
}

NATIVE(jint, java_util_stream_JwarpStreams_next, jlong call, jlong done) {
    return stream_next(pointer(call), done);
}

NATIVE(jlongArray, java_util_stream_JwarpStreams_ranges, jlong call) {
    size_t count;
    const Range *ranges = stream_ranges(pointer(call), &count);
    jlongArray ends = (*jni)->NewLongArray(jni, (jsize)(2 * count));
    if (ends) (*jni)->SetLongArrayRegion(jni, ends, 0, (jsize)(2 * count), (const jlong *)ranges);
    return ends;
}

NATIVE(jboolean, java_util_stream_JwarpStreams_shouldStop, jlong call, jlong done) {
    return stream_should_stop(pointer(call), done);
}

NATIVE(void, java_util_stream_JwarpStreams_end, jlong call) {
    stream_end(pointer(call));
}
