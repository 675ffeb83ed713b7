#include <doctest/doctest.h>

#include <ostream>

#include "common/names.h"
#include "rocprofiler/counter_catalog.h"
#include "rocprofiler/kernel_symbols.h"

using namespace gpuprof::rocprofiler;

namespace {

SdkCounter raw(const char* block) { return {0, "", block, "", false}; }

SdkCounter derived(const char* expression) { return {0, "", "", expression, false}; }

CounterCatalog catalogWith(const char* architecture, std::map<std::string, SdkCounter> counters) {
    counters.insert({{"SQ_WAVES", raw("SQ")}, {"GRBM_GUI_ACTIVE", raw("GRBM")}, {"TCC_HIT", raw("TCC")}});
    counters.insert({{"simd_count", {0, "", "", "", true}}, {"HITS", derived("reduce(TCC_HIT,sum)")}});
    return {architecture, std::move(counters)};
}

bool addsUp(const char* expression) {
    return catalogWith("gfx90a", {{"X", derived(expression)}}).find("rocprofiler:X")->addsUp();
}

}  // namespace

TEST_CASE("a derived ROCm counter is a count only if it is a sum of counts") {
    CHECK(addsUp("reduce(TCC_HIT,sum)"));
    CHECK(addsUp("sum(TCC_HIT,16)"));
    CHECK(addsUp("(HITS*2 + SQ_WAVES - TCC_HIT) * 64"));

    CHECK_FALSE(addsUp("100*HITS/SQ_WAVES"));
    CHECK_FALSE(addsUp("HITS/1024"));
    CHECK_FALSE(addsUp("HITS*0.5"));
    CHECK_FALSE(addsUp("HITS*SQ_WAVES"));
    CHECK_FALSE(addsUp("reduce(TCC_HIT,max)"));
    CHECK_FALSE(addsUp("reduce(TCC_HIT,avr)"));
    CHECK_FALSE(addsUp("simd_count"));
    CHECK_FALSE(addsUp("X"));
}

TEST_CASE("bytes read on gfx942 need a definition that knows all three sizes of read") {
    const auto offers = [](const char* architecture, const char* expression) {
        return catalogWith(architecture, {{"FETCH_SIZE", derived(expression)}}).find("dram.read.bytes") != nullptr;
    };
    CHECK(offers("gfx90a", "READS*64/1024"));
    CHECK(offers("gfx942", "(TCC_BUBBLE_sum*128+READS*64)/1024"));
    CHECK_FALSE(offers("gfx942", "READS*64/1024"));
}

TEST_CASE("a GPU without the counters that expose a wrong power state offers none") {
    CHECK(CounterCatalog("gfx90a", {{"TCC_HIT", raw("TCC")}}).empty());
}

TEST_CASE("a ROCm kernel is named as in its source") {
    CHECK(std::string(gpuprof::textOf(kernelNameOf("_Z5scalePfi.kd"))) == "scale(float*, int)");
    CHECK(std::string(gpuprof::textOf(kernelNameOf("f.kd"))) == "f");
    CHECK(std::string(gpuprof::textOf(kernelNameOf("_Znonsense"))) == "_Znonsense");
}
