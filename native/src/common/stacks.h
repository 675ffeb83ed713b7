// The process-wide table of Java stacks that records refer to. It holds no names; see jvm::describe.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include "common/record.h"
#include "common/support.h"

namespace gpuprof {

constexpr StackId kNoStack = 0;

// As JVMTI gives it.
struct Frame {
    void* method;
    int64_t location;
};

// A stack is its innermost frame and the stack that called it, so all tests share the frames of their framework.
class Stacks {
public:
    static constexpr size_t kMostFrames = size_t{1} << 19;

    struct Stack {
        Frame top;
        StackId caller;
    };

    explicit Stacks(size_t mostFrames = kMostFrames) : mostFrames_(mostFrames) {}

    // The innermost frame comes first. Equal stacks get equal ids. Past the limit, new ones get kNoStack.
    StackId intern(const std::vector<Frame>& frames);
    Stack at(StackId id);

private:
    const size_t mostFrames_;
    std::mutex mutex_;
    std::vector<Stack> stacks_{Stack{}};
    std::map<std::tuple<StackId, void*, int64_t>, StackId> ids_;
};

inline Stacks& stacks() { return immortal<Stacks>(); }

}  // namespace gpuprof
