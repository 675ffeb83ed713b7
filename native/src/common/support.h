// Small helpers for code that lives inside somebody else's process.
#pragma once

#include <cstdint>
#include <ctime>
#include <string>

#define GPUPROF_EXPORT extern "C" __attribute__((visibility("default")))
// A launch runs as one stretch of code: its entry inlines everything but what is marked as off that path.
#define GPUPROF_LAUNCH_PATH __attribute__((flatten))
#define GPUPROF_OFF_PATH __attribute__((noinline, cold))

namespace gpuprof {

// Never destroyed, because driver threads may still call in while the process exits.
template <class T>
GPUPROF_OFF_PATH T* makeImmortal() {
    return new T();
}

template <class T>
inline T& immortal() {
    static T* const instance = makeImmortal<T>();
    return *instance;
}

// The same for what every launch uses: made as the library loads, so that reaching it takes no check and no pointer.
template <class T>
union Preloaded {
    Preloaded() : value() {}
    ~Preloaded() {}  // NOLINT(modernize-use-equals-default): that would delete it
    T value;
};

template <class T>
inline Preloaded<T> preloaded;

// The clock of every record, and of System.nanoTime.
inline int64_t now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// Call from a catch block: from then on every read fails, since something went unrecorded.
GPUPROF_OFF_PATH void noteInternalFailure() noexcept;

// What noteInternalFailure first caught, or nothing.
std::string internalFailure();

// Runs bookkeeping that must not throw into C code.
template <class Work>
void shielded(const Work& work) noexcept {
    try {
        work();
    } catch (...) {
        noteInternalFailure();
    }
}

}  // namespace gpuprof
