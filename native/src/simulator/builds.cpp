// The optimiser turns plain idioms such as x<0?-x:x into intrinsics that the interpreter lacks. Such a
// program builds, but its kernel cannot be created, and the reason goes only to standard error.
#include "simulator/builds.h"

#include <algorithm>
#include <cstring>
#include <ostream>
#include <sstream>

#include "common/recorder.h"
#include "simulator/plugin.h"
#include "simulator/scheduler.h"

namespace gpuprof::simulator {
namespace {

using opencl::queryText;
using Notify = void(CL_CALLBACK*)(cl_program, void*);

// The odd spacing marks the option as ours, so that it can be hidden from the application.
constexpr std::string_view kUnoptimised = "   -cl-opt-disable ";

std::vector<std::string> kernelNames(cl_program program) {
    return split(queryText(driver().clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ';');
}

// Why Oclgrind cannot make this kernel, or an empty text.
std::string refusalOf(cl_program program, const std::string& name) {
    std::stringbuf printed;
    std::ostream* errors = plugin().isAttached() ? oclgrind().standardError : nullptr;
    std::streambuf* original = errors != nullptr ? errors->rdbuf(&printed) : nullptr;
    cl_kernel kernel = driver().clCreateKernel(program, name.c_str(), nullptr);
    if (errors != nullptr) errors->rdbuf(original);
    if (kernel == nullptr) {
        const std::string reason = fatalReason(printed.str());
        return reason.empty() ? "no reason given" : reason;
    }
    driver().clReleaseKernel(kernel);
    return "";
}

// Returns whether the kernel cannot be made. The application is then told only that its name is invalid.
bool reportIfRefused(cl_program program, const std::string& name) {
    const std::string reason = refusalOf(program, name);
    if (reason.empty()) return false;
    recorder().distrust(BackendId::Simulator, Domain::Kernel,
                        "Oclgrind cannot run kernel \"" + name + "\" (" + reason +
                            "). Avoid the feature, or test this kernel on hardware.");
    return true;
}

cl_int CL_API_CALL buildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                                Notify notify, void* data) {
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    shielded([&] {
        const Scheduler::Turn turn;
        void* misplacedData = notify == nullptr ? data : nullptr;  // keeps the driver's error for that
        status = driver().clBuildProgram(program, count, devices, options, nullptr, misplacedData);
        if (status != CL_SUCCESS) return;
        const auto names = kernelNames(program);
        const auto runs = [&](const std::string& name) { return refusalOf(program, name).empty(); };
        if (std::all_of(names.begin(), names.end(), runs)) return;
        const std::string plain = (options != nullptr ? options : "") + std::string(kUnoptimised);
        status = driver().clBuildProgram(program, count, devices, plain.c_str(), nullptr, nullptr);
    });
    if (notify != nullptr && (status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE)) notify(program, data);
    return status;
}

// After linking it would be too late to build again.
cl_int CL_API_CALL compileProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                                  cl_uint headerCount, const cl_program* headers, const char** headerNames,
                                  Notify notify, void* data) {
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    shielded([&] {
        const Scheduler::Turn turn;
        const std::string plain = (options != nullptr ? options : "") + std::string(kUnoptimised);
        status = driver().clCompileProgram(program, count, devices, plain.c_str(), headerCount, headers, headerNames,
                                           notify, data);
    });
    return status;
}

cl_int CL_API_CALL getBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, size_t size,
                                void* value, size_t* sizeOut) {
    const Scheduler::Turn turn;
    std::string options;
    if (name == CL_PROGRAM_BUILD_OPTIONS) {
        shielded([&] { options = queryText(driver().clGetProgramBuildInfo, program, device, name); });
    }
    const size_t own = options.rfind(kUnoptimised);
    if (own == std::string::npos) return driver().clGetProgramBuildInfo(program, device, name, size, value, sizeOut);
    options[own] = '\0';
    if (value != nullptr && size <= own) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, options.c_str(), own + 1);
    if (sizeOut != nullptr) *sizeOut = own + 1;
    return CL_SUCCESS;
}

cl_kernel CL_API_CALL createKernel(cl_program program, const char* name, cl_int* status) {
    const Scheduler::Turn turn;
    cl_kernel kernel = driver().clCreateKernel(program, name, status);
    if (kernel != nullptr || program == nullptr || name == nullptr) return kernel;
    shielded([&] {
        const auto names = kernelNames(program);
        if (std::find(names.begin(), names.end(), name) != names.end()) reportIfRefused(program, name);
    });
    return nullptr;
}

// Oclgrind would hand out a kernel that crashes on first use.
cl_int CL_API_CALL createKernels(cl_program program, cl_uint count, cl_kernel* kernels, cl_uint* countOut) {
    const Scheduler::Turn turn;
    bool refused = false;
    shielded([&] {
        if (program == nullptr || kernels == nullptr) return;
        for (const std::string& name : kernelNames(program)) refused |= reportIfRefused(program, name);
    });
    return refused ? CL_INVALID_PROGRAM_EXECUTABLE
                   : driver().clCreateKernelsInProgram(program, count, kernels, countOut);
}

}  // namespace

void guardBuilds(opencl::Dispatch& table) {
    table.clBuildProgram = buildProgram;
    table.clCompileProgram = compileProgram;
    table.clGetProgramBuildInfo = getBuildInfo;
    table.clCreateKernel = createKernel;
    table.clCreateKernelsInProgram = createKernels;
}

}  // namespace gpuprof::simulator
