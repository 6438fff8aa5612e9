file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(tenbin ${sources})
target_link_libraries(tenbin PRIVATE tenbin_api)
