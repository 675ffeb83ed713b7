add_library(crashing-driver MODULE crashing_driver.cpp)
