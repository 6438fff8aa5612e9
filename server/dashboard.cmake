# Bundles server/dashboard/ into the build folder, and sets `bundled` to the files that this makes.
find_program(NPM npm)
execute_process(COMMAND node --print process.versions.node OUTPUT_VARIABLE node_version OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT NPM OR NOT node_version)
  message(FATAL_ERROR "The dashboard is built with Node 18 or later and npm. Install them, or pass -DTENBIN_DASHBOARD=OFF.")
elseif(node_version VERSION_LESS 18)
  message(FATAL_ERROR "The dashboard is built with Node 18 or later, and this is ${node_version}. "
                      "Install a later one, or pass -DTENBIN_DASHBOARD=OFF.")
endif()

set(bundle ${CMAKE_CURRENT_BINARY_DIR}/dashboard)
set(bundled ${bundle}/index.html ${bundle}/main.js ${bundle}/main.css ${bundle}/licenses.txt)
file(GLOB_RECURSE dashboard_sources CONFIGURE_DEPENDS dashboard/*)
add_custom_command(OUTPUT ${bundled}
  COMMAND ${CMAKE_COMMAND} -DNPM=${NPM} -P ${CMAKE_CURRENT_SOURCE_DIR}/node_modules.cmake
  COMMAND node server/bundle.mjs ${bundle}
  DEPENDS bundle.mjs ${dashboard_sources} ${PROJECT_SOURCE_DIR}/package-lock.json ${PROJECT_SOURCE_DIR}/tsconfig.json
          ${PROJECT_SOURCE_DIR}/examples/sheets/enemies.csv
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Bundling the dashboard"
  VERBATIM)
