// What every launch gets, recorded or not: its results are repaired, and what cannot be repaired is refused.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "simulator/kernel_error.h"
#include "simulator/repairs.h"

namespace gpuprof::simulator {

class Supervision {
public:
    explicit Supervision(Ref kernel);

    void executed(Ref item, Ref instruction, const Value& result) {
        repairs_.apply(item, instruction, result);
        if (!pastLimits_.empty()) refuseIfPastLimits(instruction);
    }

    // Only the first counts, since the rest may follow from it.
    void refuse(KernelError fatal);

    const std::optional<KernelError>& refusal() const { return refusal_; }
    Ref kernel() const { return kernel_; }

private:
    void refuseIfPastLimits(Ref instruction);

    const Ref kernel_;
    const Repairs repairs_;
    std::unordered_map<Ref, std::string> pastLimits_;
    std::optional<KernelError> refusal_;
};

// What the kernel should have written is missing, so the launches of other recordings than its own are wrong too.
// This fails those, and prints the limit, since there may be none.
void announceRefusal(Ref kernel, const std::string& limit, const Record& launch);

}  // namespace gpuprof::simulator
