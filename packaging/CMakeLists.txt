# What `cmake --install` puts in place, and the .deb that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS tenbin)
install(TARGETS tenbin_core EXPORT tenbin INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../core/include/tenbin TYPE INCLUDE)
install(FILES ../README.md ../CHANGELOG.md ../openapi.yaml TYPE DOC)
install(DIRECTORY ../docs ../examples ../deploy TYPE DOC PATTERN secrets EXCLUDE PATTERN .env EXCLUDE)
install(FILES ../deploy/tenbin.service DESTINATION lib/systemd/system)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tenbin)
install(EXPORT tenbin NAMESPACE tenbin:: FILE tenbin-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tenbin-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES tenbin-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/tenbin-config-version.cmake DESTINATION ${package_folder})

# Paths are from the file's own place, so that it is right under any --prefix.
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tenbin.pc.in tenbin.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tenbin.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Tenbin maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libsleef-dev, libutf8proc-dev") # to link against libtenbin
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Works out win rates, tuned values and sensitivity from a game's stat blocks.")
include(CPack)
