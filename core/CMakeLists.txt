pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(backend/kernel/avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(backend/kernel/avx512.c PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512dq;-mavx512vl")
else()
  list(FILTER sources EXCLUDE REGEX "avx[0-9]+\\.c$")
endif()
set_source_files_properties(base/text.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE) # for strtod_l
set_source_files_properties(model/version.c PROPERTIES COMPILE_DEFINITIONS TB_LIBRARY_VERSION="${PROJECT_VERSION}")

add_library(tenbin_core STATIC ${sources})
set_target_properties(tenbin_core PROPERTIES OUTPUT_NAME tenbin EXPORT_NAME tenbin POSITION_INDEPENDENT_CODE ON)
target_include_directories(tenbin_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
# Position-independent code could otherwise not inline a function that other files can call.
target_compile_options(tenbin_core PRIVATE -fno-math-errno -fno-semantic-interposition)
target_link_libraries(tenbin_core PRIVATE PkgConfig::SLEEF PkgConfig::UTF8PROC m)

# The headers outside include/ are for this project's own layers and tests, and are no promise to anyone else.
add_library(tenbin_core_internals INTERFACE)
target_include_directories(tenbin_core_internals INTERFACE .)
target_link_libraries(tenbin_core_internals INTERFACE tenbin_core m)
