#include "opencl/opencl_backend.h"

#include <utility>

#include "common/exit_gate.h"
#include "opencl/layer.h"
#include "opencl/probe.h"
#include "opencl/queues.h"

namespace gpuprof::opencl {
namespace {

class OpenClBackend final : public Backend {
public:
    BackendId id() const override { return BackendId::OpenCl; }

    void arm(const Options& options) override { armLayer(options.text("library"), {BackendId::OpenCl, nullptr}); }

    void probe(const Options& request, ProbeReport& report) override {
        const auto cl = openLoader(report);
        if (!cl) return;
        report.offers("times");
        const auto devices = reportDevices(*cl, report, [&] { report.noCounters("OpenCL has no counters."); });
        if (devices.empty()) {
            report.unavailable(
                "No OpenCL device was found. Install the vendor's OpenCL driver, or PoCL to run on the CPU "
                "(Debian: pocl-opencl-icd).");
        }
        if (request.number("prove") == 0) return;
        report.proof("A test kernel was captured, with its time, on each device.");
        for (cl_device_id device : devices) prove(*cl, device, report);
    }

    std::string configure(const Demand& demand) override {
        const bool wasRecording = std::exchange(recording_, demand.domains != 0);
        if (recording_ && !wasRecording) Queue::forgetClockOffsets();
        return "";
    }

    void poll() override {
        const DriverPass pass;
        if (!pass) return;
        for (const auto& queue : queues().busy()) queue->collect();
    }

    void flush() override {
        const DriverPass pass;
        if (!pass) return;
        for (const auto& queue : queues().busy()) queue->flush();
    }

    std::string problem() override { return layerProblem(); }

    std::string waitingFor(uint64_t recordings) override {
        OldestWork oldest(recordings);
        for (const auto& queue : queues().busy()) queue->offerTo(oldest);
        return oldest.describe();
    }

private:
    static void prove(const Dispatch& cl, cl_device_id device, ProbeReport& report) {
        const auto records =
            recordKnownKernel(cl, device, "kernel void known(global float* a) { a[get_global_id(0)]++; }");
        if (records.size() == 1 && (records[0].flags & flag::kTimed) != 0) return;
        const std::string problem = layerProblem();
        report.unavailable(!problem.empty()
                               ? problem
                               : "A test kernel on " + queryText(cl.clGetDeviceInfo, device, CL_DEVICE_NAME) +
                                     " was not captured with its time. Check the driver with clinfo.");
    }

    bool recording_ = false;
};

}  // namespace

Backend& backend() { return immortal<OpenClBackend>(); }

}  // namespace gpuprof::opencl
