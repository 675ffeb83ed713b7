#include "opencl/devices.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "common/names.h"
#include "common/support.h"
#include "opencl/hooks.h"

namespace gpuprof::opencl {
namespace {

// Only root devices: their handles are never reused.
struct KnownDevices {
    std::mutex mutex;
    std::unordered_map<cl_device_id, NameId> keys;
};

template <class Handle, class Function, class... Arguments>
std::vector<Handle> list(Function function, Arguments... arguments) {
    cl_uint count = 0;
    if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
    std::vector<Handle> handles(count);
    if (function(arguments..., count, handles.data(), nullptr) != CL_SUCCESS) return {};
    return handles;
}

NameId makeKey(const Dispatch& cl, cl_device_id device) {
    auto* const platform = query<cl_platform_id>(cl.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    const auto siblings = devicesOf(cl, platform);
    const auto index = std::find(siblings.begin(), siblings.end(), device) - siblings.begin();
    return intern(NameUse::Fixed, queryText(cl.clGetDeviceInfo, device, CL_DEVICE_NAME) + " (" +
                                      queryText(cl.clGetPlatformInfo, platform, CL_PLATFORM_NAME) + " " +
                                      std::to_string(index) + ")");
}

}  // namespace

// While one thread sets PoCL 3.1's devices up, it hands them to others half made, and asking such a
// device for its name crashes. The lock is recursive for drivers that are built on other drivers.
cl_int hook::clGetDeviceIDs(const Dispatch& next, cl_platform_id platform, cl_device_type type, cl_uint room,
                            cl_device_id* devices, cl_uint* count) {
    struct Enumeration : std::recursive_mutex {};
    const std::lock_guard<std::recursive_mutex> lock(immortal<Enumeration>());
    return next.clGetDeviceIDs(platform, type, room, devices, count);
}

std::vector<cl_platform_id> platforms(const Dispatch& cl) { return list<cl_platform_id>(cl.clGetPlatformIDs); }

std::vector<cl_device_id> devicesOf(const Dispatch& cl, cl_platform_id platform) {
    return list<cl_device_id>(cl.clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL);
}

NameId deviceKey(const Dispatch& cl, cl_device_id device) noexcept {
    if (device == nullptr) return kNoName;
    NameId key = kNoName;
    shielded([&] {
        while (auto* parent = query<cl_device_id>(cl.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE)) {
            device = parent;
        }
        auto& known = immortal<KnownDevices>();
        std::unique_lock lock(known.mutex);
        key = known.keys[device];
        if (key != kNoName) return;
        lock.unlock();
        key = makeKey(cl, device);
        lock.lock();
        known.keys[device] = key;
    });
    return key;
}

NameId deviceKey(const Dispatch& cl, cl_context context) noexcept {
    if (query<cl_uint>(cl.clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES) != 1) return kNoName;
    return deviceKey(cl, query<cl_device_id>(cl.clGetContextInfo, context, CL_CONTEXT_DEVICES));
}

}  // namespace gpuprof::opencl
