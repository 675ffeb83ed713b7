// Environment variables, which are how drivers are told about us.
#pragma once

#include <string>

namespace gpuprof {

// The value, or nothing.
std::string variable(const char* name);

// Sets a variable, or removes it if the value is empty, and notes the user's own value for child processes.
void overrideVariable(const std::string& name, const std::string& value);

// Undoes a parent process's overrides: this process may use another back end.
void restoreInheritedVariables();

}  // namespace gpuprof
