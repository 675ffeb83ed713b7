// What the simulator can run faithfully, and words for what it cannot.
#pragma once

#include <string>
#include <string_view>

#include "simulator/llvm.h"

namespace gpuprof::simulator {

// Empty for an instruction that is known to come out right, by Oclgrind or by repairs.h. Otherwise it names the limit.
std::string limitExceededBy(Ref instruction);

// Names the limit behind one of Oclgrind's fatal errors.
std::string limitBehind(std::string_view oclgrindsReason);

// The same for a failed build. Empty if the program seems simply to be wrong.
std::string limitBehindBuild(std::string_view log, std::string_view options);

// Whether unoptimised code would stay within it.
bool isOptimisersDoing(std::string_view limit);

// What to do about a limit.
std::string remedyFor(std::string_view limit);

}  // namespace gpuprof::simulator
