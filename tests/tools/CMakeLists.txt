# Programs that the tests run. They are built with the unit tests, into bin/.
add_executable(compile_kernels EXCLUDE_FROM_ALL compile_kernels.c)
target_link_libraries(compile_kernels PRIVATE jwarp_device)
add_dependencies(unit_tests compile_kernels)
