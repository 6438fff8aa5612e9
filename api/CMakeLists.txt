pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tenbin_api STATIC ${sources})
target_include_directories(tenbin_api PUBLIC .)
target_link_libraries(tenbin_api PUBLIC tenbin_core_internals PRIVATE PkgConfig::JANSSON PkgConfig::UTF8PROC)
