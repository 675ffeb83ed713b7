// Keeps our threads out of a driver while exit() runs the driver's destructors.
#pragma once

namespace gpuprof {

// Call once the driver is loaded: exit handlers run in reverse, so ours then runs before the driver's.
void closeGateAtExit();

bool processIsExiting();
bool thisThreadIsExiting();

// Never returns. Exit goes on without waiting for this thread's pass.
[[noreturn]] void parkUntilExit();

// Hold one while calling a driver on our own account. Exit waits a short while for its end.
class DriverPass {
public:
    DriverPass();
    ~DriverPass();
    DriverPass(const DriverPass&) = delete;
    DriverPass& operator=(const DriverPass&) = delete;

    // False once the process is exiting: leave the driver alone.
    explicit operator bool() const { return valid_; }

    // For a wait outside the driver, which exit need not sit out. Check processIsExiting() afterwards.
    template <class Wait>
    void suspendDuring(const Wait& wait) {
        count(-1);
        wait();
        count(+1);
    }

private:
    static void count(int change);

    bool valid_;
};

}  // namespace gpuprof
