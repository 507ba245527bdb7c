// The runtime's way to the JVM's threads, stacks and properties.
#include "agent/jvm.h"

#include <stdio.h>

static bool write_marked(ArrayPart part, const void *from, const uint64_t *marks) {
    return move_column(part, from, marks, true);
}

static bool hold_scope(JavaObject scope, bool held) {
    JNIEnv *jni = current_jni();
    jclass type = (*jni)->GetObjectClass(jni, (jobject)scope);
    jmethodID method = (*jni)->GetMethodID(jni, type, held ? "acquire0" : "release0", "()V");
    if (method) (*jni)->CallVoidMethod(jni, (jobject)scope, method);
    (*jni)->DeleteLocalRef(jni, type);
    return !clear_exception(jni);
}

static bool replay(JavaObject call) {
    JNIEnv *jni = current_jni();
    jclass type = (*jni)->GetObjectClass(jni, (jobject)call);
    jmethodID method = (*jni)->GetMethodID(jni, type, "replay", "()V");
    if (method) (*jni)->CallVoidMethod(jni, (jobject)call, method);
    (*jni)->DeleteLocalRef(jni, type);
    return !clear_exception(jni);
}

// In the JVM's own thread group, where Thread.activeCount of the program's threads does not see it.
static bool adopt_thread(const char *name) {
    JavaVMAttachArgs arguments = {JNI_VERSION_10, (char *)name, system_thread_group};
    JNIEnv *jni;
    return (*java_vm)->AttachCurrentThreadAsDaemon(java_vm, (void **)&jni, &arguments) == JNI_OK;
}

static void leave_thread(void) {
    (*java_vm)->DetachCurrentThread(java_vm);
}

static int processor_count(void) {
    jint count = 1;
    (*jvmti)->GetAvailableProcessors(jvmti, &count);
    return count;
}

static jobject call_static(JNIEnv *jni, const char *owner, const char *name, const char *descriptor,
                           jobject argument) {
    jclass type = (*jni)->FindClass(jni, owner);
    jmethodID method = type ? (*jni)->GetStaticMethodID(jni, type, name, descriptor) : NULL;
    jobject result = method ? (*jni)->CallStaticObjectMethod(jni, type, method, argument) : NULL;
    bool failed = clear_exception(jni);
    (*jni)->DeleteLocalRef(jni, type);
    return failed ? NULL : result;
}

static size_t ask_size(JNIEnv *jni, jobject runtime, const char *name) {
    jclass type = (*jni)->GetObjectClass(jni, runtime);
    jlong size = (*jni)->CallLongMethod(jni, runtime, (*jni)->GetMethodID(jni, type, name, "()J"));
    bool failed = clear_exception(jni);
    (*jni)->DeleteLocalRef(jni, type);
    return failed ? 0 : (size_t)size;
}

static JavaHeapSize heap_size(void) {
    JNIEnv *jni = current_jni();
    jobject runtime = call_static(jni, "java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;", NULL);
    if (!runtime) return (JavaHeapSize){0};
    JavaHeapSize size = {ask_size(jni, runtime, "maxMemory"), ask_size(jni, runtime, "totalMemory")};
    size.most = MAX(size.most, size.committed);
    (*jni)->DeleteLocalRef(jni, runtime);
    return size;
}

// JVMTI knows only the values that properties had at the start.
static bool read_property(const char *name, Buffer *value) {
    JNIEnv *jni = current_jni();
    jstring key = (*jni)->NewStringUTF(jni, name);
    jstring text = key ? call_static(jni, "java/lang/System", "getProperty",
                                     "(Ljava/lang/String;)Ljava/lang/String;", key)
                       : NULL;
    const char *bytes = text ? (*jni)->GetStringUTFChars(jni, text, NULL) : NULL;
    clear_exception(jni);
    if (bytes) buffer_printf(value, "%s", bytes);
    if (bytes) (*jni)->ReleaseStringUTFChars(jni, text, bytes);
    (*jni)->DeleteLocalRef(jni, text);
    (*jni)->DeleteLocalRef(jni, key);
    return text;
}

// Returns whether the frame is the user's.
static bool describe_frame(JNIEnv *jni, jvmtiFrameInfo frame, SourcePlace *place) {
    jclass owner;
    char *signature = NULL, *name = NULL, *file = NULL;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, frame.method, &owner) != JVMTI_ERROR_NONE) return false;
    (*jvmti)->GetClassSignature(jvmti, owner, &signature, NULL);
    (*jvmti)->GetMethodName(jvmti, frame.method, &name, NULL, NULL);
    (*jvmti)->GetSourceFileName(jvmti, owner, &file);
    bool is_users = signature && name && is_users_class(jni, owner, signature);
    if (signature && name) {
        snprintf(place->class_name, sizeof place->class_name, "%s", class_name_from_signature(signature));
        snprintf(place->method, sizeof place->method, "%s", name);
        snprintf(place->file, sizeof place->file, "%s", file ? file : "");
        place->line = line_at(frame.method, frame.location);
    }
    jvmti_free(signature);
    jvmti_free(name);
    jvmti_free(file);
    (*jni)->DeleteLocalRef(jni, owner);
    return is_users;
}

// The outermost frame that is looked at stands in if none is the user's.
static void find_caller(SourcePlace *place) {
    enum {
        MAX_FRAMES = 48
    };
    jvmtiFrameInfo frames[MAX_FRAMES];
    jint count = 0;
    (*jvmti)->GetStackTrace(jvmti, NULL, 0, MAX_FRAMES, frames, &count);
    for (int frame = 0; frame < count && !describe_frame(current_jni(), frames[frame], place); frame++)
        continue;
}

const Host JVM_HOST = {.world = &JVM_WORLD,
                       .tables = &JVM_TABLES,
                       .stack = &JVM_STACK,
                       .threads = &JVM_THREADS,
                       .replay = replay,
                       .processor_count = processor_count,
                       .heap_size = heap_size,
                       .read_property = read_property,
                       .adopt_thread = adopt_thread,
                       .leave_thread = leave_thread,
                       .read = array_read,
                       .write = array_write,
                       .write_marked = write_marked,
                       .new_array = array_new,
                       .hold_scope = hold_scope,
                       .find_caller = find_caller};
