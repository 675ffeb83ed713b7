#include "cupti/nvtx.h"

#include <algorithm>
#include <codecvt>
#include <locale>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "common/environment.h"
#include "common/names.h"
#include "common/recorder.h"

namespace gpuprof::cupti {
namespace {

constexpr const char* kVariable = "NVTX_INJECTION64_PATH";
constexpr size_t kMostOpenRanges = 65'536;

// Handles of domains and of registered texts are name ids.
using Handle = uintptr_t;

struct Attributes {
    uint8_t unused[32];
    int32_t messageType;
    union {
        const char* narrow;
        const wchar_t* wide;
        Handle registered;
    };
};
static_assert(sizeof(Attributes) == 48);

NameId nameOf(const char* text) { return intern(NameUse::Marker, text != nullptr ? text : ""); }

NameId nameOf(const wchar_t* text) {
    std::string narrow;
    shielded(
        [&] { narrow = std::wstring_convert<std::codecvt_utf8<wchar_t>>("?").to_bytes(text != nullptr ? text : L""); });
    return nameOf(narrow.c_str());
}

NameId nameOf(const Attributes* attributes) {
    switch (attributes != nullptr ? attributes->messageType : 0) {
        case 1:
            return nameOf(attributes->narrow);
        case 2:
            return nameOf(attributes->wide);
        case 3:
            return static_cast<NameId>(attributes->registered);
        default:
            return nameOf("");
    }
}

// A range belongs to the recordings and the region of its start. No read waits for its end.
template <class Text>
Record begin(Text text) {
    Record record{};
    if (!recorder().wants(Domain::Marker)) return record;
    record.kind = Kind::Mark;
    record.backend = static_cast<uint8_t>(BackendId::Cupti);
    record.name = nameOf(text);
    record.flags = flag::kTimed;
    recorder().admit(record);
    recorder().withdraw(record);
    record.start = record.end = now();
    return record;
}

void end(Record range) {
    range.end = now();
    if (range.recordings != 0) recorder().emit(range);
}

void reportOverflow() {
    recorder().distrust(BackendId::Cupti, Domain::Marker, "Too many NVTX ranges are open. End each that you start.");
}

struct Started {
    std::mutex mutex;
    std::map<uint64_t, Record> ranges;
    uint64_t last = 0;
};

struct Stack {
    int depth = 0;
    std::vector<std::pair<int, Record>> recorded;  // with their depths
};

// A library's destructors may annotate after the thread's own have run; they then get fresh stacks.
thread_local std::map<Handle, Stack>* stacks = nullptr;

Stack& stackOf(Handle domain) {
    thread_local struct Owner {
        ~Owner() { delete std::exchange(stacks, nullptr); }
    } owner;
    if (stacks == nullptr) stacks = new std::map<Handle, Stack>;
    return (*stacks)[domain];
}

template <class Text>
void mark(Text text) noexcept {
    const Record record = begin(text);
    if (record.recordings != 0) recorder().emit(record);
}

template <class Text>
uint64_t start(Text text) noexcept {
    const Record range = begin(text);
    auto& started = immortal<Started>();
    const std::lock_guard lock(started.mutex);
    const uint64_t id = ++started.last;
    if (range.recordings == 0) return id;
    shielded([&] { started.ranges.size() < kMostOpenRanges ? void(started.ranges[id] = range) : reportOverflow(); });
    return id;
}

void stop(uint64_t id) noexcept {
    auto& started = immortal<Started>();
    const std::lock_guard lock(started.mutex);
    if (const auto range = started.ranges.extract(id)) end(range.mapped());
}

template <class Text>
int pushIn(Handle domain, Text text) noexcept {
    int level = 0;
    shielded([&] {
        const Record range = begin(text);
        Stack& stack = stackOf(domain);
        level = stack.depth++;
        if (range.recordings == 0) return;
        stack.recorded.size() < kMostOpenRanges ? void(stack.recorded.emplace_back(level, range)) : reportOverflow();
    });
    return level;
}

int popIn(Handle domain) noexcept {
    int level = -1;
    shielded([&] {
        Stack& stack = stackOf(domain);
        if (stack.depth == 0) return;
        level = --stack.depth;
        if (stack.recorded.empty() || stack.recorded.back().first != level) return;
        end(stack.recorded.back().second);
        stack.recorded.pop_back();
    });
    return level;
}

template <class Text>
int push(Text text) noexcept {
    return pushIn(0, text);
}

template <class Text>
Handle createDomain(Text text) noexcept {
    return nameOf(text);
}

template <class Text>
Handle registerText(Handle, Text text) noexcept {
    return nameOf(text);
}

int pop() noexcept { return popIn(0); }
void markIn(Handle, const Attributes* attributes) noexcept { mark(attributes); }
uint64_t startIn(Handle, const Attributes* attributes) noexcept { return start(attributes); }
void stopIn(Handle, uint64_t id) noexcept { stop(id); }

struct CallbackTables {
    size_t size;
    int (*ofModule)(int module, void**** slots, unsigned* count);
};

// The functions go into slots 1 and up. NVTX makes no-ops of the slots that are left.
template <class... Functions>
bool install(const CallbackTables& tables, int module, Functions... functions) {
    void*** slots = nullptr;
    unsigned count = 0;
    if (tables.ofModule(module, &slots, &count) == 0 || count < sizeof...(functions)) return false;
    for (void* function : {reinterpret_cast<void*>(functions)...}) {
        if (*++slots != nullptr && function != nullptr) **slots = function;
    }
    return true;
}

}  // namespace

bool armNvtx(const std::string& library) {
    if (!variable(kVariable).empty()) return false;
    overrideVariable(kVariable, library);
    return true;
}

// Each library that embeds NVTX calls this once.
GPUPROF_EXPORT int InitializeInjectionNvtx2(const void* (*exportTable)(uint32_t)) {
    constexpr uint32_t kCallbackTables = 1;
    constexpr int kCore = 1;
    constexpr int kDomains = 5;
    using Ex = const Attributes*;
    using A = const char*;
    using W = const wchar_t*;
    const auto* tables = static_cast<const CallbackTables*>(exportTable(kCallbackTables));
    if (tables == nullptr || tables->size < sizeof *tables) return 0;
    void* const none = nullptr;
    install(*tables, kDomains, markIn, startIn, stopIn, pushIn<Ex>, popIn, none, none, none, none, registerText<A>,
            registerText<W>, createDomain<A>, createDomain<W>);
    return install(*tables, kCore, mark<Ex>, mark<A>, mark<W>, start<Ex>, start<A>, start<W>, stop, push<Ex>, push<A>,
                   push<W>, pop);
}

}  // namespace gpuprof::cupti
