// CUPTI's host API: which metrics a chip has, and how to collect a set of them. It needs no GPU.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cupti/api.h"

namespace gpuprof::cupti {

// Methods throw a Refusal.
class Metrics {
public:
    using Names = std::vector<std::string>;
    using Image = std::vector<uint8_t>;

    static Names chips();

    // Without an availability image, all that the chip has counts as available.
    explicit Metrics(std::string chip, Image availability = {});
    ~Metrics();
    Metrics(const Metrics&) = delete;
    Metrics& operator=(const Metrics&) = delete;

    const std::string& chip() const { return chip_; }
    bool has(const std::string& metric) const;
    // Each base metric once, with its usual suffix.
    void list(const std::function<void(const std::string& metric, const char* unit, const char* description)>& visit);

    // Once for each object.
    Image configure(const Names& metrics);
    static size_t passesOf(const Image& config);
    // The values of the first range.
    std::vector<double> evaluate(const Image& data, const Names& metrics) const;

private:
    std::string chip_;
    Image availability_;
    void* host_;
};

std::vector<const char*> pointersTo(const Metrics::Names& names);

}  // namespace gpuprof::cupti
