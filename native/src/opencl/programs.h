// Tells kernels apart: by name, and by the program and options that they were built from.
#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "common/record.h"
#include "common/support.h"
#include "opencl/dispatch.h"

namespace gpuprof::opencl {

// FNV-1a: the same program must get the same label in every run.
class ProgramHash {
public:
    void add(std::string_view bytes);
    uint32_t value() const { return value_; }

private:
    uint32_t value_ = 2'166'136'261U;
};

struct KernelIdentity {
    NameId name;
    NameId variant;
};

class Programs {
public:
    void created(cl_program program, ProgramHash hash);
    void built(cl_program program, const char* options);
    void linked(cl_program program, const cl_program* inputs, size_t count, const char* options);
    void forget(cl_program program);
    // Such as: program 9ae16a3b -DN=4
    std::string describe(cl_program program);

    // Asks the driver once for each kernel object. The name is kNoName for a handle that is no kernel.
    GPUPROF_OFF_PATH KernelIdentity identify(const Dispatch& cl, cl_kernel kernel) noexcept;
    // Call before any release: the handle may be reused.
    void forget(cl_kernel kernel);
    // Never 0. Changes when an identity may have become stale.
    uint64_t generation() const { return generation_.load(std::memory_order_acquire); }

private:
    struct Program {
        ProgramHash hash;
        std::string options;
    };

    std::mutex mutex_;
    std::unordered_map<cl_program, Program> programs_;
    std::unordered_map<cl_kernel, KernelIdentity> kernels_;
    std::atomic<uint64_t> generation_{1};
};

inline Programs& programs() { return preloaded<Programs>.value; }

}  // namespace gpuprof::opencl
