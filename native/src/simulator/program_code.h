// The code of a program that Oclgrind has built, which can be changed until the application makes a kernel from it.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "opencl/dispatch.h"
#include "simulator/llvm.h"

namespace gpuprof::simulator {

// Hold a turn for as long as this lives.
class ProgramCode {
public:
    explicit ProgramCode(cl_program program);

    // Those with a body.
    std::vector<Ref> functions() const;

    // The functions in which the optimiser has made something that the simulator cannot run.
    std::set<std::string> functionsSpoiledByOptimiser() const;

    static bool canOptimise() { return llvm.RunPasses != nullptr; }
    // For a build that left out the optimiser: finishes it as Oclgrind would have, but for the spared functions and for
    // stores that must stay whole. Returns whether there was such a store.
    bool optimise(const std::set<std::string>& spared);

    // Returns why Oclgrind gave up on one, or an empty text. It then skips the others too, and the build succeeds.
    std::string initialiseVariables();
    // Whether the kernel refers to a variable of the program, such as a constant table.
    bool usesVariables(const std::string& kernel) const;

    // Gives the kernel a body that does nothing, and by which refusalOf() knows it. Returns false if it had better
    // stay a kernel that cannot be made.
    bool refuse(const std::string& kernel, const std::string& limit);

    // Call after a change: Oclgrind keeps tables of each kernel's instructions.
    void changed();

private:
    Ref program_;
    Ref module_;
};

Ref codeOf(cl_kernel kernel);

// The limit that was given to refuse().
std::optional<std::string> refusalOf(Ref kernel);

}  // namespace gpuprof::simulator
