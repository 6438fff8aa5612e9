pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(POSTGRES REQUIRED IMPORTED_TARGET libpq)
pkg_check_modules(NATS REQUIRED IMPORTED_TARGET libnats)

# embed(NAME ROOT PATH...) writes NAME.c, in which the array NAME holds those files under their paths from ROOT.
function(embed name root)
  string(REPLACE "${root}/" "" files "${ARGN}")
  add_custom_command(OUTPUT ${name}.c
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DROOT=${root} "-DFILES=${files}"
            -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/${name}.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake ${ARGN}
    VERBATIM)
endfunction()

file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/openapi.yaml ${PROJECT_SOURCE_DIR}/examples/*.*.json)
embed(tb_embedded_files ${PROJECT_SOURCE_DIR} ${embedded})

if(TENBIN_DASHBOARD AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/dashboard/main.tsx)
  include(dashboard.cmake)
endif()
embed(tb_dashboard_files ${CMAKE_CURRENT_BINARY_DIR}/dashboard ${bundled})

# All but main is a library, so that tests can reach it.
file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(tenbin_server STATIC ${sources} tb_embedded_files.c tb_dashboard_files.c)
target_compile_definitions(tenbin_server PUBLIC _GNU_SOURCE)
target_include_directories(tenbin_server PUBLIC .)
target_link_libraries(tenbin_server PUBLIC tenbin_api PkgConfig::MICROHTTPD PkgConfig::UV PkgConfig::SQLITE)
target_link_libraries(tenbin_server PRIVATE PkgConfig::CURL PkgConfig::POSTGRES PkgConfig::NATS)

add_executable(tenbin main.c)
target_link_libraries(tenbin PRIVATE tenbin_server)
