// What one recording still waits for: admitted work, and verdicts on the names of launches. Both go by sequence.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>

namespace gpuprof {

class Pending {
public:
    void expectWork(uint64_t sequence) {
        outstanding_++;
        if (isUndecided(sequence)) undecided_[sequence] = true;
    }

    // Returns isWanted().
    bool workEnded(uint64_t sequence) {
        if (!disowned_.empty() && disowned_.erase(sequence) != 0) return false;
        if (isUndecided(sequence)) undecided_[sequence] = false;
        stopWaitingFor(sequence);
        return true;
    }

    void expectVerdict(uint64_t sequence) { undecided_.emplace(sequence, false); }

    void verdictCame(uint64_t sequence, bool isSelected) {
        const bool isInFlight = undecided_.extract(sequence).mapped();
        if (isSelected || !isInFlight) return;
        stopWaitingFor(sequence);
        disowned_.insert(sequence);
    }

    // Returns whether one was expected.
    bool forgetVerdict(uint64_t sequence) { return undecided_.erase(sequence) != 0; }

    bool anyUndecided() const { return !undecided_.empty(); }
    bool isUndecided(uint64_t sequence) const { return anyUndecided() && undecided_.count(sequence) != 0; }
    // False for a launch that was admitted while undecided, and then rejected.
    bool isWanted(uint64_t sequence) const { return disowned_.empty() || disowned_.count(sequence) == 0; }
    bool isSurelyWanted(uint64_t sequence) const { return isWanted(sequence) && !isUndecided(sequence); }

    // A read begins, and waits for the work up to this one.
    void cut(uint64_t sequence) {
        cut_ = sequence;
        beforeCut_ = outstanding_;
    }

    uint64_t work() const { return outstanding_; }
    uint64_t all() const { return outstanding_ + undecided_.size(); }
    uint64_t beforeCut() const { return beforeCut_ + undecided_.size(); }

private:
    void stopWaitingFor(uint64_t sequence) {
        outstanding_--;
        if (sequence <= cut_) beforeCut_--;
    }

    uint64_t outstanding_ = 0;
    uint64_t cut_ = 0;
    uint64_t beforeCut_ = 0;
    std::unordered_map<uint64_t, bool> undecided_;  // whether the launch is in flight
    std::unordered_set<uint64_t> disowned_;         // rejected, and still in flight
};

}  // namespace gpuprof
