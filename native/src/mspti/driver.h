// The NPUs, from the driver. MSPTI itself reports success for a device that it cannot observe.
#pragma once

#include <string>
#include <vector>

#include "common/record.h"

namespace gpuprof::mspti {

class Driver {
public:
    struct Device {
        uint32_t id;
        int chip;  // -1 if the driver does not say
        std::string name() const;
        bool isKnown() const;
    };

    // Throws a Refusal unless MSPTI can observe some device.
    Driver();

    const std::vector<Device>& devices() const { return devices_; }

    // Device records carry the driver's id.
    static NameId keyOf(uint32_t id);
    // The hooks' records carry the application's, which counts only the visible devices.
    NameId keyOfVisible(uint32_t index) const;

    // The driver of the Ascend 950 keeps records back until asked. MSPTI asks only when a kind is disabled,
    // and disabling loses records.
    void releaseHeldRecords() const;

private:
    std::vector<Device> devices_;
    std::vector<uint32_t> visible_;
    int (*flushChannel_)(unsigned device, unsigned channel, unsigned* bytes) = nullptr;
};

}  // namespace gpuprof::mspti
