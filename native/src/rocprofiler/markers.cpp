#include "rocprofiler/markers.h"

#include "common/marker_ranges.h"
#include "common/names.h"
#include "common/recorder.h"
#include "rocprofiler/sdk.h"

namespace gpuprof::rocprofiler {
namespace {

MarkerRanges& ranges() {
    static auto* const open = new MarkerRanges(BackendId::Rocprofiler, "ROCTx");
    return *open;
}

NameId nameIfWanted(const char* text) {
    return recorder().wants(Domain::Marker) ? intern(NameUse::Marker, textOrEmpty(text)) : kNoName;
}

}  // namespace

void onMarker(const Event& event) {
    // Only the exit knows the id of a started range.
    if (event.phase != abi::kExit) return;
    const auto& marker = event.as<abi::Marker>();
    switch (event.operation) {
        case abi::kMark:
            return ranges().mark(nameIfWanted(marker.text));
        case abi::kRangePush:
            ranges().push(nameIfWanted(marker.text));
            return;
        case abi::kRangePop:
            ranges().pop();
            return;
        case abi::kRangeStart:
            return ranges().start(nameIfWanted(marker.text), marker.result);
        case abi::kRangeStop:
            return ranges().stop(marker.range);
        default:
            return;
    }
}

}  // namespace gpuprof::rocprofiler
