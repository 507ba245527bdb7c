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
    bool are_defined;
} memory_stubs = {"JwarpMemory", false}, sort_stubs = {"JwarpSort", false},
  stream_stubs = {"JwarpStream", false};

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

// Loaded before any Java agent can add a transformer.
static bool is_instrumentation(const char *name) {
    return strcmp(name, "sun/instrument/InstrumentationImpl") == 0;
}

static OsMutex mutex = OS_MUTEX_INIT;

static bool define_stubs(JNIEnv *jni, struct Stubs *stubs) {
    for (const EmbeddedFile *file = STUB_CLASSES; file->name && !stubs->are_defined; file++) {
        if (strncmp(file->name, stubs->prefix, strlen(stubs->prefix)) != 0) continue;
        jclass defined = (*jni)->DefineClass(jni, NULL, NULL, (const jbyte *)file->bytes, (jsize)file->size);
        if (clear_exception(jni)) return false;
        (*jni)->DeleteLocalRef(jni, defined);
    }
    return stubs->are_defined = true;
}

static bool provide_stubs(JNIEnv *jni, const struct Target *target, Error *error) {
    os_lock(&mutex);
    bool provided = define_stubs(jni, &memory_stubs) && define_stubs(jni, target->stubs);
    os_unlock(&mutex);
    return provided || fail(error, "the JVM does not accept jwarp's stubs");
}

void hooks_define_memory_stubs(JNIEnv *jni) {
    os_lock(&mutex);
    define_stubs(jni, &memory_stubs);
    os_unlock(&mutex);
}

// A Java agent's transformer sees each stub and may need a target, so no stub can wait until that is loaded.
static void define_all_stubs(JNIEnv *jni) {
    for (const struct Target *target = TARGETS; target < TARGETS + COUNT_OF(TARGETS); target++)
        provide_stubs(jni, target, &(Error){0});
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

static bool mentions_streams(const unsigned char *bytes, size_t size) {
    static const char PACKAGE[] = "java/util/stream/";
    const unsigned char *end = bytes + size;
    for (const unsigned char *at = bytes; (at = memchr(at, PACKAGE[0], (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= strlen(PACKAGE) && memcmp(at, PACKAGE, strlen(PACKAGE)) == 0) return true;
    return false;
}

// The first hook and the first use of the stubs take a few milliseconds, so another core does them while the
// program sets itself up, or the JVM its first lambda.
static void warm_up_if_streams_may_follow(jobject loader, const char *name, const unsigned char *bytes,
                                          size_t size) {
    static Job job = {.run = warm_up};
    static atomic_bool is_posted;
    if (is_posted || engine.cores == 1 || engine_state() == ENGINE_OFF) return;
    bool is_sign = loader ? mentions_streams(bytes, size)
                          : strcmp(name, "java/lang/invoke/InvokerBytecodeGenerator") == 0 ||
                                strcmp(name, "java/util/stream/BaseStream") == 0;
    if (is_sign && !atomic_exchange(&is_posted, true)) background_post(&job);
}

void JNICALL hooks_on_class_file(jvmtiEnv *environment, JNIEnv *jni, jclass redefined, jobject loader,
                                 const char *name, jobject domain, jint size, const unsigned char *bytes,
                                 jint *new_size, unsigned char **new_bytes) {
    (void)domain;
    if (class_bytes_on_class_file(redefined, size, bytes, new_size, new_bytes)) return;
    if (redefined) redefinitions_note(name);
    if (!name) return;
    warm_up_if_streams_may_follow(loader, name, bytes, (size_t)size);
    if (loader) return;
    if (is_instrumentation(name)) define_all_stubs(jni);
    monitoring_note_class(name);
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

// Finds up to `most` of the boot loader's classes by their names.
static int find_loaded(JNIEnv *jni, bool (*is_wanted)(const char *name), jclass *found, int most) {
    jint count;
    jclass *loaded;
    int found_count = 0;
    if ((*jvmti)->GetClassLoaderClasses(jvmti, NULL, &count, &loaded) != JVMTI_ERROR_NONE) return 0;
    if ((*jni)->EnsureLocalCapacity(jni, count + 16) != JNI_OK) clear_exception(jni);
    for (int index = 0; index < count; index++) {
        char *signature = NULL;
        if ((*jvmti)->GetClassSignature(jvmti, loaded[index], &signature, NULL) == JVMTI_ERROR_NONE)
            signature[strlen(signature) - 1] = 0;
        if (signature && is_wanted(signature + 1) && found_count < most)
            found[found_count++] = loaded[index];
        else
            (*jni)->DeleteLocalRef(jni, loaded[index]);
        jvmti_free(signature);
    }
    jvmti_free(loaded);
    return found_count;
}

// Returns whether it is a target.
static bool note_loaded_class(const char *name) {
    monitoring_note_class(name);
    bool found = false;
    for (size_t index = 0; index < COUNT_OF(TARGETS); index++)
        found |= strcmp(name, TARGETS[index].name) == 0;
    return found;
}

// Another agent, or the JVM's cache of linked classes, may have loaded a target already.
static void retransform_loaded_targets(JNIEnv *jni) {
    jclass found[COUNT_OF(TARGETS)];
    int found_count = find_loaded(jni, note_loaded_class, found, COUNT_OF(found));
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
    if (find_loaded(jni, is_instrumentation, &(jclass){0}, 1)) define_all_stubs(jni);
    if ((*jvmti)->AddCapabilities(jvmti, &wanted) != JVMTI_ERROR_NONE ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL) !=
            JVMTI_ERROR_NONE)
        return fail(error, "this JVM does not let agents read and change classes; use a HotSpot JVM");
    retransform_loaded_targets(jni);
    return true;
}
