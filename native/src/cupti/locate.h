// Finds and opens libcupti.
#pragma once

#include <string>
#include <vector>

#include "common/library.h"

namespace gpuprof::cupti {

// Tries the setting (a file or a folder), then a copy among `loadedPaths`, then the usual places for the newest
// major version that the driver supports. A driverVersion of 0 allows any. Throws a Refusal.
Library openCupti(const std::string& setting, const std::vector<std::string>& loadedPaths, int driverVersion);

// What the JVM that started this probe has loaded.
std::vector<std::string> librariesOfParent();

}  // namespace gpuprof::cupti
