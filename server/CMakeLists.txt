# `run` and the README give the same least versions.
function(require_library prefix module least)
  pkg_check_modules(${prefix} REQUIRED IMPORTED_TARGET ${module})
  if(${prefix}_VERSION VERSION_LESS least)
    set(found ${${prefix}_VERSION})
    unset(${prefix}_FOUND CACHE) # so that it is looked for again
    message(FATAL_ERROR "Tenbin needs ${module} ${least} or later, and found ${found}. "
                        "Debian 12, Ubuntu 24.04 and later releases have it.")
  endif()
endfunction()

require_library(MICROHTTPD libmicrohttpd 0.9.75)
require_library(UV libuv 1.34)
require_library(SQLITE sqlite3 3.37)
require_library(NATS libnats 3.4)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(POSTGRES REQUIRED IMPORTED_TARGET libpq)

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
target_link_options(tenbin_server INTERFACE LINKER:--build-id) # see system/build.h
target_link_libraries(tenbin_server PUBLIC tenbin_api PkgConfig::MICROHTTPD PkgConfig::UV PkgConfig::SQLITE)
target_link_libraries(tenbin_server PRIVATE PkgConfig::CURL PkgConfig::POSTGRES PkgConfig::NATS)

add_executable(tenbin main.c)
target_link_libraries(tenbin PRIVATE tenbin_server)
