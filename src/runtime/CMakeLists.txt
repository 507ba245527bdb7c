# Linked statically, so that the agent needs only libc.
find_library(JSON_C_ARCHIVE NAMES libjson-c.a REQUIRED)
jwarp_layer(runtime jwarp_compiler jwarp_device ${JSON_C_ARCHIVE} m)
