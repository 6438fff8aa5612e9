# Writes OUTPUT, a header that names this build. It runs at every build, and touches the file only when it changes.
if(NOT COMMIT AND EXISTS ${ROOT}/.git)
  execute_process(COMMAND git --no-optional-locks -C ${ROOT} rev-parse --short=12 HEAD
                  OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks -C ${ROOT} status --porcelain -- core api server
                  OUTPUT_VARIABLE changes ERROR_QUIET)
  if(changes)
    string(APPEND COMMIT "-modified")
  endif()
endif()
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
string(TOLOWER "${PLATFORM}" PLATFORM)
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#define TB_COMMIT "@COMMIT@"
#define TB_PLATFORM "@PLATFORM@"
]])
