// The simulator's guard and scheduler on a fake of Oclgrind. Like the real one it is not thread-safe, so
// ThreadSanitizer sees any call that is made without a turn.
#include "simulator/scheduler.h"

#include <doctest/doctest.h>

#include <cstring>
#include <ostream>

#include "recordings.h"
#include "simulator/guard.h"

using namespace gpuprof;

namespace {

struct Object {
    int references = 1;
    cl_command_queue_properties properties = 0;
    size_t label = 0;  // of a command that has not run
};

int liveObjects = 0;
std::vector<size_t> ranInOrder;

template <class Handle>
Object& objectOf(Handle handle) {
    return *reinterpret_cast<Object*>(handle);
}

template <class Handle>
Handle make(Object object) {
    liveObjects++;
    return reinterpret_cast<Handle>(new Object(object));
}

opencl::Dispatch fakeOclgrind() {
    opencl::Dispatch table{};
    const auto retain = [](auto handle) -> cl_int { return objectOf(handle).references++ * 0; };
    const auto release = [](auto handle) -> cl_int {
        if (--objectOf(handle).references > 0) return CL_SUCCESS;
        liveObjects--;
        delete &objectOf(handle);
        return CL_SUCCESS;
    };
    table.clRetainEvent = retain;
    table.clRetainCommandQueue = retain;
    table.clReleaseEvent = release;
    table.clReleaseCommandQueue = release;
    table.clCreateUserEvent = [](auto... /*arguments*/) { return make<cl_event>({}); };
    table.clSetUserEventStatus = [](auto... /*arguments*/) { return CL_SUCCESS; };
    table.clCreateCommandQueue = [](auto, auto, cl_command_queue_properties properties, auto) {
        return make<cl_command_queue>({1, properties});
    };
    table.clGetCommandQueueInfo = [](cl_command_queue queue, auto, size_t size, void* value, auto) {
        std::memcpy(value, &objectOf(queue).properties, size);
        return CL_SUCCESS;
    };
    table.clGetEventInfo = [](cl_event event, auto, size_t size, void* value, auto) {
        std::memcpy(value, &objectOf(event).references, size);
        return CL_SUCCESS;
    };
    table.clEnqueueNDRangeKernel = [](auto, auto, auto, auto, const size_t* items, auto, auto, auto, cl_event* event) {
        *event = make<cl_event>({1, 0, *items});
        return CL_SUCCESS;
    };
    table.clWaitForEvents = [](auto, const cl_event* events) {
        if (const size_t label = std::exchange(objectOf(*events).label, 0)) ranInOrder.push_back(label);
        return CL_SUCCESS;
    };
    return table;
}

struct Guarded {
    Guarded() { ran(); }

    cl_command_queue newQueue(cl_command_queue_properties properties = 0) const {
        return cl.clCreateCommandQueue(nullptr, nullptr, properties, nullptr);
    }

    void launch(cl_command_queue queue, size_t label, cl_event after = nullptr, cl_event* event = nullptr) const {
        simulator::guard().take(admitted(BackendId::Simulator, Kind::Kernel, "k"), [&] {
            return cl.clEnqueueNDRangeKernel(queue, nullptr, 1, nullptr, &label, &label, after != nullptr ? 1 : 0,
                                             &after, event);
        });
    }

    // Since the last call.
    static std::vector<size_t> ran() {
        const simulator::Scheduler::Turn turn;
        return std::exchange(ranInOrder, {});
    }

    static int live() {
        const simulator::Scheduler::Turn turn;
        return liveObjects;
    }

    const opencl::Dispatch oclgrind = fakeOclgrind();
    const opencl::Dispatch& cl = *simulator::guard().wrap(&oclgrind);
    Recorded recorded{BackendId::Simulator};
};

}  // namespace

TEST_CASE_FIXTURE(Guarded, "threads take turns in the simulator, and each queue keeps its order") {
    onFourThreads([&](size_t thread) {
        cl_command_queue queue = newQueue();
        for (size_t i = 1; i <= 500; i++) {
            launch(queue, thread * 1000 + i);
            if (i % 50 == 0) cl.clFinish(queue);
            if (i % 70 == 0) simulator::scheduler().oldestOf(recorded.bit());
        }
        cl.clReleaseCommandQueue(queue);
    });

    std::array<size_t, 4> last{};
    for (const size_t label : ran()) REQUIRE(label % 1000 == ++last.at(label / 1000));
    CHECK(last == std::array<size_t, 4>{500, 500, 500, 500});
    CHECK(recorded.count(Kind::Kernel) == 2000);
    CHECK(recorded.outstanding() == 0);
    CHECK(live() == 0);
}

TEST_CASE_FIXTURE(Guarded, "a user event holds back what is behind it, but only in a queue that is in order") {
    cl_command_queue inOrder = newQueue();
    cl_command_queue anyOrder = newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = cl.clCreateUserEvent(nullptr, nullptr);
    cl_event unhindered = nullptr;
    launch(inOrder, 1, gate);
    launch(inOrder, 2);
    launch(anyOrder, 3, gate);
    launch(anyOrder, 4, nullptr, &unhindered);

    cl.clWaitForEvents(1, &unhindered);
    CHECK(ran() == std::vector<size_t>{4});
    CHECK(simulator::scheduler().oldestOf(recorded.bit()).describe() == "kernel \"k\"");

    std::thread setter([&] { cl.clSetUserEventStatus(gate, CL_COMPLETE); });
    cl.clFinish(anyOrder);
    setter.join();
    CHECK(ran() == std::vector<size_t>{1, 2, 3});

    for (cl_event event : {gate, unhindered}) cl.clReleaseEvent(event);
    for (cl_command_queue queue : {inOrder, anyOrder}) cl.clReleaseCommandQueue(queue);
    CHECK(live() == 0);
}
