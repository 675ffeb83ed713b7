// Turns what Oclgrind builds into code that its interpreter runs faithfully, or that is refused in words.
#include "simulator/builds.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>

#include "common/recorder.h"
#include "simulator/plugin.h"
#include "simulator/program_code.h"
#include "simulator/scheduler.h"
#include "simulator/simulator_limits.h"
#include "simulator/uninitialised_check.h"
#include "simulator/vector_stores.h"

namespace gpuprof::simulator {
namespace {

using opencl::queryText;
using Notify = void(CL_CALLBACK*)(cl_program, void*);

// The odd spacing marks the options as ours, so that they can be hidden from the application.
constexpr std::string_view kUnoptimised = "   -cl-opt-disable ";
constexpr std::string_view kOptimisedLater = "   -disable-llvm-passes ";

std::vector<std::string> kernelNames(cl_program program) {
    return split(queryText(driver().clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ';');
}

// The kernels that Oclgrind cannot make, with the limit that each exceeds. It tells only standard error why.
std::map<std::string, std::string> unmakeableKernels(cl_program program) {
    std::map<std::string, std::string> limits;
    for (const std::string& name : kernelNames(program)) {
        cl_kernel kernel = nullptr;
        const std::string printed =
            oclgrind().printedDuring([&] { kernel = driver().clCreateKernel(program, name.c_str(), nullptr); });
        if (kernel != nullptr) {
            driver().clReleaseKernel(kernel);
        } else {
            const std::string reason = fatalReason(printed);
            limits[name] = reason.empty() ? "no reason given" : limitBehind(reason);
        }
    }
    return limits;
}

// For any program that can make kernels. One that cannot be made becomes one whose launches are refused, since many
// applications would crash on a null kernel.
void finishProgram(cl_program program) {
    if (!plugin().isAttached()) return;
    ProgramCode code(program);
    bool isChanged = false;
    auto limits = unmakeableKernels(program);
    if (const std::string reason = code.initialiseVariables(); !reason.empty()) {
        for (const std::string& name : kernelNames(program)) {
            if (code.usesVariables(name))
                limits.emplace(name, "the initial value of a variable: " + limitBehind(reason));
        }
    }
    for (const auto& [name, limit] : limits) isChanged = code.refuse(name, limit) || isChanged;
    for (const Ref function : code.functions()) isChanged = joinVectorStores(function) || isChanged;
    if (plugin().checksUninitialised) {
        for (const Ref function : code.functions()) isChanged = suitToUninitialisedCheck(function) || isChanged;
    }
    if (!isChanged) return;
    code.changed();
    unmakeableKernels(program);  // makes the tables anew, for kernels that the application still holds
}

class Build {
public:
    Build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options)
        : program_(program), count_(count), devices_(devices), options_(options != nullptr ? options : "") {}

    cl_int run() {
        cl_int status = compile("");
        if (status != CL_SUCCESS) return status;
        // The optimiser turns plain idioms such as x<0?-x:x into intrinsics that the interpreter lacks.
        if (!unmakeableKernels(program_).empty()) {
            status = compile(kUnoptimised);
        } else if (plugin().isAttached() && hasSource() && ProgramCode::canOptimise()) {
            status = avoidWrongCode();
        }
        if (status == CL_SUCCESS) finishProgram(program_);
        return status;
    }

private:
    cl_int compile(std::string_view ownOptions) {
        const std::string all = options_ + std::string(ownOptions);
        return driver().clBuildProgram(program_, count_, devices_, all.c_str(), nullptr, nullptr);
    }

    bool hasSource() const { return !queryText(driver().clGetProgramInfo, program_, CL_PROGRAM_SOURCE).empty(); }

    // Running the optimiser ourselves lets it spare single functions, so that the others keep their counters.
    cl_int avoidWrongCode() {
        const ProgramCode first(program_);
        const auto functions = first.functions();
        std::set<std::string> spared = first.functionsSpoiledByOptimiser();
        if (spared.empty() && std::none_of(functions.begin(), functions.end(), mayHaveLostComponents))
            return CL_SUCCESS;
        const StorePlaces stores = placesOfStores(functions);
        // What a spared function calls is no longer inlined, and may then exceed a limit by itself.
        for (size_t sparedBefore = SIZE_MAX; sparedBefore != spared.size();) {
            sparedBefore = spared.size();
            if (const cl_int status = compile(kOptimisedLater); status != CL_SUCCESS) return status;
            ProgramCode code(program_);
            const bool keptAStore = code.optimise(spared) || putsComponentsBackElsewhere(code.functions(), stores);
            if (!keptAStore && spared.empty()) return compile("");
            spared.merge(code.functionsSpoiledByOptimiser());
        }
        return unmakeableKernels(program_).empty() ? CL_SUCCESS : compile(kUnoptimised);
    }

    cl_program program_;
    cl_uint count_;
    const cl_device_id* devices_;
    std::string options_;
};

// What we add to the log of a build that failed on one of the simulator's limits, or an empty text.
std::string noteOnBuild(cl_program program, cl_device_id device) {
    cl_build_status status = CL_BUILD_NONE;
    driver().clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, nullptr);
    if (status != CL_BUILD_ERROR) return "";
    const std::string limit =
        limitBehindBuild(queryText(driver().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG),
                         queryText(driver().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS));
    return limit.empty() ? "" : "gpuprof: This program seems to use " + limit + ". " + remedyFor(limit) + "\n";
}

// Many applications never show the log.
void printNoteOnBuild(cl_program program) {
    auto* const device = opencl::query<cl_device_id>(driver().clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    std::fputs(noteOnBuild(program, device).c_str(), stderr);
}

cl_int CL_API_CALL buildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                                Notify notify, void* data) {
    if (notify == nullptr && data != nullptr) return CL_INVALID_VALUE;
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    shielded([&] {
        const Scheduler::Turn turn;
        status = Build(program, count, devices, options).run();
        if (status == CL_BUILD_PROGRAM_FAILURE) printNoteOnBuild(program);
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
        if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE) printNoteOnBuild(program);
    });
    return status;
}

