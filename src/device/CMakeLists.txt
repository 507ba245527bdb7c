jwarp_layer(device jwarp_base)
jwarp_embed(jwarp_device emulator_shim ${CMAKE_CURRENT_SOURCE_DIR}/emulator_shim.cuh)
add_subdirectory(sort_module)
