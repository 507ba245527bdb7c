// Makes the JDK's sorts and parallel streams call the stubs of java/hooks.
#include "agent/classfile/rewrite.h"
#include "agent/jvm.h"
#include "base/embedded.h"
#include "base/log.h"
#include "base/os_thread.h"

#include <stdatomic.h>
#include <string.h>

extern const EmbeddedFile STUB_CLASSES[];

#define STREAM "Ljava/util/stream/"
#define SORT_PATCH(array) \
    { "sort", "(" array "III)V", NULL, "offer", "(" array "III)I" }

static const Patch SORT_PATCHES[] = {SORT_PATCH("[I"), SORT_PATCH("[J"), SORT_PATCH("[F"), SORT_PATCH("[D")};

static const Patch STREAM_PATCHES[] = {
    {"evaluate", "(" STREAM "TerminalOp;)Ljava/lang/Object;", "evaluateParallel", "evaluateParallel",
     "(" STREAM "TerminalOp;" STREAM "PipelineHelper;Ljava/util/Spliterator;)Ljava/lang/Object;"},
    {"evaluate", "(Ljava/util/Spliterator;ZLjava/util/function/IntFunction;)" STREAM "Node;",
     "evaluateToNode", "evaluateToNode",
     "(" STREAM "AbstractPipeline;" STREAM
     "PipelineHelper;Ljava/util/Spliterator;ZLjava/util/function/IntFunction;)" STREAM "Node;"},
};

// The stubs of a target are the embedded classes whose names start like its stub's.
static struct Target {
    const char *name, *stub, *stub_files;
    const Patch *patches;
    int patch_count;
    bool has_stubs;
} targets[] = {
    {"java/util/DualPivotQuicksort", "java/util/JwarpSorts", "JwarpSort", SORT_PATCHES,
     COUNT_OF(SORT_PATCHES), false},
    {"java/util/stream/AbstractPipeline", "java/util/stream/JwarpStreams", "JwarpStream", STREAM_PATCHES,
     COUNT_OF(STREAM_PATCHES), false},
};

static OsMutex mutex = OS_MUTEX_INIT;
static jclass memory_stub;
static atomic_int redefinition_count;

// Returns a global reference to the last of them.
static jclass define_stubs(JNIEnv *jni, const char *prefix) {
    jclass last = NULL;
    for (const EmbeddedFile *file = STUB_CLASSES; file->name; file++) {
        if (strncmp(file->name, prefix, strlen(prefix)) != 0) continue;
        jclass defined = (*jni)->DefineClass(jni, NULL, NULL, (const jbyte *)file->bytes, (jsize)file->size);
        if (clear_exception(jni)) return NULL;
        last = (*jni)->NewGlobalRef(jni, defined);
        (*jni)->DeleteLocalRef(jni, defined);
    }
    return last;
}

static bool provide_stubs(JNIEnv *jni, struct Target *target, Error *error) {
    os_lock(&mutex);
    if (!memory_stub) memory_stub = define_stubs(jni, "JwarpMemory");
    if (memory_stub && !target->has_stubs) target->has_stubs = define_stubs(jni, target->stub_files) != NULL;
    bool provided = target->has_stubs;
    os_unlock(&mutex);
    return provided || fail(error, "the JVM does not accept jwarp's stubs");
}

void JNICALL hooks_on_class_file(jvmtiEnv *environment, JNIEnv *jni, jclass redefined, jobject loader,
                                 const char *name, jobject domain, jint size, const unsigned char *bytes,
                                 jint *new_size, unsigned char **new_bytes) {
    (void)domain;
    if (redefined) redefinition_count++;
    for (struct Target *target = targets; !loader && name && target < targets + COUNT_OF(targets); target++) {
        if (strcmp(name, target->name) != 0) continue;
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

static bool is_target(jclass type) {
    char *signature;
    if ((*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) != JVMTI_ERROR_NONE) return false;
    bool found = false;
    for (size_t index = 0; index < COUNT_OF(targets); index++) {
        size_t length = strlen(targets[index].name);
        found |= strncmp(signature + 1, targets[index].name, length) == 0 && signature[length + 1] == ';';
    }
    jvmti_free(signature);
    return found;
}

// Another agent, or the JVM's cache of linked classes, may have loaded a target already.
static void retransform_loaded_targets(JNIEnv *jni) {
    jint count;
    jclass *loaded, found[COUNT_OF(targets)];
    int found_count = 0;
    if ((*jvmti)->GetClassLoaderClasses(jvmti, NULL, &count, &loaded) != JVMTI_ERROR_NONE) return;
    for (int index = 0; index < count; index++)
        if (found_count < (int)COUNT_OF(targets) && is_target(loaded[index]))
            found[found_count++] = loaded[index];
    jvmti_free(loaded);
    if (!found_count) return;
    if ((*jni)->EnsureLocalCapacity(jni, count + 16) != JNI_OK) clear_exception(jni);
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

int hooks_redefinition_count(void) {
    return redefinition_count;
}

jclass hooks_memory_stub(void) {
    return memory_stub;
}
