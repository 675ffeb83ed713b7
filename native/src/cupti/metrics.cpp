#include "cupti/metrics.h"

#include <utility>

namespace gpuprof::cupti {
namespace {

// By metric type: counter, ratio, throughput.
constexpr const char* kUsualSuffixes[] = {".sum", ".pct", ".avg.pct_of_peak_sustained_elapsed"};

}  // namespace

std::vector<const char*> pointersTo(const Metrics::Names& names) {
    std::vector<const char*> pointers;
    pointers.reserve(names.size());
    for (const std::string& name : names) pointers.push_back(name.c_str());
    return pointers;
}

Metrics::Names Metrics::chips() {
    HostChips found{};
    const Status result = tryProfiler("cuptiProfilerHostGetSupportedChips", &found);
    if (result != 0 && !Library::loaded("libnvperf_host.so")) {
        throw Refusal("Counters need libnvperf_host.so beside CUPTI, and it is missing (" + versions() +
                      "). Set gpuprof.cupti to the library of a toolkit, or of pip's nvidia-cuda-cupti.");
    }
    check(result, "cuptiProfilerHostGetSupportedChips");
    return {found.names, found.names + found.count};
}

Metrics::Metrics(std::string chip, Image availability)
    : chip_(std::move(chip)), availability_(std::move(availability)) {
    const uint8_t* image = availability_.empty() ? nullptr : availability_.data();
    host_ = callProfiler("cuptiProfilerHostInitialize", HostInitialize{{}, 0, chip_.c_str(), image, nullptr}).host;
}

Metrics::~Metrics() {
    OfObject parameters{{}, host_};
    shielded([&] { tryProfiler("cuptiProfilerHostDeinitialize", &parameters); });
}

// Only adding a metric checks its suffix, a refusal names no culprit, and an added one stays. So each is tried
// alone, on an object of its own.
bool Metrics::has(const std::string& metric) const {
    const Metrics scratch(chip_, availability_);
    const char* name = metric.c_str();
    HostAddMetrics parameters{{}, scratch.host_, &name, 1};
    return tryProfiler("cuptiProfilerHostConfigAddMetrics", &parameters) == 0;
}

void Metrics::list(const std::function<void(const std::string&, const char*, const char*)>& visit) {
    for (int type = 0; type < static_cast<int>(std::size(kUsualSuffixes)); type++) {
        const auto found =
            callProfiler("cuptiProfilerHostGetBaseMetrics", HostBaseMetrics{{}, host_, type, nullptr, 0});
        for (const std::string& base : Names(found.names, found.names + found.count)) {
            HostMetricProperties about{{}, host_, base.c_str(), nullptr, nullptr, nullptr, 0};
            tryProfiler("cuptiProfilerHostGetMetricProperties", &about);
            const char* unit = about.unit != nullptr ? about.unit : "";
            visit(base + kUsualSuffixes[type], type == 0 ? unit : "%",
                  about.description != nullptr ? about.description : "");
        }
    }
}

Metrics::Image Metrics::configure(const Names& metrics) {
    const auto names = pointersTo(metrics);
    callProfiler("cuptiProfilerHostConfigAddMetrics", HostAddMetrics{{}, host_, names.data(), names.size()});
    Image config(callProfiler("cuptiProfilerHostGetConfigImageSize", HostImageSize{{}, host_, 0}).bytes);
    callProfiler("cuptiProfilerHostGetConfigImage", ImageOfObject{{}, host_, config.size(), config.data()});
    return config;
}

size_t Metrics::passesOf(const Image& config) {
    return callProfiler("cuptiProfilerHostGetNumOfPasses", HostPasses{{}, config.size(), config.data(), 0}).passes;
}

std::vector<double> Metrics::evaluate(const Image& data, const Names& metrics) const {
    const auto names = pointersTo(metrics);
    std::vector<double> values(names.size());
    callProfiler("cuptiProfilerHostEvaluateToGpuValues",
                 HostEvaluate{{}, host_, data.data(), data.size(), 0, names.data(), names.size(), values.data()});
    return values;
}

}  // namespace gpuprof::cupti
