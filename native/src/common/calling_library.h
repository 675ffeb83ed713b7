// Tells whether a library made the current call. An OpenCL driver may run on top of a vendor's runtime, and its work
// must count only once.
#pragma once

#include <atomic>
#include <cstdint>

namespace gpuprof {

class CallingLibrary {
public:
    constexpr explicit CallingLibrary(const char* partOfPath) : partOfPath_(partOfPath) {}

    // Call at moments by which the library would be loaded.
    void lookForIt();
    // It costs a walk of the stack, but only once the library has been found.
    bool isOnStack() const;

private:
    const char* const partOfPath_;
    std::atomic<uintptr_t> codeStart_{0};
    std::atomic<uintptr_t> codeEnd_{0};
};

}  // namespace gpuprof
