kiln_test(faults-machine machine_test.c kilnd-frame)
target_include_directories(faults-machine PRIVATE ..)
