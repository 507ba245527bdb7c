// The native methods of ByHand.java.
#include "baseline.cuh"

#include <algorithm>
#include <map>
#include <string>

namespace {

std::map<std::string, BaselineFactory> &factories() {
    static std::map<std::string, BaselineFactory> table;
    return table;
}

BaselineFactory find_factory(JNIEnv *env, jstring name) {
    const char *letters = JavaObject::found(env->GetStringUTFChars(name, nullptr));
    auto entry = factories().find(letters);
    env->ReleaseStringUTFChars(name, letters);
    return entry == factories().end() ? nullptr : entry->second;
}

// No C++ exception may unwind through the JVM.
template <class Work> auto guarded(JNIEnv *env, Work work) -> decltype(work()) {
    try {
        return work();
    } catch (const std::exception &error) {
        if (!env->ExceptionCheck())
            env->ThrowNew(env->FindClass("java/lang/IllegalStateException"), error.what());
        return decltype(work())();
    }
}

// The best of several copies each way, so that a limit derived from it is one.
double measure_link_bytes_per_second() {
    DeviceBuffer<char> device(256 << 20);
    char *pinned;
    CHECK(cudaMallocHost(&pinned, device.bytes()));
    double best = 0;
    for (int round = 0; round < 8; round++) {
        costs = {};
        time_kernels([&] {
            if (round % 2)
                copy(pinned, device, device.bytes(), cudaMemcpyDeviceToHost);
            else
                copy(device, pinned, device.bytes(), cudaMemcpyHostToDevice);
        });
        best = std::max(best, costs.link_bytes / costs.kernel_millis * 1e3);
    }
    CHECK(cudaFreeHost(pinned));
    return best;
}

} // namespace

bool register_baseline(const char *name, BaselineFactory factory) {
    return factories().emplace(name, factory).second;
}

extern "C" {

JNIEXPORT jstring Java_ByHand_deviceName(JNIEnv *env, jclass) {
    return guarded(env, [&] {
        cudaDeviceProp properties;
        check_status(cudaGetDeviceProperties(&properties, 0), "no usable GPU");
        return env->NewStringUTF(properties.name);
    });
}

JNIEXPORT jdouble Java_ByHand_measureLinkBytesPerSecond(JNIEnv *env, jclass) {
    return guarded(env, measure_link_bytes_per_second);
}

JNIEXPORT jboolean Java_ByHand_existsFor(JNIEnv *env, jclass, jstring name) {
    return guarded(env, [&] { return find_factory(env, name) != nullptr; });
}

JNIEXPORT jlong Java_ByHand_allocate(JNIEnv *env, jclass, jstring name, jobject workload) {
    return guarded(env, [&] { return (jlong)find_factory(env, name)({env, workload}); });
}

JNIEXPORT void Java_ByHand_launch(JNIEnv *env, jclass, jlong baseline, jobject workload, jboolean pins) {
    costs = {};
    pins_java_arrays = pins;
    guarded(env, [&] { ((Baseline *)baseline)->run({env, workload}); });
}

JNIEXPORT void Java_ByHand_free(JNIEnv *, jclass, jlong baseline) {
    delete (Baseline *)baseline;
}

JNIEXPORT jdouble Java_ByHand_lastKernelMillis(JNIEnv *, jclass) {
    return costs.kernel_millis;
}

JNIEXPORT jlong Java_ByHand_lastLinkBytes(JNIEnv *, jclass) {
    return costs.link_bytes;
}
}
