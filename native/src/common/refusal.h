// Something that the user can fix, thrown inside a back end. The text gives cause and remedy.
#pragma once

#include <stdexcept>

namespace gpuprof {

struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace gpuprof
