#include "common/config_cache.h"

#include <doctest/doctest.h>

#include <ostream>

using namespace gpuprof;

TEST_CASE("a configuration is made once, and destroyed only when evicted and unused") {
    int made = 0;
    int destroyed = 0;
    ConfigCache<int> cache(2);
    const auto create = [&] { return std::shared_ptr<int>(&++made, [&](int*) { destroyed++; }); };

    auto inUse = cache.get(7, {"a"}, create);
    cache.get(7, {"a"}, create);
    CHECK(made == 1);

    cache.get(8, {"a"}, create);
    cache.get(7, {"a", "b"}, create);
    CHECK(made == 3);
    CHECK(cache.find(7, {"a"}) == nullptr);
    CHECK(destroyed == 0);

    inUse.reset();
    CHECK(destroyed == 1);
}
