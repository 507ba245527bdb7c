# jwarp_layer(NAME [LIBRARY…]): the static library jwarp_NAME, from every C file in or below the current folder.
function(jwarp_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_library(jwarp_${name} STATIC ${sources})
  target_link_libraries(jwarp_${name} PUBLIC ${ARGN})
endfunction()

# jwarp_embed(TARGET SYMBOL FILE…): gives TARGET `const EmbeddedFile SYMBOL[]` (see base/embedded.h).
function(jwarp_embed target symbol)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DOUTPUT=${output} "-DFILES=${ARGN}"
            -P ${CMAKE_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${ARGN} ${CMAKE_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
