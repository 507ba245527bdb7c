// Adds the MXBean and the JFR event of java/watch, once the program or an operator has started JMX or JFR.
// jwarp must never start them itself: a server may still want to set its log manager or its MBean server.
#include "agent/jvm.h"
#include "base/embedded.h"
#include "base/log.h"
#include "runtime/engine.h"
#include "runtime/watch.h"

#include <stdio.h>
#include <string.h>

extern const EmbeddedFile WATCH_CLASSES[];

enum {
    LONGEST_PAUSE_MILLIS = 1000,
    LOCAL_REFERENCES = 16
};

static jclass event_class;
static jmethodID open_method, close_method;

static JavaObject open_event(void) {
    JNIEnv *jni = current_jni();
    jobject event = (*jni)->CallStaticObjectMethod(jni, event_class, open_method);
    return clear_exception(jni) || !event ? NULL : globalise(jni, event);
}

static void fill_and_commit(JNIEnv *jni, jobject event, const char *site, const char *kind,
                            const Trip *trip) {
    static const char *const OUTCOMES[] = {
        [TRIP_KEPT] = "kept", [TRIP_GIVEN_BACK] = "given back", [TRIP_FAILED] = "failed"};
    const char *texts[] = {kind, trip->gpu->device->info.name, OUTCOMES[trip->outcome]};
    jstring strings[COUNT_OF(texts)];
    for (size_t index = 0; index < COUNT_OF(texts); index++)
        if (!(strings[index] = (*jni)->NewStringUTF(jni, texts[index]))) return;
    jsize length = (jsize)strlen(site);
    jbyteArray bytes = (*jni)->NewByteArray(jni, length);
    if (!bytes) return;
    (*jni)->SetByteArrayRegion(jni, bytes, 0, length, (const jbyte *)site);
    const Phases *phases = &trip->phases;
    (*jni)->CallVoidMethod(jni, event, close_method, bytes, strings[0], strings[1], strings[2],
                           (jlong)trip->traffic.up, (jlong)trip->traffic.down, (jlong)phases->listing,
                           (jlong)phases->upload, (jlong)phases->kernel, (jlong)phases->commit);
}

static void close_event(const SourcePlace *place, const char *kind, const Trip *trip) {
    JavaObject event = trip->event;
    JNIEnv *jni = current_jni();
    char site[sizeof *place];
    snprintf(site, sizeof site, "%s.%s:%d", place->class_name, place->method, place->line);
    if ((*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) == JNI_OK) {
        fill_and_commit(jni, (jobject)event, site, kind, trip);
        (*jni)->PopLocalFrame(jni, NULL);
    }
    clear_exception(jni);
    JVM_WORLD.release(event);
}

// NULL, perhaps with an exception, if that fails; likewise below.
static jclass define(JNIEnv *jni, const char *file_name) {
    const EmbeddedFile *file = WATCH_CLASSES;
    while (strcmp(file->name, file_name) != 0) file++;
    return (*jni)->DefineClass(jni, NULL, NULL, (const jbyte *)file->bytes, (jsize)file->size);
}

static jclass define_and_register(JNIEnv *jni, const char *file_name) {
    jclass type = define(jni, file_name);
    jmethodID method = type ? (*jni)->GetStaticMethodID(jni, type, "register", "()V") : NULL;
    if (method) (*jni)->CallStaticVoidMethod(jni, type, method);
    return (*jni)->ExceptionCheck(jni) ? NULL : type;
}

static bool add_bean(JNIEnv *jni) {
    return define(jni, "OffloadMXBean.class") && define_and_register(jni, "OffloadBean.class");
}

#define STRING "Ljava/lang/String;"

static bool add_event(JNIEnv *jni) {
    static const Recorder RECORDER = {open_event, close_event};
    jclass type = define_and_register(jni, "OffloadEvent.class");
    if (!type ||
        !(open_method = (*jni)->GetStaticMethodID(jni, type, "open", "()Ldev/jwarp/watch/OffloadEvent;")) ||
        !(close_method = (*jni)->GetMethodID(jni, type, "close", "([B" STRING STRING STRING "JJJJJJ)V")) ||
        !(event_class = (jclass)globalise(jni, type)))
        return false;
    watch_use_recorder(&RECORDER);
    return true;
}

// JMX or JFR. It has started once a static field of its first sign is set. Until the JVM has loaded both
// signs, that cannot have happened, and nothing is looked at.
static struct Service {
    const char *what, *signs[2], *field, *descriptor;
    bool (*add)(JNIEnv *jni);
    atomic_uint seen_signs;
} services[] = {
    {.what = "MXBean",
     .signs = {"java/lang/management/ManagementFactory", "com/sun/jmx/mbeanserver/JmxMBeanServer"},
     .field = "platformMBeanServer",
     .descriptor = "Ljavax/management/MBeanServer;",
     .add = add_bean},
    {.what = "JFR event",
     .signs = {"jdk/jfr/FlightRecorder", "jdk/jfr/internal/PlatformRecorder"},
     .field = "platformRecorder",
     .descriptor = "Ljdk/jfr/FlightRecorder;",
     .add = add_event}};

// The signs may also come from a private MBean server or the AOT cache, so this may go on for ever. It sleeps
// in Java, because the JVM delays its exit for a thread in native code.
static bool await_start(JNIEnv *jni, const struct Service *service) {
    jclass thread = (*jni)->FindClass(jni, "java/lang/Thread");
    jmethodID sleep = thread ? (*jni)->GetStaticMethodID(jni, thread, "sleep", "(J)V") : NULL;
    jclass owner = sleep ? (*jni)->FindClass(jni, service->signs[0]) : NULL;
    jfieldID field = owner ? (*jni)->GetStaticFieldID(jni, owner, service->field, service->descriptor) : NULL;
    if (!field) return false;
    for (int64_t start = os_nanos(); !(*jni)->GetStaticObjectField(jni, owner, field);) {
        jlong waited_millis = (os_nanos() - start) / 1000000;
        (*jni)->CallStaticVoidMethod(jni, thread, sleep, MIN(1 + waited_millis / 16, LONGEST_PAUSE_MILLIS));
        clear_exception(jni);
    }
    return true;
}

// Not a job for the background thread: it takes locks of the JDK, whose holder may be waiting for a kernel.
static void *join_service(void *argument) {
    const struct Service *service = argument;
    engine_enter_own_thread();
    if (!JVM_HOST.adopt_thread("jwarp monitoring")) return NULL;
    JNIEnv *jni = current_jni();
    bool added = await_start(jni, service) && service->add(jni);
    clear_exception(jni);
    if (!added) log_line("cannot add its %s to this JVM", service->what);
    JVM_HOST.leave_thread();
    return NULL;
}

void monitoring_note_class(const char *name) {
    const unsigned all_signs = (1U << COUNT_OF(services->signs)) - 1;
    for (struct Service *service = services; service < services + COUNT_OF(services); service++) {
        for (unsigned sign = 0; sign < COUNT_OF(service->signs); sign++) {
            if (strcmp(service->signs[sign], name) != 0) continue;
            unsigned before = atomic_fetch_or(&service->seen_signs, 1U << sign);
            OsThread thread;
            if (before != all_signs && (before | 1U << sign) == all_signs)
                os_thread_start(&thread, join_service, service, &(Error){0});
        }
    }
}
