// Makes the JDK's sorts, parallel streams and prefixes call the stubs of java/hooks.
#include "agent/classfile/rewrite.h"
#include "agent/jvm.h"
#include "base/embedded.h"
#include "base/log.h"
#include "base/os_thread.h"
#include "runtime/background.h"
#include "runtime/engine.h"

#include <stdatomic.h>
#include <string.h>

extern const EmbeddedFile STUB_CLASSES[];

#define STREAM "Ljava/util/stream/"
#define SORT_PATCH(array) \
    { PATCH_SORT, "sort", "(" array "III)V", NULL, "offer", "(" array "III)I" }
#define PREFIX_TARGET(type)                                                                        \
    {                                                                                              \
        "java/util/ArrayPrefixHelpers$" type "CumulateTask", "java/util/stream/JwarpStreamPrefix", \
            &stream_stubs, &PREFIX_PATCH, 1                                                        \
    }

static const Patch SORT_PATCHES[] = {SORT_PATCH("[I"), SORT_PATCH("[J"), SORT_PATCH("[F"), SORT_PATCH("[D")};

static const Patch STREAM_PATCHES[] = {
    {PATCH_CALLS, "evaluate", "(" STREAM "TerminalOp;)Ljava/lang/Object;", "evaluateParallel",
     "evaluateParallel",
     "(" STREAM "TerminalOp;" STREAM "PipelineHelper;Ljava/util/Spliterator;)Ljava/lang/Object;"},
    {PATCH_CALLS, "evaluate", "(Ljava/util/Spliterator;ZLjava/util/function/IntFunction;)" STREAM "Node;",
     "evaluateToNode", "evaluateToNode",
     "(" STREAM "AbstractPipeline;" STREAM
     "PipelineHelper;Ljava/util/Spliterator;ZLjava/util/function/IntFunction;)" STREAM "Node;"},
};

static const Patch PREFIX_PATCH = {PATCH_RECEIVER, "compute", "()V",
                                   NULL,           "offer",   "(Ljava/util/concurrent/CountedCompleter;)V"};

// The embedded classes whose names start alike. They are in order of name, which puts superclasses first.
static struct Stubs {
    const char *prefix;
    bool is_under_way, are_defined;
} memory_stubs = {.prefix = "JwarpMemory"}, sort_stubs = {.prefix = "JwarpSort"},
  stream_stubs = {.prefix = "JwarpStream"};

static const struct Target {
    const char *name, *stub;
    struct Stubs *stubs;
    const Patch *patches;
    int patch_count;
} TARGETS[] = {
    {"java/util/DualPivotQuicksort", "java/util/JwarpSorts", &sort_stubs, SORT_PATCHES,
     COUNT_OF(SORT_PATCHES)},
    {"java/util/stream/AbstractPipeline", "java/util/stream/JwarpStreams", &stream_stubs, STREAM_PATCHES,
     COUNT_OF(STREAM_PATCHES)},
    PREFIX_TARGET(""),
    PREFIX_TARGET("Int"),
    PREFIX_TARGET("Long"),
    PREFIX_TARGET("Double"),
};

static OsMutex mutex = OS_MUTEX_INIT;

static bool define_stubs(JNIEnv *jni, struct Stubs *stubs) {
    if (stubs->is_under_way) return false;
    stubs->is_under_way = true;
    bool has_failed = false;
    for (const EmbeddedFile *file = STUB_CLASSES; file->name && !stubs->are_defined && !has_failed; file++) {
        if (strncmp(file->name, stubs->prefix, strlen(stubs->prefix)) != 0) continue;
        jclass defined = (*jni)->DefineClass(jni, NULL, NULL, (const jbyte *)file->bytes, (jsize)file->size);
        has_failed = clear_exception(jni);
        (*jni)->DeleteLocalRef(jni, defined);
    }
    stubs->is_under_way = false;
    return stubs->are_defined = !has_failed;
}

// Another agent's transformer sees each stub, and may load a target meanwhile.
static bool define_with_memory_stubs(JNIEnv *jni, struct Stubs *stubs) {
    static _Thread_local int depth;
    if (!depth++) os_lock(&mutex);
    bool are_defined = define_stubs(jni, &memory_stubs) && define_stubs(jni, stubs);
    if (!--depth) os_unlock(&mutex);
    return are_defined;
}

static bool provide_stubs(JNIEnv *jni, const struct Target *target, Error *error) {
    return define_with_memory_stubs(jni, target->stubs) ||
           fail(error, "the JVM does not accept jwarp's stubs");
}

void hooks_define_memory_stubs(JNIEnv *jni) {
    define_with_memory_stubs(jni, &memory_stubs);
}

