# The launcher shares only the table of options with the agent, so it takes that file and not the runtime.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(jwarp ${sources} ../runtime/options.c)
target_link_libraries(jwarp PRIVATE jwarp_base)
