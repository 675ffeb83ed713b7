// The functions that only some generations export. It is compiled once for each.
#include "fake_cann.h"
#include "fake_mspti.h"

using namespace fake;

#if defined(GENERATION_2024)
const Generation fake::kGeneration = Generation::Of2024;
#elif defined(GENERATION_8_3)
const Generation fake::kGeneration = Generation::V8_3;
#elif defined(GENERATION_26_0)
const Generation fake::kGeneration = Generation::V26_0;
#elif defined(GENERATION_26_1)
const Generation fake::kGeneration = Generation::V26_1;
#else
const Generation fake::kGeneration = Generation::Later;
#endif

extern "C" {

#ifndef GENERATION_2024
// The real period never hands over a buffer that is not full.
int msptiActivityFlushPeriod(uint32_t) { return 0; }
int msptiActivityPushExternalCorrelationId(int kind, uint64_t id) { return pushId(kind, id); }
int msptiActivityPopExternalCorrelationId(int kind, uint64_t* id) { return popId(kind, id); }
#endif

#if defined(GENERATION_26_1) || defined(GENERATION_later)
bool msptiActivityIsEnabled(int kind) { return isEnabled(kind); }
#endif

#ifdef GENERATION_later
int msptiGetVersion(uint32_t* version) {
    *version = faultValue("version", 260'200);
    return *version != 0 ? 0 : 999;
}

int msptiActivityGetStructSize(int kind, uint32_t, size_t* size) {
    *size = kind == Kernel ? faultValue("kernelSize", 56) : sizeOfKind(kind);
    return *size != 0 ? 0 : 8;
}

int msptiActivityGetNumDroppedRecords(void*, uint32_t, size_t* dropped) {
    *dropped = takeDropped();
    return 0;
}
#endif

}  // extern "C"