static void warm_up(Job *job) {
    (void)job;
    JNIEnv *jni = current_jni();
    jclass target = (*jni)->FindClass(jni, "java/util/stream/AbstractPipeline");
    jclass stub = target ? (*jni)->FindClass(jni, "java/util/stream/JwarpStreamWarmUp") : NULL;
    jmethodID run = stub ? (*jni)->GetStaticMethodID(jni, stub, "run", "()V") : NULL;
    if (run) (*jni)->CallStaticVoidMethod(jni, stub, run);
    clear_exception(jni);
}

// The first hook and the first use of the stubs take a few milliseconds. The JVM needs longer than that for
// its first lambda, so another core does them meanwhile.
static void warm_up_if_streams_may_follow(const char *name) {
    static Job job = {.run = warm_up};
    static atomic_bool is_posted;
    if (is_posted || engine.cores == 1 || engine_state() == ENGINE_OFF) return;
    bool is_sign = strcmp(name, "java/lang/invoke/InvokerBytecodeGenerator") == 0 ||
                   strcmp(name, "java/util/stream/BaseStream") == 0;
    if (is_sign && !atomic_exchange(&is_posted, true)) background_post(&job);
}

void JNICALL hooks_on_class_file(jvmtiEnv *environment, JNIEnv *jni, jclass redefined, jobject loader,
                                 const char *name, jobject domain, jint size, const unsigned char *bytes,
                                 jint *new_size, unsigned char **new_bytes) {
    (void)domain;
    if (class_bytes_on_class_file(redefined, size, bytes, new_size, new_bytes)) return;
    if (redefined) redefinitions_note(name);
    if (loader || !name) return;
    warm_up_if_streams_may_follow(name);
    monitoring_note_class(name, strlen(name));
    for (const struct Target *target = TARGETS; target < TARGETS + COUNT_OF(TARGETS); target++) {
        if (strcmp(name, target->name) != 0) continue;
        // The stub would regroup a prefix's operations.
        if (engine.options.survey && target->patches == &PREFIX_PATCH) continue;
        Buffer rewritten = {0};
        Error error;
        if (!rewrite_class(bytes, (size_t)size, target->stub, target->patches, target->patch_count,
                           &rewritten, &error) ||
            !provide_stubs(jni, target, &error)) {
            log_line("leaves %s as it is, so its work stays on the JVM: %s", name, error.text);
        } else if ((*environment)->Allocate(environment, (jlong)rewritten.size, new_bytes) ==
                   JVMTI_ERROR_NONE) {
            memcpy(*new_bytes, rewritten.data, rewritten.size);
            *new_size = (jint)rewritten.size;
        }
        buffer_free(&rewritten);
    }
}

// Returns whether it is a target.
static bool note_loaded_class(jclass type) {
    char *signature;
    if ((*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) != JVMTI_ERROR_NONE) return false;
    monitoring_note_class(signature + 1, strlen(signature) - 2);
    bool found = false;
    for (size_t index = 0; index < COUNT_OF(TARGETS); index++) {
        size_t length = strlen(TARGETS[index].name);
        found |= strncmp(signature + 1, TARGETS[index].name, length) == 0 && signature[length + 1] == ';';
    }
    jvmti_free(signature);
    return found;
}

// Another agent, or the JVM's cache of linked classes, may have loaded a target already.
static void retransform_loaded_targets(JNIEnv *jni) {
    jint count;
    jclass *loaded, found[COUNT_OF(TARGETS)];
    int found_count = 0;
    if ((*jvmti)->GetClassLoaderClasses(jvmti, NULL, &count, &loaded) != JVMTI_ERROR_NONE) return;
    if ((*jni)->EnsureLocalCapacity(jni, count + 16) != JNI_OK) clear_exception(jni);
    for (int index = 0; index < count; index++)
        if (note_loaded_class(loaded[index]) && found_count < (int)COUNT_OF(TARGETS))
            found[found_count++] = loaded[index];
        else
            (*jni)->DeleteLocalRef(jni, loaded[index]);
    jvmti_free(loaded);
    if (!found_count) return;
    jvmtiError status = (*jvmti)->RetransformClasses(jvmti, found_count, found);
    if (status != JVMTI_ERROR_NONE)
        log_line("cannot hook classes that are already loaded (JVMTI error %d)", status);
}

bool hooks_install(JNIEnv *jni, Error *error) {
    jvmtiCapabilities wanted = {.can_get_bytecodes = 1,
                                .can_get_constant_pool = 1,
                                .can_get_line_numbers = 1,
                                .can_get_source_file_name = 1,
                                .can_retransform_classes = 1};
    if ((*jvmti)->AddCapabilities(jvmti, &wanted) != JVMTI_ERROR_NONE ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL) !=
            JVMTI_ERROR_NONE)
        return fail(error, "this JVM does not let agents read and change classes; use a HotSpot JVM");
    retransform_loaded_targets(jni);
    return true;
}
