// Looks at the libraries in the process to tell whether OpenCL runs without the layer. It loads none.
#pragma once

#include <functional>
#include <string>

namespace gpuprof::opencl {

// The path of a loaded OpenCL driver, which means that a loader has started; or an empty text.
std::string findLoadedDriver();

// Why OpenCL calls go round the layer, with the remedy, or an empty text.
std::string findBypassingLoader(const std::function<bool()>& layerHasStarted);

}  // namespace gpuprof::opencl
