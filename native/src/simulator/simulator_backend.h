#pragma once

#include "common/backend.h"

namespace gpuprof::simulator {

Backend& backend();

}  // namespace gpuprof::simulator
