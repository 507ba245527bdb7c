# What only the benchmarks need. No other target depends on these; the script `build` beside this file makes them.
set(libraries ${CMAKE_SOURCE_DIR}/.deps/bench)
set(jars ${CMAKE_BINARY_DIR}/jars)

jwarp_jar(baseline java OPTIONAL CLASS_PATH ${jars}/workloads.jar)
add_dependencies(baseline_jar workloads_jar)
jwarp_jar(baseline_jcuda jcuda OPTIONAL
          CLASS_PATH ${jars}/workloads.jar ${jars}/baseline.jar ${libraries}/jcuda.jar)
add_dependencies(baseline_jcuda_jar baseline_jar)
jwarp_jar(small_calls jmh OPTIONAL
          CLASS_PATH ${libraries}/jmh-core.jar ${libraries}/jmh-generator-annprocess.jar
          FLAGS -processor org.openjdk.jmh.generators.BenchmarkProcessor -Xlint:-processing)

add_subdirectory(cuda)
