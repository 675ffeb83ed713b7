// Finds and loads libmspti.so. It loads no driver.
#pragma once

#include <string>

#include "common/library.h"
#include "mspti/abi.h"

namespace gpuprof::mspti {

struct Toolkit {
    abi::Functions functions;
    std::string path;
    // The library's stand-ins for CANN's functions come first in the process, which takes a preload.
    bool hooked;
    // All that MSPTI itself checks, even if the file does not exist.
    bool namedInPreload;
};

// Throws a Failure.
Toolkit loadToolkit();

// Opens one of CANN's libraries from where MSPTI would.
Library openCannLibrary(const std::string& name);

// Empty if the library does not say. Throws a Failure if its records cannot be read safely.
std::string checkedVersion(const abi::Functions& functions);

}  // namespace gpuprof::mspti