cl_program CL_API_CALL linkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                                   cl_uint inputCount, const cl_program* inputs, Notify notify, void* data,
                                   cl_int* status) {
    const Scheduler::Turn turn;
    cl_program program = driver().clLinkProgram(context, count, devices, options, inputCount, inputs, nullptr,
                                                notify == nullptr ? data : nullptr, status);
    if (program == nullptr) return nullptr;
    const bool isLibrary = options != nullptr && std::strstr(options, "-create-library") != nullptr;
    if (!isLibrary) shielded([&] { finishProgram(program); });
    if (notify != nullptr) notify(program, data);
    return program;
}

cl_int CL_API_CALL getBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, size_t size,
                                void* value, size_t* sizeOut) {
    const Scheduler::Turn turn;
    std::optional<std::string> changed;
    shielded([&] {
        if (name != CL_PROGRAM_BUILD_OPTIONS && name != CL_PROGRAM_BUILD_LOG) return;
        const std::string text = queryText(driver().clGetProgramBuildInfo, program, device, name);
        const std::string ours = name == CL_PROGRAM_BUILD_LOG
                                     ? text + noteOnBuild(program, device)
                                     : text.substr(0, std::min(text.rfind(kUnoptimised), text.rfind(kOptimisedLater)));
        if (ours != text) changed = ours;
    });
    if (!changed) return driver().clGetProgramBuildInfo(program, device, name, size, value, sizeOut);
    if (value != nullptr && size <= changed->size()) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, changed->c_str(), changed->size() + 1);
    if (sizeOut != nullptr) *sizeOut = changed->size() + 1;
    return CL_SUCCESS;
}

// Returns whether there is one. The application is told only that its name is invalid.
bool reportUnmakeable(cl_program program, const char* onlyName) {
    bool found = false;
    for (const auto& [name, limit] : unmakeableKernels(program)) {
        if (onlyName != nullptr && name != onlyName) continue;
        std::string reason = "Oclgrind cannot run kernel \"" + name + "\" (";
        reason.append(limit).append("). ").append(remedyFor(limit));
        std::fprintf(stderr, "gpuprof: %s\n", reason.c_str());
        recorder().distrust(BackendId::Simulator, Domain::Kernel, reason);
        found = true;
    }
    return found;
}

cl_kernel CL_API_CALL createKernel(cl_program program, const char* name, cl_int* status) {
    const Scheduler::Turn turn;
    cl_kernel kernel = driver().clCreateKernel(program, name, status);
    if (kernel == nullptr && program != nullptr && name != nullptr) shielded([&] { reportUnmakeable(program, name); });
    return kernel;
}

// Oclgrind would hand out a kernel that crashes on first use.
cl_int CL_API_CALL createKernels(cl_program program, cl_uint count, cl_kernel* kernels, cl_uint* countOut) {
    const Scheduler::Turn turn;
    bool refused = false;
    if (program != nullptr && kernels != nullptr) shielded([&] { refused = reportUnmakeable(program, nullptr); });
    return refused ? CL_INVALID_PROGRAM_EXECUTABLE
                   : driver().clCreateKernelsInProgram(program, count, kernels, countOut);
}

}  // namespace

void guardBuilds(opencl::Dispatch& table) {
    table.clBuildProgram = buildProgram;
    table.clCompileProgram = compileProgram;
    table.clLinkProgram = linkProgram;
    table.clGetProgramBuildInfo = getBuildInfo;
    table.clCreateKernel = createKernel;
    table.clCreateKernelsInProgram = createKernels;
}

}  // namespace gpuprof::simulator
