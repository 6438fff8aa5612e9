# Writes OUTPUT, a C file that defines tb_embedded_files from FILES, a list of paths below ROOT.
set(source "#include \"embedded.h\"\n\nconst tb_embedded_file tb_embedded_files[] = {\n")
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} hex HEX)
  file(SIZE ${ROOT}/${name} length)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND source "    {\"${name}\", \"${bytes}\", ${length}},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}    {0},\n};\n")
