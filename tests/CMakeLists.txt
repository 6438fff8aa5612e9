pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
enable_testing()

file(GLOB support CONFIGURE_DEPENDS support/*.c reference/*.c)
list(FILTER support EXCLUDE REGEX "_test\\.c$")
add_library(tenbin_test_support STATIC ${support})
target_include_directories(tenbin_test_support PUBLIC .)
target_link_libraries(tenbin_test_support PUBLIC tenbin_api tenbin_core_internals PkgConfig::CMOCKA)

# FOLDER/NAME_test.c becomes the program and the test FOLDER_NAME_test.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE "(.*)/(.*)\\.c$" "\\1_\\2" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tenbin_test_support)
  if(source MATCHES "^server/")
    target_link_libraries(${name} PRIVATE tenbin_server)
  endif()
  # cmocka hands every test a state, wanted or not.
  target_compile_options(${name} PRIVATE -Wno-unused-parameter)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()

# Much the longest, so it starts first and the others run beside it.
set_tests_properties(reference_agreement_test PROPERTIES COST 100 TIMEOUT 600)

# A target, so that the linter knows how it is compiled.
add_executable(library_example EXCLUDE_FROM_ALL ../examples/library/tune.c)
target_link_libraries(library_example PRIVATE tenbin_core)

# For reading what a scenario compiles to: build/tests/dump_program < scenario.json
add_executable(dump_program tools/dump_program.c)
target_link_libraries(dump_program PRIVATE tenbin_api tenbin_core_internals)
set_target_properties(dump_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(fuzz_targets fuzz/targets.c fuzz/sheet.c fuzz/project.c fuzz/simulator.c)
set_source_files_properties(fuzz/project.c PROPERTIES
  COMPILE_DEFINITIONS EXAMPLE_PROJECT="${PROJECT_SOURCE_DIR}/examples/rpg-maker")
target_sources(fuzz_corpus_test PRIVATE ${fuzz_targets})
target_link_libraries(fuzz_corpus_test PRIVATE tenbin_server)

if(TENBIN_SANITIZE MATCHES fuzzer-no-link)
  foreach(target IN ITEMS formula request path sheet project simulator)
    add_executable(fuzz_${target} fuzz/entry.c ${fuzz_targets})
    target_compile_definitions(fuzz_${target} PRIVATE FUZZ_TARGET=tb_fuzz_${target})
    target_link_libraries(fuzz_${target} PRIVATE tenbin_api tenbin_server -fsanitize=fuzzer)
    target_include_directories(fuzz_${target} PRIVATE .)
    target_compile_options(fuzz_${target} PRIVATE -Wno-unused-parameter)
  endforeach()
endif()
