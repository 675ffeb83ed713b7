// What the cupti back end finds out in a child process.
#pragma once

#include "common/options.h"
#include "common/probe_report.h"

namespace gpuprof::cupti {

// These throw a Refusal.
void probeDevices(const Options& request, bool seesNvtx, ProbeReport& report);
// Reports the request's "chip" as if it were a device. It needs no driver.
void probeChip(const Options& request, ProbeReport& report);

}  // namespace gpuprof::cupti
