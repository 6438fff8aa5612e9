cmake_minimum_required(VERSION 3.18)
project(tenbin VERSION 1.1.0 DESCRIPTION "Game-balance analysis, exact or sampled" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(TENBIN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(TENBIN_TESTS "Build the tests" ON)
option(TENBIN_DASHBOARD "Build the dashboard, which takes Node and npm" ON)

# A fused multiply-add rounds differently, and answers must not depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror -ffp-contract=off)
if(TENBIN_SANITIZE)
  add_compile_options(-fsanitize=${TENBIN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${TENBIN_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)

add_subdirectory(core)
add_subdirectory(api)
add_subdirectory(server)
add_subdirectory(packaging)
if(TENBIN_TESTS AND EXISTS ${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt)
  enable_testing()
  add_subdirectory(tests)
endif()
