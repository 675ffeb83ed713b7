#include "common/environment.h"

#include <cstdlib>

#include "common/options.h"

namespace gpuprof {
namespace {

// Not GPUPROF_...: those are settings, and unknown ones are errors.
constexpr const char* kOverridden = "OVERRIDDEN_BY_GPUPROF";

std::string savedAs(const std::string& name) { return "BEFORE_GPUPROF_" + name; }

void assign(const std::string& name, const std::string& value) {
    if (value.empty()) {
        unsetenv(name.c_str());
    } else {
        setenv(name.c_str(), value.c_str(), 1);
    }
}

}  // namespace

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void overrideVariable(const std::string& name, const std::string& value) {
    assign(savedAs(name), variable(name.c_str()));
    assign(kOverridden, variable(kOverridden) + ":" + name);
    assign(name, value);
}

void restoreInheritedVariables() {
    for (const std::string& name : split(variable(kOverridden), ':')) {
        assign(name, variable(savedAs(name).c_str()));
        unsetenv(savedAs(name).c_str());
    }
    unsetenv(kOverridden);
}

}  // namespace gpuprof
