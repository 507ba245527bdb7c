# The target `jars`: the Java that tests, measures and shows jwarp, as jars/NAME.jar in the build folder.
find_package(Java 17 REQUIRED COMPONENTS Development)
add_custom_target(jars)

# jwarp_jar(NAME FOLDER… [OPTIONAL] [RESOURCES FILE…] [CLASS_PATH JAR…] [FLAGS FLAG…]): every Java file in the
# folders. Resources lie at the jar's root. An optional jar is no part of `jars`: its target is NAME_jar.
function(jwarp_jar name)
  cmake_parse_arguments(PARSE_ARGV 1 jar OPTIONAL "" "RESOURCES;CLASS_PATH;FLAGS")
  list(TRANSFORM jar_UNPARSED_ARGUMENTS APPEND /*.java OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(classes ${CMAKE_BINARY_DIR}/jars/${name}.classes)
  set(jar ${CMAKE_BINARY_DIR}/jars/${name}.jar)
  set(copy_resources "")
  if(jar_RESOURCES)
    set(copy_resources COMMAND ${CMAKE_COMMAND} -E copy ${jar_RESOURCES} ${classes})
  endif()
  if(jar_CLASS_PATH)
    list(JOIN jar_CLASS_PATH : class_path)
    list(APPEND jar_FLAGS -cp ${class_path})
  endif()
  add_custom_command(
    OUTPUT ${jar}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${Java_JAVAC_EXECUTABLE} --release 17 -encoding UTF-8 -Xlint:all -Werror ${jar_FLAGS}
            -d ${classes} ${sources}
    ${copy_resources}
    COMMAND ${Java_JAR_EXECUTABLE} --create --file ${jar} -C ${classes} .
    DEPENDS ${sources} ${jar_RESOURCES} ${jar_CLASS_PATH}
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
    VERBATIM)
  add_custom_target(${name}_jar DEPENDS ${jar})
  if(NOT jar_OPTIONAL)
    add_dependencies(jars ${name}_jar)
  endif()
endfunction()

jwarp_jar(tools tests/support tests/harness tests/e2e tests/fuzz tests/fuzz/generator tests/fuzz/probe
          bench examples/demo
          RESOURCES docs/options.md docs/what-moves.md src/compiler/reasons.h tests/programs-new-jdk/NewJdk.java)
jwarp_jar(probe tests/fuzz/probe)
jwarp_jar(programs tests/programs)
jwarp_jar(semantics tests/semantics)
jwarp_jar(workloads bench/workloads)
jwarp_jar(examples examples)
