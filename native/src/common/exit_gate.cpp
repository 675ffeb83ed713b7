#include "common/exit_gate.h"

#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "common/support.h"

namespace gpuprof {
namespace {

constexpr int64_t kPatienceNanos = 2'000'000'000;

std::atomic<bool> exiting{false};
std::atomic<int> passes{0};
thread_local bool runsExitHandlers = false;

void closeGate() {
    runsExitHandlers = true;
    if (exiting.exchange(true)) return;
    const int64_t deadline = now() + kPatienceNanos;
    while (passes > 0 && now() < deadline) usleep(200);
}

}  // namespace

void closeGateAtExit() { std::atexit(closeGate); }

bool processIsExiting() { return exiting; }

bool thisThreadIsExiting() { return runsExitHandlers; }

void parkUntilExit() {
    passes--;
    for (;;) pause();
}

DriverPass::DriverPass() {
    passes++;
    valid_ = !exiting;
}

DriverPass::~DriverPass() { passes--; }

void DriverPass::count(int change) { passes += change; }

}  // namespace gpuprof
