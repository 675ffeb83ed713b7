#include "simulator/supervision.h"

#include <cstdio>
#include <utility>

#include "common/recorder.h"
#include "simulator/kernel_code.h"
#include "simulator/launch_errors.h"
#include "simulator/program_code.h"
#include "simulator/simulator_limits.h"

namespace gpuprof::simulator {

Supervision::Supervision(Ref kernel) : kernel_(kernel), repairs_(kernel) {
    if (const auto limit = refusalOf(kernel)) refuse(KernelError::fatal(*limit, {}));
    for (const Ref function : functionsReachedFrom(kernel)) {
        for (const Ref instruction : instructionsOf(function)) {
            std::string limit = limitExceededBy(instruction);
            if (!limit.empty()) pastLimits_[instruction] = std::move(limit);
        }
    }
}

void Supervision::refuseIfPastLimits(Ref instruction) {
    const auto limit = pastLimits_.find(instruction);
    if (limit != pastLimits_.end() && !refusal_) refuse(KernelError::fatal(limit->second, {positionOf(instruction)}));
}

void Supervision::refuse(KernelError fatal) {
    if (!refusal_) refusal_ = std::move(fatal);
}

void announceRefusal(Ref kernel, const std::string& limit, const Record& launch) {
    const std::string text = refusalText(limit, " in kernel \"" + std::string(symbolOf(kernel)) + "\"");
    recorder().distrust(BackendId::Simulator, Domain::Kernel, text, launch);
    static auto* const last = new std::string;  // a loop of launches says it once
    if (std::exchange(*last, text) != text) std::fprintf(stderr, "gpuprof: %s\n", text.c_str());
}

}  // namespace gpuprof::simulator
