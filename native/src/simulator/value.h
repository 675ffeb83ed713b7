// A value in Oclgrind's interpreter. It has the layout of oclgrind::TypedValue, and does not own its bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace gpuprof::simulator {

constexpr uint64_t lowBits(unsigned count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

constexpr int64_t signExtended(uint64_t bits, unsigned width) {
    return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

// A scalar reads the same in every lane. Both platforms are little-endian.
struct Value {
    unsigned laneBytes;
    unsigned lanes;
    unsigned char* data;

    uint64_t bits(unsigned lane = 0) const {
        uint64_t found = 0;
        std::memcpy(&found, at(lane), std::min(laneBytes, 8U));
        return found;
    }

    int64_t signedBits(unsigned lane) const { return signExtended(bits(lane), 8 * laneBytes); }

    double real(unsigned lane) const { return laneBytes == 4 ? as<float>(lane) : as<double>(lane); }

    void setBits(unsigned lane, uint64_t value) const { std::memcpy(at(lane), &value, std::min(laneBytes, 8U)); }

    // It rounds once, from whatever type it is given.
    template <class Number>
    void setReal(unsigned lane, Number value) const {
        const auto narrow = static_cast<float>(value);
        const auto wide = static_cast<double>(value);
        std::memcpy(at(lane), laneBytes == 4 ? static_cast<const void*>(&narrow) : &wide, laneBytes);
    }

private:
    unsigned char* at(unsigned lane) const { return data + (lanes == 1 ? 0 : size_t{lane} * laneBytes); }

    template <class Number>
    Number as(unsigned lane) const {
        Number found;
        std::memcpy(&found, at(lane), sizeof found);
        return found;
    }
};

}  // namespace gpuprof::simulator
