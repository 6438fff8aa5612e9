# Compiles FILES, one language's PO files, into OUTPUT: the bytes of an MO file, as the items of a C array.
execute_process(COMMAND ${MSGCAT} --use-first ${FILES} COMMAND ${MSGFMT} --endianness=little --no-hash -o ${OUTPUT}.mo -
                RESULTS_VARIABLE results)
if(NOT results STREQUAL "0;0")
  message(FATAL_ERROR "The catalogue does not compile.")
endif()
file(READ ${OUTPUT}.mo hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," items "${hex}")
file(WRITE ${OUTPUT} "${items}\n")
