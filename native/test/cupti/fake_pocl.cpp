// Stands for PoCL's CUDA device, which runs OpenCL kernels through the CUDA driver.
extern "C" int fakeRuntimeLaunch(const char* kernel);

extern "C" int launchForOpenCl(const char* kernel) { return fakeRuntimeLaunch(kernel) == 0 ? 0 : -1; }
