pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
find_library(CSV_LIBRARY csv REQUIRED)

set(TENBIN_COMMIT "$ENV{TENBIN_COMMIT}" CACHE STRING "The commit to report, for a build outside a git checkout")
add_custom_target(tenbin_version
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DCOMMIT=${TENBIN_COMMIT}
          -DPLATFORM=${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.h
          -P ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake
  BYPRODUCTS version.h
  COMMENT "Noting the version"
  VERBATIM)

find_program(MSGCAT msgcat REQUIRED)
find_program(MSGFMT msgfmt REQUIRED)
file(GLOB japanese CONFIGURE_DEPENDS locale/ja/*.po)
add_custom_command(OUTPUT ja.inc
  COMMAND ${CMAKE_COMMAND} -DMSGCAT=${MSGCAT} -DMSGFMT=${MSGFMT} "-DFILES=${japanese}"
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/ja.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/locale/compile.cmake
  DEPENDS locale/compile.cmake ${japanese}
  VERBATIM)
add_custom_target(tenbin_catalogue DEPENDS ja.inc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(tenbin_api STATIC ${sources})
add_dependencies(tenbin_api tenbin_version tenbin_catalogue)
target_include_directories(tenbin_api PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tenbin_api PUBLIC tenbin_core_internals PRIVATE PkgConfig::JANSSON PkgConfig::UTF8PROC ${CSV_LIBRARY})
target_link_libraries(tenbin_api PRIVATE PkgConfig::ZIP PkgConfig::EXPAT)
target_compile_definitions(tenbin_api PRIVATE _POSIX_C_SOURCE=200809L)
