#pragma once

#include "common/backend.h"

namespace gpuprof::mspti {

Backend& backend();

}  // namespace gpuprof::mspti
