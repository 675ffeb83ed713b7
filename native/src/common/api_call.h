// Traces one call of a vendor's API: the API domain's record, and the listeners.
#pragma once

#include "common/record.h"

namespace gpuprof {

// Make one only while recorder().wantsApiCalls(), on the calling thread, with no lock held.
class ApiCall {
public:
    ApiCall(BackendId backend, NameId function) noexcept;
    void exit(int32_t returnCode) noexcept;

private:
    Record record_;
    uint64_t enclosingCall_;
    bool recorded_;
    bool announced_;
};

}  // namespace gpuprof
