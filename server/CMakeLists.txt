pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/openapi.yaml ${PROJECT_SOURCE_DIR}/examples/*.*.json)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}"
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${embedded_paths}
  VERBATIM)

# All but main is a library, so that tests can reach it.
file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(tenbin_server STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
target_compile_definitions(tenbin_server PUBLIC _GNU_SOURCE)
target_include_directories(tenbin_server PUBLIC .)
target_link_libraries(tenbin_server PUBLIC tenbin_api PkgConfig::MICROHTTPD PkgConfig::UV PkgConfig::SQLITE)
target_link_libraries(tenbin_server PRIVATE PkgConfig::CURL)

add_executable(tenbin main.c)
target_link_libraries(tenbin PRIVATE tenbin_server)
