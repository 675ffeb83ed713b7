// Runs one probe in a process of its own, where a crashing driver harms nobody.
#include <dlfcn.h>

#include <cstdio>

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("usage: gpuprof-probe LIBRARY REQUEST\n", stderr);
        return 2;
    }
    void* library = dlopen(argv[1], RTLD_NOW);
    void* probe = library != nullptr ? dlsym(library, "gpuprof_probe") : nullptr;
    if (probe == nullptr) {
        std::fprintf(stderr, "%s\n", dlerror());
        return 2;
    }
    return reinterpret_cast<int (*)(const char*)>(probe)(argv[2]);
}
