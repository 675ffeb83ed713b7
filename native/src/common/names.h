// The process-wide table of texts that records refer to.
#pragma once

#include <string>
#include <string_view>

#include "common/record.h"

namespace gpuprof {

// Each use has its own limit, so a flood of thread names cannot crowd out kernels.
// NativeShim.NameUse has the same order.
enum class NameUse : uint8_t { Fixed, Kernel, Region, Marker, Thread, Detail, Source };

constexpr NameId kNoName = 0;
constexpr NameId kTooManyNames = 1;
constexpr size_t kNamesPerUse = 65'536;
constexpr size_t kNameBytesPerUse = size_t{64} << 20;

// Equal texts get equal ids. Past the limit, new texts get kTooManyNames.
NameId intern(NameUse use, std::string_view text) noexcept;

// Valid until the process ends.
const char* textOf(NameId id) noexcept;

// For Backend::waitingFor.
std::string describeWork(const Record& record);

}  // namespace gpuprof
