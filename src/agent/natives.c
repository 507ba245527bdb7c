// The native methods of the stubs in java/hooks and java/watch. Sites and calls pass through Java as
// addresses.
#include "agent/jvm.h"
#include "runtime/engine.h"
#include "runtime/sort.h"
#include "runtime/stream.h"
#include "runtime/watch.h"

static void *pointer(jlong address) {
    return (void *)(intptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

NATIVE(jboolean, jdk_internal_misc_JwarpMemory_countsEveryCall) {
    return engine.options.report || engine.options.survey;
}

NATIVE(jlong, java_util_JwarpSortSites_newSite, jchar descriptor) {
    return (intptr_t)sort_site_new(type_of_descriptor((char)descriptor));
}

NATIVE(jint, java_util_JwarpSorts_sortOnDevice, jlong site, jobject array, jint first, jint count,
       jboolean parallel) {
    JavaObject keys = JVM_WORLD.retain((JavaObject)array);
    SortOutcome outcome =
        keys ? sort_offer(pointer(site), keys, (size_t)first, (size_t)count, parallel) : SORT_ON_JVM;
    JVM_WORLD.release(keys);
    throw_if_stopped(jni);
    return outcome;
}

NATIVE(void, java_util_JwarpSorts_measured, jlong site, jint count, jboolean parallel, jlong nanos) {
    sort_measured(pointer(site), (size_t)count, parallel, nanos);
}

NATIVE(jboolean, java_util_stream_JwarpStreams_isForced) {
    return engine.options.force;
}

NATIVE(jlong, java_util_stream_JwarpStreams_newSite, jobjectArray classes) {
    return (intptr_t)stream_site_new((JavaObject)classes);
}

NATIVE(void, java_util_stream_JwarpStreams_decline, jlong site, jint why) {
    // The stub knows this order.
    static const char *const REASONS[] = {
        "its source cannot be split by index, or it follows limit, skip, distinct or the like; stream over a "
        "range, an array or an ArrayList",
        "its terminal operation runs one element at a time; use forEach, or toArray and a loop",
        "its operator is too quick to pay for the copies",
        "its pipeline has too many stages; do their work in one lambda, with a loop"};
    stream_decline(pointer(site), REASONS[why]);
}

NATIVE(jlong, java_util_stream_JwarpStreamCall_begin, jlong site, jlong first, jlong count, jchar element,
       jobject head, jboolean has_stages, jboolean expands, jchar output, jint terminal, jobject function,
       jboolean commutes, jboolean has_identity, jlong identity, jboolean may_chain) {
    Plan plan = {.element = type_of_descriptor((char)element),
                 .output = type_of_descriptor((char)output),
                 .terminal = (Terminal)terminal,
                 .commutes = commutes,
                 .has_identity = has_identity,
                 .identity = identity,
                 .has_stages = has_stages,
                 .expands = expands,
                 .may_chain = may_chain,
                 .head = (JavaObject)head,
                 .function = (JavaObject)function};
    return (intptr_t)stream_begin(pointer(site), plan, (Range){first, first + (count - 1)});
}

NATIVE(jint, java_util_stream_JwarpStreamCall_next, jlong call, jlong done) {
    Turn turn = stream_next(pointer(call), done);
    throw_if_stopped(jni);
    return turn;
}

NATIVE(jlongArray, java_util_stream_JwarpStreamCall_ranges, jlong call) {
    size_t count;
    const Range *ranges = stream_ranges(pointer(call), &count);
    jlongArray ends = (*jni)->NewLongArray(jni, (jsize)(2 * count));
    if (ends) (*jni)->SetLongArrayRegion(jni, ends, 0, (jsize)(2 * count), (const jlong *)ranges);
    return ends;
}

NATIVE(jboolean, java_util_stream_JwarpStreamCall_shouldStop, jlong call, jlong done) {
    return stream_should_stop(pointer(call), done);
}

NATIVE(void, java_util_stream_JwarpStreamCall_leave, jlong call, jlongArray ends) {
    size_t count;
    Range *ranges = stream_ranges(pointer(call), &count);
    (*jni)->GetLongArrayRegion(jni, ends, 0, (jsize)(2 * count), (jlong *)ranges);
}

NATIVE(jboolean, java_util_stream_JwarpStreamCall_give, jlong call, jlong element, jlong word,
       jobject objects) {
    return stream_give(pointer(call), element, word, (JavaObject)objects);
}

NATIVE(jobject, java_util_stream_JwarpStreamCall_outputs, jlong call) {
    return (*jni)->NewLocalRef(jni, (jobject)stream_outputs(pointer(call)));
}

NATIVE(jint, java_util_stream_JwarpStreamCall_end, jlong call, jlong done, jobject object, jobject result) {
    ChainOutcome outcome = stream_end(pointer(call), done, (JavaObject)object, (JavaObject)result);
    if (thread_was_stopped()) chain_end();
    throw_if_stopped(jni);
    return outcome;
}

NATIVE(jboolean, java_util_stream_JwarpStreams_endChain) {
    bool is_whole = chain_end();
    throw_if_stopped(jni);
    return is_whole;
}

NATIVE(jboolean, java_util_stream_JwarpStreams_makeRoom, jdouble bytes) {
    return chain_make_room(bytes);
}

NATIVE(jboolean, dev_jwarp_watch_OffloadBean_isEnabled) {
    return watch_allows_offload();
}

NATIVE(void, dev_jwarp_watch_OffloadBean_setEnabled, jboolean enabled) {
    watch_allow_offload(enabled);
}

NATIVE(jstring, dev_jwarp_watch_OffloadBean_getDevice) {
    return (*jni)->NewStringUTF(jni, watch_device_name());
}

NATIVE(jlong, dev_jwarp_watch_OffloadBean_count, jint counter) {
    return watch_count((Counter)counter);
}

static jmethodID method_of(JNIEnv *jni, jobject object, const char *name, const char *descriptor) {
    return (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, object), name, descriptor);
}

#define ACCUMULATING_SINK "Ljava/util/stream/ReduceOps$AccumulatingSink;"

NATIVE(jobject, java_util_stream_JwarpStreamEndReduce_makeSink, jobject operation) {
    jmethodID method = method_of(jni, operation, "makeSink", "()" ACCUMULATING_SINK);
    return method ? (*jni)->CallObjectMethod(jni, operation, method) : NULL;
}

NATIVE(void, java_util_stream_JwarpStreamEndReduce_combine, jobject sink, jobject later) {
    jmethodID method = method_of(jni, sink, "combine", "(" ACCUMULATING_SINK ")V");
    if (method) (*jni)->CallVoidMethod(jni, sink, method, later);
}
