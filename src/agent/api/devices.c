// The library's start, devices, streams and events.
#include "agent/api/bridge.h"
#include "base/os_thread.h"
#include "runtime/copiers.h"
#include "runtime/engine.h"

#include <stdlib.h>

API_NATIVE(jstring, version) {
    return (*jni)->NewStringUTF(jni, jw_version());
}

// Without the agent, the copiers get their way to the heap here. Only the parts of the host that need no
// JVMTI are then used.
API_NATIVE(void, start, jobject thread_group) {
    static OsMutex mutex = OS_MUTEX_INIT;
    os_lock(&mutex);
    if (!system_thread_group) system_thread_group = (*jni)->NewGlobalRef(jni, thread_group);
    if (!engine.host) {
        (*jni)->GetJavaVM(jni, &java_vm);
        arrays_start(jni);
        engine.host = &JVM_HOST;
    }
    os_unlock(&mutex);
    moves_start(jni);
}

API_NATIVE(void, stopThreads) {
    copiers_stop();
}

API_NATIVE(void, configure, jbyteArray text) {
    char *options = copy_of_array(jni, text, TYPE_BYTE);
    if (options) CALL(jw_configure(options));
    free(options);
}

API_NATIVE(jint, countDevices) {
    int count = 0;
    CALL(jw_device_count(&count));
    return count;
}

API_NATIVE(jlong, openDevice, jbyteArray text) {
    jw_device device = {0};
    char *name = text ? copy_of_array(jni, text, TYPE_BYTE) : NULL;
    if (name || !text) CALL(jw_device_open(name, &device));
    free(name);
    return device.id;
}

API_NATIVE(void, closeDevice, jlong device) {
    CALL(jw_device_close(HANDLE(device, device)));
}

// In the order of DeviceProperties.
API_NATIVE(jbyteArray, describeDevice, jlong device, jlongArray numbers) {
    jw_properties is;
    CALL(jw_device_properties(HANDLE(device, device), &is));
    if ((*jni)->ExceptionCheck(jni)) return NULL;
    jlong all[] = {is.is_emulator,      is.compute_major,     is.compute_minor, is.processors,
                   is.warp_size,        is.max_block_threads, is.max_block.x,   is.max_block.y,
                   is.max_block.z,      is.max_grid.x,        is.max_grid.y,    is.max_grid.z,
                   is.max_shared_bytes, is.total_bytes,       is.free_bytes,    is.allocated_bytes};
    (*jni)->SetLongArrayRegion(jni, numbers, 0, COUNT_OF(all), all);
    return bytes_of_text(jni, is.name);
}

API_NATIVE(void, waitForDevice, jlong device) {
    CALL(jw_device_wait(HANDLE(device, device)));
}

API_NATIVE(jlong, deviceStream, jlong device) {
    jw_stream stream = {0};
    CALL(jw_device_stream(HANDLE(device, device), &stream));
    return stream.id;
}

API_NATIVE(jlong, openStream, jlong device) {
    jw_stream stream = {0};
    CALL(jw_stream_open(HANDLE(device, device), &stream));
    return stream.id;
}

API_NATIVE(void, closeStream, jlong stream) {
    CALL(jw_stream_close(HANDLE(stream, stream)));
}

API_NATIVE(void, waitForStream, jlong stream) {
    CALL(jw_stream_wait(HANDLE(stream, stream)));
}

API_NATIVE(void, holdBack, jlong stream, jlong event) {
    CALL(jw_stream_await(HANDLE(stream, stream), HANDLE(event, event)));
}

API_NATIVE(jlong, streamAddress, jlong stream) {
    uint64_t pointer = 0;
    CALL(jw_stream_pointer(HANDLE(stream, stream), &pointer));
    return pointer;
}

API_NATIVE(jlong, recordEvent, jlong stream) {
    jw_event event = {0};
    CALL(jw_event_record(HANDLE(stream, stream), &event));
    return event.id;
}

API_NATIVE(void, closeEvent, jlong event) {
    CALL(jw_event_close(HANDLE(event, event)));
}

API_NATIVE(void, waitForEvent, jlong event) {
    CALL(jw_event_wait(HANDLE(event, event)));
}

API_NATIVE(jboolean, hasHappened, jlong event) {
    bool has_happened = false;
    CALL(jw_event_has_happened(HANDLE(event, event), &has_happened));
    return has_happened;
}

API_NATIVE(jdouble, millisBetween, jlong start, jlong end) {
    double millis = 0;
    CALL(jw_event_millis_between(HANDLE(event, start), HANDLE(event, end), &millis));
    return millis;
}
