#include "common/annotations.h"

#include <cstring>

#include "common/names.h"

namespace gpuprof::annotation {
namespace {

// Each is a copy of the record that it is about, and so has its sequence and its owners.
Record about(Record record, Kind kind, NameUse use, std::string_view text, Place place = {}) {
    record.kind = kind;
    record.detail = intern(use, text);
    record.source = place.text;
    record.status = static_cast<int32_t>(place.line);
    record.handle = place.file;
    return record;
}

uint64_t bitsOf(double value) {
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
}

}  // namespace

Record count(const Record& launch, std::string_view counter, uint64_t value) {
    Record record = about(launch, Kind::Counter, NameUse::Fixed, counter);
    record.amount = value;
    return record;
}

Record lineCount(const Record& launch, std::string_view counter, uint64_t value, Place place, uint16_t flags) {
    Record record = about(launch, Kind::LineCounter, NameUse::Fixed, counter, place);
    record.amount = value;
    record.flags |= flags;
    return record;
}

Record ratio(const Record& launch, std::string_view counter, double numerator, double denominator) {
    Record record = about(launch, Kind::Counter, NameUse::Fixed, counter);
    record.flags |= flag::kRatio;
    record.amount = bitsOf(numerator);
    record.handle = bitsOf(denominator);
    return record;
}

Record kernelError(const Record& launch, std::string_view what, Place place, Place other) {
    Record record = about(launch, Kind::KernelError, NameUse::Detail, what, place);
    record.amount = uint64_t{other.text} << 32 | other.line;
    record.handle |= uint64_t{other.file} << 32;
    return record;
}

Record notCounted(const Record& launch, std::string_view why) {
    return about(launch, Kind::NotCounted, NameUse::Detail, why);
}

Record problem(const Record& work, Domain domain, std::string_view why) {
    Record record = about(work, Kind::Problem, NameUse::Detail, why);
    record.status = static_cast<int32_t>(domain);
    return record;
}

Domain concernOf(const Record& record) {
    return record.kind == Kind::Problem ? static_cast<Domain>(record.status) : domainOf(record.kind);
}

}  // namespace gpuprof::annotation
