#include "cupti/ledger.h"

#include <algorithm>
#include <cctype>
#include <utility>
#include <vector>

#include "common/annotations.h"
#include "common/kernel_names.h"
#include "common/names.h"
#include "common/recorder.h"
#include "cupti/api.h"
#include "cupti/contexts.h"

namespace gpuprof::cupti {
namespace {

constexpr size_t kMostEntries = size_t{1} << 18;
constexpr size_t kLong = 4096;
constexpr Domain kDeviceDomains[] = {Domain::Kernel, Domain::Transfer, Domain::Fill};

// Correlation ids wrap around.
bool isAfter(uint32_t one, uint32_t other) { return static_cast<int32_t>(one - other) > 0; }

void fail(const Record& submission, Domain domain, const std::string& reason) {
    recorder().emit(annotation::problem(submission, domain, reason));
}

void lose(const Record& submission, const std::string& reason) {
    if (submission.kind != Kind::Graph) return recorder().lose(submission, reason);
    for (const Domain domain : kDeviceDomains) fail(submission, domain, reason);
    recorder().stopWaitingFor(submission);
}

std::optional<std::string> whyUnusable(const Activity& activity, const Record& submission) {
    if (!activity.isUnderstood) {
        return "CUPTI reported a copy in a direction that gpuprof does not know (" + versions() +
               "). Update gpuprof, or set gpuprof.cupti to an older library.";
    }
    if (activity.kind && activity.start == 0 && activity.end == 0) {
        return "CUPTI gave no valid time for " + describeWork(submission) + ", so its record counts as lost (" +
               versions() + "). Check that the GPU has free memory for CUPTI, or use a newer CUPTI.";
    }
    return std::nullopt;
}

// In a graph that was instantiated while tracing was off, these appear as the driver's kernels, such as memset32.
std::optional<Domain> disguisedDomain(const char* symbol) {
    if (symbol == nullptr || strnlen(symbol, 7) < 7 || std::isdigit(static_cast<unsigned char>(symbol[6])) == 0) {
        return std::nullopt;
    }
    if (std::strncmp(symbol, "memcpy", 6) == 0) return Domain::Transfer;
    if (std::strncmp(symbol, "memset", 6) == 0) return Domain::Fill;
    return std::nullopt;
}

void settleWhole(Record record, const Activity& activity) {
    if (const auto why = whyUnusable(activity, record)) {
        recorder().lose(record, *why);
    } else if (activity.kind) {
        describe(record, activity);
        recorder().settle(record);
    } else {
        recorder().stopWaitingFor(record);
    }
}

void emitPart(Record part, const Activity& activity) {
    if (const auto why = whyUnusable(activity, part)) {
        fail(part, activity.domain, *why);
    } else if (const auto domain = disguisedDomain(activity.symbol)) {
        fail(part, *domain,
             "A CUDA graph's copies and fills came without their sizes. Instantiate the graph while a recording is "
             "open.");
    } else if (activity.kind) {
        describe(part, activity);
        if (part.kind == Kind::Kernel) part.name = kernelName(activity.symbol, kNameless);
        recorder().emitPart(
            part, "The kernels of a CUDA graph are not counted. Launch them directly to read their counters.");
    }
}

}  // namespace

void distrustDeviceWork(const std::string& reason) {
    for (const Domain domain : kDeviceDomains) recorder().distrust(BackendId::Cupti, domain, reason);
}

// A call that was under way when we subscribed has a lower id than the first that we see.
void Ledger::noteCorrelation(uint32_t correlation) {
    if (!newest_) ignoredThrough_ = correlation - 1;
    if (!newest_ || isAfter(correlation, *newest_)) newest_ = correlation;
}

Ticket Ledger::open(uint32_t correlation, Context context, const Record& admitted, Expect expect) {
    std::unique_lock lock(mutex_);
    noteCorrelation(correlation);
    if (entries_.size() >= kMostEntries) {
        lock.unlock();
        distrustDeviceWork(
            "Too many CUDA commands are waiting for their records. Read the recording more often, and end stream "
            "captures.");
        if (expect != Expect::Nothing) recorder().stopWaitingFor(admitted);
        return {};
    }
    entries_.emplace(correlation, Entry{admitted, context, expect, ++clock_});
    if (admitted.recordings != 0) awaited_++;
    if (expect != Expect::OneRecord) openEnded_++;
    hasCounted_ |= expect == Expect::Nothing;
    return {correlation, clock_};
}

// The driver calls of one runtime call share its id.
Ledger::Entries::iterator Ledger::find(Ticket ticket) {
    const auto [first, last] = entries_.equal_range(ticket.correlation);
    const auto entry = std::find_if(first, last, [&](auto& each) { return each.second.serial == ticket.serial; });
    return entry == last ? entries_.end() : entry;
}

Ledger::Entries::iterator Ledger::find(const Activity& activity) {
    auto openEnded = entries_.end();
    for (auto [entry, last] = entries_.equal_range(activity.correlation); entry != last; ++entry) {
        if (entry->second.expect != Expect::OneRecord) {
            openEnded = entry;
        } else if (domainOf(entry->second.record.kind) == activity.domain) {
            return entry;
        }
    }
    return openEnded;
}

Ledger::Entries::iterator Ledger::erase(Entries::iterator entry) {
    if (entry->second.record.recordings != 0) awaited_--;
    if (entry->second.expect != Expect::OneRecord) openEnded_--;
    return entries_.erase(entry);
}

void Ledger::returned(Ticket ticket) {
    const std::lock_guard lock(mutex_);
    if (const auto entry = find(ticket); entry != entries_.end()) entry->second.returnedAt = ++clock_;
}

void Ledger::cancel(Ticket ticket) {
    const std::lock_guard lock(mutex_);
    const auto entry = find(ticket);
    if (entry == entries_.end()) return;
    recorder().withdraw(entry->second.record);
    erase(entry);
}

void Ledger::disown(Ticket ticket) {
    const std::lock_guard lock(mutex_);
    const auto entry = find(ticket);
    if (entry == entries_.end()) return;
    if (std::exchange(entry->second.record.recordings, 0) != 0) awaited_--;
    entry->second.returnedAt = ++clock_;
}

void Ledger::ignoreThrough(uint32_t correlation) {
    const std::lock_guard lock(mutex_);
    noteCorrelation(correlation);
    if (isAfter(correlation, ignoredThrough_)) ignoredThrough_ = correlation;
}

void Ledger::clear() {
    const std::lock_guard lock(mutex_);
    entries_.clear();
    awaited_ = 0;
    openEnded_ = 0;
    hasCounted_ = false;
    ignoredThrough_ = newest_.value_or(0);
}

void Ledger::match(const Activity& activity) {
    std::unique_lock lock(mutex_);
    const auto entry = find(activity);
    if (entry == entries_.end()) {
        // Replay saves and restores memory with commands of its own.
        const bool isExplained = hasCounted_ || !newest_ || !isAfter(activity.correlation, ignoredThrough_);
        lock.unlock();
        if (isExplained || !contexts().knows(activity.contextId)) return;
        recorder().distrust(BackendId::Cupti, activity.domain,
                            "CUPTI reported work that came from no call that gpuprof knows (" + versions() +
                                "), so totals may be too low. Update gpuprof.");
        return;
    }
    const Record record = entry->second.record;
    const Expect expect = entry->second.expect;
    if (expect == Expect::OneRecord) erase(entry);
    lock.unlock();
    if (record.recordings == 0) return;
    if (expect == Expect::OneRecord) settleWhole(record, activity);
    if (expect == Expect::AnyRecords) emitPart(record, activity);
}

uint64_t Ledger::mark() {
    const std::lock_guard lock(mutex_);
    return clock_;
}

std::set<Context> Ledger::unfinishedContexts() {
    const std::lock_guard lock(mutex_);
    std::set<Context> found;
    for (const auto& [correlation, entry] : entries_) {
        if (entry.returnedAt != 0 && !entry.isFinished) found.insert(entry.context);
    }
    return found;
}

void Ledger::finished(Context context, uint64_t mark, uint64_t newestBuffer, Status error) {
    const std::lock_guard lock(mutex_);
    for (auto& [correlation, entry] : entries_) {
        if (entry.context != context || entry.isFinished || entry.returnedAt == 0 || entry.returnedAt > mark) continue;
        entry.isFinished = true;
        entry.lastBuffer = newestBuffer;
        entry.error = error;
    }
}

bool Ledger::allFinished() {
    const std::lock_guard lock(mutex_);
    return std::all_of(entries_.begin(), entries_.end(), [](const auto& each) { return each.second.isFinished; });
}

void Ledger::conclude(uint64_t oldestUnreadBuffer) {
    std::vector<Entry> ended;
    {
        const std::lock_guard lock(mutex_);
        for (auto entry = entries_.begin(); entry != entries_.end();) {
            const bool isOver = entry->second.isFinished && entry->second.lastBuffer < oldestUnreadBuffer;
            if (isOver && entry->second.record.recordings != 0) ended.push_back(entry->second);
            entry = isOver ? erase(entry) : std::next(entry);
        }
    }
    for (const Entry& entry : ended) {
        if (entry.error != 0) {
            lose(entry.record, "The CUDA context failed with error " + std::to_string(entry.error) + " before " +
                                   describeWork(entry.record) +
                                   " was recorded. Find the fault with compute-sanitizer.");
        } else if (entry.expect == Expect::OneRecord) {
            lose(entry.record, "CUPTI gave no record for " + describeWork(entry.record) + ", which has ended (" +
                                   versions() + "). A CUPTI that is older than the GPU does that: use a newer one.");
        } else {
            recorder().stopWaitingFor(entry.record);
        }
    }
}

bool Ledger::isLong() {
    const std::lock_guard lock(mutex_);
    return openEnded_ >= kLong || entries_.size() >= kMostEntries / 2;
}

OldestWork Ledger::oldestOf(uint64_t recordings) {
    OldestWork oldest(recordings);
    const std::lock_guard lock(mutex_);
    for (const auto& [correlation, entry] : entries_) oldest.consider(entry.record);
    return oldest;
}

}  // namespace gpuprof::cupti
