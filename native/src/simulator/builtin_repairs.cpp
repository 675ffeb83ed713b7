// The built-in functions that Oclgrind 21.10 gets wrong. Each is computed anew, which does no harm on a later Oclgrind.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "simulator/repairs.h"

namespace gpuprof::simulator {
namespace {

__extension__ using Wide = __int128;

// The Itanium code of the first parameter's element type: Dv4_iS_ gives i.
char elementCodeOf(std::string_view parameters) {
    if (parameters.substr(0, 2) == "Dv") parameters.remove_prefix(parameters.find('_') + 1);
    return parameters.empty() ? '\0' : parameters.front();
}

template <bool IsSigned>
Wide integerAt(const Executed& it, unsigned index, unsigned lane) {
    return IsSigned ? Wide{it.signedOperand(index, lane)} : Wide{it.operand(index).bits(lane)};
}

// Given a vector and a scalar, Oclgrind reads on past the scalar.
template <bool IsSigned>
void smallerOf(const Executed& it) {
    it.setEachLane([&](unsigned i) { return std::min(integerAt<IsSigned>(it, 0, i), integerAt<IsSigned>(it, 1, i)); });
}

template <bool IsSigned>
void largerOf(const Executed& it) {
    it.setEachLane([&](unsigned i) { return std::max(integerAt<IsSigned>(it, 0, i), integerAt<IsSigned>(it, 1, i)); });
}

template <bool IsSigned>
void clampInteger(const Executed& it) {
    largerOf<IsSigned>(it);
    it.setEachLane([&](unsigned i) {
        const Wide raised = IsSigned ? Wide{it.result.signedBits(i)} : Wide{it.result.bits(i)};
        return std::min(raised, integerAt<IsSigned>(it, 2, i));
    });
}

void scaleByPowerOfTwo(const Executed& it) {
    it.setEachReal(
        [&](unsigned i) { return std::ldexp(it.operand(0).real(i), static_cast<int>(it.operand(1).signedBits(i))); });
}

// Its tests for overflow miss cases round zero, and take any negative product for one.
template <class Compute>
void saturate(const Executed& it, const Compute& exact) {
    it.setEachLane([&](unsigned i) {
        return std::clamp<Wide>(exact([&](unsigned index) { return integerAt<true>(it, index, i); }), INT64_MIN,
                                INT64_MAX);
    });
}

Recompute saturatingLong(std::string_view name) {
    if (name == "add_sat") return [](const Executed& it) { saturate(it, [](auto at) { return at(0) + at(1); }); };
    if (name == "sub_sat") return [](const Executed& it) { saturate(it, [](auto at) { return at(0) - at(1); }); };
    if (name != "mad_sat") return nullptr;
    return [](const Executed& it) { saturate(it, [](auto at) { return at(0) * at(1) + at(2); }); };
}

// It takes floats through doubles, which have other bits.
void selectBits(const Executed& it) {
    it.setEachLane([&](unsigned i) {
        const uint64_t mask = it.operand(2).bits(i);
        return (it.operand(0).bits(i) & ~mask) | (it.operand(1).bits(i) & mask);
    });
}

void selectLanes(const Executed& it) {
    it.setEachLane([&](unsigned i) {
        const int64_t choice = it.operand(2).signedBits(i);
        return it.operand((it.result.lanes == 1 ? choice != 0 : choice < 0) ? 1 : 0).bits(i);
    });
}

void isNormalFloat(const Executed& it) {
    const int64_t truth = it.result.lanes == 1 ? 1 : -1;
    it.setEachLane([&](unsigned i) { return std::isnormal(static_cast<float>(it.operand(0).real(i))) ? truth : 0; });
}

// It gives -0 for +0.
void signOf(const Executed& it) {
    it.setEachReal([&](unsigned i) {
        const double x = it.operand(0).real(i);
        return std::isnan(x) ? 0.0 : std::copysign(x == 0 ? 0.0 : 1.0, x);
    });
}

void fractionOf(const Executed& it) {
    it.setEachReal([&](unsigned i) {
        const double x = it.operand(0).real(i);
        return std::isinf(x) || x == 0 ? std::copysign(0.0, x) : it.result.real(i);
    });
}

// It saturates NaN to the least integer.
void zeroForNan(const Executed& it) {
    it.setEachLane([&](unsigned i) { return std::isnan(it.operand(0).real(i)) ? 0 : it.result.bits(i); });
}

// It rounds to a double first.
void longToNearestFloat(const Executed& it) {
    it.setEachReal([&](unsigned i) { return it.signedOperand(0, i); });
}

// It swaps only the first lane.
void swapBytes(const Executed& it) {
    it.setEachLane([&](unsigned i) { return __builtin_bswap64(it.operand(0).bits(i)) >> (64 - it.resultBits); });
}

// It gives 0 for a dimension past the third.
void atLeastOne(const Executed& it) {
    if (it.operand(0).bits() > 2) it.result.setBits(0, 1);
}

Recompute onIntegers(const Builtin& builtin, bool isSigned) {
    const std::string_view name = builtin.name;
    if (name == "min") return isSigned ? smallerOf<true> : smallerOf<false>;
    if (name == "max") return isSigned ? largerOf<true> : largerOf<false>;
    if (name == "clamp") return isSigned ? clampInteger<true> : clampInteger<false>;
    if (name == "get_global_size" || name == "get_local_size" || name == "get_num_groups") return atLeastOne;
    if (elementCodeOf(builtin.parameters) != 'l') return nullptr;
    const bool roundsToNearest = name.find("_rt") == std::string_view::npos || name.back() == 'e';
    return builtin.startsWith("convert_float") && roundsToNearest ? longToNearestFloat : saturatingLong(name);
}

Recompute onReals(const Builtin& builtin, bool isFloat) {
    const std::string_view name = builtin.name;
    if (name == "ldexp") return scaleByPowerOfTwo;
    if (name == "bitselect") return selectBits;
    if (name == "select") return selectLanes;
    if (name == "isnormal" && isFloat) return isNormalFloat;
    if (name == "sign") return signOf;
    if (name == "fract") return fractionOf;
    return builtin.startsWith("convert_") && name.find("_sat") != std::string_view::npos ? zeroForNan : nullptr;
}

}  // namespace

Recompute recomputationOfBuiltin(Ref call) {
    const Builtin builtin = builtinCalledBy(call);
    if (builtin.startsWith("llvm.bswap.")) return swapBytes;
    if (builtin.startsWith("llvm.smin.")) return smallerOf<true>;
    if (builtin.startsWith("llvm.smax.")) return largerOf<true>;
    const char code = elementCodeOf(builtin.parameters);
    if (code == 'f' || code == 'd') return onReals(builtin, code == 'f');
    const size_t integer = std::string_view("csilhtjm").find(code);
    return integer == std::string_view::npos ? nullptr : onIntegers(builtin, integer < 4);
}

}  // namespace gpuprof::simulator
