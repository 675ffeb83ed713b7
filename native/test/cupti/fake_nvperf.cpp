// Stands for libnvperf_host, which CUPTI opens by its bare name.
extern "C" int NVPW_InitializeHost(void*) { return 0; }
