#include "opencl/loaders.h"

#include <link.h>

#include <chrono>
#include <cstring>
#include <mutex>
#include <thread>
#include <unordered_set>

#include "common/library.h"
#include "common/support.h"

namespace gpuprof::opencl {
namespace {

// No function tells whether a loader has layers, but one that does must hold the variable's name.
bool mentionsLayers(const std::string& path) {
    struct Search {
        const std::string& path;
        bool found;
    } search{path, false};
    dl_iterate_phdr(
        [](dl_phdr_info* info, size_t, void* data) {
            auto& wanted = *static_cast<Search*>(data);
            if (wanted.path != info->dlpi_name) return 0;
            for (int i = 0; i < info->dlpi_phnum; i++) {
                const auto& segment = info->dlpi_phdr[i];
                if (segment.p_type != PT_LOAD || (segment.p_flags & (PF_R | PF_W)) != PF_R) continue;
                // NOLINTNEXTLINE(performance-no-int-to-ptr): the dynamic linker gives addresses as integers
                const auto* bytes = reinterpret_cast<const void*>(info->dlpi_addr + segment.p_vaddr);
                constexpr std::string_view kName = "OPENCL_LAYERS";
                if (memmem(bytes, segment.p_filesz, kName.data(), kName.size()) != nullptr) wanted.found = true;
            }
            return 1;
        },
        &search);
    return search.found;
}

uint64_t librariesEverLoaded() {
    uint64_t count = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* info, size_t, void* out) {
            *static_cast<uint64_t*>(out) = info->dlpi_adds;
            return 1;
        },
        &count);
    return count;
}

struct Findings {
    std::string driver;
    std::string loaderWithoutLayers;
};

// Every read asks, so each library is examined once.
class Survey {
public:
    Findings current() {
        const std::lock_guard lock(mutex_);
        const uint64_t loaded = librariesEverLoaded();
        if (loaded != surveyed_) {
            surveyed_ = loaded;
            for (const std::string& path : loadedLibraryPaths()) {
                if (seen_.insert(path).second) examine(path);
            }
        }
        return findings_;
    }

private:
    void examine(const std::string& path) {
        // Loaders and drivers both export this function; bindings do not.
        if (!Library::loaded(path).defines("clGetExtensionFunctionAddress")) return;
        if (mentionsLayers(path)) return;
        const bool isLoader = path.find("libOpenCL", path.rfind('/') + 1) != std::string::npos;
        (isLoader ? findings_.loaderWithoutLayers : findings_.driver) = path;
    }

    std::mutex mutex_;
    uint64_t surveyed_ = 0;
    std::unordered_set<std::string> seen_;
    Findings findings_;
};

}  // namespace

std::string findLoadedDriver() { return immortal<Survey>().current().driver; }

std::string findBypassingLoader(const std::function<bool()>& layerHasStarted) {
    const Findings found = immortal<Survey>().current();
    if (!found.loaderWithoutLayers.empty()) {
        return "The OpenCL loader has no layers, so its calls cannot be seen: " + found.loaderWithoutLayers +
               ". Use ocl-icd 2.3 or later (Debian: ocl-icd-libopencl1) or a Khronos loader from 2021 on, and put "
               "it first on LD_LIBRARY_PATH.";
    }
    if (found.driver.empty()) return "";
    // A loader starts its drivers before its layers, and another thread may be in between.
    for (int attempt = 0; attempt < 50 && !layerHasStarted(); attempt++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    if (layerHasStarted()) return "";
    return "An OpenCL driver is running without gpuprof's layer: " + found.driver +
           ". Reach the driver through a loader (libOpenCL.so.1), and do not overwrite OPENCL_LAYERS.";
}

}  // namespace gpuprof::opencl
